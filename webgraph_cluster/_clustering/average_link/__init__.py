"""Exact average-link trees at any size."""
