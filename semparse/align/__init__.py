"""IBM Model 1 and word association, which give lexical weights their starting values."""
