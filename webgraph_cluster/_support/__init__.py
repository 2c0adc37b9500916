"""Errors, threads, memory and files: what every layer needs."""
