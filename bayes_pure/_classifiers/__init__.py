"""Classifiers: naive Bayes for texts and for rows."""
