"""A package, so that pytest can keep one browser open for exactly the tests in this folder."""
