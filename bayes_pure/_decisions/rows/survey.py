"""Telling dates and users by a column's values, in bounded memory.

A user, or a shop that was assigned whole, stays in one arm. A country or an age stands
in all of them, as chance has it. A column's name is never looked at.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import chain, islice
from typing import Any, NamedTuple

from ..._core.inputs import sorted_into
from .values import NO_USER, is_date, lie_apart, plain_label, read_days, whole_number

ArmsOfValues = dict[Any, Counter[Any]]

WATCHED_AT_A_RATE = 4000  # After so many values, the next come four times as seldom.
SKIMMING_STEP = 23  # A prime, so that it keeps time with no pattern of arms.
GUESTS_OVER_USUAL = 10
TOO_UNLIKELY = 0.001
FEWEST_SURE_UNITS = 10  # In each arm. Fewer may be the arm's prices or pages.


class ColumnSurvey:
    """In which arms one column's values stand.

    Attributes:
        counts: The rows of each value and arm, for the values that are `watched`.
        days: The rows of each day and arm, where the column holds dates.
    """

    def __init__(self) -> None:
        self.watched: set[Any] = set()
        self.counts: Counter[tuple[Any, Any]] = Counter()
        self.days: Counter[tuple[Any, Any]] = Counter()

    def add(self, cells: Sequence[Any], arms: Sequence[Any]) -> None:
        step = SKIMMING_STEP if self.is_shared() else 1
        some = cells[::step]
        firsts = islice(filter(plain_label, some), 5)
        if is_date(next(firsts, "")) and all(map(is_date, firsts)):
            self.days.update(zip(read_days(cells), arms))
        # A value is followed to the end, so it is seen again however rows are sorted.
        watched = self.watched
        watched.update(some[:: 4 ** (len(watched) // WATCHED_AT_A_RATE)])
        self.counts.update([(x, y) for x, y in zip(some, arms[::step]) if x in watched])

    def has_repeats(self) -> bool:
        return self.counts.total() > len(self.watched)

    def is_shared(self) -> bool:
        """Do many of its values stand in several arms?"""
        return len(self.counts) > 1.3 * len(self.watched)

    @cached_property
    def arms_of(self) -> ArmsOfValues:
        return arms_by_value(self.counts)

    @cached_property
    def guests(self) -> frozenset[Any]:
        """The IDs of nobody, such as a 0 that has far more rows than a user."""
        rows = {x: arms.total() for x, arms in self.arms_of.items() if x not in NO_USER}
        if not rows:
            return NO_USER
        busiest = max(rows, key=rows.__getitem__)
        is_zero = re.fullmatch(r"[-0.]+|-1(\.0)?", str(busiest))
        is_nobody = is_zero or len(self.arms_of[busiest]) > 1
        usual = sorted(rows.values())[len(rows) // 2]
        is_crowd = rows[busiest] >= GUESTS_OVER_USUAL * usual
        return NO_USER | {busiest} if is_nobody and is_crowd else NO_USER


Surveys = Mapping[Any, ColumnSurvey]  # By the columns' names.


def arms_by_value(counts: Counter[tuple[Any, Any]]) -> ArmsOfValues:
    """Return the rows of each value in each arm, with no blanks."""
    arms_of: defaultdict[Any, Counter[Any]] = defaultdict(Counter)
    for pair, rows in counts.items():
        value, arm = map(plain_label, pair)
        if value is not None and arm is not None:
            arms_of[value][arm] += rows
    return arms_of


class UnitColumn(NamedTuple):
    """A column by which rows may have to be joined."""

    name: Any
    filled: float  # The share of rows that have a value of one arm alone.
    units: int  # How many values were seen in the arm with the fewest.
    size: float  # The rows that a value has, on average.
    crossed: float  # The share of values that stand in several arms.


def is_trait(column: UnitColumn, unit: UnitColumn, shares: Mapping[Any, float]) -> bool:
    """Does a column put smaller units together by chance, as a postcode does users?"""
    apart = 1 - sum(share**2 for share in shares.values())  # Any two units are.
    expected = apart * (1 - unit.size / column.size)
    luck = min(3 / column.units, 0.02)  # Of a few values, none may cross.
    return expected > 0 and column.crossed - unit.crossed > expected / 2 - luck


def unit_columns(survey: Surveys, sizes: Counter[Any]) -> tuple[list[Any], list[Any]]:
    """Return the columns that surely hold units, and those that may.

    The first has the largest units, as a user holds sessions.
    """
    shares = {arm: size / sizes.total() for arm, size in sizes.items()}
    found = [x for name in survey if (x := unit_column(name, survey[name], shares))]
    found.sort(key=lambda column: -column.size)
    # A time, such as that of a user's signup, only stands in for an ID.
    found = [x for x in found if not survey[x.name].days] or found
    found = [x for x in found if not any(is_trait(x, y, shares) for y in found)]
    many = [x for x in found if x.units >= FEWEST_SURE_UNITS]
    # An ID that only some rows have, such as the buyers', would join only those.
    fullest = max((x.filled for x in many), default=0)
    sure = [x.name for x in many if x.filled >= max(0.2, 0.9 * fullest)]
    few = [x.name for x in found if x not in many and x.filled >= 0.5]
    return sure, few if sure else few + [x.name for x in many]


def unit_column(
    name: Any, column: ColumnSurvey, shares: Mapping[Any, float]
) -> UnitColumn | None:
    """Say what a column shows of units, given each arm's share of the rows."""
    are_days = len(column.watched) <= len(column.days)
    if not column.has_repeats() or column.is_shared() or are_days:
        return None
    arms_of = {x: arms for x, arms in column.arms_of.items() if x not in column.guests}
    own = {value: arms for value, arms in arms_of.items() if len(arms) == 1}
    by_arm = sorted_into(chain.from_iterable(own.values()), own)
    # A few stray rows in an arm of their own show nothing.
    main = [by_arm[x] for x in shares if 50 * shares[x] >= max(shares.values())]
    units = min(map(len, main))
    if units < 2 or not defies_chance(arms_of, shares) or is_measure(main):
        return None
    filled = sum(map(Counter.total, own.values())) / column.counts.total()
    size = sum(map(Counter.total, arms_of.values())) / len(arms_of)
    return UnitColumn(name, filled, units, size, 1 - len(own) / len(arms_of))


def defies_chance(arms_of: ArmsOfValues, shares: Mapping[Any, float]) -> bool:
    """Do the values that recur stay in one arm far more often than by chance?

    Far less often counts too: then only those come twice who changed their arm.
    """
    recurring = [arms for arms in arms_of.values() if arms.total() > 1]
    count, stays = len(recurring), sum(len(arms) == 1 for arms in recurring)
    sizes = Counter(map(Counter.total, recurring))
    expected = sum(sizes[n] * share**n for n in sizes for share in shares.values())
    if stays <= expected / 4:
        return math.exp(stays - expected) <= TOO_UNLIKELY
    few_cross = count - stays <= (count - expected) / 3
    return few_cross and (expected / count) ** stays <= TOO_UNLIKELY


def is_measure(values_of_arms: list[list[Any]]) -> bool:
    """Is this another outcome, which the arms have moved far apart?

    It has fractions, or else it bunches in a range for each arm. IDs that were given
    out arm by arm have such ranges too, but fill them evenly.
    """
    middles = []
    for values in values_of_arms:
        others = (str(value) for value in values if whole_number(value) is None)
        if any(re.fullmatch(r"\W?\d*[.,]\d+", text) for text in others):
            return True
        numbers = sorted(filter(None, map(whole_number, values)))
        if len(numbers) < max(len(values) - 1, 2 * FEWEST_SURE_UNITS):
            return False
        middle = numbers[len(numbers) // 4], numbers[-len(numbers) // 4]
        if middle[1] - middle[0] >= 0.45 * (numbers[-1] - numbers[0]):
            return False
        middles.append(middle)
    return lie_apart(middles)
