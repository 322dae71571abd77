"""One metric's outcomes, added up for each group of units. A unit is a user or a row.

The sums are exact, even of floats. So they can be pooled in any order, and one huge
value can be taken out again without losing the digits of the others.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from operator import mul
from typing import Any, NamedTuple

from ..._conjugate.measurements import Measurements
from ..._core.inputs import BayesError, sorted_into
from ..._foundations.numbers import whole_numbers
from ..wording import show_names

RowGroup = tuple[Any, Any, Any]  # An arm, a segment and a day.
ARM, SEGMENT, DAY = range(3)
Unit = tuple[Any, Any, int]  # A value or None, its trials, and how many have both.


class Sums(NamedTuple):
    """Sums over some units. Each has a value, and trials: one, unless it is a ratio."""

    size: int = 0
    floats: int = 0  # The units that came among floats.
    total: Any = 0
    trials: Any = 0
    squares: Any = 0
    products: Any = 0  # Of each value and its trials.
    trial_squares: Any = 0

    @property
    def mean(self) -> Fraction:
        return Fraction(self.total, self.trials or 1)

    def squares_about(self, mean: Fraction) -> Any:
        """Return the sum of (value - mean x trials) squared."""
        return self.squares - 2 * mean * self.products + mean**2 * self.trial_squares

    def as_trials(self) -> Sums:
        """Take each trial for a unit, whose value is 1 if it succeeded and else 0."""
        hits, size = int(self.total), int(self.trials)
        return Sums(size, 0, hits, size, hits, hits, size)

    def measurements(self) -> Measurements:
        """Return measurements that have this mean, and leave it as uncertain.

        By the delta method, a ratio varies as the mean of each unit's
        (value - ratio x trials) / (mean trials) does.
        """
        if not self.trials:
            return Measurements()
        squares = self.squares_about(self.mean) * Fraction(self.size, self.trials) ** 2
        if self.floats or self.trials != self.size:  # A ratio is never given exactly.
            return Measurements(self.size, float(self.mean), float(squares))
        return Measurements(self.size, self.mean, squares)


def sum_units(units: Iterable[Unit]) -> Sums:
    values, trials, counts = zip(*units)
    (tops, unit), (tries, try_unit) = whole_numbers(values), whole_numbers(trials)
    all_tops, all_tries = list(map(mul, tops, counts)), list(map(mul, tries, counts))
    return Sums(
        size=sum(counts),
        floats=sum(counts) if float in map(type, values) else 0,
        total=Fraction(sum(all_tops), unit),
        trials=Fraction(sum(all_tries), try_unit),
        squares=Fraction(sum(map(mul, all_tops, tops)), unit**2),
        products=Fraction(sum(map(mul, all_tops, tries)), unit * try_unit),
        trial_squares=Fraction(sum(map(mul, all_tries, tries)), try_unit**2),
    )


def pool_sums(parts: Iterable[Sums]) -> Sums:
    return Sums(*map(sum, zip(*parts)))


def pool_by(groups: Mapping[Any, Sums], key: Callable[[Any], Any]) -> dict[Any, Sums]:
    """Pool the groups that share a key."""
    alike = sorted_into(map(key, groups), groups.values())
    return {name: pool_sums(parts) for name, parts in alike.items()}


class MetricTally:
    """One metric, for each group.

    Attributes:
        farthest: In each group, the one unit that lies farthest from its mean.
        blanks: How many units of each arm have no value.
        counts_successes: Whether each value so far has been a whole number from 0 to
            its trials.
    """

    def __init__(self) -> None:
        self.groups: dict[RowGroup, Sums] = {}
        self.farthest: dict[RowGroup, Unit] = {}
        self.blanks: Counter[Any] = Counter()
        self.counts_successes = True
        self.has_zero = False

    def note_kind(self, values: Sequence[Any], trials: Iterable[Any]) -> None:
        """See what kind of metric this is, before any values are joined or capped."""
        self.has_zero = self.has_zero or 0 in values
        self.counts_successes = self.counts_successes and all(
            value is None or most is None or (0 <= value <= most and value % 1 == 0)
            for value, most in zip(values, trials)
        )

    def add(self, group: RowGroup, units: Sequence[Unit]) -> None:
        self.blanks[group[ARM]] += sum(n for value, _, n in units if value is None)
        if filled := [unit for unit in units if unit[0] is not None]:
            sums = pool_sums([self.groups.get(group, Sums()), sum_units(filled)])
            self.groups[group], mean = sums, float(sums.total) / (sums.trials or 1)
            filled.append(self.farthest.get(group, filled[0]))
            self.farthest[group] = max(filled, key=lambda x: abs(x[0] - mean * x[1]))

    def check_blanks(self, remedy: str) -> None:
        """Stop if no value is 0, and either all are 1 or most are blank."""
        blanks, filled = self.blanks.total(), sum(x.size for x in self.groups.values())
        lacks_zero = blanks and filled and not self.has_zero
        if lacks_zero and (self.counts_successes or blanks > filled):
            raise BayesError(
                f"{blanks:,} of {blanks + filled:,} values are blank and none "
                f"is 0, so the blanks may mean 0; {remedy}"
            )

    def notes_on_blanks(self, units: str, arms: Iterable[Any]) -> list[str]:
        counts = [f"{self.blanks[arm]:,} in {arm}" for arm in arms if self.blanks[arm]]
        if not counts:
            return []
        return [f"{units} left out for having no value: {show_names(counts)}."]
