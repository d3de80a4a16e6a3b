"""EXT: parse with only the rules that are relevant to the sentence (Zhou et al. 2013, section 4)."""
