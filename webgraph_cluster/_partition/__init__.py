"""Grouping the rows of a feature matrix, with no knowledge of pages."""
