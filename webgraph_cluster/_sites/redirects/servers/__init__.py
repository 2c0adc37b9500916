"""Redirect rules, and each server's way of writing them."""
