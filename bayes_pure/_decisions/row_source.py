"""Where an A/B test's rows come from: a data frame, some mappings or a file."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from operator import itemgetter
from typing import Any, NamedTuple, Protocol

from .._core.inputs import BayesError, brief
from .._foundations.choices import choices
from .._foundations.sequences import batches, column_names, read_many
from .row_values import plain_name

TOP_ROWS = 500  # So many show what each column is.
ROWS_AT_ONCE = 500  # More would keep the garbage collector busy.


class ColumnBatch(NamedTuple):
    """Some rows, as the line of each and the cells of each column."""

    lines: Sequence[int]
    columns: list[Iterable[Any]]


class RowSource(Protocol):
    """A table, for one pass. Its cells come raw, so that like ones are read once."""

    @property
    def names(self) -> Sequence[Any]:
        """The names of the columns."""
        ...

    def top(self, name: Any) -> Sequence[Any]:
        """Return a column's first cells."""
        ...

    def top_numbers(self, name: Any) -> Iterable[Any]:
        """Return them as `numbers` would if they were counts, with no refusal."""
        ...

    def batches(self, names: Sequence[Any]) -> Iterator[ColumnBatch]:
        """Yield all the rows of some columns."""
        ...

    def ids(self, cells: Sequence[Any]) -> Iterable[Any]:
        """Read some users' IDs."""
        ...

    def labels(
        self, name: Any, cells: Sequence[Any], lines: Sequence[int]
    ) -> list[Any]:
        """Read some arms or segments, and a blank as None."""
        ...

    def numbers(
        self, name: Any, cells: Sequence[Any], lines: Sequence[int]
    ) -> Iterable[Any]:
        """Return cells in a form that `read_outcome` takes."""
        ...

    def option(self, name: str, value: Any) -> str:
        """Spell an option as the caller would. False turns it off; None is no value."""
        ...


class PythonRows:
    """A data frame, or any iterable of mappings, as a `RowSource`."""

    def __init__(self, rows: Any, asked: Sequence[Any]) -> None:
        self._asked = asked
        self._frame: Any = None
        names = column_names(rows)
        if names is not None:
            self._check_columns(names, "the data frame")
            self._frame = rows
            self.names = [name for name in names if names.count(name) == 1]
            return
        self._rest = iter(read_many(rows, "rows"))
        # A generator may fill one dict again and again, so these are copies.
        self._top = [
            dict(row) if hasattr(row, "keys") else row
            for row in islice(self._rest, TOP_ROWS)
        ]
        mappings = (row for row in self._top if isinstance(row, dict))
        self.names = list(dict.fromkeys(chain.from_iterable(mappings)))

    def top(self, name: Any) -> Sequence[Any]:
        if self._frame is None:
            return [row.get(name) for row in self._top if isinstance(row, dict)]
        column = self._frame[name]
        by_position = getattr(column, "iloc", column)  # pandas may slice by label.
        return list(read_many(by_position[:TOP_ROWS], brief(name)))

    def top_numbers(self, name: Any) -> Iterable[Any]:
        return self.top(name)

    def batches(self, names: Sequence[Any]) -> Iterator[ColumnBatch]:
        parts: Iterable[Sequence[Sequence[Any]]]
        if self._frame is not None:
            columns = [read_many(self._frame[x], brief(x)) for x in names]
            parts = zip(*(batches(column, ROWS_AT_ONCE) for column in columns))
        else:
            rows = batches(self._cells_of_mappings(names), ROWS_AT_ONCE)
            parts = (tuple(zip(*batch)) for batch in rows)
        line = 1
        for part in parts:
            yield ColumnBatch(range(line, line + len(part[0])), list(part))
            line += len(part[0])

    def ids(self, cells: Sequence[Any]) -> Iterable[Any]:
        return cells if set(map(type, cells)) == {int} else map(plain_name, cells)

    def labels(
        self, name: Any, cells: Sequence[Any], lines: Sequence[int]
    ) -> list[Any]:
        names = {cell: plain_name(cell) for cell in set(cells)}
        return list(map(names.__getitem__, cells))

    def numbers(
        self, name: Any, cells: Sequence[Any], lines: Sequence[int]
    ) -> Iterable[Any]:
        return cells

    def option(self, name: str, value: Any) -> str:
        return f"{name}=" if value is None else f"{name}={value!r}"

    def _cells_of_mappings(self, names: Sequence[Any]) -> Iterator[Sequence[Any]]:
        pick = itemgetter(*names)
        for number, row in enumerate(chain(self._top, self._rest), 1):
            try:
                yield pick(row)
            except (LookupError, TypeError):
                if not hasattr(row, "keys"):
                    raise TypeError(
                        f"row {number:,} must be a mapping, not {brief(row)}"
                    ) from None
                self._check_columns(list(row.keys()), f"row {number:,}")
                # What it lacks was not asked for, and counts as a blank.
                yield list(map(dict(row).get, names))

    def _check_columns(self, known: Sequence[Any], place: str) -> None:
        for name in self._asked:
            if name not in known:
                raise BayesError(
                    f"{place} has no column {brief(name)}; {choices(name, known)}"
                ) from None
            if known.count(name) > 1:
                raise BayesError(f"{place} has two columns named {brief(name)}")
