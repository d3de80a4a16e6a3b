"""The log-linear head, and the forest interface that models offer to learners."""
