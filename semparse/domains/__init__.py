"""Executors, which turn a meaning into its answer."""
