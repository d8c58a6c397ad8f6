"""Draws a tree as SVG, at three levels of detail: boxes, compact boxes and bands."""
