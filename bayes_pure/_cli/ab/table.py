"""A table in a file, as the source of an A/B test's rows."""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ..._core.inputs import BayesError, brief
from ..._decisions.rows.sources import COLUMN_OPTIONS, RowBatch, RowReading, RowSource
from ..._decisions.rows.values import is_outcome_word
from ..._reading.tables.styles import NumberStyle
from ..._reading.tables.table_file import TableFile
from ..._reading.tables.values import Survey, refuse_words, settle_decimals


class FileRows(RowSource):
    """The rows of an open table. Its columns have the names that it shows."""

    def __init__(self, table: TableFile) -> None:
        super().__init__(self._batches)
        self._table = table
        self._spellings: dict[tuple[str, str], str] = {}
        self._surveys: dict[str, Survey] = {}
        self._decimals: dict[str, str | None] = {}

    def find_columns(self, asked: RowReading) -> RowReading:
        """Return the columns' own names, for those that were typed."""
        table = self._table

        def find(role: Any) -> Any:
            return table.shown[table.find(role)] if isinstance(role, str) else role

        found = {role: find(getattr(asked, role)) for role in ("arm", *COLUMN_OPTIONS)}
        return asked._replace(metrics=tuple(map(find, asked.metrics)), **found)

    def _batches(self) -> Iterator[RowBatch]:
        for lines, cells in self._table.batches():
            columns = dict(zip(self._table.shown, cells))
            columns.pop("", None)
            yield RowBatch(lines, columns)

    def labels(self, name: str, lines: Mapping[str, int]) -> Iterator[Any]:
        """Stop at a label that may be another that is spelled differently."""
        for label, line in zip(super().labels(name, lines), lines.values()):
            plain = unicodedata.normalize("NFKC", label or "").casefold()
            key = " ".join(plain.rstrip(".").split())
            first = label and self._spellings.setdefault((name, key), label)
            if first != label and not self._table.options.exact_labels:
                raise self._table.fault(
                    line,
                    f"{brief(first)} and {brief(label)} may be one name or two; spell "
                    f"them alike, or add {self.option('exact_labels', True)}",
                )
            yield label

    def numbers(self, name: str, lines: Mapping[str, int]) -> Iterable[Any]:
        cells = [cell.strip().replace("\xa0", " ") for cell in lines]
        line_of = dict(zip(cells, lines.values()))
        numerals = [cell for cell in line_of if not is_outcome_word(cell)]
        fresh = Survey(self._table, self._table.shown.index(name))
        survey = self._surveys.setdefault(name, fresh)
        survey.add(numerals, [line_of[cell] for cell in numerals])
        refuse_words(survey, survey.shared_unit)
        decimal = settle_decimals([survey], {})[survey.name]
        if self._decimals.get(name) not in (None, decimal):  # In an earlier lot.
            raise BayesError(
                f"{self._table.place}: the numbers in {brief(survey.name)} can be read "
                "in two ways; add --decimal comma or point"
            )
        self._decimals[name] = decimal
        style = NumberStyle(decimal, survey.shared_unit)
        numbers = dict(zip(numerals, style.values(numerals)))
        return super().numbers(name, map(numbers.get, cells, cells))

    def option(self, name: str, value: Any) -> str:
        if isinstance(value, str) and not value.isidentifier():
            value = brief(value)  # The shell would split it.
        return self._table.options.named(name, value)
