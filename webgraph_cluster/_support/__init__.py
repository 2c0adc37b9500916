"""Errors, threads, memory, files and sparse matrices: what every layer needs."""
