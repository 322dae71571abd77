"""What every classifier offers around the core: beliefs, explanations and files."""
