"""Lays a tree out with Graphviz and draws it as SVG."""
