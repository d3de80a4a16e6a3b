"""Showing a parse, and why it won."""
