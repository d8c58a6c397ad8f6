"""The HTML panels beside the tree."""
