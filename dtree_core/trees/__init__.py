"""Criteria, splits, search, builder and pruning: NumPy, with no words and no UI."""
