"""What is observed in a hybrid tree, and how the head scores it."""
