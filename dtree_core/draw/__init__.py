"""Graphviz trees, Plotly charts and the frames of the player."""
