"""Mail: from a message to the text that a classifier reads."""
