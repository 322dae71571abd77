"""Splitting the plain blocks of a table straight into columns.

Most large tables have no quotation mark, and the same number of cells on each line.
Then `str.split` finds the cells that `csv` would, and no row need be built. That is
up to twice as fast.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..streams import TextFile


class Columns(NamedTuple):
    """Some rows, as the line on which each starts and the cells of each column."""

    lines: Sequence[int]
    cells: Sequence[Sequence[str]]

    def column(self, index: int) -> list[str]:
        """Return one cell of each row, without the space around it."""
        return [cell.strip().replace("\xa0", " ") for cell in self.cells[index]]


def plain_batches(
    file: TextFile, first_line: int, delimiter: str, width: int, header: str
) -> Iterator[Columns | None]:
    """Yield each block from some line on. At one that is not plain, end with None.

    `header` is the header's first cell. Files that were joined repeat it.
    """
    line = 1
    for whole_block in file.blocks():
        *skipped, block = whole_block.split("\n", max(first_line - line, 0))
        line += len(skipped)
        if not block:
            continue
        cells = split_plainly(block.removesuffix("\n"), delimiter, width)
        # The first cells show that no row is empty, and that none is a header.
        if not cells or not all(map(str.strip, cells[0])) or header in cells[0]:
            yield None
            return
        yield Columns(range(line, line + len(cells[0])), cells)
        line += len(cells[0])


def split_plainly(block: str, delimiter: str, width: int) -> list[list[str]] | None:
    """Return the columns of some lines, unless they need the `csv` module."""
    # Each line's end becomes a cell of its own, so these show how wide each row is.
    text = block.replace("\n", f"{delimiter}\n{delimiter}")
    line_ends = (len(text) - len(block)) // 2
    starts_with_space = " " in text and f"{delimiter} " in delimiter + text
    if '"' in text or "\0" in text or starts_with_space:
        return None
    cells = text.split(delimiter)
    is_square = len(cells) == line_ends * (width + 1) + width
    if not is_square or cells[width :: width + 1].count("\n") != line_ends:
        return None
    return [cells[index :: width + 1] for index in range(width)]
