"""IBM Model 1, which gives lexical weights their starting values."""
