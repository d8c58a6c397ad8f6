"""The views of the Beyond screen."""
