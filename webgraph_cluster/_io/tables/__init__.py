"""Tables of pages and of links, in any container."""
