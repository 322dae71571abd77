"""Scoring tokens: the plain definition, and two fast routes that give one and the same sum of logarithms."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import repeat
from operator import getitem
from struct import Struct

from .._foundations.labels import Label
from .event_models import EventModel
from .explanation import Clue
from .memo import Memo

# Logarithms are added as whole numbers of 1/LOG_UNIT, so their order cannot change the sum. The limits on
# alpha and counts keep each below 2**9 x LOG_UNIT, so LANE_TOKENS of them fill a quarter of a 64-bit lane.
LOG_UNIT = 2**40
LANE_TOKENS = 2**13


def token_clues(model: EventModel, labels: Sequence[Label], tokens: Collection[str]) -> list[Clue]:
    """The definition: each known token multiplies a class's score by its likelihood."""
    known = Counter(sorted(token for token in tokens if token in model.tally.spread))
    classes = [(c, model.tally.counts.get(c, {}), size) for c, size in zip(labels, model.sizes(labels))]
    contexts = model.contexts()
    clues = [
        Clue(
            token if times == 1 else f"{token} ({times:,} times)",
            {
                c: [(model.likelihood(n.get(token, 0), size, contexts[token]), times)]
                for c, n, size in classes
            },
        )
        for token, times in known.items()
    ]
    if model.absences:
        clues.append(Clue("(absent words)", {label: model.absent(label, known) for label in labels}))
    return clues


def gain_memo(model: EventModel) -> Memo:
    """Return memo[classes, size][context][count]: the log of a token's factor over its factor at count 0.

    A class's size cancels in that ratio (Bernoulli's aside), so the memo stays true while the model learns.
    """

    def gain(size: float, context: float, count: float | None) -> int:
        return round(
            math.log(model.factor(count or 0, size, context) / model.factor(0, size, context)) * LOG_UNIT
        )

    return Memo(lambda key: Memo(lambda context: Memo(lambda count: gain(key[1], context, count))))


class TokenScorer:
    """Scores for one state of a tally: a class's start + its step for each known token + the tokens' gains.

    At first the gains are looked up class by class. Once that has cost about what a table costs, it builds
    one: an integer a token, with a 64-bit lane for each class, so that a single sum() scores every class.
    """

    def __init__(self, model: EventModel, gains: Memo, labels: Sequence[Label], starts: list[float]) -> None:
        self.vocabulary, self.contexts, self.starts = model.tally.spread, model.contexts(), starts
        self.counts = [model.tally.counts.get(label, {}) for label in labels]
        sizes, classes = model.sizes(labels), len(model.tally.counts)
        self.steps = [math.log(model.factor(0, size or 1, 1)) for size in sizes]
        self.gains = [gains[classes, 1]] * len(labels)
        if model.absences:
            self.gains = [gains[classes, size] for size in sizes]
            absent = [math.fsum(math.log(p) * n for p, n in model.absent(label, ())) for label in labels]
            self.starts = [start + (log - max(absent)) for start, log in zip(starts, absent)]
        self.lookups = 0
        self.table: dict[str, int] | None = None

    def logs(self, tokens: Collection[str]) -> tuple[list[float], int]:
        """Return each class's log score, less a common constant, and the number of known tokens."""
        if self.table is not None and len(tokens) <= LANE_TOKENS:
            known, *sums = self._unpack(sum(filter(None, map(self.table.get, tokens))))
        else:
            known, sums = self._look_up(tokens)
        return [a + known * b + gain / LOG_UNIT for a, b, gain in zip(self.starts, self.steps, sums)], known

    def clear_winner(self, tokens: Collection[str]) -> int | None:
        """Return the index of the best class, if the table shows it to lead by far more than any rounding."""
        if self.table is None or len(tokens) > LANE_TOKENS:
            return None
        total = sum(filter(None, map(self.table.get, tokens)))
        total += self.offsets[total & 0xFFFF]
        # Lift every lane until those within 0.001 of the best reach their top bit.
        close = (total + (2**63 + LOG_UNIT // 1000 - max(self._unpack(total))) * self.ones) & self.top_bits
        return None if close & (close - 1) else close.bit_length() // 64 - 2

    def _look_up(self, tokens: Collection[str]) -> tuple[int, list[int]]:
        known = list(filter(self.vocabulary.__contains__, tokens))
        cells = sum(map(len, self.counts)) if self.lookups else math.inf
        if (
            self.table is None
            and 2 * self.lookups > cells
            and len(self.vocabulary) * len(self.counts) < 2**25
        ):
            self._build_table()
        self.lookups += (len(known) + 5) * len(self.counts)
        contexts, sums, shared = list(map(self.contexts.__getitem__, known)), [], None
        for counts, gains in zip(self.counts, self.gains):
            if gains is not shared:
                shared, by_count = gains, list(map(gains.__getitem__, contexts))
            sums.append(sum(map(getitem, by_count, map(counts.get, known))))
        return len(known), sums

    def _build_table(self) -> None:
        shifts = range(64, 64 * len(self.counts) + 1, 64)  # The lowest lane counts the known tokens.
        table, contexts = dict(zip(self.vocabulary, repeat(1))), self.contexts
        for shift, counts, gains in zip(shifts, self.counts, self.gains):
            for token, count in counts.items():
                table[token] += gains[contexts[token]][count] << shift

        def offset(known: int) -> int:
            # The leader starts at 2**62. A class too far behind for any gains to help it stops just above 0.
            logs = [start + known * step for start, step in zip(starts, steps)]
            top = max(logs)
            lanes = (round(max(log - top, -(2**22) + 2) * LOG_UNIT) + 2**62 for log in logs)
            return sum(lane << shift for lane, shift in zip(lanes, shifts))

        starts, steps, lanes = self.starts, self.steps, Struct(f"<{len(shifts) + 1}Q")
        self._unpack = lambda total: lanes.unpack(total.to_bytes(lanes.size, "little"))
        self.ones = sum(1 << shift for shift in shifts)
        self.offsets, self.top_bits = Memo(offset), self.ones << 63
        self.table = table  # Last, so that another thread never finds it half made.
