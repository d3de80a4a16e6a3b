"""What a derivation is scored on, and the weights that score it."""
