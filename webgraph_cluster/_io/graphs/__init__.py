"""Graph files, and graphs in memory."""
