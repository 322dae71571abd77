"""Training on rows. Tables differ more than texts do, so a prior is chosen for each."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import accumulate, groupby
from typing import Any

from .._core.counts import Edits
from .._core.inputs import Label, in_order, simplest, sorted_into
from .._core.model import Model
from .._core.scoring import Calibration, Prediction, recalibrated
from .._core.tokens import tokenize
from .._core.training import (
    MOST_TESTS,
    Example,
    finish,
    first_weights,
    left_out,
    take_steps,
)
from .._foundations.numbers import log_total
from .._tables.cells import read_cell, share_words
from .._tables.column import SumColumn
from .._tables.row_clues import RowClues, RowModel, gaps_among, naming_of
from .._tables.table import cells_of
from .._tables.value_column import ValueColumn
from .folds import Dataset, row_key

ROW_SHARE = 1.5  # Columns repeat one another less than words do.
# The variance of an average clue's weight, and the passes to make under it. Exact
# rules want a wide prior, and noisy labels a narrow one.
PRIORS = {10: 6, 100: 6, 0.5: 2}
PASSES_PLANNED = 8
FEWEST_COMPARED = 50  # Priors are compared on so many rows.
MOST_COMPARED = 5000
CLEARLY_LIKELIER = 0.5  # A rival must add this much to the log likelihood.
MOST_STEPS = 60_000  # Further passes stop after so many.
MOST_PIECES = 5000  # Rows that stand for many are split into about this many.


def trained_rows(model: Model, lessons: Any, frame: Any, rng: Any, watch: Any) -> Model:
    """Train an empty model. `frame` names the columns that came as categories."""
    table = model.counts
    lessons = [(table.take_in(row), label, weight) for row, label, weight in lessons]
    rows, labels, _ = zip(*lessons)
    table.declare(frame, "categorical")
    table.declare(text_columns(rows, list(table.columns)), "text")
    table.count(lessons)
    model.check_labels(table.labels)
    groups = Dataset(rows, labels).copies
    model.clues = row_clues_for(table, [lessons[group[0]] for group in groups])

    numbers = defaultdict[str, int](iter(range(2**62)).__next__)
    firsts, near_copies = examples_of(model, lessons, groups, numbers.__getitem__)
    examples = firsts + near_copies
    attempts, cases = list[Any](), list[Any]()
    # Make a first pass under each prior, and keep the one that predicted best.
    for variance, passes in PRIORS.items():
        model.weights = first_weights(model, examples, ROW_SHARE, variance)
        if not cases:
            cases = left_out(model, firsts)
            rng.shuffle(cases)
        opening = cases[:MOST_COMPARED]
        tests = take_steps(model, watch(opening), len(opening))
        loss = loss_of(tests) + CLEARLY_LIKELIER * bool(attempts)
        attempts.append((loss, passes, tests, model.weights))
        # The others lie on either side of the first, so at most one is better.
        if loss < attempts[0][0] or len(cases) < FEWEST_COMPARED:
            break
    _, passes, tests, model.weights = min(attempts, key=lambda attempt: attempt[0])

    rest = cases[MOST_COMPARED:]
    tests += take_steps(model, watch(rest), len(rest))
    # The weights have met these in the first of their copies, so they are no test.
    later = left_out(model, near_copies)
    take_steps(model, later)
    everything = later + cases
    for _ in range(1, min(passes, 1 + MOST_STEPS // len(examples))):
        rng.shuffle(everything)
        take_steps(model, watch(everything))
    finish(model, cases, tests[-MOST_TESTS:], numbers)
    return model


def loss_of(tests: Sequence[Prediction]) -> float:
    """Return minus the log likelihood of some predictions, once they are calibrated."""
    fitted, total = recalibrated(Calibration(), tests)._replace(uncertainty=0), 0.0
    for logs, confidence, truth, weight in tests:
        divisor = fitted.divisor(confidence)
        cooled = [log / divisor for log in logs]
        total += weight * min(log_total(cooled) - cooled[truth], 12)
    return round(total, 6)


def examples_of(model: Model, lessons: Any, groups: Any, number_of: Any) -> Any:
    """Return one example for each group of copies, and then the rest's near copies."""

    def example(row: Any, label: Label, weight: Any, total: Any, n: int) -> Example:
        clues = tuple(map(number_of, model.clues.of_row(row)))
        return Example(row, label, total, weight, n, clues)

    rows, labels, weights = zip(*lessons)
    keys, firsts, others = list(map(row_key, rows)), [], []
    by_chance = len(groups) == len(rows) and len(set(keys)) < 0.8 * len(rows)
    if by_chance and max(weights) >= 2:  # It is a table of frequencies.
        piece = max(1, sum(weights) / MOST_PIECES)
        for row, label, weight in lessons:
            pieces = max(1, int(weight / piece))
            part = simplest(Fraction(weight, pieces))
            firsts += [example(row, label, part, part, 1)] * pieces
        return firsts, []
    for copies in groups:
        for group in sorted_into([labels[n] for n in copies], copies).values():
            total = simplest(sum(map(weights.__getitem__, group)))
            own = {keys[index]: lessons[index] for index in group}.values()
            first, *rest = [example(r, c, n, total, len(group)) for r, c, n in own]
            firsts.append(first)
            others += rest
    return firsts, others


# Besides its bins, a number is seen in this many ranges of equal weight. Pairs use the
# last, since finer ones would hold too few rows.
RANGES = (3, 6)
MOST_PAIRED_COLUMNS = 12
ROWS_IN_A_PAIRED_VALUE = 10
ROWS_LOOKED_AT = 2000

# A column is text if many of its cells differ and have this many words or share some.
WORDS_IN_A_TEXT = 3
DISTINCT_SHARE_OF_TEXTS = 0.25
FEWEST_DISTINCT_TEXTS = 4


def text_columns(rows: Sequence[Any], names: Sequence[Any]) -> Iterator[Any]:
    """Yield the columns that hold sentences or phrases, and not categories."""
    sample = rows[:: 1 + len(rows) // ROWS_LOOKED_AT]
    for name in names:
        texts = [cell for cell in cells_of(sample, name) if isinstance(cell, str)]
        texts = [text for text in texts if isinstance(read_cell(text, name), str)]
        distinct = set(texts)
        fewest = max(FEWEST_DISTINCT_TEXTS, DISTINCT_SHARE_OF_TEXTS * len(texts))
        if len(distinct) >= fewest:
            # A code splits into tokens too, but not into words.
            words = sum(word.isalpha() for text in distinct for word in tokenize(text))
            if words >= WORDS_IN_A_TEXT * len(distinct) or share_words(distinct):
                yield name


def row_clues_for(table: Any, lessons: Any) -> RowClues:
    (rows, labels, _), columns, model = zip(*lessons), [], RowModel(table, None, None)
    for name in in_order(table.columns):
        counted = table.columns[name]
        if isinstance(counted, SumColumn):  # It keeps no numbers to cut into ranges.
            counted, edits = ValueColumn(table, name, None), Edits()
            counted.plan(edits, {"": counted.tally(cells_of(rows, name))}, 1)
            edits.commit()
        columns.append(naming_of(counted, scales_of(counted)))

    step = 1 + len(rows) // ROWS_LOOKED_AT
    sample, its_labels = rows[::step], labels[::step]
    most_values = max(len(sample) / ROWS_IN_A_PAIRED_VALUE, max(RANGES) + 1)
    worth, unpaired = {}, RowClues(columns, [])
    for name, clues in unpaired.by_cell.items():
        if table.columns[name].declared != "text":
            halves = [clues[row.get(name)][1] for row in sample]
            if 1 < len(set(halves)) <= most_values:
                worth[name] = information_of(halves, its_labels)
    best = sorted(worth, key=worth.__getitem__, reverse=True)[:MOST_PAIRED_COLUMNS]
    # Of 50 rows, 49 have at least so many cells, gaps and tokens.
    some = [(row, unpaired.of_row(row)) for row in rows[:: 1 + len(rows) // 200]]
    sizes = sorted(model.score(r, []).clues + len(gaps_among(own)) for r, own in some)
    return RowClues(columns, best, fewest_clues=sizes[len(sizes) // 50])


def scales_of(column: Any) -> list[dict[str, Any]]:
    """Return a column's bins, and its wider ranges, if it has numbers."""
    if not (bins := column.bins):
        return []
    ranges, rows = bins.ranges(column.numbers), list(map(float, bins.pooled.values()))
    middles = [(upto - n / 2) / sum(rows) for upto, n in zip(accumulate(rows), rows)]
    wider, scales = [[int(n * middle) for middle in middles] for n in RANGES], []
    for keys in [range(len(rows)), *wider]:  # Neighbours with one key are joined.
        joined = [list(own) for _, own in groupby(range(len(rows)), keys.__getitem__)]
        ends = [(ranges[own[0]][0], ranges[own[-1]][1]) for own in joined]
        edges = [bins.edges[own[0] - 1] for own in joined[1:]]
        scales.append({"edges": edges, "names": column.names_of(ends)})
    return scales


def information_of(values: Sequence[Any], labels: Sequence[Label]) -> float:
    """Return what values tell of the labels, less what they would by chance."""
    of_values, of_labels, size = Counter(values), Counter(labels), len(values)
    information = math.fsum(
        n * math.log(n * size / (of_values[value] * of_labels[label]))
        for (value, label), n in Counter(zip(values, labels)).items()
    )
    return round(information - (len(of_values) - 1) * (len(of_labels) - 1) / 2, 6)
