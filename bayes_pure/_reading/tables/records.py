"""Splitting CSV and TSV into rows of cells."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence, Set
from contextlib import suppress
from enum import Enum, auto
from itertools import accumulate, compress, islice
from operator import itemgetter
from typing import NamedTuple

from ..._core.inputs import BayesError
from ..options import DELIMITERS
from ..streams import TextFile

BATCH_ROWS = 500  # More would keep the garbage collector busy.
ROWS_TO_FIND_DELIMITER = 50
LONGEST_CELL = 2**31 - 1
FOUND_DELIMITERS = "\t;,"  # The likelier to be meant come first.
EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*\n')


class Batch(NamedTuple):
    """Some rows of a table, and the line on which each starts."""

    lines: Sequence[int]
    rows: list[list[str]]

    def keeping(self, wanted: Iterable[object]) -> "Batch":
        """Return the rows for which `wanted` is true."""
        kept = list(wanted)
        return Batch(list(compress(self.lines, kept)), list(compress(self.rows, kept)))


class Quoting(Enum):
    """How a quotation mark is written inside a cell."""

    DOUBLED = auto()  # As spreadsheets do.
    BACKSLASHED = auto()  # As R's write.table and MySQL do.
    PLAIN = auto()  # Quotation marks enclose nothing.


class DelimitedRecords:
    """The rows of a file in which a delimiter parts the cells."""

    row_word = "line"  # What a row's number counts.
    decimal_columns: Set[int] = frozenset()  # Only JSON says how its numbers are read.

    def __init__(self, file: TextFile, start: str) -> None:
        options = file.options
        csv.field_size_limit(LONGEST_CELL)
        self._file = file
        self._skipped = options.skip_lines
        self._quotes_in_doubt = options.quotes is None

        hint = EXCEL_HINT.match(start)
        if hint:
            self._skipped += 1
        if options.delimiter:
            self.delimiter = DELIMITERS.get(options.delimiter, options.delimiter)
        else:
            self.delimiter = hint[1] if hint else find_delimiter(start)
        self._quoting = self._find_quoting(options.quotes)

    def batches(self) -> Iterator[Batch]:
        """Yield every row that is not empty, the header included."""
        for batch in self._split(self._quoting):
            lines_spanned = batch.lines[-1] + height(batch.rows[-1]) - batch.lines[0]
            if lines_spanned > len(batch.rows) and self._quotes_in_doubt:
                self._refuse_swallowed_rows(batch)
            # Nearly always, the first cells show that no row is empty.
            firsts = map(str.strip, map(itemgetter(0), batch.rows))
            if not (all(batch.rows) and all(firsts)):
                batch = batch.keeping(map(str.strip, map("".join, batch.rows)))
            if batch.rows:
                yield batch

    def _find_quoting(self, quotes: bool | None) -> Quoting:
        """Return the first way of quoting under which the whole file makes sense."""
        if quotes is False:
            return Quoting.PLAIN
        candidates = [Quoting.DOUBLED]
        # For each block with a quotation mark: does a backslash stand before one?
        quoted = ['\\"' in block for block in self._file.blocks() if '"' in block]
        if any(quoted):
            candidates.append(Quoting.BACKSLASHED)
        # Tab-separated files often give quotation marks no meaning.
        if quoted and self.delimiter == "\t" and not quotes:
            candidates.append(Quoting.PLAIN)
        for quoting in candidates[:-1]:
            with suppress(BayesError):
                deque(self._split(quoting), maxlen=0)  # Read to the end.
                return quoting
        return candidates[-1]

    def _split(self, quoting: Quoting) -> Iterator[Batch]:
        lines = self._file.lines(self._skipped)
        if quoting is Quoting.BACKSLASHED:
            lines = with_doubled_quotes(lines, self.delimiter)
        quoted = quoting is not Quoting.PLAIN
        reader = csv.reader(
            lines,
            delimiter=self.delimiter,
            quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
            # People type a space after a comma, and before an opening quotation mark.
            skipinitialspace=quoted and self.delimiter != "\t",
            strict=True,
        )
        while True:
            line = self._skipped + reader.line_num + 1
            rows: list[list[str]] = []
            try:
                rows.extend(islice(reader, BATCH_ROWS))
            except csv.Error:
                # The rows before the fault have been kept, and show where it is.
                line += sum(map(height, rows))
                raise BayesError(
                    f"{self._file.place}, line {line}: a quotation mark opens a cell "
                    "and does not end it; mend it or, if quotation marks are part of "
                    f"the text, add {self._file.options.named('quotes', False)}"
                ) from None
            if not rows:
                return
            starts: Sequence[int] = range(line, self._skipped + reader.line_num + 1)
            if len(starts) != len(rows):
                starts = list(accumulate(map(height, rows[:-1]), initial=line))
            yield Batch(starts, rows)

    def _refuse_swallowed_rows(self, batch: Batch) -> None:
        """Two stray quotation marks parse, but swallow the rows between them."""
        ends = {
            end: {cells[end].strip() for cells in batch.rows if cells} - {""}
            for end in (0, -1)
        }
        for line, cells in zip(batch.lines, batch.rows):
            if encloses_rows(cells, self.delimiter, ends):
                named = self._file.options.named
                raise BayesError(
                    f"{self._file.place}, line {line}: quotation marks enclose lines "
                    f"that look like rows; add {named('quotes', False)} if they are "
                    f"rows, or {named('quotes', True)} if they are one cell"
                )


def height(cells: Sequence[str]) -> int:
    """Count the lines that a row takes."""
    return 1 + "".join(cells).count("\n")


def find_delimiter(start: str) -> str:
    """Choose the delimiter that splits the first rows best."""

    def merit(delimiter: str) -> tuple[bool, bool, float]:
        reader = csv.reader(io.StringIO(start), delimiter=delimiter)
        rows = (cells for cells in reader if "".join(cells).strip())
        widths = list(map(len, islice(rows, ROWS_TO_FIND_DELIMITER))) or [1]
        # The first row sets the width, unless it is a title or its text spills.
        usual_width = Counter(widths).most_common(1)[0][0]
        width = max(2, min(widths[0], usual_width))
        share = sum(found >= width for found in widths) / len(widths)
        return share > 0.5, widths[0] > 1, round(share, 1)

    best = max(FOUND_DELIMITERS, key=merit)
    splits_most_rows, splits_first_row, _ = merit(best)
    # A single column is read as tab-separated, so that its texts keep their commas.
    return best if splits_most_rows or splits_first_row else "\t"


def with_doubled_quotes(lines: Iterable[str], delimiter: str) -> Iterator[str]:
    """Double each quotation mark that has a backslash, unless it ends its cell."""
    escaped = re.compile(rf'\\"(?!$|{re.escape(delimiter)}(?! ))')
    return (escaped.sub('""', line) for line in lines)


def encloses_rows(
    cells: Sequence[str], delimiter: str, ends: dict[int, set[str]]
) -> bool:
    """Is each line of this row as wide as a row, and does it start or end as rows do?

    `ends` has the values of the table's first column at 0, and of its last at -1.
    """
    text = delimiter.join(cells)
    if "\n" not in text:
        return False
    lines = [line.split(delimiter) for line in text.split("\n") if line.strip()]
    if len(lines) < 2 or any(len(line) < len(cells) for line in lines):
        return False

    # The first line's start and the last line's end lie outside the quotation marks.
    for end, enclosed in ((0, lines[1:]), (-1, lines[:-1])):
        found = [line[end].strip() for line in enclosed]
        numbered = cells[end].strip().isdecimal()
        alike = sum(
            cell in ends[end] or (numbered and cell.isdecimal()) for cell in found
        )
        if "\n" not in cells[end] and 2 * alike >= len(found):
            return True
    return False
