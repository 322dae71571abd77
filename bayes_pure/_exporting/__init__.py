"""Exporting a classifier as one small module that only predicts."""
