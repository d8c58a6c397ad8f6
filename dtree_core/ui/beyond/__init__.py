"""The views of the Advanced screen, whose name in links is `beyond`."""
