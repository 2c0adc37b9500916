"""Mapping old URLs to new ones for a site migration, and writing the rules for a server."""
