"""Turns a `Table` of cells into a `Dataset` of typed arrays."""
