"""Saved web pages, web archives and sitemaps."""
