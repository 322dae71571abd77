"""What one cell of an A/B test's table holds: an outcome, a name or a day."""

import math
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any

from ..._core.inputs import BayesError, brief
from ..._foundations.numbers import read_number
from ..._foundations.sequences import is_gap
from ..._foundations.spellings import GAPS, TRUTHS
from ..._foundations.times import DATE_ORDERS, iso_date

LARGEST_OUTCOME = 1e150  # Its square must fit in a float.
OUTCOME_WORDS = {**TRUTHS, "t": 1, "yes": 1, "y": 1, "f": 0, "no": 0, "n": 0}
BASELINE_NAMES = ("control", "baseline", "original", "old", "current", "default")
NO_USER = frozenset([None, "-", "None", "none", "undefined", "unknown", "(not set)"])
NO_USER |= {"anonymous", "guest"}
PRINTED_GAPS = {*GAPS, "None", "NaT"}  # With what `str` makes of a missing object.
SECONDS_IN_A_DAY = 86_400
UNIX_TIME = r"(1[2-9]|20)\d{8}(\d{3}){0,3}(\.\d+)?"  # From 2008 on, in any unit.
CLOCK_AFTER_DATE = r",?[T ]\d\d?:.*"
COUNT_TEXT = r"([1-9]\d{0,2}(?:[.,\s]\d{3}){1,5}|\d{1,20})(?:[.,]00?)?"


def read_outcome(cell: Any, name: str) -> Any:
    """Return a number, a bool or text for either as a number, and a blank as None."""
    if type(cell) in (int, float) and abs(cell) < LARGEST_OUTCOME:
        return cell
    number = plain_label(cell)
    if isinstance(number, str):
        if is_outcome_word(number):
            return OUTCOME_WORDS.get(number.lower())
        with suppress(ValueError):  # Text such as "5%" is read below.
            number = float(number)
            number = int(number) if number.is_integer() else number
    if is_gap(number):
        return None
    if type(number) is not float:
        number = int(number) if isinstance(number, int) else read_number(number, name)
    if abs(number) >= LARGEST_OUTCOME:
        raise BayesError(f"{name} must be below 1e150 in size, not {brief(cell)}")
    return number


def is_outcome_word(word: str) -> bool:
    """Is this a word for a success, a failure or a gap, in any case of letters?"""
    return word.lower() in OUTCOME_WORDS or word.lower() in GAPS or word.upper() in GAPS


def plain_label(cell: Any) -> Any:
    """Return a name without NumPy's wrapping or stray spaces, and a blank as None."""
    if type(cell) is not str and getattr(cell, "ndim", None) == 0:
        cell = cell.item()
    if type(cell) is str:
        text = cell.strip()
        return None if text in GAPS else text.replace("\xa0", " ")
    return None if is_gap(cell) else cell


def name_order(name: Any) -> tuple[bool, float, str]:
    """Sort a name like "control" first, then numbers by size, and then words."""
    text = str(name).casefold()
    number = math.inf
    with suppress(ValueError):
        number = float(text)
    words = text.replace("_", " ").replace("-", " ").split()
    is_baseline = any(word in BASELINE_NAMES for word in words)
    return not is_baseline, math.inf if math.isnan(number) else number, text


def is_date(cell: Any) -> bool:
    text = str(cell).strip()
    # Most columns need no pattern, which is slow to compile.
    is_long = len(text) >= (8 if text.isdecimal() else 6)
    return is_long and not text.isalpha() and bool(day_of(text))


@lru_cache(maxsize=2**15)
def day_of(text: str) -> int | str | None:
    """Read a date. It is a number if its spelling shows the days' order.

    01/02/2024 does not, and stays text: telling days apart is nearly all that we need.
    """
    if re.fullmatch(UNIX_TIME, text):
        return int(text[:10]) // SECONDS_IN_A_DAY
    text = re.sub(rf"^[A-Za-z]+, |{CLOCK_AFTER_DATE}", "", text)  # A weekday or a time.
    if date := iso_date(text):
        return int(date[:10].replace("-", ""))
    return text if any(iso_date(text, order) for order in DATE_ORDERS) else None


def read_days(cells: Sequence[Any]) -> list[Any]:
    """Read dates without their times, or else the numbers or names of periods."""
    drop_time = partial(re.compile(CLOCK_AFTER_DATE).sub, "")
    texts = list(map(str.strip, map(drop_time, map(str, cells))))
    days = {x: day_of(x) or whole_number(x) or x for x in set(texts) - PRINTED_GAPS}
    return list(map(days.get, texts))


def whole_number(cell: Any) -> int | None:
    """Read a count. It has no fraction, so the marks in 9,000 and 9.000 part it."""
    match = re.fullmatch(COUNT_TEXT, str(cell).strip())
    return int(re.sub(r"\D", "", match[1])) if match else None


def are_consecutive(numbers: Iterable[int]) -> bool:
    """Do these number something, such as weeks or rows, with few gaps?"""
    distinct = set(numbers)
    followed = sum(number + 1 in distinct for number in distinct)
    return followed >= max(1, 0.8 * (len(distinct) - 1))


def lie_apart(lists: Sequence[Sequence[int]]) -> bool:
    """Is one of these lists wholly above another?"""
    return max(map(min, lists)) > min(map(max, lists))
