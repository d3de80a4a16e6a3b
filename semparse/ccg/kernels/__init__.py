"""What the compiled loops are built from. Nothing here knows of grammar."""
