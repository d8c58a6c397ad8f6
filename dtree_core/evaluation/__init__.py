"""Hold-out, cross-validation, metrics and tuning."""
