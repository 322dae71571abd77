"""What the readers need to know of a trained model, and what they hand to it."""

from typing import Any, NamedTuple

from .._core.inputs import Label


class Item(NamedTuple):
    """One thing to classify, and the fields that tell the user which it was."""

    example: Any
    fields: dict[str, str]
    place: str = ""


def columns_of(model: Any) -> dict[Label, str | None] | None:
    """Return the kind of each of a model's columns, or None if it reads text."""
    classifier = getattr(model, "model", model)  # A Calibrated holds one.
    return getattr(classifier, "columns", None)
