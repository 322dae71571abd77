"""What every kind of column shares, and the columns of text and of summed numbers."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import chain
from operator import mul
from typing import Any

from .._classifiers.checks import read_tokens
from .._core.counts import Counted, Edits, Product, Tallies, TokenCounts, log_base
from .._core.inputs import BayesError, Count, Label, brief
from .._core.tokens import count_into
from .._core.vectors import vector_of
from .._foundations.counts import LARGEST_COUNT, read_count
from .._foundations.numbers import read_number, whole_numbers
from .cells import (
    LARGEST_CELL,
    Measure,
    are_numbers,
    read_measure,
    read_text,
    title_of,
    tokens_in,
)

Tally = tuple[Mapping[Any, Count], Count]  # What some cells add, and how many they are.
Products = dict[str, list[Product]]  # Each class's factors, by the name of their clue.


class Column:
    """One column's counts by class. `TextColumn` shows what a subclass adds.

    Attributes:
        table: Its table, which has the labels and the smoothing.
        name: Its key in a row, or its position.
        declared: Its kind, or None if its counts decide that.
        sizes: Each class's rows with a value here.
    """

    bins: Any = None
    dropped_bits = 0  # How many of each number's last bits are dropped.
    unit = ""  # "date" or "duration", if its first numbers were. It only names them.

    def __init__(self, table: Any, name: Label, declared: str | None) -> None:
        self.table, self.name, self.declared = table, name, declared
        self.title = title_of(name)
        self.counts: dict[Label, dict[Any, Count]] = {}
        self.sizes: dict[Label, Count] = {}

    def kind(self) -> str | None:
        return self.declared

    def heading(self) -> dict[str, Any]:
        """With its kind on file, no later default can change how a column is read."""
        usual = {"name": self.name, "kind": self.kind(), "declared": self.declared}
        rare = {"dropped_bits": self.dropped_bits, "unit": self.unit}
        return usual | {key: value for key, value in rare.items() if value}

    def tallies(self) -> Tallies:
        return {label: (self.counts[label], size) for label, size in self.sizes.items()}

    def plan_one(self: Any, edits: Edits, cell: Any, label: Label, times: Any) -> None:
        if self.read(cell) is not None:
            self.plan(edits, {label: self.tally([cell])}, times)

    def plan(self, edits: Edits, tallies: Tallies, times: Count) -> None:
        """Plan to add tallies so many times. A negative number takes them away."""
        sizes = edits.add(self.sizes, {c: n for c, (_, n) in tallies.items()}, times)
        for label, (amounts, _) in tallies.items():
            own = self.counts.get(label, {})
            after = edits.add(own, amounts, times)
            if times < 0 and not self.is_possible(after, sizes[label]):
                raise self.impossible(label)
            edits.update(self.counts, {label: own})
        edits.remove(self.counts, [label for label in sizes if not sizes[label]])

    def plan_adding(self, edits: Edits, other: Any, sign: int) -> None:
        if other.declared != self.declared:
            raise BayesError(
                f"column {brief(self.name)} is {self.kind()!r} in one model and "
                f"{other.kind()!r} in the other; name its kind in columns="
            )
        self.plan(edits, other.tallies(), sign)

    def is_possible(self, counts: Mapping[Any, Count], size: Count) -> bool:
        return min(counts.values()) >= 0

    def impossible(self, label: Label) -> BayesError:
        return BayesError(
            f"column {brief(self.name)} would have impossible counts, as if "
            f"{brief(label)} had lost a row that it never learned"
        )

    def keys_in(self, cell: Any) -> Iterable[Any]:
        """Return the words and numbers that a cell is counted under."""
        return ()

    def unseen(self, cell: Any) -> list[str]:
        """Name what a cell holds that was never seen."""
        return []


class TextColumn(Column):
    """Free text, which is scored as the default TextClassifier scores it."""

    def __init__(self, table: Any, name: Label, declared: str | None) -> None:
        super().__init__(table, name, declared)
        self.tokens = TokenCounts("spread", Fraction(1, 10), {})
        self.counts, self.sizes = self.tokens.counts, self.tokens.sizes

    def read(self, cell: Any) -> str | None:
        """Return the value in a cell, or None for a gap."""
        return read_text(cell, self.name)

    def keys_in(self, cell: Any) -> set[str]:
        return tokens_in(cell, self.name)

    def tally(self, cells: Sequence[Any]) -> Tally:
        texts = list(map(self.keys_in, filter(self.read, cells)))
        return count_into({}, chain.from_iterable(texts)), len(texts)

    def plan(self, edits: Edits, tallies: Tallies, times: Count) -> None:
        self.tokens.plan(edits, tallies, times)

    def in_lanes(self) -> TokenCounts:
        """Return the counts, with a lane for each class, though it has no text."""
        if self.tokens.labels != self.table.labels:
            for derived in ("by_lane", "vectors", "start_and_step"):
                vars(self.tokens).pop(derived, None)
            self.tokens.labels = self.table.labels
        return self.tokens

    def scorer(self) -> Callable[[Any], Counted]:
        """Return a function from a cell to its vector, until the counts change."""
        tokens = self.in_lanes()
        return lambda cell: tokens.vector(self.keys_in(cell))

    def left_out(self, cells: Any, label: Label, weight: Count) -> Iterable[Counted]:
        """Score some cells of one class, each as if it had not been counted."""
        return self.in_lanes().left_out(list(map(self.keys_in, cells)), label, weight)

    def products(self, cell: Any) -> Products:
        products = self.in_lanes().products(self.keys_in(cell))
        return {f"{self.title}: {token}": own for token, own in products.items()}

    def unseen(self, cell: Any) -> list[str]:
        tokens = sorted(self.keys_in(cell).difference(self.tokens.users))
        return [f"{self.title}: {token}" for token in tokens]

    def telling_cells(self) -> Iterable[tuple[str, Any]]:
        """Return a name and a cell for each value that may mark out a class."""
        return ((f"{self.title}: {token}", token) for token in self.tokens.users)

    def write(self, label: Label) -> dict[str, Any]:
        counts = dict(sorted(self.counts[label].items()))
        return {"texts": self.sizes[label], "counts": counts}

    def saved_tally(self, saved: dict[str, Any], tokenizer: str) -> Tally:
        """Read what `write` gave. Its size is 0 if it is impossible."""
        texts = read_count(saved["texts"], "texts", LARGEST_COUNT)
        return read_tokens(saved["counts"], tokenizer, most=texts), texts


ROOM_IN_A_LANE = 5e7  # For the logs of all the columns together.


class SumColumn(Column):
    """For each class, the counts are the "total" of its numbers, and their "squares".

    The count columns together are one multinomial. In a Gaussian column, each class's
    bell has the mean and the variance of its numbers.
    """

    def read(self, cell: Any) -> float | None:
        return read_measure(cell, self.name, self.declared)

    def tally(self, cells: Sequence[Any]) -> Tally:
        if self.declared == "count" or not are_numbers(cells):
            cells = [number for number in map(self.read, cells) if number is not None]
        wholes, unit = whole_numbers(cells)
        total, squares = Fraction(sum(wholes), unit), sum(map(mul, wholes, wholes))
        return {"total": total, "squares": Fraction(squares, unit**2)}, len(wholes)

    def sums(self, label: Label) -> tuple[Any, Any, Any]:
        own, rows = self.counts.get(label, {}), self.sizes.get(label, 0)
        return rows, Fraction(own.get("total", 0)), Fraction(own.get("squares", 0))

    def is_possible(self, counts: Mapping[Any, Count], size: Count) -> bool:
        total, squares = counts.get("total", 0), counts.get("squares", 0)
        is_held = 0 <= squares <= size * int(LARGEST_CELL) ** 2
        has_sign = total >= 0 or self.declared != "count"
        return is_held and has_sign and size * squares >= total**2

    def shares(self) -> list[Fraction]:
        """Return this count column's share of each class's total over all of them."""
        totals = [self.sums(label)[1] + self.table.alpha for label in self.table.labels]
        return [own / (size or 1) for own, size in zip(totals, self.table.count_sizes)]

    def bells(self) -> list[tuple[Any, Any]]:
        """Return each class's mean and variance, unless the column is constant."""
        by_class = list(map(self.sums, self.table.labels))
        pooled = tuple(map(sum, zip((0, 0, 0), *by_class)))
        if not scatter_of(pooled):
            return []
        # A class whose numbers are all the same would take every row with that value.
        # So it borrows the mean variance of the classes that have one.
        varied = list(filter(scatter_of, by_class)) or [pooled]
        is_sample, bells = self.declared == "sample_gaussian", []
        for sums in by_class:
            own = sums if sums[0] else pooled  # With no value, it is like all the rest.
            lenders = [own] if scatter_of(own) else varied
            size = sum(rows - (is_sample and rows > 1) for rows, _, _ in lenders)
            bells.append((own[1] / own[0], sum(map(scatter_of, lenders)) / size))
        return bells

    def measure(self) -> Measure:
        """Return those in floats. It raises OverflowError if they cannot hold them."""
        if self.declared == "count":
            return Measure("count", list(map(log_base, self.shares())))
        bells = self.bells()
        # Numbers are measured from near a mean, so that a great offset loses nothing.
        origin = int(float(bells[0][0])) if bells else 0
        floats = [(float(mean - origin), float(variance)) for mean, variance in bells]
        if any(variance <= 1e-290 + 1e-12 * mean**2 for mean, variance in floats):
            raise OverflowError
        return Measure(str(self.declared), floats, origin)

    def scorer(self) -> Callable[[Any], Counted]:
        measure, room = self.measure(), ROOM_IN_A_LANE / len(self.table.columns)

        def counted(cell: Any) -> Counted:
            logs = measure.logs_of(cell, self.name)
            if logs and not max(map(abs, logs)) < room:
                raise OverflowError
            return (vector_of(logs), 1, 1) if logs else (0, 0, 0)

        return counted

    def left_out(self, cells: Any, label: Label, weight: Count) -> Iterable[Counted]:
        """One row hardly moves a few sums. What floats cannot hold is passed over."""
        for cell in cells:
            try:
                yield self.table.scorers[self.name](cell)
            except OverflowError:
                yield 0, 1, 1

    def products(self, cell: Any) -> Products:
        number = self.read(cell)
        name = f"{self.title} = {number}"
        if self.declared == "count":
            return {name: [[(it, number)] for it in self.shares()]} if number else {}
        bells, at = [] if number is None else self.bells(), Fraction(number or 0)
        powers = [(-((at - mean) ** 2) / v / 2, v) for mean, v in bells]
        densities = [[(v, -0.5), (math.tau, -0.5), (math.e, n)] for n, v in powers]
        return {name: densities} if densities else {}

    def telling_cells(self) -> Iterable[tuple[str, Any]]:
        if self.declared == "count":
            return [(f"{self.title} = 1", 1)]
        means = {float(total / rows) for rows, total, _ in map(self.sums, self.sizes)}
        return [(f"{self.title} near {mean:.4g}", mean) for mean in sorted(means)]

    def write(self, label: Label) -> dict[str, Any]:
        return {"sums": self.sums(label)}

    def saved_tally(self, saved: dict[str, Any], tokenizer: str) -> Tally:
        rows, *sums = (Fraction(read_number(n, "a sum")) for n in saved["sums"])
        counts = dict(zip(["total", "squares"], sums, strict=True))
        size = read_count(rows, "a count", LARGEST_COUNT)
        return counts, size if self.is_possible(counts, size) else 0


def scatter_of(sums: Sequence[Any]) -> Any:
    """Return the sum of some numbers' squared distances from their mean."""
    rows, total, squares = sums
    return squares - total**2 / rows if rows else 0
