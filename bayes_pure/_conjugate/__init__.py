"""Conjugate priors."""
