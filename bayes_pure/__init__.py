"""Bayes' theorem, naive Bayes and conjugate priors in pure Python.

Whole numbers, fractions and text such as "2/5" or "99%" give exact answers. Floats give floats.
"""

from ._classifiers.calibration import Calibrated, calibrate
from ._classifiers.evaluation import Report, cross_validate, evaluate
from ._classifiers.explanation import Clue, Explanation
from ._classifiers.rows import NaiveBayes
from ._classifiers.text import TextClassifier
from ._classifiers.tokens import tokenize
from ._classifiers.tuning import tune
from ._conjugate.beta import Beta
from ._conjugate.dirichlet import Dirichlet
from ._conjugate.gamma import Gamma, Lomax, NegativeBinomial
from ._conjugate.normal import Normal, NormalInverseGamma, StudentT
from ._conjugate.prior import Estimates
from ._conjugate.regression import BayesianRegression
from ._decisions.ab_test import ABTest
from ._decisions.contrast import Contrast
from ._decisions.thompson import ThompsonSampler
from ._foundations.errors import BayesError
from ._theorem.belief import Belief
from ._theorem.diagnostic import DiagnosticTest, FrequencyTree
from ._theorem.formula import bayes
from ._theorem.working import BayesTable, Tree

__version__ = "0.1.0"

__all__ = [
    "ABTest",
    "BayesError",
    "BayesTable",
    "BayesianRegression",
    "Belief",
    "Beta",
    "Calibrated",
    "Clue",
    "Contrast",
    "DiagnosticTest",
    "Dirichlet",
    "Estimates",
    "Explanation",
    "FrequencyTree",
    "Gamma",
    "Lomax",
    "NaiveBayes",
    "NegativeBinomial",
    "Normal",
    "NormalInverseGamma",
    "Report",
    "StudentT",
    "TextClassifier",
    "ThompsonSampler",
    "Tree",
    "bayes",
    "calibrate",
    "cross_validate",
    "evaluate",
    "tokenize",
    "tune",
]
