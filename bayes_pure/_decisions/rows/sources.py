"""Where an A/B test's rows come from, and how they are to be taken."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain, repeat, starmap
from typing import Any, NamedTuple

from ..._core.inputs import BayesError, brief
from ..._foundations.choices import choices
from ..._foundations.numbers import read_probability
from ..._foundations.sequences import batches, column_names, read_many
from .values import NO_USER, PRINTED_GAPS, plain_label, read_outcome

ROWS_AT_ONCE = 500  # More would keep the garbage collector busy.
MOST_BYTES_HELD = 4_000_000
COLUMN_OPTIONS = ("user", "trials", "by", "date")
PLAIN_TYPES = {str, int, float, bool, type(None)}


class RowReading(NamedTuple):
    """One way to take a table. Most fields are arguments of `ABTest.from_rows`.

    As asked for, an option that is None is left to the values, and False is none.
    """

    arm: Any
    metrics: tuple[Any, ...]
    user: Any = None
    trials: Any = None
    by: Any = None
    date: Any = None
    cap: Any = None
    blanks: str | None = None
    per: str | None = None
    success: tuple[Any, ...] = ()
    baseline: Any = None
    has_split: bool = False
    guests: frozenset[Any] = NO_USER  # The IDs of nobody.
    keeps_crossovers: bool = False  # In their first arm.

    @property
    def has_totals(self) -> bool:
        return self.trials is not None and self.user is None

    @property
    def has_trials(self) -> bool:
        return self.trials is not None or (self.per == "row" and self.user is not None)

    def named(self) -> list[Any]:
        """Return the columns in use."""
        optional = [getattr(self, option) for option in COLUMN_OPTIONS]
        given = [name for name in optional if name is not None and name is not False]
        return [self.arm, *self.metrics, *given]

    def settled(self) -> RowReading:
        """Check the options. Return the reading in which what was left open is none."""
        for name, times in Counter(self.named()).items():
            if times > 1:
                raise BayesError(f"the column {brief(name)} is named twice")
        for option, words in [("blanks", ("zero", "skip")), ("per", ("user", "row"))]:
            if (word := getattr(self, option)) not in (None, *words):
                known = " or ".join(map(brief, words))
                raise BayesError(f"{option} must be {known}, not {brief(word)}")
        cap = None if self.cap is None else float(read_probability(self.cap, "cap"))
        if cap is not None and cap <= 0.5:
            raise BayesError(
                f"cap is a quantile above 50%, such as 99.9%, not {brief(self.cap)}"
            )
        off: Any = {x: None for x in COLUMN_OPTIONS if getattr(self, x) is False}
        return self._replace(cap=cap, **off)


class RowBatch(NamedTuple):
    """Some rows, as the line of each and the raw cells of each column."""

    lines: Sequence[int]
    columns: Mapping[Any, Sequence[Any]]

    def column(self, name: Any) -> Sequence[Any]:
        return self.columns.get(name) or [None] * len(self.lines)


Batches = Iterator[RowBatch]


class RowSource:
    """A table that can be read again and again, by calling `batches`."""

    def __init__(self, batches: Callable[[], Batches]) -> None:
        self.batches = batches

    def labels(self, name: Any, lines: Mapping[Any, int]) -> Iterable[Any]:
        """Read some distinct arms or segments, given with a line of each."""
        return map(plain_label, lines)

    def numbers(self, name: Any, lines: Any) -> Iterable[Any]:
        return map(read_outcome, lines, repeat(f"a value of {brief(name)}"))

    def option(self, name: str, value: Any) -> str:
        """Spell an option as the caller would. False turns it off; None is no value."""
        return f"{name}=" if value is None else f"{name}={value!r}"


@contextmanager
def open_rows(rows: Any, asked: Sequence[Any]) -> Iterator[RowSource]:
    """Open a data frame, or an iterable of mappings. What may come once is copied."""
    import pickle  # These two are slow to import.
    from tempfile import SpooledTemporaryFile

    def copied_batches() -> Batches:
        copy.seek(0)
        with suppress(EOFError):
            while True:
                yield pickle.load(copy)
        for batch in fresh:
            pickle.dump(batch, copy)
            yield batch

    if column_names(rows) is not None:
        yield RowSource(partial(frame_batches, rows, asked))
    elif isinstance(rows := read_many(rows, "rows"), Sequence):
        yield RowSource(partial(mapping_batches, rows, asked))
    else:
        with SpooledTemporaryFile(MOST_BYTES_HELD) as copy:
            fresh = mapping_batches(rows, asked)
            yield RowSource(copied_batches)


def frame_batches(frame: Any, asked: Sequence[Any]) -> Batches:
    names = column_names(frame) or []
    check_row_columns(asked, names, "the data frame")
    columns = {name: frame[name] for name in names if names.count(name) == 1}
    columns = {name: getattr(x, "iloc", x) for name, x in columns.items()}  # pandas
    for lines in batches(range(1, len(frame) + 1), 4 * ROWS_AT_ONCE):
        part = slice(lines[0] - 1, lines[-1])
        cells = {x: list(read_many(columns[x][part], "a column")) for x in columns}
        yield plain_batch(lines, cells, asked)


def mapping_batches(rows: Any, asked: Sequence[Any]) -> Batches:
    needed = set(asked)

    def own_copy(line: int, row: Any) -> tuple[int, dict[Any, Any]]:
        if not hasattr(row, "keys"):
            raise TypeError(f"row {line:,} must be a mapping, not {brief(row)}")
        cells = dict(row)  # A generator may fill one dict again and again.
        if not cells.keys() >= needed:
            check_row_columns(asked, list(cells), f"row {line:,}")
        return line, cells

    for part in batches(starmap(own_copy, enumerate(rows, 1)), ROWS_AT_ONCE):
        lines, dicts = zip(*part)
        names = dict.fromkeys(chain.from_iterable(dicts))
        cells = {name: list(map(dict.get, dicts, repeat(name))) for name in names}
        yield plain_batch(lines, cells, asked)


def plain_batch(lines: Sequence[int], columns: Any, asked: Sequence[Any]) -> RowBatch:
    """Know an object that nobody asked for by its text, which can be hashed."""
    for name, cells in columns.items():
        if name not in asked and not set(map(type, cells)) <= PLAIN_TYPES:
            columns[name] = [None if x in PRINTED_GAPS else x for x in map(str, cells)]
    return RowBatch(lines, columns)


def check_row_columns(asked: Sequence[Any], known: Sequence[Any], place: str) -> None:
    for name in asked:
        if name not in known:
            raise BayesError(
                f"{place} has no column {brief(name)}; {choices(name, known)}"
            )
        if known.count(name) > 1:
            raise BayesError(f"{place} has two columns named {brief(name)}")
