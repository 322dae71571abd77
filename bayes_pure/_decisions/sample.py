"""A test's arms once they are read, and what reading them has shown."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from operator import itemgetter, sub
from typing import Any, NamedTuple

from .._conjugate.distribution import Scalar
from .._conjugate.gamma import EventStream
from .._conjugate.measurements import Measurements
from .._core.inputs import BayesError, brief
from .._foundations.choices import choices
from .._foundations.numbers import Number
from .rows.sums import ARM, RowGroup, Sums, Unit, pool_by, sum_units

MAX_ARMS = 1000
FEWEST_RANKED_ARMS = 10  # So many arms are a ranking, more than an experiment.
OUTLIER_DEVIATIONS = 5
FEWEST_BESIDE_OUTLIER = 4  # Fewer do not show what is usual.


class Conversions(NamedTuple):
    successes: Number
    trials: Number


ArmData = Conversions | EventStream | Measurements


def as_conversions(outcomes: Measurements) -> Conversions:
    """Count the 1s among measurements of 0 and 1, which need not be a whole number."""
    successes = outcomes.mean * outcomes.size
    if isinstance(outcomes.size, int):
        return Conversions(round(successes), outcomes.size)
    return Conversions(min(successes, outcomes.size), outcomes.size)


class Outlier(NamedTuple):
    """The user who lies farthest from the rest, and the data without that user."""

    arm: Any
    value: Number
    without: Mapping[Any, ArmData]


class Findings(NamedTuple):
    """What rows show that the arms' sums do not.

    Attributes:
        sizes: The arms' users, where weighting has given their data other sizes.
        assigned: Their users, with those who have no value.
        successes: Their successes, likewise as they were counted.
        trials: What a ratio is measured against.
        doubt: Why there can be no winner.
        warnings: What is amiss with the design. All metrics share these.
        row_notes: How the rows were taken. All metrics share these too.
        reading: The same, as data.
        notes: How this metric was taken.
        by: The name of the column of segments.
    """

    sizes: Mapping[Any, Number] = {}
    assigned: Mapping[Any, int] = {}
    successes: Mapping[Any, int] = {}
    trials: str | None = None
    doubt: str | None = None
    outlier: Outlier | None = None
    warnings: Sequence[str] = ()
    row_notes: Sequence[str] = ()
    reading: Mapping[str, Any] = {}
    notes: Sequence[str] = ()
    by: str = ""
    segments: Mapping[Any, Sample] = {}


class Sample(dict[Any, ArmData | Scalar]):
    """Each arm's data or posterior, the baseline first."""

    def __init__(self, arms: Mapping[Any, Any], findings: Findings) -> None:
        super().__init__(arms)
        self.findings = findings


def find_outlier(
    groups: Mapping[RowGroup, Sums],
    farthest: Mapping[RowGroup, Unit],
    data_of: Callable[[Mapping[RowGroup, Sums]], Mapping[Any, ArmData]],
) -> Outlier | None:
    """Find the farthest user who is far from the rest of an arm, among each group's."""
    arms = pool_by(groups, itemgetter(ARM))
    gaps = {x: abs(farthest[x][0] - farthest[x][1] * arms[x[ARM]].mean) for x in groups}
    arms_farthest = {x[ARM]: x for x in sorted(groups, key=gaps.__getitem__)}
    for group in sorted(arms_farthest.values(), key=gaps.__getitem__, reverse=True):
        value, trials, _ = farthest[group]
        user = sum_units([(value, trials, 1)])
        rest = Sums(*map(sub, arms[group[ARM]], user))
        gap, usual = user.squares_about(rest.mean), rest.squares_about(rest.mean)
        is_far = (rest.size - 1) * gap > OUTLIER_DEVIATIONS**2 * usual
        if is_far and rest.size >= FEWEST_BESIDE_OUTLIER:
            without = {**groups, group: Sums(*map(sub, groups[group], user))}
            return Outlier(group[ARM], value, data_of(without))
    return None


def check_arm_count(count: int) -> None:
    if count > MAX_ARMS:
        raise BayesError(f"a test can have at most {MAX_ARMS:,} arms; this has more")


def check_two_arms(names: Sequence[Any]) -> None:
    if len(names) < 2:
        found = f"only {brief(names[0])}" if names else "none"
        raise BayesError(f"a test needs 2 arms or more, and the data have {found}")


def check_known_arm(name: Any, arms: Mapping[Any, Any]) -> None:
    if name not in arms:
        raise BayesError(f"there is no arm {brief(name)}; {choices(name, arms)}")


def baseline_first(arms: dict[Any, Any], baseline: Any) -> dict[Any, Any]:
    """Put the arms in their order, or stop if they are too few for a test."""
    check_two_arms(list(arms))
    if baseline is None:
        return arms
    check_known_arm(baseline, arms)
    return {baseline: arms[baseline], **arms}
