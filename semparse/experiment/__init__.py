"""One run: train, evaluate and write the results."""
