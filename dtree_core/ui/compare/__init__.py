"""The views of the Compare screen."""
