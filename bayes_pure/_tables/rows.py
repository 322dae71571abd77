"""Reading rows, as lists, mappings, NumPy, pandas and pyarrow hand them over."""

from collections.abc import Collection, Iterable, Mapping
from itertools import filterfalse
from typing import Any

from .._core.inputs import BayesError, brief
from .._foundations.choices import choices
from .._foundations.sequences import column_names, read_many
from .cells import FOR_SEVERAL_ROWS, built_in_cell, in_microseconds

Row = dict[Any, Any]

# What pandas, pyarrow and polars call a column of categories.
CATEGORY_TYPES = ("category", "dictionary<", "Categorical", "Enum")


class FrameRows(list[dict[Any, Any]]):
    """A data frame's rows.

    Attributes:
        categorical: The names of the columns that the frame calls categories.
    """

    def __init__(self, rows: Iterable[Row], categorical: Collection[Any]) -> None:
        super().__init__(rows)
        self.categorical = categorical


def read_rows(rows: Any) -> Iterable[Any]:
    """Return the rows of a list, an iterator, an array or a data frame."""
    if isinstance(rows, Mapping):
        raise TypeError("rows must be a list of rows or a data frame, not one mapping")
    if hasattr(rows, "toarray"):
        raise TypeError("rows cannot be a sparse matrix; pass the texts, or .toarray()")
    names = column_names(rows)
    if names is None:
        return read_many(in_microseconds(rows), "rows")
    if len(set(names)) < len(names):
        raise BayesError("two columns of the table have the same name; rename one")
    columns = [rows[name] for name in names]
    cells = zip(*(read_many(in_microseconds(each), "a column") for each in columns))
    kinds = (getattr(it, "dtype", getattr(it, "type", "")) for it in columns)
    named = [n for n, kind in zip(names, kinds) if str(kind).startswith(CATEGORY_TYPES)]
    return FrameRows((dict(zip(names, row)) for row in cells), named)


def read_row(row: Any, by_position: bool) -> Row | list[Any]:
    """Return a row as a dict if its cells have names, and otherwise as a list.

    A model whose columns go `by_position` takes a named tuple as a list.
    """
    if hasattr(row, "_asdict"):
        return list(row) if by_position else dict(row._asdict())
    if hasattr(row, "columns") or getattr(row, "ndim", 1) > 1:
        raise TypeError(f"this is a table, not one row; {FOR_SEVERAL_ROWS}")
    if hasattr(row, "items"):
        return dict(row.items())
    fields = column_names(row)
    if fields is not None:
        cells = [row[name] for name in fields]
        return cells if by_position else dict(zip(fields, cells))
    is_unordered = isinstance(row, (set, frozenset))
    if isinstance(row, (str, bytes)) or is_unordered or not isinstance(row, Collection):
        raise TypeError(f"a row must be a list or a mapping of cells, not {brief(row)}")
    return list(row)


def named_cells(example: Any, columns: Collection[Any], learning: bool) -> Row:
    """Check a row against a model's columns, and give each cell its column's name."""
    row = example
    if type(row) not in (dict, list):
        by_position = bool(columns) and all(type(name) is int for name in columns)
        row = read_row(row, by_position)
    if isinstance(row, list):
        if row and isinstance(row[0], (list, tuple, Mapping)):
            raise TypeError(f"this is a list of rows, not one row; {FOR_SEVERAL_ROWS}")
        check_width(columns, len(row))
        row = dict(enumerate(row))
    if not learning:
        check_names(columns, row)
    try:
        hash(tuple(row.values()))
    except TypeError:  # Cells are looked up in dicts. This says which is no cell.
        return {name: built_in_cell(cell, name) for name, cell in row.items()}
    return row  # type: ignore[no-any-return]


def check_names(columns: Collection[Any], names: Iterable[Any]) -> None:
    for name in filterfalse(columns.__contains__, names):
        raise BayesError(f"there is no column {brief(name)}; {choices(name, columns)}")


def check_width(columns: Collection[Any], cells: int) -> None:
    """Refuse a row that goes by position, unless it suits the columns."""
    if columns and 0 not in columns:
        raise BayesError("this model's columns have names; give each row as a mapping")
    if columns and cells != len(columns):
        raise BayesError(
            f"a row has {cells} cells, not {len(columns)}; write None in a gap"
        )
