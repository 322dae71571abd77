"""Reading examples, labels and weights, as people hand them over."""

from collections.abc import Iterable, Iterator
from itertools import islice, repeat
from typing import Any

from .._core.inputs import BayesError, Count, Label, in_order
from .._foundations.counts import read_count
from .._foundations.labels import read_label
from .._foundations.sequences import column_names, read_many

EXAMPLES_READ_AT_ONCE = 1000


def read_lessons(
    examples: Iterable[Any], labels: Any, weights: Any = None
) -> Iterator[tuple[Any, Label, Count]]:
    """Yield each example that weighs anything. An iterator is never held whole."""
    sources = iter(examples), iter(read_column(labels, "labels"))
    weight_source = None if weights is None else iter(read_column(weights, "weights"))
    seen: tuple[Label, ...] = ()
    while True:
        batch, given = (list(islice(each, EXAMPLES_READ_AT_ONCE)) for each in sources)
        its_labels = read_labels(given, len(batch))
        seen = in_order([*seen, *set(its_labels)])
        if weight_source is None:
            yield from zip(batch, its_labels, repeat(1))
        else:
            given = list(islice(weight_source, EXAMPLES_READ_AT_ONCE))
            check_one_each("weights", len(given), len(batch))
            counts = [read_count(weight, "a weight") for weight in given]
            yield from (each for each in zip(batch, its_labels, counts) if each[2])
        if not batch:
            return


def read_column(values: Any, name: str) -> Iterable[Any]:
    """Read texts, labels or weights, which may come as a table of one column."""
    shape: Any = getattr(values, "shape", ())
    if len(shape) != 2 or shape[1] != 1:
        return read_many(values, name)
    names = column_names(values)
    if names is not None:
        return read_many(values[names[0]], name)
    return [entry for [entry] in read_many(values, name)]


def read_labels(labels: list[Any], examples: int) -> list[Label]:
    check_one_each("labels", len(labels), examples)
    kinds = set(map(type, labels))
    if kinds in ({str}, {int}, {bool}):
        return labels
    if kinds == {list} and set(map(len, labels)) == {1}:  # A column, from .tolist().
        labels = [label for [label] in labels]
    plain = list(map(read_label, labels))
    in_order(plain)  # It refuses True beside 1.
    return plain


def check_one_each(name: str, given: int, examples: int) -> None:
    if given != examples:
        fault = "fewer" if given < examples else "more"
        raise BayesError(f"there are {fault} {name} than examples; give one for each")
