"""Steps as sentences and formulas, with one catalogue for each language."""
