"""Categories: their syntax, their typed lambda terms, and the rules that combine them."""
