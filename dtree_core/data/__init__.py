"""Reads tables and prepares their columns for learning, with notes on what was changed."""
