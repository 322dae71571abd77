"""Reading lists, and whatever stands in for one."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

from .errors import brief


def read_many(values: Any, name: str) -> Iterable[Any]:
    """Refuse what iterates, but not over entries: one text, a mapping, or a table's column names."""
    lone = isinstance(values, (str, bytes, Mapping)) or not hasattr(values, "__iter__")
    if lone or hasattr(values, "columns"):
        raise TypeError(f"{name} must be a list or one column, not {brief(values)}")
    return values.tolist() if hasattr(values, "tolist") else values  # type: ignore[no-any-return]


def batches(values: Iterable[Any], size: int) -> Iterator[list[Any]]:
    source = iter(values)
    while batch := list(islice(source, size)):
        yield batch
