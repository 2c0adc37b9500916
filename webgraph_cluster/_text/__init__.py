"""What a word is."""
