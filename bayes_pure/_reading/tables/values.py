"""Reading a column of numbers: its decimal mark, its unit, and any words in it.

A `Survey` gathers what a column's cells show. From that and what a model has saved,
the reader makes a `NumberStyle`, or stops at a doubt. The style then reads cells.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import filterfalse
from typing import NamedTuple

from ..._core.inputs import BayesError, brief
from ..._tables.cells import read_time
from .numerals import (
    CLEAR_DECIMAL,
    GAPS,
    TRUTHS,
    WHOLE,
    is_currency,
    read_numeral,
)
from .table_file import TableFile

Value = str | int | float | None  # A word, a number or a gap.
MOST_UNITS_OF_A_MEASURE = 3  # More endings than this belong to codes, such as 12A.
FEWEST_VALUES_OF_A_MEASURE = 10
# The unit of dates and durations. They stay text, which the model reads for itself.
TIME = "ISO time"


class Sighting(NamedTuple):
    """A cell, and where it stands."""

    line: int
    cell: str


class Survey:
    """What the distinct cells of one column show, and the first cell to show each."""

    def __init__(self, table: TableFile, index: int) -> None:
        self.table = table
        self.name = table.names[index]
        self.is_json = index in table.decimal_columns
        self.units: Counter[str] = Counter()  # The bare numbers count under "".
        self.words = 0
        self.cells = 0  # Unlike the counts above, this takes in repeats.
        self.first_with_unit: dict[str, Sighting] = {}
        self.first_in_style: dict[str, Sighting] = {}
        self.first_doubt: Sighting | None = None
        self.first_word: Sighting | None = None
        self.has_hundreds = False  # Is there a number such as 950, which needs no mark?

    def add(self, cells: Sequence[str], lines: Sequence[int]) -> None:
        """Take in some cells, with the line of each."""
        self.cells += len(cells)
        first_lines = dict.fromkeys(cells, 0)
        first_lines.update(zip(reversed(cells), reversed(lines)))

        # All clear decimals show the same thing, so the first stands for the rest.
        others = list(filterfalse(CLEAR_DECIMAL.fullmatch, first_lines))
        clear_decimals = len(first_lines) - len(others)
        if clear_decimals:
            cell = next(filter(CLEAR_DECIMAL.fullmatch, first_lines))
            self._add_cell(Sighting(first_lines[cell], cell))
            self.units[""] += clear_decimals - 1
        for cell in others:
            if self.has_hundreds and "" in self.units and WHOLE.fullmatch(cell):
                self.units[""] += 1
            elif cell not in GAPS and cell.lower() not in TRUTHS:
                self._add_cell(Sighting(first_lines[cell], cell))

    def _add_cell(self, seen: Sighting) -> None:
        numeral = read_numeral(seen.cell)
        if not numeral and read_time(seen.cell):
            self.units[TIME] += 1
            self.first_with_unit.setdefault(TIME, seen)
            return
        if not numeral:
            self.words += 1
            self.first_word = self.first_word or seen
            return
        self.units[numeral.unit] += 1
        # Zero is the same in every unit, so people leave its unit out.
        if numeral.unit or numeral.digits.strip("0.,"):
            self.first_with_unit.setdefault(numeral.unit, seen)
        if numeral.is_doubtful:
            self.first_doubt = self.first_doubt or seen
        elif len(numeral.styles) == 1:
            self.first_in_style.setdefault(numeral.styles[0], seen)
        elif len(numeral.digits) >= len("100"):
            self.has_hundreds = True

    @property
    def shared_unit(self) -> str:
        """The one unit that the numbers have, or "" if they share none."""
        units = [unit for unit in self.units if unit]
        if len(units) != 1:
            return ""
        unit = units[0]
        if is_currency(unit):
            return unit
        # Alone, "5more" and "1st" are words.
        is_word = self.units[unit] == 1 and " " not in self.first_with_unit[unit].cell
        return "" if is_word or "" in self.first_with_unit else unit

    def count_numbers(self) -> int:
        """Count the distinct cells that are bare numbers or have the shared unit."""
        return sum(self.units[unit] for unit in {"", self.shared_unit})

    def count_words(self) -> int:
        return self.words + self.units.total() - self.count_numbers()

    def first_without(self, unit: str) -> Sighting | None:
        """Return the first cell that is neither a bare number nor one in this unit."""
        strays = [
            seen
            for other, seen in self.first_with_unit.items()
            if other not in ("", unit)
        ]
        if self.first_word:
            strays.append(self.first_word)
        return min(strays, default=None)

    def word_notes(self, unit: str) -> list[str]:
        """Return a note for the user if words stand among the numbers, or else none."""
        stray = self.first_without(unit)
        if not stray:
            return []
        return [
            f"in {brief(self.name)}, words such as {brief(stray.cell)} "
            f"({self.table.at(stray.line)}) stand among the numbers, and count as "
            "categories."
        ]

    def fault(self, seen: Sighting, problem: str) -> BayesError:
        return self.table.fault(seen.line, f"column {brief(self.name)} {problem}")

    @property
    def remedy(self) -> str:
        """The option that reads this column as words."""
        option = self.table.options.named("column", f"{self.name}=categorical")
        return f"train with {option}"


class NumberStyle(NamedTuple):
    """How the numbers of a column are written."""

    decimal: str | None = None  # "point" or "comma", if anything has shown which.
    unit: str = ""  # What is dropped from each number.
    words: bool = False  # Whether words may stand among the numbers.

    def values(self, cells: Sequence[str]) -> list[Value]:
        """Return each cell as a number, a word or None."""
        distinct = {cell: self._value(cell) for cell in set(cells)}
        return list(map(distinct.__getitem__, cells))

    def plain(self, cell: str) -> str | None:
        """Spell a cell's number as Python does. Return None if it holds no number."""
        if cell.lower() in TRUTHS:
            return str(TRUTHS[cell.lower()])
        numeral = read_numeral(cell)
        if numeral and numeral.unit in ("", self.unit):
            return numeral.plain(self.decimal)
        return None

    def _value(self, cell: str) -> Value:
        if CLEAR_DECIMAL.fullmatch(cell):
            return float(cell)
        if WHOLE.fullmatch(cell):
            return int(cell)
        if cell in GAPS:
            return None
        plain = self.plain(cell)
        if plain is None:
            return cell
        if plain.endswith("%"):
            return float(plain[:-1]) / 100
        return int(plain) if plain.lstrip("-").isdecimal() else float(plain)


def word_values(cells: Iterable[str]) -> list[Value]:
    """Return each cell as a word, or None for a gap."""
    return [None if cell in GAPS else cell for cell in cells]


def check_one_unit(survey: Survey) -> None:
    """Stop at a column of measurements whose units differ, such as mm and cm."""
    units = survey.first_with_unit
    if survey.shared_unit or not 2 <= len(units) <= MOST_UNITS_OF_A_MEASURE:
        return
    commonest = max(survey.units[unit] for unit in units if unit)
    # A few values that often recur, such as "6 months" and "1 year", are categories.
    seldom_recur = 2 * survey.units.total() > survey.cells
    is_measure = commonest >= FEWEST_VALUES_OF_A_MEASURE or (
        seldom_recur and (commonest > 1 or any(map(is_currency, units)))
    )
    if is_measure and survey.units.total() > survey.words:
        first, second, *_ = sorted(units.values())
        raise survey.fault(
            second,
            f"holds {brief(first.cell)} and also {brief(second.cell)}; "
            f"give its numbers one unit, or {survey.remedy}",
        )


def settle_decimals(
    surveys: Sequence[Survey], saved: Mapping[str, str | None]
) -> dict[str, str | None]:
    """Return the decimal mark of each of one table's columns of numbers.

    A column's own cells decide. Failing those, the option does; then the marks that a
    model has `saved`; then the table's other columns; and last its delimiter.
    """
    own = {survey.name: own_decimal(survey) for survey in surveys}
    shown = {own[survey.name] for survey in surveys if not survey.is_json} - {None}
    common = shown.pop() if len(shown) == 1 else None
    written_as_before = all(
        saved.get(name) in (None, mark) for name, mark in own.items() if mark
    )
    decimals = {}
    for survey in surveys:
        before = saved.get(survey.name) if written_as_before else None
        known = own[survey.name] or survey.table.options.decimal or before or common
        decimals[survey.name] = known or usual_decimal(survey)
    return decimals


def own_decimal(survey: Survey) -> str | None:
    """Return the decimal mark that a column's cells show, if they show one."""
    shown = survey.first_in_style
    if len(shown) > 1:
        first, second = sorted(shown.values())
        raise survey.fault(
            second,
            f"holds {brief(first.cell)} and also {brief(second.cell)}; "
            f"give its numbers one decimal mark, or {survey.remedy}",
        )
    return "point" if survey.is_json else next(iter(shown), None)


def usual_decimal(survey: Survey) -> str | None:
    """Settle a number such as 1.250 by the file's delimiter, or stop."""
    doubt = survey.first_doubt
    if not doubt:
        return None
    mark, other = ("comma", "point") if "," in doubt.cell else ("point", "comma")
    # Spreadsheets write semicolons where the decimal mark is a comma, and commas where
    # it is a point. Tabs are written everywhere.
    delimiter = survey.table.delimiter
    usual = "comma" if delimiter == ";" else "point"
    # Beside 950, the likeliest meaning of 1.250 is a thousand and more.
    suggests_thousands = survey.has_hundreds and delimiter != ","
    if mark == usual and not suggests_thousands:
        return mark
    named = survey.table.options.named
    raise survey.table.fault(
        doubt.line,
        f"{doubt.cell} can be read in two ways; add {named('decimal', mark)} if it "
        f"is a fraction, or {named('decimal', other)} if it is thousands",
    )


def refuse_words(survey: Survey, unit: str) -> None:
    """Stop at any cell but a gap, a bare number, or a number in `unit`."""
    stray = survey.first_without(unit)
    if stray:
        numbers = f"numbers in {brief(unit)}" if unit else "numbers"
        raise survey.fault(
            stray, f"holds {numbers}, and also {brief(stray.cell)}; mend the cell"
        )


def refuse_other_units(survey: Survey, unit: str) -> None:
    """Stop at a number whose unit is not the one that its column had before."""
    for other, seen in survey.first_with_unit.items():
        if unit and other not in ("", unit):
            raise survey.fault(
                seen,
                f"was learned in {brief(unit)}, but holds {brief(seen.cell)}; "
                "convert it",
            )
