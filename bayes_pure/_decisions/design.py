"""The design of a test: how many users it needs, and whether they were split fairly."""

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from .._conjugate.distribution import read_parameter
from .._conjugate.gamma import Gamma
from .._conjugate.normal import Normal
from .._core.inputs import BayesError, brief
from .._foundations.numbers import Number, NumberLike, read_probability
from .._foundations.sequences import check_mapping
from .sample import check_known_arm

# A two-arm test passes this when the 95% interval of its lift leaves out 0.
WINNING_CHANCE = 0.975
USUAL_POWER = 0.8
SUSPECT_SPLIT = 0.001  # A p-value below this, for the arms' sizes, earns a warning.
MAX_PLANNED_USERS = 1e18


def read_threshold(value: NumberLike, name: str) -> float:
    chance = float(read_probability(value, name))
    if not 0.5 < chance < 1:
        raise BayesError(f"{name} must be above 50% and below 100%, not {brief(value)}")
    return chance


def read_split(split: Any, arms: Mapping[Any, Any]) -> dict[Any, Fraction]:
    """Return the share of users meant for each arm, from weights in any unit."""
    check_mapping(split, "split", "{'A': 9, 'B': 1}")
    weights = {}
    for name, weight in split.items():
        check_known_arm(name, arms)
        weights[name] = Fraction(read_parameter(weight, f"the share of {brief(name)}"))
    for name in arms:
        if name not in weights:
            raise BayesError(f"the split gives no share to the arm {brief(name)}")
    total = sum(weights.values())
    return {name: weights[name] / total for name in arms}


def sample_ratio_p(
    sizes: Mapping[Any, int], shares: Mapping[Any, Fraction] | None
) -> float:
    """Return the p-value of Pearson's chi-square test. No shares means even ones."""
    total = sum(sizes.values())
    if not total:
        return 1.0
    misfit = 0.0
    for name, size in sizes.items():
        expected = total * (shares[name] if shares else Fraction(1, len(sizes)))
        misfit += float(min((size - expected) ** 2 / expected, Fraction(10**100)))
    return chi_square_p(misfit, len(sizes) - 1)


def chi_square_p(misfit: Number, freedom: int) -> float:
    return Gamma(shape=Fraction(freedom, 2), rate=Fraction(1, 2)).sf(misfit)


def users_needed(
    baseline: NumberLike,
    lift: NumberLike,
    sd: NumberLike | None,
    probability: NumberLike,
    power: NumberLike,
) -> int:
    """Return the users in each of two arms, by the normal approximation.

    The better arm reaches the probability when the observed difference is `to_win`
    standard errors. For that to happen with the power asked, the true difference must
    be `margin` more.
    """
    change = read_parameter(lift, "lift", positive=False)
    normal = Normal(mean=0, variance=1)
    to_win = normal.quantile(read_threshold(probability, "probability"))
    wanted = float(read_probability(power, "power"))
    if not 0.5 <= wanted < 1:
        raise BayesError(f"power must be from 50% to below 100%, not {brief(power)}")
    margin = normal.quantile(wanted)

    variances: Number
    if sd is None:
        before = read_conversion_rate(baseline)
        after = before * (1 + change)
        if not 0 < after < 1:
            raise BayesError(
                f"a lift of {brief(lift)} takes the rate to {float(after):.4g}, which "
                "is not between 0 and 1; write a lift of 5% as '5%' or 0.05"
            )
        variances = before * (1 - before) + after * (1 - after)
        # The prior pulls both arms together, which these further users make up for.
        extra = to_win**2
    else:
        before = read_parameter(baseline, "baseline", positive=False)
        variances = 2 * Fraction(read_parameter(sd, "sd")) ** 2
        # Student's t is wider than a normal, which these further users make up for.
        extra = 1 + to_win**2 / 2
    difference = Fraction(before) * Fraction(change)
    if Fraction(variances) > Fraction(MAX_PLANNED_USERS) * difference**2:
        raise BayesError("no number of users can show so small a difference")
    users = (to_win + margin) ** 2 * float(Fraction(variances) / difference**2)
    return math.ceil(users + extra)


def read_conversion_rate(baseline: NumberLike) -> Number:
    rate = read_parameter(baseline, "baseline")
    if rate >= 1:
        raise BayesError(
            f"a conversion rate must be below 1, not {brief(baseline)}; write a "
            "percentage as in '19%', or give the sd of a mean"
        )
    return rate
