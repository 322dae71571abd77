"""The theorem: bayes, Belief and DiagnosticTest."""
