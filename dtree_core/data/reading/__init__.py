"""Reads a file, pasted text or a DataFrame into a `Table` of cells."""
