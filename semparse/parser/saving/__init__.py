"""Saved models: their contents, their folder, and writing it safely."""
