"""The views of the Use screen."""
