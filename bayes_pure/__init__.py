"""Bayes' theorem, naive Bayes and conjugate priors in pure Python.

Whole numbers, fractions and text such as "2/5" or "99%" give exact answers. Floats give floats.
"""

from ._classifiers.explanation import Clue, Explanation
from ._classifiers.text import TextClassifier
from ._classifiers.tokens import tokenize
from ._foundations.errors import BayesError
from ._theorem.belief import Belief
from ._theorem.diagnostic import DiagnosticTest, FrequencyTree
from ._theorem.formula import bayes
from ._theorem.working import BayesTable, Tree

__version__ = "0.1.0"

__all__ = [
    "BayesError",
    "BayesTable",
    "Belief",
    "Clue",
    "DiagnosticTest",
    "Explanation",
    "FrequencyTree",
    "TextClassifier",
    "Tree",
    "bayes",
    "tokenize",
]
