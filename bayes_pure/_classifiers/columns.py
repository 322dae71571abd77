"""A column of a table: its counts by class, and the likelihoods that follow from them."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import repeat
from operator import itemgetter, mul, truediv
from typing import Any, NamedTuple

from .._foundations.counts import Count, read_count, write_count, write_exact
from .._foundations.errors import BayesError, brief
from .._foundations.labels import Label
from .._foundations.numbers import log_of, read_number, whole_numbers
from .cells import PLAIN_NUMBERS, Cell, are_numbers, read_cell
from .explanation import Clue

VARIANCE_FLOOR = 10**9  # Each class's variance gains 1 / this of the column's own.
NOT_BITS = itemgetter(3)  # Of a class's sums: how many cells are not 0 or 1.
Logs = tuple[list[float], int] | None  # A log for each class, and the number of clues.


class Scoring(NamedTuple):
    """What a column needs from its model. With a Fraction for alpha, likelihoods are fractions."""

    labels: Sequence[Label]
    alpha: Any
    count_sizes: list[Any]  # Each class's smoothed total over all the count columns.


class Column:
    """Counts of words, or exact sums of numbers. Unless its kind is `declared`, the counts decide it."""

    def __init__(self, name: Label, declared: str | None) -> None:
        self.name, self.declared = name, declared
        self.title = name if isinstance(name, str) else f"column {name}"
        self.words: dict[str, dict[Label, Count]] = {}
        # For each class: the cells, their sum, their sum of squares, and how many are not 0 or 1.
        self.sums: dict[Label, list[Any]] = {}
        self.unit = 1  # Sums are in whole numbers of 1/unit, a power of two, so floats add up exactly.
        self.any_number = declared in (None, "gaussian")
        self.forget()

    def forget(self) -> None:
        """Drop what was derived from the counts."""
        self.known_logs: dict[Any, Logs] = {}  # Of words, or of 0 and 1.
        self.is_gaussian = False  # Set once that is known, to spare asking for every cell.
        self.derived: Any = None

    @property
    def kind(self) -> str | None:
        if self.declared or not self.sums:
            return self.declared
        return "categorical" if self.words else "gaussian" if any(map(NOT_BITS, self.sums.values())) else "bernoulli"

    # Learning.

    def read(self, cell: Any) -> Cell:
        if type(cell) is str and cell in self.words:
            return cell
        if type(cell) in PLAIN_NUMBERS and self.any_number and -1e300 < cell < 1e300:
            return cell  # type: ignore[no-any-return]
        value = read_cell(cell, self.name, self.declared in ("categorical", "text"))
        if value is None or self.declared in (None, "categorical", "text"):
            return value
        if isinstance(value, str) or (self.declared == "count" and value < 0):
            raise self.mixed(value)
        if self.declared == "bernoulli" and value not in (0, 1):
            raise BayesError(f"column {brief(self.name)} is 'bernoulli', so it takes 0 or 1, not {brief(cell)}")
        return value

    def mixed(self, value: Cell) -> BayesError:
        if self.declared:
            return BayesError(f"column {brief(self.name)} is {self.declared!r}, so it cannot hold {brief(value)}")
        return BayesError(
            f"column {brief(self.name)} mixes numbers with the word {brief(value)}; mend the cell (None "
            f"marks a gap), or pass columns={{{brief(self.name)}: 'categorical'}}"
        )

    def check_fits(self, word: Cell) -> None:
        """Refuse a word in a column of numbers or, given None, a number in a column of words."""
        if self.sums and (word is None) == bool(self.words):
            raise self.mixed(word or next(iter(self.words)))

    def add(self, label: Label, value: Any, times: Count) -> None:
        """Count a value that `read` gave and that fits."""
        sums = self.sums.get(label) or self.sums.setdefault(label, [0, 0, 0, 0])
        sums[0] += times
        if type(value) is str:
            counts = self.words.get(value) or self.words.setdefault(value, {})
            counts[label] = counts.get(label, 0) + times
            return
        top, bottom = value.as_integer_ratio()
        if bottom > self.unit:
            self._rescale(bottom)
        top *= self.unit // bottom
        sums[1] += times * top
        sums[2] += times * top * top
        if top and top != self.unit:
            sums[3] += times

    def add_all(self, label: Label, cells: Sequence[Any], weight: Count) -> None:
        """Count many cells, which are hashable. Plain numbers are summed in C, and other cells go by value."""
        if self.any_number and not self.words and are_numbers(numbers := [cell for cell in cells if cell is not None]):
            self.check_fits(None)
            wholes, unit = whole_numbers(numbers)
            sums = (
                len(wholes),
                sum(wholes),
                sum(map(mul, wholes, wholes)),
                len(wholes) - wholes.count(0) - wholes.count(unit),
            )
            self._add_sums(label, sums, unit, weight)
            return
        for cell, times in Counter(cells).items():
            if (value := self.read(cell)) is not None:
                self.check_fits(value if type(value) is str else None)
                self.add(label, value, times * weight)

    def _add_sums(self, label: Label, theirs: Sequence[Any], unit: int, times: Count) -> None:
        self._rescale(max(self.unit, unit))
        mine, factor = self.sums.pop(label, [0, 0, 0, 0]), self.unit // unit
        if any(sums := [a + times * b * f for a, b, f in zip(mine, theirs, (1, factor, factor**2, 1))]):
            self.sums[label] = sums

    def _rescale(self, unit: int) -> None:
        factor, self.unit = unit // self.unit, unit
        for sums in self.sums.values():
            sums[1:3] = sums[1] * factor, sums[2] * factor**2

    def absorb(self, other: Any, sign: int) -> None:
        for label, sums in other.sums.items():
            self._add_sums(label, sums, other.unit, sign)
        for word, changes in other.words.items():
            counts = self.words.pop(word, {})
            counts.update({label: counts.get(label, 0) + sign * n for label, n in changes.items()})
            if counts := {label: n for label, n in counts.items() if n}:
                self.words[word] = counts

    def check(self, label: Label, documents: Count) -> None:
        """Refuse sums that no rows could give."""
        n, total, squares, others = self.sums.get(label, [0, 0, 0, 0])
        possible = 0 <= others <= n <= documents and total**2 <= n * squares and bool(n or not squares)
        if self.words:
            counts = [counts.get(label, 0) for counts in self.words.values()]
            possible &= min(counts) >= 0 and sum(counts) == n and not squares
        elif not others:
            possible &= 0 <= total * self.unit == squares
        possible &= not (self.declared == "bernoulli" and others) and not (self.declared == "count" and total < 0)
        if not possible or (n and self.declared == "categorical" and not self.words):
            raise BayesError(f"column {brief(self.name)} would have impossible counts for {brief(label)}")

    def write(self, label: Label) -> Any:
        if label not in self.sums:
            return None
        if self.words:
            counts = ((word, self.words[word].get(label)) for word in sorted(self.words))
            return {"counts": {word: write_count(n) for word, n in counts if n}}
        n, total, squares, others = self.sums[label]
        exact = write_exact(Fraction(total, self.unit)), write_exact(Fraction(squares, self.unit**2))
        return {"sums": [write_count(n), *exact, write_count(others)]}

    def load(self, label: Label, saved: dict[str, Any]) -> None:
        if "counts" in saved:
            for word, count in saved["counts"].items():
                self.check_fits(word)
                self.add(label, word, read_count(count, "a count", 1e40) or -1)
            return
        n, total, squares, others = (Fraction(read_number(x, "a sum")) for x in saved["sums"])
        self.check_fits(None)
        self._rescale(max(self.unit, 1 << (squares.denominator.bit_length() + 1) // 2))
        exact = (read_count(n, "a count", 1e40), total * self.unit, squares * self.unit**2, others)
        if squares >= n * 10**600:
            raise BayesError(f"column {brief(self.name)} has sums that are too large")
        self.sums[label] = [x.numerator if x.denominator == 1 else x for x in exact]

    # Scoring.

    def _pooled(self) -> list[Any]:
        return list(map(sum, zip(*self.sums.values())))

    def _chances(self, value: Any, scoring: Scoring) -> list[Any] | None:
        """Return each class's likelihood of a word, a 0 or 1, or one count. For a Gaussian, return None."""
        (labels, alpha, count_sizes), sums, unit = scoring, self.sums, self.unit
        if self.declared == "count":
            totals = [Fraction(sums[label][1], unit) if label in sums else 0 for label in labels]
            return [(total + alpha) / (size or 1) for total, size in zip(totals, count_sizes)]
        if self.words:
            counts, options = self.words[value], len(self.words)
        elif value in (0, 1) and self.kind == "bernoulli":
            ones = ((label, n, Fraction(total, unit) if unit > 1 else total) for label, (n, total, *_) in sums.items())
            counts, options = {label: hits if value else n - hits for label, n, hits in ones}, 2
        else:
            return None
        return [
            (counts.get(label, 0) + alpha) / (sums[label][0] + options * alpha)
            if label in sums
            else (sum(counts.values()) + alpha) / (self._pooled()[0] + options * alpha)
            for label in labels
        ]

    def _bells(self, labels: Sequence[Label], divide: Callable[[Any, Any], Any]) -> tuple[int, list[Any]]:
        """Return an origin, and each class's mean from there and variance. A constant column has none."""
        n, total, squares, _ = pooled = self._pooled()
        if not (spread := n * squares - total * total):
            return 0, []
        unit, bells = self.unit, []
        origin, variance = int(float(total / (n * unit))), divide(spread, (n * unit) ** 2)
        for label in labels:
            n, total, squares, _ = self.sums.get(label) or pooled
            own = divide(n * squares - total * total, (size := n * unit) * size)
            if n <= 1 and not own:  # One row says nothing of its class's spread, so borrow the others'.
                several = [s for s in self.sums.values() if s[0] > 1]
                within = sum(divide(k * q - s * s, k * unit**2) for k, s, q, _ in several)
                own = divide(within, sum(s[0] for s in several)) if within else variance
            bells.append((divide(total - origin * size, size), own + variance / VARIANCE_FLOOR))
        return origin, bells

    def _known(self, cell: Any) -> Any:
        """Return a cell's value, or None if it must be skipped."""
        value = self.read(cell)
        if self.words or not self.sums:
            return value if value in self.words else None
        if type(value) is str:
            raise self.mixed(value)
        return value

    def clues(self, cell: Any, scoring: Scoring) -> tuple[list[Clue], list[str]]:
        """Return the exact evidence in a cell, and a name for what was never seen."""
        name, labels = f"{self.title} = {self.read(cell)}", scoring.labels
        if (value := self._known(cell)) is None:
            return [], [] if self.read(cell) is None else [name]
        if chances := self._chances(value, scoring):
            power = value if self.declared == "count" else 1
            products = [[(chance, power)] for chance in chances if power]
        else:
            origin, bells = self._bells(labels, Fraction)
            products = [
                [(v, -0.5), (math.tau, -0.5), (math.e, -((Fraction(value) - origin - mean) ** 2) / (2 * v))]
                for mean, v in bells
            ]
        return [Clue(name, dict(zip(labels, products)))] if products else [], []

    def logs(self, cell: Any, scoring: Scoring) -> Logs:
        """Return the logs of `clues`, less any constant, and their number. NaN asks for the exact route."""
        if not (self.is_gaussian and type(cell) in PLAIN_NUMBERS and -1e300 < cell < 1e300):
            if type(cell) in (str, int, bool) and cell in self.known_logs:
                return self.known_logs[cell]
            if (cell := self._known(cell)) is None:
                return None
            if not (gaussian := self.kind == "gaussian") and (chances := self._chances(cell, scoring)):
                if self.declared == "count":
                    return ([cell * log_of(chance) for chance in chances], 1) if cell else None
                return self.known_logs.setdefault(cell, (list(map(math.log if scoring.alpha else log_of, chances)), 1))
            self.derived = self.derived or self._float_bells(scoring.labels)
            self.is_gaussian = gaussian
        origin, bells = self.derived
        x = float(cell - origin)
        return ([peak - (x - mean) * (x - mean) * fall for mean, fall, peak in bells], 1) if bells else None

    def logs_by_class(self, cells: Sequence[Any], scoring: Scoring) -> list[Iterable[float]]:
        """Return `logs` for many hashable cells, scoring each distinct one once."""
        distinct, nothing = list(set(cells) - {None}), ([0.0] * len(scoring.labels), 0)
        if unique := len(distinct) == len(cells):
            distinct = list(cells)
        by_class: Iterable[Sequence[float]] = []
        if self.kind == "gaussian" and self.sums and are_numbers(distinct):
            origin, bells = self._float_bells(scoring.labels)
            xs = [float(cell - origin) for cell in distinct]
            by_class = [[peak - (x - mean) * (x - mean) * fall for x in xs] for mean, fall, peak in bells]
        by_class = by_class or zip(*[(self.logs(cell, scoring) or nothing)[0] for cell in distinct], nothing[0])
        return [logs if unique else map(dict(zip(distinct, logs)).get, cells, repeat(0.0)) for logs in by_class]

    def _float_bells(self, labels: Sequence[Label]) -> tuple[int, list[Any]]:
        try:
            origin, bells = self._bells(labels, truediv)
            held = [(float(m), 0.5 / v, -0.5 * math.log(v)) for m, v in bells if v > 1e-290 + 1e-18 * m * m]
            if len(held) == len(bells):
                return origin, held
        except OverflowError:
            pass
        return 0, [(0, 0, math.nan)] * len(labels)  # Floats cannot hold this column's spread.

    def examples(self) -> Iterable[tuple[str, Any]]:
        """Yield a name and a value for each thing that this column may tell about a class."""
        if self.kind == "gaussian":
            means = {float(Fraction(total, n * self.unit)) for n, total, _, _ in self.sums.values()}
            return ((f"{self.title} near {mean:.4g}", mean) for mean in means)
        values: Any = self.words or ([1] if self.declared == "count" else [0, 1])
        return ((f"{self.title} = {value}", value) for value in values)
