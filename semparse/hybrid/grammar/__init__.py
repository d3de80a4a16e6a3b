"""What meanings are built from: rules, their binary symbols, and the values that sentences mention."""
