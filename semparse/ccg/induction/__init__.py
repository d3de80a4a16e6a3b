"""Learning the lexicon from sentences and their meanings."""
