"""The views of the Prune screen."""
