"""Reading an A/B test's rows as records: a user, a group and some amounts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, repeat
from typing import Any

from ..._core.inputs import BayesError, brief
from ..._foundations.choices import choices
from ..sample import MAX_ARMS
from ..wording import show_names
from .sources import Batches, RowBatch, RowReading, RowSource
from .values import plain_label, read_days

MOST_ROWS_HELD = 20_000
MAX_SEGMENTS = 250


class RecordReader:
    """Reads the columns that one reading names.

    Attributes:
        labels: The arms, segments and words that were seen, under their column.
    """

    def __init__(self, source: RowSource, reading: RowReading) -> None:
        self._source, self._reading = source, reading
        self.labels: defaultdict[Any, set[Any]] = defaultdict(set)

    def lots(self, batches: Batches) -> Iterator[tuple[RowBatch, Iterable[Any]]]:
        """Yield distinct rows, since most tests have few to read, and who had them.

        The latter are triples of a user or None, the cells of a row, and its times.
        """
        reading = self._reading
        names = reading._replace(user=None).named()
        for first in batches:
            counts: Counter[Any] = Counter()
            line_of: dict[Any, int] = {}
            visits: list[tuple[Any, Any, int]] = []
            for batch in chain([first], batches):
                columns = [batch.column(name) for name in names]
                if reading.date is not None:
                    columns[-1] = read_days(columns[-1])
                counts.update(zip(*columns))
                if len(line_of) < len(counts):
                    line_of.update(zip(zip(*columns), batch.lines))
                if reading.user is not None:
                    users = map(plain_label, batch.column(reading.user))
                    visits += zip(users, zip(*columns), repeat(1))
                if len(counts) + len(visits) >= MOST_ROWS_HELD:
                    break
            lot = RowBatch(list(line_of.values()), dict(zip(names, zip(*counts))))
            yield lot, visits or zip(repeat(None), counts, counts.values())
        for name in self._reading.metrics:
            for word in set(self._reading.success) - self.labels[name]:
                remedy = choices(word, sorted(self.labels[name], key=str))
                raise BayesError(f"no {brief(name)} is {brief(word)}; {remedy}")

    def groups(self, lot: RowBatch) -> list[tuple[Any, Any, Any]]:
        arms = self._labels(lot, self._reading.arm, "arms", MAX_ARMS)
        segments = self._labels(lot, self._reading.by, "segments", MAX_SEGMENTS)
        return list(zip(arms, segments, lot.column(self._reading.date)))

    def amounts(self, lot: RowBatch) -> list[list[Any]]:
        """Return a column of each metric's values, and then of each one's trials."""
        reading = self._reading
        values = [self._numbers(lot, name) for name in reading.metrics]
        if reading.trials is None:  # Then a row with a value is one trial.
            return values + [[int(x is not None) for x in own] for own in values]
        trials = self._numbers(lot, reading.trials)
        for number in filter(None, trials):
            if number < 0 or (reading.has_totals and number % 1):
                kind = "whole numbers" if reading.has_totals else "numbers"
                raise BayesError(
                    f"the trials in {brief(reading.trials)} must be {kind} from 0 up, "
                    f"not {brief(number)}"
                )
        return values + [trials] * len(values)

    def _labels(self, lot: RowBatch, name: Any, kind: str, limit: int) -> list[Any]:
        labels = read_cells(self._source.labels, lot, name)
        self.labels[name].update(set(labels) - {None})
        if len(self.labels[name]) > limit:
            raise BayesError(
                f"a test can have at most {limit:,} {kind}, and the column "
                f"{brief(name)} names more"
            )
        return labels

    def _numbers(self, lot: RowBatch, name: Any) -> list[Any]:
        success = self._reading.success
        if success and name in self._reading.metrics:
            words = self._labels(lot, name, "words for an outcome", MAX_SEGMENTS)
            numbers = [None if x is None else int(x in success) for x in words]
        else:
            try:
                numbers = read_cells(self._source.numbers, lot, name)
            except BayesError:
                words = sorted(
                    map(brief, {*map(plain_label, lot.column(name))} - {None})
                )
                if any(map(str.isdigit, "".join(words))):
                    raise
                raise BayesError(
                    f"{brief(name)} holds {show_names(words)}; say which is a success "
                    f"with {self._source.option('success', None)}"
                ) from None
        return [x or 0 for x in numbers] if self._reading.blanks == "zero" else numbers


def read_cells(read: Any, lot: RowBatch, name: Any) -> list[Any]:
    lines = dict(zip(lot.column(name), lot.lines))
    return list(map(dict(zip(lines, read(name, lines))).get, lot.column(name)))
