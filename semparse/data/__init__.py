"""Examples, tokens, entity names, users' files and the public corpora."""
