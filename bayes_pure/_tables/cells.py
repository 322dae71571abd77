"""Reading a cell as a word, a number, a time or a gap, however it was spelt."""

import math
import re
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from decimal import Decimal
from enum import Enum
from itertools import chain
from numbers import Real
from typing import Any, NamedTuple

from .._core.inputs import BayesError, brief
from .._core.tokens import tokenize
from .._foundations.sequences import is_gap

Cell = str | int | float | None  # A word, a number or a gap.

LARGEST_CELL = 1e300
PLAIN_NUMBERS = frozenset([int, float])
DECIMAL_TEXT = re.compile(
    r"(?P<number>[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    r" ?(?P<percent>%?)"
)
WHOLE_TEXT = re.compile(r"[-+]?[0-9]{1,300}")
# A whole number as a float prints it. No digit is lost in dropping its ending.
WHOLE_FLOAT_TEXT = re.compile(r"(-?(?:0|[1-9][0-9]*))\.0+")
LARGE_FLOAT_TEXT = re.compile(
    r"-?[1-9](\.[0-9]{1,16})?e\+(1[6-9]|[2-9][0-9]|[12][0-9]{2})"
)
# How Python, R, spreadsheets and JSON write a bool.
TRUTHS = {"True": 1, "TRUE": 1, "true": 1, "False": 0, "FALSE": 0, "false": 0}
MOST_DIGITS_OF_A_TIME = 12
UNTIMED = "untimed_histogram"  # Its dates and durations are words, as in format 2.
FOR_SEVERAL_ROWS = "for several rows, use predict_many or learn_many"


def read_cell(cell: Any, column: object) -> Cell:
    """Return a word, a number or None.

    Text that spells a number or a bool is one, and a date or a duration is its seconds.
    """
    value = plain_cell(cell, column)
    if type(value) is not str:
        return value
    if value in TRUTHS:
        return TRUTHS[value]
    match = DECIMAL_TEXT.fullmatch(value)
    if not match:
        time = read_time(value)
        return time[0] if time else value
    if WHOLE_TEXT.fullmatch(value):
        return checked_number(int(value), column)
    return checked_number(float(match[1]) / (100 if match["percent"] else 1), column)


def read_category(cell: Any, column: object) -> str | None:
    """Return a cell as a word, which is the same after a trip through a CSV file.

    So 10001, 10001.0 and "10001.0" are one category, but "007" and "7" are two.
    """
    if (value := read_text(cell, column)) is None:
        return None
    if value in TRUTHS:
        return str(TRUTHS[value])
    if LARGE_FLOAT_TEXT.fullmatch(value):
        return str(int(float(value)))
    match = WHOLE_FLOAT_TEXT.fullmatch(value)
    return match[1] if match else value


def read_as(kind: str | None, cell: Any, column: object) -> Cell:
    """Read a cell as a column of this kind does."""
    is_word = kind == "categorical" or (kind == UNTIMED and time_unit_of(cell, column))
    return read_category(cell, column) if is_word else read_cell(cell, column)


def read_text(cell: Any, column: object) -> str | None:
    value = plain_cell(cell, column)
    if value is None or isinstance(value, str):
        return value
    return str(whole_if_possible(value))


def tokens_in(cell: Any, column: object) -> set[str]:
    return set(tokenize(read_text(cell, column) or ""))


def title_of(column: object) -> str:
    """Return what an explanation calls a column."""
    return column if isinstance(column, str) else f"column {column}"


def time_unit_of(cell: Any, column: object) -> str:
    """Return "date" or "duration" for a cell that is one, and otherwise nothing."""
    value = plain_cell(cell, column)
    time = read_time(value) if isinstance(value, str) else None
    return time[1] if time else ""


def plain_cell(cell: Any, column: object) -> Cell:
    """Return a str with no space around it, an int, a finite float or None."""
    if type(cell) not in (str, int, float):
        cell = built_in_cell(cell, column)
    if type(cell) is str:
        return cell.strip() or None
    return None if is_gap(cell) else checked_number(cell, column)


def built_in_cell(cell: Any, column: object) -> Cell:
    """Convert what NumPy, pandas, pyarrow and the standard library put in cells."""
    if isinstance(cell, Enum) and isinstance(cell, (str, int)):
        cell = cell.value
    elif as_py := getattr(cell, "as_py", None):
        cell = as_py()
    elif getattr(cell, "ndim", None) == 0 and hasattr(cell, "tolist"):
        cell = in_microseconds(cell).tolist()
    if isinstance(cell, Collection) and not isinstance(cell, str):
        raise TypeError(
            f"column {brief(column)} holds {brief(cell)}, which is not one value; "
            f"{FOR_SEVERAL_ROWS}"
        )
    if is_gap(cell):
        return None
    if isinstance(cell, int):
        return int(cell)
    return float(cell) if isinstance(cell, (Real, Decimal)) else str(cell)


def in_microseconds(values: Any) -> Any:
    """Change the unit of NumPy's times, since in nanoseconds they list as bare ints."""
    dtype: Any = getattr(values, "dtype", None)
    if getattr(dtype, "kind", None) in ("M", "m") and not hasattr(values, "index"):
        return values.astype(f"{dtype.kind}8[us]")
    return values


def checked_number(number: float, column: object) -> float:
    if not -LARGEST_CELL < number < LARGEST_CELL:
        raise BayesError(
            f"column {brief(column)} holds {brief(number)}; "
            "numbers must be below 1e300 in size"
        )
    return number


def whole_if_possible(number: float) -> float:
    """Return 7 for 7.0, so that a number is always written in one way."""
    return int(number) if number % 1 == 0 else number


def are_numbers(cells: Collection[Any]) -> bool:
    """Are these all numbers that `read_cell` would leave as they are?"""
    are_plain = PLAIN_NUMBERS.issuperset(map(type, cells))
    return are_plain and all(-LARGEST_CELL < cell < LARGEST_CELL for cell in cells)


def range_names(ranges: Sequence[tuple[float, float]], unit: str) -> list[str]:
    """Name each (lowest, highest), with just enough digits to tell all ends apart."""
    ends, shown = {end for pair in ranges for end in pair}, {}
    for digits in range(4, 18):
        shown = {end: show_cell(end, unit, digits) for end in ends}
        if len(set(shown.values())) == len(ends):
            break
    return [
        shown[low] if low == high else f"{shown[low]} to {shown[high]}"
        for low, high in ranges
    ]


def show_cell(number: float, unit: str, digits: int) -> str:
    if unit and digits <= MOST_DIGITS_OF_A_TIME:
        with suppress(OverflowError):  # A plain number may stand among the times.
            return show_time(number, unit, digits)
    rounded = float(f"{number:.{digits}g}")
    if abs(number) >= 1e15:
        return f"{rounded:.{digits}g}"
    return f"{whole_if_possible(number if number % 1 == 0 else rounded):,}"


def read_measure(cell: Any, column: object, kind: str | None) -> float | None:
    """Read a cell of a Gaussian or count column, which takes only numbers."""
    value = read_cell(cell, column)
    if isinstance(value, str) or (kind == "count" and value and value < 0):
        raise BayesError(
            f"column {brief(column)} is {kind!r}, so it cannot hold {brief(value)}"
        )
    return value


class Measure(NamedTuple):
    """A count column's log in each class, or a Gaussian one's mean and variance."""

    kind: str
    by_class: list[Any]
    origin: int = 0  # The means are measured from here.

    def logs_of(self, cell: Any, column: object) -> list[float]:
        """Return a cell's log likelihoods, less a constant, or nothing to skip it."""
        number = read_measure(cell, column, self.kind)
        if number is None or self.kind == "count":
            return [number * log for log in self.by_class] if number else []
        offset, bells = number - self.origin, self.by_class
        return [-(math.log(v) + (offset - mean) ** 2 / v) / 2 for mean, v in bells]


def shortened(number: Any, dropped_bits: int) -> Any:
    """Round a number towards 0, by clearing the last bits of its float."""
    return number - math.fmod(number, math.ulp(number) * 2**dropped_bits)


# Dates and durations, as numbers of seconds. Every library prints them as ISO text.

SECONDS = r"\d\d(?:[.,]\d+)?"
AMOUNT = r"-?\d{1,15}(?:[.,]\d+)?"
DATE_TEXT = (
    r"(\d{4})-(\d\d)(?:-(\d\d)"
    rf"(?:[T ](\d\d)(?::(\d\d)(?::({SECONDS}))?)?"
    r" ?(?:Z|UTC|([-+]\d\d):?(\d\d)?)?)?)?"
)
# A time of day, or a duration as Python and pandas print one: "-2 days, 3:04:05".
CLOCK_TEXT = (
    rf"(?:(-?\d{{1,9}}) days?,? \+?)?(\d{{1,9}}):([0-5]\d)(?::({SECONDS}))?"
    r"|(-?\d{1,9}) days?"
)
PERIOD_TEXT = (
    rf"(-?)P(?=.*\d)(?:({AMOUNT})Y)?(?:({AMOUNT})M)?(?:({AMOUNT})W)?(?:({AMOUNT})D)?"
    rf"(?:T(?:({AMOUNT})H)?(?:({AMOUNT})M)?(?:({AMOUNT})S)?)?"
)
# A mean year and a mean month, then a week, a day, an hour, a minute and a second.
SECONDS_IN_PERIODS = (31_556_952, 2_629_746, 604_800, 86_400, 3600, 60, 1)
LONGEST_TIME_TEXT = 60


def read_time(text: str) -> tuple[float, str] | None:
    """Return a text's seconds and whether it is a "date" or a "duration", if it is."""
    if text[0] not in "0123456789-P" or len(text) > LONGEST_TIME_TEXT:
        return None
    if match := re.fullmatch(DATE_TEXT, text, re.ASCII):
        return read_date(match)
    if match := re.fullmatch(CLOCK_TEXT, text, re.ASCII):
        days, *clock, days_alone = match.groups()
        return total_seconds([days or days_alone, *clock]), "duration"
    if match := re.fullmatch(PERIOD_TEXT, text, re.ASCII):
        minus, *amounts = match.groups()
        return (-1 if minus else 1) * total_seconds(amounts), "duration"
    return None


def read_date(match: re.Match[str]) -> tuple[float, str] | None:
    """Count from the year 1. A time with no zone is taken to be in UTC."""
    year, month, day, *clock, zone_hours, zone_minutes = match.groups("")
    try:
        days = datetime(int(year), int(month), int(day or 1)).toordinal() - 1
    except ValueError:  # It is a code, such as 2019-20.
        return None
    signed_minutes = zone_minutes and zone_hours[0] + zone_minutes
    zone = total_seconds([zone_hours, signed_minutes, ""])
    return total_seconds([str(days), *clock]) - zone, "date"


def total_seconds(amounts: list[str]) -> float:
    """Add up amounts of the last few periods, which end with seconds."""
    pairs = zip(amounts, SECONDS_IN_PERIODS[-len(amounts) :])
    return sum(float(n.replace(",", ".")) * period for n, period in pairs if n)


def show_time(seconds: float, unit: str, digits: int) -> str:
    """Write seconds as a date or a duration. More digits give more detail."""
    span = timedelta(seconds=round(seconds, max(0, digits - 6)))
    if unit == "duration":
        return str(span)
    length = {4: len("2000-01-01"), 5: len("2000-01-01 00:00")}.get(digits)
    return str(datetime.min + span)[:length]


# Telling phrases, such as "SHOPZONE 483920", from codes such as "M-17-A".

LETTERS = set("abcdefghijklmnopqrstuvwxyz")  # Alone, one is more likely part of a code.
FEWEST_SHARERS = 4
SHARE_OF_SHARERS = 0.25


def share_words(cells: Collection[str]) -> bool:
    """Do many of these distinct cells have a word in common with some others?

    A word that all of them have, as "INV-0042" might, tells nothing.
    """
    words = [{*filter(str.isalpha, tokenize(cell))} - LETTERS for cell in cells]
    holders = Counter(chain.from_iterable(words))
    telling = {word for word, count in holders.items() if 1 < count < len(cells)}
    sharers = sum(not telling.isdisjoint(own) for own in words)
    return sharers >= max(FEWEST_SHARERS, SHARE_OF_SHARERS * len(cells))
