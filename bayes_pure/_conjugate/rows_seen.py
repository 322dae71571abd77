"""The rows that a regression has seen, and the quickest sound way to a fit of them."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from .._core.inputs import BayesError
from .cross_products import CrossProducts, RegressionRow
from .least_squares import LeastSquares
from .running_fit import RunningFit

# Rows join the exact sums this many at a time, which is far quicker than singly.
ROWS_PER_SUM = 500
# For more rows than this, solving afresh is about as quick as rotating them in.
MOST_ROWS_ROTATED = 16


class FitSettings(NamedTuple):
    ridge: Fraction  # A weight's prior precision, over the noise's precision.
    exact: bool  # Whether the prior is free of floats.
    intercept: bool


class SummedRows:
    """Exact sums, solved at most once however many posteriors share them."""

    def __init__(self, products: CrossProducts, settings: FitSettings) -> None:
        self.products = products
        self.settings = settings
        self.exact = settings.exact and not any(products.has_floats)

    def plus(self, products: CrossProducts) -> SummedRows:
        return SummedRows(self.products.plus(products), self.settings)

    @cached_property
    def fit(self) -> LeastSquares:
        ridge, intercept = self.settings.ridge, self.settings.intercept
        if not self.products.size and not (self.products.units and ridge):
            raise BayesError("the regression has no rows yet; pass some to given()")
        return LeastSquares(self.products, ridge, exact=self.exact, intercept=intercept)

    @cached_property
    def fit_in_floats(self) -> RunningFit | None:
        if self.exact or not self.products.size:
            return None
        return RunningFit.of(self.fit)


class RowsSeen:
    """Some summed rows, and then a few recent ones. The rows never change.

    A row has its constant first, if it has one, and its target last.
    """

    def __init__(
        self,
        summed: SummedRows,
        recent: tuple[RegressionRow, ...] = (),
        running: RunningFit | None = None,
    ) -> None:
        self.summed = summed
        self.recent = recent
        self.size = summed.products.size + len(recent)
        # These two cover all the rows. They are worked out when first needed.
        self.known_running = running
        self.known_total = None if recent else summed

    @property
    def columns(self) -> int:
        """The length of a row, or 0 before the first."""
        return len(self.recent[0] if self.recent else self.summed.products.units)

    def total(self) -> SummedRows:
        if self.known_total is None:
            self.known_total = self.summed.plus(CrossProducts.of(self.recent))
        return self.known_total

    def running_fit(self) -> RunningFit | None:
        """Return a fit in floats, if that saves a solve and loses no accuracy."""
        if self.known_running is None and 0 < len(self.recent) <= MOST_ROWS_ROTATED:
            self.known_running = rotate_in(self.summed.fit_in_floats, self.recent)
        return self.known_running

    def plus(self, rows: Sequence[RegressionRow]) -> RowsSeen:
        if self.known_total is None:
            summed, recent = self.summed, (*self.recent, *rows)
        else:
            summed, recent = self.known_total, tuple(rows)
        # Fractions can make the sums too long, and the refusal should come at once.
        has_fractions = Fraction in map(type, chain(*rows))
        too_many = len(rows) > MOST_ROWS_ROTATED or len(recent) >= ROWS_PER_SUM
        if has_fractions or too_many:
            # The next prediction solves afresh, so rounding never builds up for long.
            return RowsSeen(summed.plus(CrossProducts.of(recent)))
        return RowsSeen(summed, recent, rotate_in(self.known_running, rows))


def rotate_in(
    fit: RunningFit | None, rows: Sequence[RegressionRow]
) -> RunningFit | None:
    for row in rows:
        if fit is not None:
            fit = fit.given(row)
    return fit
