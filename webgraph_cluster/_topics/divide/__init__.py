"""Dividing the similarity graph into connected topics that beat chance, at nested scales."""
