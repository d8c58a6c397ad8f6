"""Homework: a table for each student, its sheet and key, and the marking of their answers."""
