"""A tree as a file: pictures, rules, code, and the saved format."""
