"""Variable elimination: adding up a product of tables, one variable at a time.

It only multiplies and adds, so it serves whole numbers and decimals alike. See Russell
and Norvig, Artificial Intelligence, on exact inference in Bayesian networks.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from heapq import heapify, heappop, heappush
from operator import add, mul
from typing import Any, NamedTuple

from .._core.inputs import BayesError, brief

MAX_TABLE_CELLS = 1_000_000

Sizes = Mapping[Any, int]  # How many states each variable has.


class Factor(NamedTuple):
    """A table with a number for each combination of some variables' states.

    The first combination's is `cells[start]`. Each variable's next state lies its
    stride further on.
    """

    strides: dict[Any, int]
    cells: Sequence[Any]
    start: int = 0

    def fixed(self, observed: Mapping[Any, int]) -> Factor:
        """Hold each observed variable at the position of its state."""
        strides, start = {}, self.start
        for name, stride in self.strides.items():
            if name in observed:
                start += stride * observed[name]
            else:
                strides[name] = stride
        return Factor(strides, self.cells, start)

    def spread(self, names: Sequence[Any], sizes: Sizes) -> Iterable[Any]:
        """List the number for each combination of `names`, which include its own."""
        places = [self.start]
        for name in reversed(names):
            stride = self.strides.get(name)
            if stride is None:
                places *= sizes[name]
            else:
                steps = range(0, stride * sizes[name], stride)
                places = [step + place for step in steps for place in places]
        return map(self.cells.__getitem__, places)


def strides_of(names: Sequence[Any], sizes: Sizes) -> dict[Any, int]:
    """Lay a table out so that the last variable changes fastest."""
    strides, stride = {}, 1
    for name in reversed(names):
        strides[name] = stride
        stride *= sizes[name]
    return strides


def multiply_factors(
    factors: Iterable[Factor], names: Sequence[Any], sizes: Sizes
) -> list[Any]:
    """Return the factors' product, for each combination of `names`."""
    first, *others = factors
    cells = list(first.spread(names, sizes))
    for factor in others:
        cells = list(map(mul, cells, factor.spread(names, sizes)))
    return cells


def sum_out(name: Any, factors: Sequence[Factor], sizes: Sizes) -> Factor:
    """Multiply the factors that mention a variable, and add up over its states."""
    mentioned = {other: None for factor in factors for other in factor.strides}
    others = [other for other in mentioned if other != name]
    cells = multiply_factors(factors, [*others, name], sizes)
    states = sizes[name]
    totals = cells[::states]
    for state in range(1, states):
        totals = list(map(add, totals, cells[state::states]))
    return Factor(strides_of(others, sizes), totals)


def neighbours_in(factors: Iterable[Factor]) -> dict[Any, set[Any]]:
    """Map each variable to those that share a factor with it, itself among them."""
    neighbours: defaultdict[Any, set[Any]] = defaultdict(set)
    for factor in factors:
        for name in factor.strides:
            neighbours[name].update(factor.strides)
    return neighbours


def elimination_order(
    factors: Sequence[Factor], kept: Sequence[Any], sizes: Sizes
) -> tuple[list[Any], int]:
    """Order the variables that are not kept, and find the largest table on the way.

    Next is always the one whose table would be smallest. No arithmetic is done, so a
    query that is too large is refused at once.
    """
    neighbours = neighbours_in(factors)
    table_sizes = {
        name: math.prod(map(sizes.__getitem__, near))
        for name, near in neighbours.items()
        if name not in kept
    }
    ranks = {name: rank for rank, name in enumerate(table_sizes)}  # To break ties.
    queue = [(size, ranks[name], name) for name, size in table_sizes.items()]
    heapify(queue)
    order, largest = [], math.prod(sizes[name] for name in kept)
    check_table_size(largest, f"the answer for {brief(kept)}")
    while queue:
        size, _, name = heappop(queue)
        if table_sizes.get(name) != size:
            continue  # This entry is out of date.
        if size > largest:
            check_table_size(size, f"adding up over {brief(name)}")
            largest = size
        order.append(name)
        del table_sizes[name]
        # The variable goes, and all its neighbours now share one factor.
        joined = neighbours[name] - {name}
        for other in joined:
            if other not in table_sizes:
                continue
            gained = joined - neighbours[other]
            neighbours[other] |= gained
            neighbours[other].remove(name)
            table_sizes[other] *= math.prod(map(sizes.__getitem__, gained))
            table_sizes[other] //= sizes[name]
            heappush(queue, (table_sizes[other], ranks[other], other))
    return order, largest


def eliminate(
    factors: Sequence[Factor], order: Sequence[Any], kept: Sequence[Any], sizes: Sizes
) -> list[Any]:
    """Sum the factors' product over `order`, for each combination of `kept`."""
    # A factor waits in the bucket of the first of its variables to be summed out.
    # The last bucket is for those with none.
    turns = dict.fromkeys(kept, len(order))
    turns.update((name, turn) for turn, name in enumerate(order))
    buckets: list[list[Factor]] = [[] for _ in range(len(order) + 1)]

    def put(factor: Factor) -> None:
        turn = min(map(turns.__getitem__, factor.strides), default=len(order))
        buckets[turn].append(factor)

    for factor in factors:
        put(factor)
    for name, bucket in zip(order, buckets):
        put(sum_out(name, bucket, sizes))
        bucket.clear()
    return multiply_factors(buckets[-1] or [Factor({}, [1])], kept, sizes)


def check_table_size(cells: int, task: str) -> None:
    if cells > MAX_TABLE_CELLS:
        raise BayesError(
            f"{task} needs a table past the limit of {MAX_TABLE_CELLS:,} cells; "
            "use fewer states, or link fewer variables"
        )
