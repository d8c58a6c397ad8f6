"""Bytes to a typed table, with notes on what was changed."""
