"""How alike two pages are."""
