"""Adding up an A/B test's table, for all its metrics in one pass."""

import itertools
import operator
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from .._core.inputs import BayesError, brief
from .._foundations.numbers import NumberLike, read_probability
from .outcomes import MetricTally, RowGroup
from .roles import AMOUNT_NAME, Roles, is_called, is_named, settle_roles
from .row_source import RowSource
from .row_values import read_day, read_outcome
from .sample import FEWEST_RANKED_ARMS, MAX_ARMS
from .users import Amounts, Cap, Lot, Record, SeveralArms, Users, find_cap

MOST_ROWS_HELD = 50_000
MAX_SEGMENTS = 250


class TableTally:
    """A table, added up. A unit is a user, or else a row.

    Attributes:
        roles: The columns that were used.
        metrics: The outcomes, under each metric's name.
        sizes: The units in each group or, if rows are totals, their trials.
        caps: The cap of each column that has one.
        left_out: The units that lack an arm or their trials, under that column's name.
        crossovers: The users who stand in several arms.
    """

    def __init__(
        self,
        source: RowSource,
        asked: Roles,
        *,
        cap: NumberLike | None = None,
        blanks: str | None = None,
        has_split: bool = False,
    ) -> None:
        if blanks not in (None, "zero", "skip"):
            raise BayesError(f"blanks must be 'zero' or 'skip', not {brief(blanks)}")
        self.source, self.asked, self.blanks = source, asked, blanks
        self.cap = None if cap is None else read_cap(cap)
        self.roles = roles = settle_roles(source, asked)
        self.has_totals = roles.trials is not None and roles.user is None
        if self.has_totals and cap is not None:
            raise BayesError("a cap is for users, and these rows are totals")

        self.metrics = {name: MetricTally() for name in roles.metrics}
        self.sizes: Counter[RowGroup] = Counter()
        self.caps: dict[Any, Cap] = {}
        self.left_out: Counter[Any] = Counter()
        self.crossovers: Counter[SeveralArms] = Counter()
        self.users = Users(source, has_trials=roles.trials is not None)
        self._has_design = has_split or is_named(asked.date)
        self._labels: defaultdict[Any, set[Any]] = defaultdict(set)
        self._amount_names = list(roles.metrics)
        if roles.trials is not None:
            self._amount_names.append(roles.trials)
        for units in self._units():
            self._add(units)

    @property
    def is_ranking(self) -> bool:
        """Are these many arms, whose split nobody asked to have checked?"""
        arms = self._labels[self.roles.arm]
        return len(arms) >= FEWEST_RANKED_ARMS and not self._has_design

    def arm_sizes(self) -> Counter[Any]:
        sizes: Counter[Any] = Counter()
        for (arm, _, _), size in self.sizes.items():
            sizes[arm] += size
        return sizes

    def is_conversion(self, metric: Any) -> bool:
        """Is each user's outcome, or each of a total's trials, a success or not?"""
        # Revenue in whole dollars may well be below the number of visitors.
        may_count = self.has_totals and not is_called(metric, AMOUNT_NAME)
        is_ratio = self.roles.trials is not None and not may_count
        return self.metrics[metric].counts_successes and not is_ratio

    def _units(self) -> Iterator[Counter[Record]]:
        """Yield the units in lots, or all at once if they must be joined or capped."""
        if self.roles.user is not None:
            for lot in self._lots():
                self.users.add(lot)
            yield self.users.counted()
        elif self.cap is not None:
            rows: Counter[Record] = Counter()
            for lot in self._lots():
                rows.update(lot.counted())
            yield rows
        else:
            yield from map(Lot.counted, self._lots())

    def _lots(self) -> Iterator[Lot]:
        roles = self.roles
        optional = [name for name in (roles.by, roles.date) if name is not None]
        names = [roles.arm, *self._amount_names, *optional]
        user = [] if roles.user is None else [roles.user]
        batches = self.source.batches([*names, *user])
        for first in batches:
            # A row that is new to the lot gets the next place.
            place_of: dict[Any, int] = defaultdict(itertools.count().__next__)
            places: list[int] = []
            ids: list[Any] = []
            line_of: dict[int, int] = {}
            for lines, columns in itertools.chain([first], batches):
                if user:
                    ids.append(self.users.hold(columns.pop()))
                if roles.date is not None:
                    columns[-1] = read_days(columns[-1])
                found = list(map(place_of.__getitem__, zip(*columns)))
                places += found
                if len(line_of) < len(place_of):
                    line_of.update(zip(found, lines))
                if len(places) >= MOST_ROWS_HELD:
                    break
            cells = dict(zip(names, zip(*place_of)))
            yield Lot(self._read(cells, list(line_of.values())), places, ids)

    def _read(
        self, cells: Mapping[Any, Sequence[Any]], lines: Sequence[int]
    ) -> list[Record]:
        """Read the columns of some distinct rows."""
        roles = self.roles
        nothing = [None] * len(lines)
        arms = self._read_labels(roles.arm, cells[roles.arm], lines)
        segments: Sequence[Any] = nothing
        if roles.by is not None:
            segments = self._read_labels(roles.by, cells[roles.by], lines)
        # A ranking's split is not checked, and its arms times its days would be many.
        days = nothing if roles.date is None or self.is_ranking else cells[roles.date]

        amounts = [self._read_numbers(n, cells[n], lines) for n in self._amount_names]
        trials = None if roles.trials is None else amounts[-1]
        if trials is not None:
            self._check_trials(trials)
        for metric, values in zip(self.metrics.values(), amounts):
            metric.note_cells(values, trials)
        # The rows of a group share one tuple.
        groups = list(zip(arms, segments, days))
        shared = dict(zip(groups, groups))
        return list(zip(map(shared.__getitem__, groups), zip(*amounts)))

    def _read_labels(
        self, name: Any, cells: Sequence[Any], lines: Sequence[int]
    ) -> list[Any]:
        labels = self.source.labels(name, cells, lines)
        self._labels[name].update(set(labels) - {None})
        is_arm = name == self.roles.arm
        limit, kind = (MAX_ARMS, "arms") if is_arm else (MAX_SEGMENTS, "segments")
        if len(self._labels[name]) > limit:
            raise BayesError(
                f"a test can have at most {limit:,} {kind}, and the column "
                f"{brief(name)} names more"
            )
        return labels

    def _read_numbers(
        self, name: Any, cells: Sequence[Any], lines: Sequence[int]
    ) -> list[Any]:
        what = f"a value of {brief(name)}"
        numbers = [
            read_outcome(x, what) for x in self.source.numbers(name, cells, lines)
        ]
        if self.blanks == "zero":
            return [0 if number is None else number for number in numbers]
        return numbers

    def _check_trials(self, trials: Sequence[Any]) -> None:
        for number in filter(None, trials):
            if number < 0 or (self.has_totals and number % 1):
                kind = "whole numbers" if self.has_totals else "numbers"
                raise BayesError(
                    f"the trials in {brief(self.roles.trials)} must be {kind} from 0 "
                    f"up, not {brief(number)}"
                )

    def _add(self, units: Counter[Record]) -> None:
        self._drop_unusable(units)
        if self.cap is not None:
            self._find_caps(units, self.cap)
        by_group: defaultdict[RowGroup, dict[Amounts, int]] = defaultdict(dict)
        for (group, amounts), count in units.items():
            by_group[group][amounts] = count
        for group, counted in by_group.items():
            counts = list(counted.values())
            columns = list(map(self._limited, self._amount_names, zip(*counted)))
            trials = None if self.roles.trials is None else columns[-1]
            for metric, values in zip(self.metrics.values(), columns):
                metric.add(group, values, trials, counts)
            each = trials if trials and self.has_totals else [1] * len(counts)
            self.sizes[group] += int(sum(map(operator.mul, each, counts)))

    def _drop_unusable(self, units: Counter[Record]) -> None:
        for unit in list(units):
            (arm, _, _), amounts = unit
            if arm is None:
                self.left_out[self.roles.arm] += units.pop(unit)
            elif type(arm) is SeveralArms:
                self.crossovers[arm] += units.pop(unit)
            elif amounts[-1] is None and self.roles.trials is not None:
                self.left_out[self.roles.trials] += units.pop(unit)

    def _find_caps(self, units: Counter[Record], share: float) -> None:
        for place, name in enumerate(self._amount_names):
            if name in self.metrics and self.is_conversion(name):
                continue
            cap = find_cap(units, place, share)
            if cap is None:
                continue
            if cap.level == 0 and cap.users:
                raise BayesError(
                    f"so few users have a {brief(name)} above 0 that the cap would "
                    "be 0; raise it"
                )
            self.caps[name] = cap

    def _limited(self, name: Any, values: Sequence[Any]) -> Sequence[Any]:
        """Apply any cap. And a user has converted once, however many rows say so."""
        if name in self.caps:
            most = self.caps[name].level
        elif self.users.joined and name in self.metrics and self.is_conversion(name):
            most = 1
        else:
            return values
        return [value and min(value, most) for value in values]


def read_cap(cap: NumberLike) -> float:
    share = float(read_probability(cap, "cap"))
    if share <= 0.5:
        raise BayesError(
            f"cap is a quantile above 50%, such as 99.9%, not {brief(cap)}"
        )
    return share


def read_days(column: Iterable[Any]) -> list[Any]:
    cells = list(column)
    days = {cell: read_day(cell) for cell in set(cells)}
    return list(map(days.__getitem__, cells))
