"""Pruners: generators of verdicts, each of which keeps, cuts or raises one subtree."""
