"""Page types: the grammar of a site's URLs, as an ordered list of rules."""
