"""What to call a cluster: its keywords, its name and its URL pattern."""
