"""Measures by name, and each page's nearest neighbours."""
