"""Vectors: a logarithm for each class, side by side in one integer.

A logarithm is kept as a whole number of tiny units, so sums never depend on their
order. Each class has 64 bits (a lane), so one addition serves all the classes.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from struct import Struct
from typing import Any

UNIT = 2**-36
LANE_BITS = 64


@cache
def lanes_of(classes: int) -> tuple[Struct, int]:
    """Return the layout of so many lanes, and an integer with the top bit of each."""
    top_bit = (1 << LANE_BITS - 1).to_bytes(8, "little")
    return Struct(f"<{classes}q"), int.from_bytes(top_bit * classes, "little")


def pack(units: Iterable[float], classes: int) -> int:
    """Return the sum of some whole numbers, each shifted to its lane."""
    layout, top_bits = lanes_of(classes)
    return (int.from_bytes(layout.pack(*units), "little") ^ top_bits) - top_bits


def unpack(vector: int, classes: int) -> Sequence[int]:
    layout, top_bits = lanes_of(classes)
    # A negative lane has borrowed from the next. Adding the top bits repays that.
    bits = (vector + top_bits) ^ top_bits
    return layout.unpack(bits.to_bytes(layout.size, "little"))


def vector_of(logs: Sequence[float]) -> int:
    """Pack some logarithms. That of 0 raises OverflowError."""
    return pack([round(log / UNIT) for log in logs], len(logs))


def softmax(logs: Sequence[float]) -> list[float]:
    """Turn the logarithms of weights into probabilities that add up to 1."""
    top = max(logs)  # With the largest weight scaled to 1, none can overflow.
    weights = [math.exp(log - top) for log in logs]
    total = sum(weights)
    return [weight / total for weight in weights]


def lead_of(logs: Sequence[float]) -> float:
    """Return how far the highest log is ahead of the next that is possible."""
    second, first = sorted([-math.inf, *logs])[-2:]
    return first - second if second > -math.inf else 0.0


class Memo(dict[Any, Any]):
    """A function's results, worked out when first looked up. It keeps only so many."""

    def __init__(self, function: Callable[[Any], Any], most: int = 10_000) -> None:
        self.function, self.most = function, most

    def __missing__(self, key: Any) -> Any:
        if len(self) >= self.most:
            self.clear()
        value = self[key] = self.function(key)
        return value
