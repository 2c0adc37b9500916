"""What links alone tell: HITS and communities."""
