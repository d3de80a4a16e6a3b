"""Parsing one sentence into a packed chart, and reading derivations out of it."""
