"""Answers about one site."""
