"""Brings in a tree that scikit-learn has fitted."""
