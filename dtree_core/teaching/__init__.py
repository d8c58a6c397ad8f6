"""Lessons, exercises, hints and marking."""
