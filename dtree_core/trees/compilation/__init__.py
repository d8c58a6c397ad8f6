"""Runs the engine's loops as plain Python, or compiled by Numba."""
