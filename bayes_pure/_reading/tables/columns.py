"""Finding a table's label, and reading the columns that a trained model needs."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any

from ..._core.inputs import BayesError, Label, brief
from ..._foundations.choices import choices
from ..._foundations.spellings import GAPS
from ..models import Item, columns_of
from ..options import ReadingOptions
from .headers import LABEL_NAMES, TEXT_NAMES, tidy
from .identifiers import is_named_as_id
from .labels import spellings
from .reading import Reading
from .sheets import Sheet
from .styles import NumberStyle
from .table_file import TableFile, open_table
from .values import Survey, settle_styles

WORD_KINDS = ("categorical", "text")
AS_GAPS = dict.fromkeys(GAPS)  # From each spelling of a gap to None.


def ignored_in(table: TableFile) -> list[str]:
    """Return the columns to leave out. A repeated name means all of its columns."""
    found = []
    for asked in table.options.ignore:
        found += table.all_named(asked) or [table.name_of(asked)]
    return found


def choose_label(sheet: Sheet, features: Iterable[str] = (), saved: str = "") -> str:
    """Return the labels' column, given any that a model has `saved` or reads."""
    table = sheet.table
    options = table.options
    if options.label:
        return table.name_of(options.label)
    taken = {*features, *map(table.name_of, options.text), *ignored_in(table)}
    free = [name for name in table.named if name not in taken]
    usual = [name for name in LABEL_NAMES if set(table.all_named(name)) - taken]
    if saved in free:
        return saved
    if "label" in usual or len(usual) == 1:
        return table.name_of(usual[0])
    if len(free) == 1 and taken:
        return free[0]
    if len(free) == 2 and not features and not options.text:

        def variety(name: str) -> tuple[int, int]:
            cells = sheet.columns[name]
            return len(set(cells)), sum(map(len, cells))

        return min(free, key=variety)
    if len(table.named) == 1:
        raise BayesError(
            f"{table.place} has only one column, and needs labels and something to "
            f"learn from; check {options.named('delimiter')}"
        )
    raise BayesError(
        f"{table.place}: name the labels' column with {options.named('label')}; "
        f"{choices('', free or table.named)}"
    )


class ModelColumns:
    """Matches a table's columns to a trained model. It never guesses at a label."""

    def __init__(self, model: Any, options: ReadingOptions) -> None:
        self.options = options
        self.kinds = columns_of(model)  # None if the model reads text.
        # Columns that have held only gaps. They may yet hold numbers or words.
        self.unused = {key for key, kind in (self.kinds or {}).items() if kind is None}
        self.reading = Reading.from_data(model.reading)
        self.numbers = {
            name: style
            for name, style in self.reading.numbers.items()
            if name not in self.unused
        }
        self.labels = spellings(model.labels)

    def open(self, path: str) -> AbstractContextManager[TableFile]:
        return open_table(
            path,
            self.options,
            asked=self.kinds or (),
            expected=[self.reading.label, *self.reading.text],
            headless=bool(self.reading.width),
        )

    def label_in(self, sheet: Sheet) -> str:
        """Return the labels' column of a table that must have one."""
        table = sheet.table
        saved = self.reading.label
        if self.reading.width and not self._has_saved_shape(table):
            saved = ""
        features = [tidy(key) for key in self.kinds or ()]
        if table.has_header:
            features += [name for name in self.reading.text if name in table.names]
        return choose_label(sheet, features, saved)

    def texts_in(self, table: TableFile, label: str = "") -> list[str]:
        """Return the columns to join into each text."""
        if self.options.text:
            return list(map(table.name_of, self.options.text))
        saved = self.reading.text
        if self.reading.width:
            is_as_saved = self._has_saved_shape(table) and (
                label == self.reading.label or self._holds_labels(table)
            )
        else:
            is_as_saved = table.has_header and all(map(table.all_named, saved))
        if saved and is_as_saved:
            return list(map(table.name_of, saved))

        rest = self._features_in(table, label)
        texts = [name for name in rest if name in TEXT_NAMES]
        texts = texts or [name for name in rest if not is_named_as_id(name)]
        if len(texts) != 1:
            raise BayesError(
                f"{table.place}: name the text's column with "
                f"{self.options.named('text')}; {choices('', rest or table.named)}"
            )
        return texts

    def features_in(self, table: TableFile, label: str = "") -> dict[Label, str]:
        """Map the model's columns to the table's, with a note of any that it lacks."""
        keys = list(self.kinds or ())
        if self.reading.width:
            return self._numbered_features_in(table, keys, label)
        if not all(isinstance(key, int) for key in keys):
            # If the table has none of them, `name_of` says what it does have.
            found = [key for key in keys if table.all_named(str(key))] or keys
            expected = {*found, *self.unused}
            if lacking := ", ".join(brief(key) for key in keys if key not in expected):
                table.note(f"it lacks {lacking}, so the answers go by the rest.")
            return {key: table.name_of(str(key)) for key in found}
        # The model was trained on lists.
        names = self._features_in(table, label)
        if len(names) != len(keys):
            raise BayesError(
                f"{table.place} must have the model's {len(keys)} columns; "
                f"use {self.options.named('label')} or {self.options.named('ignore')}"
            )
        return dict(zip(sorted(keys), names))

    def numeric(self, features: Mapping[Label, str]) -> dict[Label, str]:
        """Return those of the features whose cells are read as numbers."""
        kinds = self.kinds or {}
        return {
            key: name
            for key, name in features.items()
            if key in self.numbers or kinds[key] not in (None, *WORD_KINDS)
        }

    def styles(self, surveys: Mapping[Label, Survey]) -> dict[Label, NumberStyle]:
        """Return how to read each of one table's columns of numbers."""
        saved = {}
        for key, survey in surveys.items():
            if style := self.numbers.get(str(key)):
                # New semicolons suggest a spreadsheet that turned points into commas.
                are_new = survey.table.delimiter == ";" != self.reading.delimiter
                is_in_doubt = are_new and style.decimal == "point"
                saved[key] = style._replace(decimal=None) if is_in_doubt else style
        return settle_styles(surveys, saved, closed=saved)

    def _features_in(self, table: TableFile, label: str) -> list[str]:
        """Return the columns that are neither ignored nor known to be the labels."""
        if label:
            left_out = {label, *ignored_in(table)}
        else:
            # These options may name columns that only the training table has.
            asked = [self.options.label or "", *self.options.ignore]
            left_out = {name for column in asked for name in table.all_named(column)}
            if table.has_header:
                left_out.update([self.reading.label, *LABEL_NAMES])
            if len(table.named) == 1 and not table.has_header:
                left_out.clear()
        return [name for name in table.named if name not in left_out]

    def _numbered_features_in(
        self, table: TableFile, keys: Sequence[Label], label: str
    ) -> dict[Label, str]:
        """Place the columns of a model whose training table had no header."""
        numbers = [str(number + 1) for number in range(self.reading.width)]
        if len(table.names) == len(numbers) - 1 and not label:
            numbers = [number for number in numbers if number != self.reading.label]
        places = dict(zip(numbers, table.names))
        has_labels = len(numbers) == self.reading.width
        if (
            len(numbers) != len(table.names)
            or not all(places.get(str(key)) for key in keys)
            or (has_labels and not label and not self._holds_labels(table))
        ):
            raise BayesError(
                f"{table.place} must have the {self.reading.width} columns that the "
                f"model was trained on, in order; only column {self.reading.label}, "
                "the labels, may be left out"
            )
        return {key: places[str(key)] for key in keys}

    def _has_saved_shape(self, table: TableFile) -> bool:
        return not table.has_header and len(table.names) == self.reading.width

    def _holds_labels(self, table: TableFile) -> bool:
        """Does a table with no header have labels, or gaps, where the first one did?"""
        index = table.find(self.reading.label)
        first = next(table.batches(may_spill=True), None)
        cells = first.column(index) if first else []
        strange = sum(cell not in self.labels and cell not in GAPS for cell in cells)
        return 2 * strange <= len(cells)


def rows_of(
    columns: Mapping[Label, Sequence[str]], styles: Mapping[Label, NumberStyle]
) -> list[dict[Label, Any]]:
    """Turn columns of text into a model's rows. A column with no style holds words."""
    values = [
        styles[key].values(cells) if key in styles else map(AS_GAPS.get, cells, cells)
        for key, cells in columns.items()
    ]
    keys = list(columns)
    return [dict(zip(keys, row)) for row in zip(*values)]


def table_items(table: TableFile, matcher: ModelColumns) -> Iterator[Item]:
    """Return a table's rows as things to classify. Its notes are complete at once."""
    if matcher.kinds is None:
        return items_of(table, dict(enumerate(matcher.texts_in(table))), None)
    features = matcher.features_in(table)
    numeric = matcher.numeric(features)
    surveys = {key: Survey(table, table.find(name)) for key, name in numeric.items()}
    # The table is read once beforehand, since its last row may explain its first.
    for batch in table.batches() if surveys else ():
        for survey in surveys.values():
            survey.add(batch.column(survey.index), batch.lines)
    return items_of(table, features, matcher.styles(surveys))


def items_of(table: TableFile, names: dict[Any, str], styles: Any) -> Iterator[Item]:
    """Yield some columns of each row: read in their `styles`, or else as one text."""
    is_text = styles is None
    for batch in table.batches(is_text and [*names.values()] == table.names[-1:]):
        columns = {key: batch.column(table.find(name)) for key, name in names.items()}
        texts = map("\n".join, zip(*columns.values()))
        examples = texts if is_text else rows_of(columns, styles)
        for example, line, cells in zip(examples, batch.lines, zip(*batch.cells)):
            fields = dict(zip(table.shown, cells))
            fields.pop("", None)
            yield Item(example, fields, f"{table.place}, {table.at(line)}")
