"""Readers, writers and the bundled data."""
