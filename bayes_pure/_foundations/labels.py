"""Labels: the names of classes and arms, limited to the types that JSON keeps."""

from enum import Enum
from typing import Any

from .._core.inputs import Label, brief


def read_label(value: Any, name: str = "a label") -> Label:
    """Return a str, int or bool, converting NumPy's scalars, enums and whole floats."""
    plain = value
    if isinstance(plain, Enum) and isinstance(plain, (str, int)):
        plain = plain.value
    if getattr(plain, "ndim", None) == 0 and (item := getattr(plain, "item", None)):
        plain = item()
    if isinstance(plain, bool):
        return plain
    if isinstance(plain, str):
        return str(plain)
    if isinstance(plain, int) or (isinstance(plain, float) and plain.is_integer()):
        return int(plain)
    raise TypeError(
        f"{name} must be a str, a whole number or a bool, not {brief(value)}"
    )


def label_order(label: Label) -> tuple[bool, Label]:
    """Sort numbers before words. The first label in this order wins a tie."""
    return isinstance(label, str), label
