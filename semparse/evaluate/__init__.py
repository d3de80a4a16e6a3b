"""Scores for predicted meanings."""
