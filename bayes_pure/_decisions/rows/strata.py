"""Standardisation: comparing arms within strata, which are segments and periods.

An arm with more of its users where all users do well would look better than it is. That
is Simpson's paradox, and giving each stratum one weight in every arm removes it.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import reduce
from typing import Any, NamedTuple

from ..._conjugate.measurements import Measurements
from ..design import SUSPECT_SPLIT, chi_square_p
from .sums import RowGroup, Sums
from .values import name_order

Strata = Mapping[tuple[Any, Any], Mapping[Any, Sums]]  # By segment and period, and arm.

FEWEST_EXPECTED = 5  # Pearson's test needs so many users in each cell of its table.
FEWEST_IN_CHECKED_ARM = 50


class SplitCheck(NamedTuple):
    """Whether the split is the same on all days, or in all segments."""

    p: float
    misfit: float  # Beyond what chance gives. It tells apart p-values that round to 0.
    periods: Mapping[Any, int]  # If it changed, the run that each day belongs to.


def check_split(sizes: Mapping[Any, Counter[Any]]) -> SplitCheck:
    """Test each day's arms by Pearson's test of homogeneity, with small days merged."""
    totals = sum(sizes.values(), Counter[Any]())
    # A few stray users in an arm of their own would merge all the days into one.
    halves = [size / 2 for _, size in totals.most_common(2)]
    least = min([FEWEST_IN_CHECKED_ARM, *halves])
    shares = {arm: n / totals.total() for arm, n in totals.items() if n >= least}
    enough = FEWEST_EXPECTED / min(shares.values(), default=1)
    remaining = totals.total()
    runs: list[Counter[Any]] = [Counter()]
    periods = {}
    for day in sorted(sizes, key=name_order):
        if min(runs[-1].total(), remaining) >= enough:
            runs.append(Counter())
        runs[-1].update(sizes[day])
        remaining -= sizes[day].total()
        periods[day] = len(runs) - 1

    cells = ((run[x], run.total() * shares[x]) for run in runs for x in shares)
    misfit = sum((seen - expected) ** 2 / expected for seen, expected in cells)
    freedom = (len(runs) - 1) * (len(shares) - 1)
    p = chi_square_p(misfit, freedom) if freedom else 1.0
    return SplitCheck(p, misfit - freedom, periods if p < SUSPECT_SPLIT else {})


def strata_of(cells: Mapping[RowGroup, Sums]) -> Strata:
    """Return the strata that have every arm which has any values."""
    strata: defaultdict[Any, dict[Any, Sums]] = defaultdict(dict)
    for arm, segment, period in sorted(cells, key=str):
        if cells[arm, segment, period].trials:
            strata[segment, period][arm] = cells[arm, segment, period]
    present = set().union(*strata.values())
    return {key: arms for key, arms in strata.items() if len(arms) == len(present) > 1}


def weights_of(strata: Strata) -> list[float]:
    """Weigh each segment by its trials, and each of its periods by what that can show.

    The latter is Mantel and Haenszel's weight: a day on which one arm had 1% of the
    users says little, however many they were.
    """
    trials: Counter[Any] = Counter()
    periods: defaultdict[Any, float] = defaultdict(float)
    precisions = []
    for (segment, _), arms in strata.items():
        precision = 1 / math.fsum(1 / arm.size for arm in arms.values())
        precisions.append((segment, precision))
        periods[segment] += precision
        trials[segment] += sum(arm.trials for arm in arms.values())
    whole = trials.total()
    return [trials[key] / whole * own / periods[key] for key, own in precisions]


def weigh_alike(strata: Strata) -> dict[Any, Measurements]:
    """Return each arm's weighted mean, as if from a plain sample that is as precise.

    The size of that sample, the effective sample size, comes from each stratum's
    variance over all arms, so a few like users in one arm do not pass for certainty.
    """
    weights = weights_of(strata)
    measured = [{x: arms[x].measurements() for x in arms} for arms in strata.values()]
    pooled = [reduce(Measurements.pooled_with, arms.values()) for arms in measured]
    overall_variance = mixture_of(pooled, weights).squares
    weighed = {}
    for name in measured[0]:
        parts = [arms[name] for arms in measured]
        variance_of_mean = math.fsum(
            weight**2 * everyone.squares / (everyone.size - 1) / part.size
            for weight, everyone, part in zip(weights, pooled, parts)
        )
        size = float(sum(part.size for part in parts))
        if variance_of_mean:
            size = max(overall_variance / variance_of_mean, min(size, 2.0))
        _, mean, variance = mixture_of(parts, weights)
        weighed[name] = Measurements(size, mean, variance * size)
    return weighed


def mixture_of(parts: Sequence[Measurements], weights: Sequence[float]) -> Measurements:
    """Pool parts as if their weights were their sizes. Its squares are its variance."""
    shrunk = (
        Measurements(weight, part.mean, weight * part.squares / part.size)
        for weight, part in zip(weights, parts)
    )
    return reduce(Measurements.pooled_with, shrunk)
