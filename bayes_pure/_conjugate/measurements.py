"""Measurements, reduced to the three numbers that a normal model needs."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from operator import mul
from typing import NamedTuple

from .._foundations.numbers import Number, NumberLike, whole_numbers
from .._foundations.sequences import read_many
from .distribution import read_parameter
from .prior import all_exact


class Measurements(NamedTuple):
    """How many measurements there are, where they lie and how they scatter."""

    size: Number = 0  # A prior counts as some, and not always a whole number.
    mean: Number = Fraction(0)
    squares: Number = Fraction(0)  # The sum of squared distances from the mean.

    def squares_about(self, centre: Number) -> Number:
        """Return the sum of squared distances from any point."""
        gap = self.mean - centre
        return self.squares + self.size * gap * gap

    def pooled_with(self, other: Measurements) -> Measurements:
        """Return the summary of both sets together."""
        # Moving from the larger set's mean keeps the most digits.
        large, small = (self, other) if self.size > other.size else (other, self)
        if not small.size:
            return large
        size = large.size + small.size
        share = small.size / Fraction(size)
        gap = small.mean - large.mean
        between = gap * gap * share * large.size
        return Measurements(
            size, large.mean + gap * share, large.squares + small.squares + between
        )


def summarise(values: Sequence[Number]) -> Measurements:
    size = len(values)
    if not size:
        return Measurements()
    if all_exact(*values):
        wholes, unit = whole_numbers(values)
        total, raw_squares = sum(wholes), sum(map(mul, wholes, wholes))
        squares = Fraction(size * raw_squares - total**2, size * unit**2)
        return Measurements(size, Fraction(total, size * unit), squares)
    # Raw squares would cancel in floats, so find the mean first.
    rough = math.fsum(value * (1 / size) for value in values)
    distances = [value - rough for value in values]
    drift = math.fsum(distances) / size  # What rounding left.
    squared = [(distance - drift) * (distance - drift) for distance in distances]
    return Measurements(size, rough + drift, sum(squared))


def read_measurements(observations: Iterable[NumberLike], exact: bool) -> Measurements:
    """Read and summarise a list, in fractions if it allows that and `exact` asks."""
    values = [
        read_parameter(value, "an observation", positive=False)
        for value in read_many(observations, "observations")
    ]
    if not exact:
        values = [float(value) for value in values]
    return summarise(values)
