"""What a URL is: its identity and its parts."""
