"""Training from start to end: hold out rows, grow, prune, and keep the result."""
