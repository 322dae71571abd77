"""The classifier of texts."""
