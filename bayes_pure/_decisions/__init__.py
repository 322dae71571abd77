"""Decisions: A/B tests and Thompson sampling."""
