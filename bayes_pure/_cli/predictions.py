"""Classifying items and writing the answers, in which users' text stays text."""

import json
import re
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from .._core.inputs import BayesError, Label
from .._foundations.layout import printable, text_width
from .._foundations.numbers import Number
from .._reading.models import Item
from .._theorem.belief import Belief

# What a spreadsheet would run, unless it is a plain number.
FORMULA = re.compile(r"(?![-+]?[0-9.,]+\Z)(\s*[-+=@]|[\t\n])")
GLIMPSE_WIDTH = 72
UNSURE = "(unsure)"


class Answer(NamedTuple):
    item: Item
    label: Label | None  # None if the model abstains.
    belief: Belief

    @property
    def probability(self) -> Number:
        """That of the label or, if there is none, of the likeliest."""
        if self.label is None:
            return max(self.belief.values())
        return self.belief[self.label]


def write_predictions(
    model: Any, batches: Iterable[list[Item]], options: Namespace
) -> None:
    """Write each batch's answers as soon as they are known, as a pipe needs."""
    writer = WRITERS["explain" if options.explain else options.format](
        model, options.top
    )
    rule = {"min_probability": options.min_probability, "costs": options.cost}
    model.predict_many(
        [], **rule
    )  # A fault in the rule is no fault of the first input.
    for items in batches:
        for answer in answers_to(items, model, rule):
            writer.write(answer)
        sys.stdout.flush()


def answers_to(
    items: Sequence[Item], model: Any, rule: Mapping[str, Any]
) -> Iterator[Answer]:
    examples = [item.example for item in items]
    try:
        beliefs = model.posterior_many(examples)
        if all(setting is None for setting in rule.values()):
            labels = [belief.most_likely for belief in beliefs]
        else:
            labels = model.predict_many(examples, **rule)
    except BayesError as error:
        if len(items) == 1:
            place = items[0].place or glimpse(items[0].fields.values())
            raise BayesError(f"{place}: {error}") from None
        # One at a time, the answers before the fault are kept and it gets its place.
        for item in items:
            yield from answers_to([item], model, rule)
    else:
        yield from map(Answer, items, labels, beliefs)


def glimpse(fields: Iterable[object]) -> str:
    """Return the start of an input, on one line."""
    text = " ".join(", ".join(map(str, fields))[: 3 * GLIMPSE_WIDTH].split())
    return text if len(text) <= GLIMPSE_WIDTH else text[: GLIMPSE_WIDTH - 3] + "..."


def show_probability(probability: Number) -> str:
    """Write four decimals, but never round up to certainty."""
    return ">0.9999" if probability > 0.9999 else f"{float(probability):.4f}"


class Writer:
    """Writes answers in one format. `top` is how many leading labels to show, or 0."""

    def __init__(self, model: Any, top: int) -> None:
        self.model = model
        self.top = min(top, len(model.labels))
        self.has_started = False

    def write(self, answer: Answer) -> None:
        raise NotImplementedError

    def leaders(self, answer: Answer) -> list[tuple[Label, Number]]:
        return list(answer.belief.top(self.top).items()) if self.top else []


class ExplanationWriter(Writer):
    def write(self, answer: Answer) -> None:
        if self.has_started:
            print()
        self.has_started = True
        label = UNSURE if answer.label is None else answer.label
        print(printable(f"{glimpse(answer.item.fields.values())}: {label}"))
        print(self.model.explain(answer.item.example))


class TableWriter(Writer):
    def __init__(self, model: Any, top: int) -> None:
        super().__init__(model, top)
        names = {label: printable(str(label)) for label in model.labels}
        names[None] = UNSURE
        self.width = max(map(text_width, [*names.values(), "prediction"]))
        self.padded = {
            label: name + " " * (self.width - text_width(name))
            for label, name in names.items()
        }

    def write(self, answer: Answer) -> None:
        if not self.has_started:
            print("prediction".ljust(self.width) + "  probability  input")
        self.has_started = True
        shown = printable(glimpse(answer.item.fields.values()))
        self._write_line(answer.label, answer.probability, shown)
        for label, probability in self.leaders(answer):
            if label != answer.label:
                self._write_line(label, probability, "")

    def _write_line(self, label: Label | None, probability: Number, shown: str) -> None:
        line = f"{self.padded[label]}  {show_probability(probability):>11}  {shown}"
        sys.stdout.write(line.rstrip() + "\n")


class CsvWriter(Writer):
    def __init__(self, model: Any, top: int) -> None:
        import csv

        super().__init__(model, top)
        self.is_terminal = sys.stdout.isatty()
        # A file is UTF-8 whatever the locale, which is how we and others will read it.
        if not self.is_terminal and hasattr(sys.stdout, "reconfigure"):
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
        self.rows = csv.writer(sys.stdout, lineterminator="\n")
        self.names: list[str] = []

    def write(self, answer: Answer) -> None:
        fields = answer.item.fields
        if not self.has_started:
            self.names = list(fields)
            self.rows.writerow(map(self._inert, self._header()))
        self.has_started = True
        if list(fields) != self.names:
            raise BayesError(
                "the inputs have different columns; use --format jsonl, or one --file"
            )
        label = "" if answer.label is None else str(answer.label)
        cells = [self._inert(label), answer.probability]
        for leader, probability in self.leaders(answer):
            cells += [self._inert(str(leader)), probability]
        self.rows.writerow([*cells, *map(self._inert, fields.values())])

    def _header(self) -> list[str]:
        """Name the columns. An input may be earlier output, and no name may repeat."""
        header = ["prediction", "probability"]
        for rank in range(1, self.top + 1):
            header += [f"label_{rank}", f"probability_{rank}"]
        taken = set(header)
        for name in self.names:
            while name.casefold() in taken:
                name = "input_" + name
            taken.add(name.casefold())
            header.append(name)
        return header

    def _inert(self, cell: str) -> str:
        """Keep a cell from running as a formula, or from steering a terminal."""
        cell = cell.replace("\r", "\n").replace("\0", "")
        guard = "'" if FORMULA.match(cell) else ""
        return guard + (printable(cell) if self.is_terminal else cell)


class JsonWriter(Writer):
    def write(self, answer: Answer) -> None:
        found = {
            "prediction": answer.label,
            "probability": answer.probability,
            "posterior": dict(self.leaders(answer) or answer.belief.items()),
            "input": answer.item.fields,
        }
        sys.stdout.write(json.dumps(found) + "\n")


WRITERS: dict[str, type[Writer]] = {
    "table": TableWriter,
    "csv": CsvWriter,
    "jsonl": JsonWriter,
    "explain": ExplanationWriter,
}
