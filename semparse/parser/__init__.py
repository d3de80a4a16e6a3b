"""A trained parser: train, parse, explain, save and load."""
