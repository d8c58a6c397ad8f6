"""The tabs of the Use screen."""
