"""Reading training examples, in one pass and a batch at a time."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

from .._foundations.errors import BayesError, brief
from .._foundations.labels import Label, read_label
from .tally import Count, read_count


def read_many(values: Any, name: str) -> Iterable[Any]:
    """Refuse what iterates, but not over examples: one text, a mapping, or a table's column names."""
    if (
        isinstance(values, (str, bytes, Mapping))
        or hasattr(values, "columns")
        or not hasattr(values, "__iter__")
    ):
        raise TypeError(f"{name} must be a list or one column, with an entry an example, not {brief(values)}")
    return values.tolist() if hasattr(values, "tolist") else values  # type: ignore[no-any-return]


def check_label_types(labels: Iterable[Label]) -> None:
    typed = {(label, type(label)) for label in labels if label in (0, 1)}
    if len(typed) > len({label for label, _ in typed}):
        raise BayesError("the labels mix True or False with 1 or 0, which Python holds equal; use one kind")


def grouped(examples: Iterable[Any], labels: Any, weights: Any) -> Iterator[tuple[Label, Count, list[Any]]]:
    """Yield examples in groups that share a label and a weight."""
    size = None if isinstance(examples, (list, tuple)) else 1000  # A list is in memory already.
    sources = [iter(examples), iter(read_many(labels, "labels"))]
    sources += [] if weights is None else [iter(read_many(weights, "weights"))]
    while any(batch := [list(islice(source, size)) for source in sources]):
        for name, column in zip(("labels", "weights"), batch[1:]):
            if len(column) != len(batch[0]):
                fault = "fewer" if len(column) < len(batch[0]) else "more"
                raise BayesError(f"there are {fault} {name} than examples; give one for each")
        keys = batch[1]
        if set(map(type, keys)) != {str}:
            check_label_types(keys := list(map(read_label, keys)))
        if weights is not None:
            keys = [(label, read_count(weight, "a weight")) for label, weight in zip(keys, batch[2])]
        groups = defaultdict(list)
        for key, example in zip(keys, batch[0]):
            groups[key].append(example)
        for key, group in groups.items():
            yield (key, 1, group) if weights is None else (key[0], key[1], group)
