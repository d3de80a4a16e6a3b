"""The training loop and the update rules."""
