"""Questions about a trained tree: importance, SHAP, rules, drift and differences."""
