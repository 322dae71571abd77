"""Counts of tokens by class: all that a text classifier knows."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice, repeat
from operator import mul
from typing import Any

from .._foundations.counts import Count, read_count, write_count
from .._foundations.errors import BayesError, brief
from .._foundations.labels import Label


class Tally:
    """`counts` and `documents` by class, with running summaries that spare a pass over the vocabulary."""

    def __init__(self) -> None:
        self.counts: dict[Label, dict[str, Any]] = {}
        self.documents: dict[Label, Count] = {}
        self.totals: dict[Label, Count] = {}  # The sum of a class's counts.
        self.spread: Counter[str] = Counter()  # The vocabulary, and how many classes use each token.
        self._squares: int | None = 0
        self.whole = True  # False once a count may be a fraction.

    def count(self, label: Label, documents: Iterable[Collection[str]]) -> None:
        """Add documents of weight 1. This is `add` with the loop over tokens left to C."""
        lengths = []

        def measured() -> Iterator[Collection[str]]:
            for tokens in documents:
                lengths.append(len(tokens))
                yield tokens

        counts: Any = self.counts.get(label) or Counter()
        known = len(counts)
        counts.update(chain.from_iterable(measured()))
        new = list(islice(reversed(counts), len(counts) - known))  # A dict keeps new keys at its end.
        self._finish(label, counts, len(lengths), sum(lengths), new)

    def add(self, label: Label, amounts: Iterable[tuple[str, Count]], documents: Count) -> None:
        """Add to some tokens' counts, or with negative amounts take away."""
        counts: Any = self.counts.get(label) or Counter()
        total: Count = 0
        new = []
        for token, amount in amounts:
            total += amount
            if token not in counts:
                new.append(token)
            counts[token] += amount
            if not counts[token]:
                del counts[token]
                self.spread[token] -= 1
                self._squares = self._squares and self._squares - 2 * self.spread[token] - 1
                if not self.spread[token]:
                    del self.spread[token]
        self._finish(label, counts, documents, total, new)

    def _finish(self, label: Label, counts: Any, documents: Count, total: Count, new: Collection[str]) -> None:
        if self._squares is None or 100 * len(new) > len(self.spread):
            self._squares = None  # After so many new tokens it is quicker to add up afresh.
        elif new:
            self._squares += 2 * sum(map(self.spread.get, new, repeat(0))) + len(new)  # (k + 1)² - k²
        if new:
            self.spread.update(iter(new))
        self.whole = self.whole and type(total) is int
        self.counts[label] = counts
        self.totals[label] = self.totals.get(label, 0) + total
        self.documents[label] = self.documents.get(label, 0) + documents
        if not counts and not self.documents[label]:
            del self.counts[label], self.totals[label], self.documents[label]

    def spread_squares(self) -> int:
        if self._squares is None:
            self._squares = sum(map(mul, self.spread.values(), self.spread.values()))
        return self._squares

    def absorb(self, other: "Tally", sign: int) -> None:
        """Add another tally, or with a sign of -1 subtract it."""
        for label, counts in other.counts.items():
            self.add(label, [(token, sign * n) for token, n in counts.items()], sign * other.documents[label])

    def check(self, label: Label, repeats: bool) -> None:
        """Refuse counts that no documents could give. Without `repeats`, a token counts once a document."""
        counts, documents = self.counts.get(label, {}), self.documents.get(label, 0)
        most = 1e40 if repeats and documents else documents
        if counts and not 0 < min(counts.values()) <= max(counts.values()) <= most:
            token = next(token for token, n in counts.items() if not 0 < n <= most)
            where = f"{documents} examples of {brief(label)}"
            raise BayesError(f"{brief(token)} would have a count of {counts[token]} in {where}")

    def write(self, label: Label) -> dict[str, Any]:
        """Return a class's counts for JSON, sorted, so that they keep no trace of the order of words."""
        counts = self.counts.get(label, {})
        return {token: counts[token] if self.whole else write_count(counts[token]) for token in sorted(counts)}

    def read(self, label: Label, counts: dict[str, Any], documents: Count) -> None:
        """Take in a new class, as `write` gave it."""
        if set(map(type, counts.values())) - {int}:
            counts = {token: read_count(n, "a count", 1e40) for token, n in counts.items()}
        self._finish(label, Counter(counts), documents, sum(counts.values()), counts)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tally) and (self.documents, self.counts) == (other.documents, other.counts)
