"""Which categories the words of a sentence can have."""
