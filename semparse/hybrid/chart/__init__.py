"""The one chart: the symbols in play, their local scores, the inside pass and the k-best search."""
