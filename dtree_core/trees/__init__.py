"""The engine: criteria, splits, the builder, pruning and ensembles. No text, and no UI."""
