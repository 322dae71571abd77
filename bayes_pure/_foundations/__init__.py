"""Foundations: errors, reading numbers, laying out tables, saving."""
