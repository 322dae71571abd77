"""Choosing how to take a table's rows, and asking where that decides the verdict."""

from collections import defaultdict
from collections.abc import Callable, Collection
from typing import Any

from ..._core.inputs import BayesError, brief
from ..sample import FEWEST_RANKED_ARMS
from .samples import RowSamples, shared_findings
from .sources import RowBatch, RowReading, RowSource
from .strata import check_split
from .sums import DAY, pool_by, pool_sums
from .survey import ColumnSurvey, arms_by_value, unit_columns
from .tally import TableTally
from .totals import TopRows

Compare = Callable[[RowSamples], list[Any]]  # It makes each metric's test.

WORTH_A_PASS = 0.01  # Below this p-value among rows, the split is checked among units.
FEWEST_ROWS_OF_IDS = 100
MOST_EXPLAINED = 0.2  # Of an outcome's variance, by when its users came.


class RowJudge:
    """Settles what the options left open, by adding up a table in each likely way."""

    def __init__(self, source: RowSource, asked: RowReading, compare: Compare) -> None:
        self._source, self._asked, self._compare = source, asked, compare
        self._option = source.option
        # Other readings, as their changes, the metrics in doubt, and the question.
        self._rivals: list[tuple[dict[str, Any], Collection[Any], str]] = []

        # Most tables have a row for each user, and need no other pass than this.
        self._survey: defaultdict[Any, ColumnSurvey] = defaultdict(ColumnSurvey)
        reading = self._settled = asked.settled()
        first = reading._replace(trials=None) if reading.user is None else reading
        plain = TableTally(source, map(self._watch, source.batches()), first)
        self._tallies = {first: plain}
        self._sizes = plain.arm_sizes()
        has_design = asked.has_split or reading.date is not None
        self._is_ranking = len(self._sizes) >= FEWEST_RANKED_ARMS and not has_design
        self._dates = [] if reading.date is None else [reading.date]  # Those checked.
        self._top = TopRows(plain, reading, self._survey)

    def tests(self) -> list[Any]:
        """Return each metric's test, or stop if another reading has other winners."""
        reading = self._settled
        must_find_user = self._asked.user is None and len(self._sizes) > 1
        if must_find_user and self._top.key is None and not self._top.are_totals():
            reading = reading._replace(user=self._find_user(reading))
        if reading.user is None:
            self._check_totals(reading)
        if self._asked.date is None and not self._is_ranking:
            reading = reading._replace(date=self._find_date(reading))
        if reading.per is None and reading.trials is None:
            self._doubt_sums(self._tally(reading))

        tests = self._tests(reading)
        for changes, metrics, question in self._rivals:
            winners = self._winners(reading._replace(**changes))
            for metric, test in zip(reading.metrics, tests):
                if metric in metrics and test.winner != winners.get(metric):
                    raise BayesError(f"the verdict depends on {question}")
        return tests

    def _watch(self, batch: RowBatch) -> RowBatch:
        """Survey the columns that were not asked for, and any column of users."""
        named = self._asked._replace(user=None).named()
        for name, cells in batch.columns.items():
            if name not in named:
                self._survey[name].add(cells, batch.column(self._asked.arm))
        return batch

    def _tally(self, reading: RowReading) -> TableTally:
        ids = self._survey.get(reading.user, ColumnSurvey())
        reading = reading._replace(guests=ids.guests)
        if reading not in self._tallies:
            tally = TableTally(self._source, self._source.batches(), reading)
            for name, metric in tally.metrics.items():
                if reading.has_totals and metric.counts_successes:
                    metric.counts_successes = self._top.fit_chance(name, reading.trials)
            self._tallies[reading] = tally
        return self._tallies[reading]

    def _tests(self, reading: RowReading) -> list[Any]:
        tally = self._tally(reading)
        shared = shared_findings(tally, self._asked, self._dates, self._is_ranking)
        samples = RowSamples(tally, shared)
        tests = self._compare(samples)
        if not tally.crossovers or all(test.winner is None for test in tests):
            return tests
        # Those who change arms are no random few: they may be one arm's buyers.
        date = next(iter(self._dates), None) if reading.date is None else reading.date
        winners = self._winners(reading._replace(keeps_crossovers=True, date=date))
        for metric, test in zip(reading.metrics, tests):
            if test.winner not in (None, winners.get(metric)):
                samples.doubts[metric] = (
                    f"{test.winner} does not win if the users of several arms are "
                    "kept in their first"
                )
        return self._compare(samples) if samples.doubts else tests

    def _winners(self, reading: RowReading) -> dict[Any, Any]:
        try:
            tests = self._tests(reading)
        except BayesError:  # So read, the rows are too few for a test.
            return {}
        return {metric: test.winner for metric, test in zip(reading.metrics, tests)}

    def _find_user(self, reading: RowReading) -> Any:
        sure, possible = unit_columns(self._survey, self._sizes)
        user = sure[0] if sure else None
        usual = self._option("user", sure[0] if sure else False)
        for name in sure[1:] + possible:
            remedy = f"if so add {self._option('user', name)}, and if not {usual}"
            question = f"whether each {brief(name)} got its arm as a whole: {remedy}"
            changes = {"user": name} if name in sure else {"user": name, "per": "row"}
            self._rivals.append((changes, reading.metrics, question))
        if user is None and reading.trials is not None:
            # Rows that match nothing in another arm, each with an ID, are no totals.
            for name, column in self._survey.items():
                is_long = len(column.watched) >= FEWEST_ROWS_OF_IDS
                if is_long and not column.has_repeats() and not column.days:
                    return name
        return user

    def _check_totals(self, reading: RowReading) -> None:
        option, top = self._option, self._top
        if reading.trials is not None:
            if reading.per is None and top.are_running(reading.trials):
                raise BayesError(
                    f"{brief(reading.trials)} seems to hold running totals: if so keep "
                    f"only each arm's last row, and if not add {option('per', 'row')}"
                )
        elif self._asked.trials is None and top.are_totals():
            trials = " or ".join(option("trials", x) for x in top.counters)
            remedy = f"add {trials}" if trials else "add a column that counts its users"
            if top.is_binary:
                remedy = "give each arm's totals instead"
            raise BayesError(
                f"each row seems to be a total, and not one user: if so {remedy}; if "
                f"not, add {option('trials', False)}"
            )

    def _find_date(self, reading: RowReading) -> Any:
        """Return the column over which the split changed most, if there is one."""
        columns, self._dates = self._survey, self._top.dates
        if reading.has_totals:  # Their rows do not show the split. Their trials do.
            times = self._dates + (self._top.key or [])
            self._dates = [name for name in columns if name in times]
        changed = {}
        for name in *self._dates, *self._top.periods:
            days = arms_by_value(columns[name].days)
            if reading.has_totals or not days or check_split(days).p < WORTH_A_PASS:
                split = self._tally(reading._replace(date=name)).split
                if split.periods:
                    changed[name] = split.misfit

        # No arm can move the date of a total.
        steady = [name for name in self._dates if name not in changed]
        for name in [] if reading.has_totals else list(changed):
            # A last visit mostly falls on the days of a first, and a signup does not.
            own, others = columns[name].days.keys(), (columns[x].days for x in steady)
            is_later = any(2 * len(own & days.keys()) > len(days) for days in others)
            if is_later or follows_outcome(self._tally(reading._replace(date=name))):
                del changed[name]
                question = (
                    f"whether {brief(name)} is when users came: if so add "
                    f"{self._option('date', name)}, and if the arm may have moved it "
                    f"{self._option('date', steady[0] if steady else False)}"
                )
                self._rivals.append(({"date": name}, reading.metrics, question))
        self._dates = [*steady, *changed]
        return max(changed, key=changed.__getitem__, default=None)

    def _doubt_sums(self, tally: TableTally) -> None:
        """Ask about a figure for each row, where one for each user may mislead."""
        user = tally.reading.user
        for name, metric in tally.metrics.items() if tally.is_joined else []:
            if tally.is_conversion(name):  # Every shop has some buyer.
                means = [part.mean for part in metric.groups.values()]
                is_doubtful = self._asked.user is None and min(means, default=0) > 0.9
            else:
                is_doubtful = rows_a_user_differ(tally)
            question = (
                f"whether {brief(name)} is totalled for each {brief(user)} or averaged "
                f"over rows: add {self._option('per', 'user')} or "
                f"{self._option('per', 'row')}"
            )
            if is_doubtful:
                self._rivals.append(({"per": "row"}, [name], question))


def follows_outcome(tally: TableTally) -> bool:
    """Does the date tell so much of an outcome that it must have come after it?"""
    for metric in tally.metrics.values():
        parts = pool_by(metric.groups, lambda x: tally.split.periods[x[DAY]]).values()
        whole = pool_sums(parts)
        within = sum(part.squares_about(part.mean) for part in parts)
        if within < (1 - MOST_EXPLAINED) * whole.squares_about(whole.mean):
            return True
    return False


def rows_a_user_differ(tally: TableTally) -> bool:
    """Are two arms' rows a user over two standard errors apart?"""
    arms = sorted(tally.visits.groups.values(), key=lambda arm: arm.mean)
    variance = sum(x.squares_about(x.mean) / x.size**2 for x in arms[:1] + arms[-1:])
    return bool(arms) and (arms[-1].mean - arms[0].mean) ** 2 > 4 * variance
