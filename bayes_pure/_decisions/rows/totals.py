"""Telling rows that are totals, and of what kind, from the first rows of each arm."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, reduce
from itertools import chain, compress, groupby
from typing import Any

from ..._conjugate.measurements import Measurements
from ..design import chi_square_p
from .sources import RowReading
from .survey import Surveys
from .tally import TableTally
from .values import are_consecutive, lie_apart, plain_label, read_days, whole_number

TOP_ROWS = 1000
ENOUGH_MATCHES = 20
MOST_NUMBERED_TOTALS = 100
MOST_PERIODS = 400
FEWEST_RUNNING_DAYS = 5
SUSPECT_SCATTER = 0.01  # A p-value.


class TopRows:
    """The first rows of the two largest arms. A column is a list for each arm."""

    def __init__(self, plain: TableTally, asked: RowReading, survey: Surveys) -> None:
        self._source, self._reading, self._survey = plain.source, asked, survey
        self._sizes = dict(plain.arm_sizes().most_common(2))
        self.is_binary = all(map(plain.is_conversion, plain.metrics))
        self.dates = [] if asked.date is None else [asked.date]
        self.dates += [name for name, column in survey.items() if column.days]
        self._is_long = min(self._sizes.values(), default=0) > TOP_ROWS

    @cached_property
    def _cells(self) -> dict[Any, list[list[Any]]]:
        arm_column = self._reading.arm
        cells: Any = {x: [[], []] for x in [*self._reading.named(), *self._survey]}
        for batch in self._source.batches():
            arms = list(map(plain_label, batch.column(arm_column)))
            short = [len(own) < TOP_ROWS for own in cells[arm_column]]
            for place, arm in compress(enumerate(self._sizes), short):
                is_own = [x == arm for x in arms]
                for name, lists in cells.items():
                    lists[place] += map(
                        plain_label, compress(batch.column(name), is_own)
                    )
            if not any(short):
                break
        return dict(cells)

    def _numbers(self, name: Any) -> list[list[Any]]:
        return [list(map(whole_number, cells)) for cells in self._cells[name]]

    def _keys(self, names: Sequence[Any]) -> Iterator[list[tuple[Any, ...]]]:
        for arms, *columns in zip(*map(self._cells.get, [self._reading.arm, *names])):
            yield list(zip(*columns)) or [()] * len(arms)

    @cached_property
    def key(self) -> list[Any] | None:
        """If the rows are totals, the columns that say of what: a date and a platform.

        Their combinations stand once in an arm, and again in the other. Among users, a
        combination would recur within an arm as often as across arms.
        """
        # So many rows of only 0 and 1 are no totals.
        if len(self._sizes) < 2 or (self.is_binary and self._is_long):
            return None
        # A total of 0 or 1 would be an outcome, beside a count of those who had it.
        outcomes = self._reading.metrics if self.is_binary else ()
        names = {*outcomes, *self.dates, self._reading.by, *self._survey}
        twins = {x: self._count_twins(x) for x in self._cells if x in names}
        rows = sum(map(len, self._cells[self._reading.arm]))
        even = [x for x in Counter(twins).most_common() if 4 * x[1] > rows]
        # Of a long table, two arms' first rows may be mostly of different things.
        enough = ENOUGH_MATCHES if self._is_long else 0.75 * min(self._sizes.values())
        key: list[Any] = []
        for more in [], *([name] for name, _ in even):
            ours, theirs = map(set, self._keys(key + more))
            matches, repeats = len(ours & theirs), rows - len(ours) - len(theirs)
            if matches >= min(enough, len(ours | theirs) / 2):
                key += more
            if matches >= enough and repeats <= matches / 10:
                return key if set(outcomes) <= set(key) else None
        return None

    def _count_twins(self, name: Any) -> int:
        """Count the rows that have a twin in the other arm, by one column."""
        ours, theirs = map(Counter, self._cells[name])
        is_many = len(ours) > MOST_NUMBERED_TOTALS and name not in self.dates
        if is_many and are_consecutive(filter(None, map(whole_number, ours))):
            return 0  # Two tables that were put together may each number their rows.
        return (ours & theirs).total()

    def are_totals(self) -> bool:
        is_daily = self.key and set(self.key) <= set(self.dates)
        return bool(is_daily or self.counters)

    @cached_property
    def counters(self) -> list[Any]:
        """The columns that may count the trials, if these are totals."""
        is_even = len(self._sizes) == 2 and len(set(self._sizes.values())) == 1
        if self.key is None and (self.is_binary or not is_even):
            return []
        metric = self._numbers(self._reading.metrics[0])
        is_above = {}
        for name in self._survey:
            numbers = list(chain(*self._numbers(name)))
            values = set(numbers)
            is_key = name in (self.key or []) and len(values) > 1
            if is_key or name in self.dates or None in values or max(values) < 2:
                continue
            if len(values) < len(numbers) or not are_consecutive(values):  # No IDs.
                pairs = zip(chain(*metric), numbers)
                is_above[name] = all(x is not None and x <= most for x, most in pairs)
        likely = [name for name in is_above if is_above[name]]
        if self.key is None:  # Only a split that is far from even shows them.
            apart = [name for name in likely if lie_apart(self._numbers(name))]
            return apart if apart and lie_apart(metric) else []
        return likely or list(is_above)

    @cached_property
    def periods(self) -> list[Any]:
        """The columns that number weeks, say, where others count outcomes.

        The rows stand in their order, or each number has about as many, or the numbers
        start far from 0, as a spreadsheet's days do.
        """
        found = []
        for name, column in self._survey.items():
            if column.days or len(column.watched) > MOST_PERIODS:
                continue
            digits = (re.search(r"\d{1,9}", str(cell)) for cell in column.watched)
            numbers = {int(match[0]) for match in digits if match}
            if column.is_shared() and are_consecutive(numbers) and max(numbers) > 1:
                cells = list(chain(*self._cells[name]))
                is_ordered = 5 * len(list(groupby(cells))) <= len(cells)
                rows = Counter(cells).values()
                if is_ordered or min(rows) >= 0.6 * max(rows) or min(numbers) > 1000:
                    found.append(name)
        return found

    def are_running(self, trials: Any) -> bool:
        """Do each arm's trials double from first to last, while no total ever falls?"""
        every = chain(*map(self._series, [trials, *self._reading.metrics]))
        never_fall = all(sorted(series) in (series, series[::-1]) for series in every)
        long = [x for x in self._series(trials) if len(set(x)) >= FEWEST_RUNNING_DAYS]
        return never_fall and len(long) == 2 and all(max(x) >= 2 * min(x) for x in long)

    def _series(self, name: Any) -> Iterator[list[int]]:
        """Yield each arm's sum of a column, day by day or else row by row."""
        times = self.dates + self.periods
        for arm, numbers in enumerate(self._numbers(name)):
            days = read_days(self._cells[times[0]][arm]) if times else range(TOP_ROWS)
            sums: Counter[Any] = Counter()
            for day, number in zip(days, numbers):
                sums[day] += number or 0
            is_ordered = all(type(day) is int for day in sums)
            yield [sums[day] for day in (sorted(sums) if is_ordered else sums)]

    def fit_chance(self, metric: Any, trials: Any) -> bool:
        """Do these totals vary no more than counts of successes? Dollars vary more.

        This is Woolf's test that odds ratios are alike. It sets each row against the
        other arm's, so that a day which is good for both is no matter.
        """
        keys = self._keys(self.key) if self.key else [range(TOP_ROWS)] * 2
        odds: list[dict[Any, tuple[float, float]]] = [{}, {}]  # Logs, with variances.
        for own, *rows in zip(odds, keys, self._cells[metric], self._numbers(trials)):
            for key, cell, size in zip(*rows):
                hits = whole_number(cell or 0)
                if hits is None or hits > (size or hits):  # It is written as $25, say.
                    return False
                if cell is not None and size:
                    wins, losses = hits + 0.5, size - hits + 0.5  # These allow for a 0.
                    own[key] = math.log(wins / losses), 1 / wins + 1 / losses
        pairs = [(odds[0][key], odds[1][key]) for key in odds[0] if key in odds[1]]
        ratios = [Measurements(1 / (u + v), a - b) for (a, u), (b, v) in pairs]
        misfit = reduce(Measurements.pooled_with, ratios, Measurements()).squares
        return len(pairs) < 2 or chi_square_p(misfit, len(pairs) - 1) >= SUSPECT_SCATTER
