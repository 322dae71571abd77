"""Quantiles of a Belief whose hypotheses are numbers."""

from bisect import bisect_left
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate

from .._foundations.numbers import Number
from .weights import BeliefWeights, ExactWeights

# A sum of floats that falls short of a level by this share of it has reached it.
CUMULATIVE_ROUNDING = 1e-12


def quantile_positions(
    numbers: Sequence[Number],
    weights: BeliefWeights,
    levels: Sequence[Fraction],
) -> list[int]:
    """Find, for each level, the least number whose cumulative probability reaches it.

    A number that is ruled out is never the answer, even at a level of 0 or 1.
    """
    possible = filter(weights.is_possible, range(len(numbers)))
    rising = sorted(possible, key=numbers.__getitem__)
    cumulative: Sequence[Number]
    whole: Number
    if isinstance(weights, ExactWeights):
        cumulative = list(accumulate(weights.fractions[place] for place in rising))
        whole = cumulative[-1]
    else:
        cumulative = list(accumulate(weights.probabilities[place] for place in rising))
        whole = cumulative[-1] * (1 - CUMULATIVE_ROUNDING)
    return [
        rising[-1] if level == 1 else rising[bisect_left(cumulative, level * whole)]
        for level in levels
    ]
