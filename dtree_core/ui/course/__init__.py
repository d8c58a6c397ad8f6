"""The course: a lesson's question, and the views that have no formulas."""
