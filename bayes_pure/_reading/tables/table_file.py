"""A table in a file: the names of its columns, and its rows in batches."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from ..._core.inputs import BayesError, brief, sorted_into
from ..._foundations.choices import choices
from ..formats import refuse_text_format
from ..options import ReadingOptions
from ..streams import TextFile, open_text, suffix_of
from .headers import (
    ROWS_TO_FIND_HEADER,
    count_title_rows,
    filled_width,
    has_header,
    lacks_name_for_row_names,
    tidy,
    width_without_header,
)
from .json_records import JSON_START, JsonRecords
from .plain import Columns, plain_batches
from .records import Batch, DelimitedRecords

# Enough of a file to show its format and its delimiter.
START_LINES, START_CHARACTERS = 1000, 50_000
JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")


class TableFile:
    """An open table.

    Args:
        file: CSV, TSV or JSON.
        asked: Columns that must be there, as the options' must, so there is a header.
        expected: Names that show a header, if they are there.
        headless: Whether a first row that is in doubt is an example.

    Attributes:
        place: What to call the file in a message.
        names: Each column's tidied name; "" if it has none, or its number if the
            table has no header. Columns of one name get "#1", "#2" and so on.
        named: The names that are not empty.
        shown: The names as they were written.
        has_header: Whether the first row names the columns.
        delimiter: What parts the cells, or "" in JSON.
        options: How the user asked for it to be read.
        decimal_columns: The indexes of the columns that hold JSON decimals.
        first_spill: The error that a text in the last column was excused, if one was.
        notes: What the user should be told about it.
    """

    def __init__(
        self,
        file: TextFile,
        asked: Iterable[object] = (),
        expected: Iterable[object] = (),
        headless: bool = False,
    ) -> None:
        options = file.options
        first_lines = islice(file.lines(options.skip_lines), START_LINES)
        start = "".join(first_lines)[:START_CHARACTERS]
        records = records_of(file, start)
        top = next(records.batches(), None)
        if top is None:
            raise BayesError(f"{file.place} has no rows")
        self.place = file.place
        self.options = options
        self.delimiter = records.delimiter
        self.decimal_columns = records.decimal_columns
        self.first_spill: BayesError | None = None
        self.notes: list[str] = []
        self._file = file
        self._records = records
        self._top = top

        needed = names_among([*asked, options.label, *options.text, *options.ignore])
        header = self._find_header(start, needed, names_among(expected), headless)
        self.has_header = header is not None
        if header is None:
            width = width_without_header(top.rows)
            self.shown = [str(number + 1) for number in range(width)]
        else:
            self.shown = [cell.strip() for cell in header[: filled_width(header)]]
        self._namesakes = sorted_into(map(tidy, self.shown), range(len(self.shown)))
        self._namesakes.pop("", None)
        for indexes in self._namesakes.values():
            for number, index in enumerate(indexes if len(indexes) > 1 else (), 1):
                self.shown[index] += f"#{number}"
        self.names = list(map(tidy, self.shown))
        self.named = list(filter(None, self.names))
        if not self.named:
            raise self.fault(top.lines[0], "the header names no column")
        by_name = {name: [n] for n, name in enumerate(self.names) if name}
        if len(by_name) < len(self.named):
            raise self.fault(top.lines[0], "the columns' names clash; rename them")
        by_number = {str(n + 1): [n] for [n] in by_name.values()}
        self._indexes = by_number | self._namesakes | by_name

    def all_named(self, asked: str) -> list[str]:
        """Return every column that a name, or a number from 1, stands for."""
        indexes = self._indexes.get(asked) or self._indexes.get(tidy(asked), [])
        return [self.names[index] for index in indexes]

    def find(self, asked: str) -> int:
        """Return the index of a column that must be there, and be the only one."""
        indexes = [self._indexes[name][0] for name in self.all_named(asked)]
        if len(indexes) == 1:
            return indexes[0]
        if shared := [self.shown[index] for index in indexes]:
            raise BayesError(
                f"{self.place} has {len(shared)} columns named {brief(asked)}; "
                f"rename them, or {choices('', shared)}"
            )
        name = tidy(asked)
        remedy = choices(name, self.named)
        for line, cells in islice(zip(*self._top), ROWS_TO_FIND_HEADER):
            if name and self.delimiter and name in map(tidy, cells):
                option = self.options.named("skip_lines", line - 1)
                remedy = f"if the header is at line {line}, add {option}"
                break
        raise BayesError(f"{self.place} has no column {brief(asked)}; {remedy}")

    def name_of(self, asked: str) -> str:
        """Return the name of a column that must be there."""
        return self.names[self.find(asked)]

    def namesakes_of(self, name: str) -> list[str]:
        """Return the other columns that the header gave the same name as this one."""
        index = self.find(name)
        shared = next((own for own in self._namesakes.values() if index in own), [])
        return [self.names[other] for other in shared if other != index]

    def batches(self, may_spill: bool = False) -> Iterator[Columns]:
        """Yield the rows below the header, each with a cell for every column.

        With `may_spill`, the last of two columns gets back what spilled out of it.
        """
        lines, rows = self._top
        done = 0  # The last line that has been yielded.
        if self.delimiter and len(lines) > 1:
            start = lines[1] if self.has_header else lines[0]
            header = rows[0][0] if self.has_header else ""
            shape = self.delimiter, len(self.names), header
            for columns in plain_batches(self._file, start, *shape):
                if columns is None:
                    break
                yield columns
                done = columns.lines[-1]
            else:
                return
        for batch in self._row_batches(done, may_spill):
            yield Columns(batch.lines, list(zip(*batch.rows)))

    def _row_batches(self, done: int, may_spill: bool) -> Iterator[Batch]:
        """Yield the rows below the header and the line `done`, plain or not."""
        header = self._top.rows[0]
        for number, batch in enumerate(self._records.batches()):
            if self.has_header and number == 0:
                batch = Batch(batch.lines[1:], batch.rows[1:])
            if batch.lines and batch.lines[0] <= done:
                batch = batch.keeping(line > done for line in batch.lines)
            # Files that were joined repeat their header.
            if self.has_header and len(header) > 1 and header in batch.rows:
                batch = batch.keeping(cells != header for cells in batch.rows)
            if set(map(len, batch.rows)) != {len(self.names)}:
                self._square(batch, may_spill and len(self.named) <= 2)
            if batch.rows:
                yield batch

    def at(self, line: int) -> str:
        """Say where a row is, as in "line 3"."""
        return f"{self._records.row_word} {line}"

    def fault(self, line: int, problem: str) -> BayesError:
        """Return an error that names this file and a line of it."""
        return BayesError(f"{self.place}, {self.at(line)}: {problem}")

    def note(self, remark: str) -> None:
        self.notes.append(f"{self.place}: {remark}")

    def _find_header(
        self, start: str, asked: list[str], expected: list[str], headless: bool
    ) -> list[str] | None:
        """Return the header, or None if the first row is an example. Stop at doubts."""
        lines, rows = self._top
        given, named = self.options.header, self.options.named
        if isinstance(self._records, JsonRecords):
            return rows[0]
        if given is False:
            return None
        if lacks_name_for_row_names(rows, start, self.delimiter):
            return ["", *rows[0]]
        if given:
            return rows[0]

        known_names = {*asked, *expected}
        titles = count_title_rows(rows, known_names)
        if titles:
            line = lines[titles]
            raise self.fault(
                lines[0],
                f"this looks like a title; add {named('skip_lines', line - 1)} if the "
                f"table starts at line {line}, or else {named('header', False)}",
            )
        if asked or known_names.intersection(map(tidy, rows[0])):
            return rows[0]
        verdict = has_header(rows)
        if verdict is None and len(rows[0]) > 1 and not headless:
            raise self.fault(
                lines[0],
                "this may be a header or an example; "
                f"add {named('header', True)} or {named('header', False)}",
            )
        return rows[0] if verdict else None

    def _square(self, batch: Batch, may_spill: bool) -> None:
        """Cut each row to the table's width, or stop if that would lose a cell."""
        width = len(self.names)
        for line, cells in zip(*batch):
            del cells[max(width, filled_width(cells)) :]
            if len(cells) == width:
                continue
            fault = self.fault(
                line,
                f"this row has {len(cells)} cells, not {width}; quote a cell that "
                f"holds the delimiter, or check {self.options.named('delimiter')} and "
                f"{self.options.named('skip_lines')}",
            )
            if len(cells) < width or not may_spill:
                raise fault
            self.first_spill = self.first_spill or fault
            cells[width - 1 :] = [self.delimiter.join(cells[width - 1 :])]


@contextmanager
def open_table(
    path: str, options: ReadingOptions, asked: Iterable[object] = (), **hints: Any
) -> Iterator[TableFile]:
    """Open a file, or standard input for "-". For the rest, see `TableFile`."""
    with open_text(path, options, rereadable=True) as file:
        yield TableFile(file, asked, **hints)


def names_among(columns: Iterable[object]) -> list[str]:
    """Return the tidied names among some columns' names and numbers."""
    names = (tidy(column) for column in columns if column is not None)
    return [name for name in names if name and not name.isdecimal()]


def records_of(file: TextFile, start: str) -> DelimitedRecords | JsonRecords:
    """Choose what reads the rows, with any header first. Name any other format."""
    options = file.options
    if options.kind == "table" or options.delimiter:
        return DelimitedRecords(file, start)
    refuse_text_format(start, file.place)
    named_json = suffix_of(file.place) in JSON_SUFFIXES
    if options.kind == "jsonl" or named_json or JSON_START.match(start):
        return JsonRecords(file, start)
    return DelimitedRecords(file, start)
