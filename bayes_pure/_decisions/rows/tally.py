"""Adding up an A/B test's table under one reading, for all its metrics in one pass."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, compress, islice, repeat
from math import inf
from operator import mul
from typing import Any

from ..._core.inputs import BayesError
from ..._foundations.numbers import Number
from .records import RecordReader
from .sources import Batches, RowBatch, RowReading, RowSource
from .strata import check_split
from .sums import ARM, DAY, MetricTally, RowGroup

Amounts = tuple[Any, ...]  # A value of each metric or None, and then each one's trials.


class TableTally:
    """A table, added up. A unit is a user, or else a row.

    Attributes:
        metrics: The outcomes, under each metric's name.
        sizes: The units in each group or, if rows are totals, their trials.
        visits: The rows of each user, as if they were a metric.
        caps: The most that a column's amount may be, and how many units had more.
        left_out: The units that lack an arm or their trials, under that column's name.
        crossovers: The users who were left out for standing in several arms.
        guest_rows: The rows of nobody known, each of which is a unit.
    """

    def __init__(self, source: RowSource, rows: Batches, reading: RowReading) -> None:
        if reading.has_totals and reading.cap is not None:
            raise BayesError("a cap is for users, and these rows are totals")
        self.source, self.reading = source, reading
        self.reader = RecordReader(source, reading)
        self.metrics = {name: MetricTally() for name in reading.metrics}
        self.sizes: Counter[RowGroup] = Counter()
        self.visits = MetricTally()
        self.caps: dict[Any, tuple[Number, int]] = {}
        self.left_out: Counter[Any] = Counter()
        self.crossovers: set[Any] = set()
        self.rows = self.guest_rows = 0
        self._users: dict[Any, tuple[RowGroup, Amounts]] = {}
        self._units: defaultdict[RowGroup, Counter[Amounts]] = defaultdict(Counter)

        for lot, visits in self.reader.lots(rows):
            self._take(lot, visits)
            if reading.cap is None:  # A cap needs all the units at once.
                self._add_held()
        self.units = len(self._users) + self.guest_rows
        self.is_joined = self.rows > self.units
        while self._users:
            user, (group, amounts) = self._users.popitem()
            if user not in self.crossovers:
                self._hold(group, amounts, 1)
        self._add_held()
        self.split = check_split(self.sizes_by(DAY))

    def sizes_by(self, place: int) -> dict[Any, Counter[Any]]:
        """Return the size of each arm, for each segment or for each day."""
        sizes: defaultdict[Any, Counter[Any]] = defaultdict(Counter)
        for group, size in self.sizes.items():
            sizes[group[place]][group[ARM]] += size
        return sizes

    def arm_sizes(self) -> Counter[Any]:
        return Counter({arm: own[arm] for arm, own in self.sizes_by(ARM).items()})

    def is_conversion(self, metric: Any) -> bool:
        """Is each user's outcome, or each of a total's trials, a success or not?"""
        is_ratio = self.reading.has_trials and not self.reading.has_totals
        return self.metrics[metric].counts_successes and not is_ratio

    def _take(self, lot: RowBatch, visits: Iterable[Any]) -> None:
        groups, columns = self.reader.groups(lot), self.reader.amounts(lot)
        if self.reading.user is not None:  # Once joined, a 2 and a 0 look like two 1s.
            has_arm = [group[ARM] is not None for group in groups]
            for metric, values in zip(self.metrics.values(), columns):
                metric.note_kind(list(compress(values, has_arm)), repeat(1))
        records = dict(zip(zip(*lot.columns.values()), zip(groups, zip(*columns))))
        for user, cells, times in visits:
            self.rows += times
            if user in self.reading.guests:
                self.guest_rows += times
                self._hold(*records[cells], times)
            elif user in self._users:
                self._join(user, *records[cells])
            else:
                self._users[user] = records[cells]

    def _join(self, user: Any, group: RowGroup, amounts: Amounts) -> None:
        first, before = self._users[user]
        if first != group:
            crosses = len({first[ARM], group[ARM]} - {None}) > 1
            if crosses and not self.reading.keeps_crossovers:
                self.crossovers.add(user)
            # No arm has moved the segment and the day of the earlier row.
            days = [x[DAY] if type(x[DAY]) is int else inf for x in (first, group)]
            early, late = (first, group) if days[0] <= days[1] else (group, first)
            group = (late[ARM], *early[1:]) if early[ARM] is None else early
        self._users[user] = group, tuple(map(self._add_cells, before, amounts))

    def _add_cells(self, first: Any, second: Any) -> Any:
        if first is not None and second is not None:
            return first + second
        if self.reading.trials is not None:  # A part would be set against all trials.
            return None
        return second if first is None else first

    def _hold(self, group: RowGroup, amounts: Amounts, times: int) -> None:
        if group[ARM] is None:
            self.left_out[self.reading.arm] += times
        elif amounts[-1] is None:
            self.left_out[self.reading.trials] += times
        else:
            self._units[group][amounts] += times

    def _add_held(self) -> None:
        """Add the units that are held to the sums, and let go of them."""
        held = list(zip(*chain.from_iterable(self._units.values())))
        count = len(self.metrics)
        for metric, values, most in zip(self.metrics.values(), held, held[count:]):
            metric.note_kind(values, most)
        names = [*self.metrics, *[self.reading.trials] * count]
        ceilings = [self._ceiling(name, place) for place, name in enumerate(names)]
        for group, units in self._units.items():
            counts, ones = list(units.values()), [1] * len(units)
            columns = list(map(limited, zip(*units), ceilings))
            for place, metric in enumerate(self.metrics.values()):
                trials = columns[count + place] if self.reading.has_trials else ones
                metric.add(group, list(zip(columns[place], trials, counts)))
            if self.reading.user is not None:
                rows = list(zip(columns[-1], ones, counts))
                self.visits.add((group[ARM], None, None), rows)
            each = columns[-1] if self.reading.has_totals else ones
            self.sizes[group] += int(sum(map(mul, each, counts)))
        self._units.clear()

    def _ceiling(self, name: Any, place: int) -> Number | None:
        """Return the most that an amount may be. A cap is that of all arms together."""
        if name in self.metrics and self.is_conversion(name):
            return None if self.reading.user is None else 1  # A user converts once.
        if self.reading.cap is None or (name is None and not self.reading.has_trials):
            return None
        counts: Counter[Any] = Counter()
        for units in self._units.values():
            for amounts, times in units.items():
                counts[amounts[place]] += times
        del counts[None]
        if not counts:
            return None
        level = quantile_of(counts, self.reading.cap)
        above = sum(times for value, times in counts.items() if value > level)
        self.caps[name] = level, above
        return level


def limited(values: Sequence[Any], most: Number | None) -> Sequence[Any]:
    return values if most is None else [value and min(value, most) for value in values]


def quantile_of(counts: Counter[Any], share: float) -> Number:
    """Return a quantile of counted values, interpolated as NumPy and pandas do."""
    rank, part = divmod(share * (counts.total() - 1), 1)
    rising = Counter(dict(sorted(counts.items()))).elements()
    near: list[Number] = list(islice(rising, int(rank), int(rank) + 2))
    return near[0] + part * (near[-1] - near[0]) if near[0] < near[-1] else near[0]
