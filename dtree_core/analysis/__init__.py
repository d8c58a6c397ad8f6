"""What a grown tree predicts, and how well."""
