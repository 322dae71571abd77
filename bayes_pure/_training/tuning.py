"""Improving a plain model on held-out examples: its settings, or its probabilities."""

import math
from collections.abc import Iterator
from contextlib import suppress
from itertools import compress
from operator import ne
from typing import Any

from .._classifiers.calibrated import Calibrated
from .._classifiers.classifier import Classifier, ClassifierT, around
from .._core.inputs import BayesError
from .._core.model import FURTHEST_BEHIND
from .._core.scoring import Calibration, recalibrated
from .._tables.naive_bayes import NaiveBayes
from .._text.text_classifier import TextClassifier
from .folds import Dataset, Fold, blank_like

FEWEST_FOLDS = 5
ENOUGH = 1500  # Folds are held out, in turn, until they have this many examples.
STANDARD_ERRORS = 2  # Other settings must win by this much.
FIRST_GUESS = Calibration(1.0, 0.5, 0.05)  # As a rule, n clues are worth the root of n.

# Errors change slowly with alpha, so a finer grid mostly adds chances to win by luck.
TEXT_GRID: list[dict[str, Any]] = [
    {"event_model": "spread", "alpha": "1/10", "pairs": False},
    {"event_model": "spread", "alpha": 1, "pairs": False},
    {"event_model": "spread", "alpha": "3/100", "pairs": True},
    {"event_model": "spread", "alpha": 1, "pairs": True},
    {"event_model": "complement", "alpha": 1, "pairs": True},
]
ROW_ALPHAS = (1, 0.01, 0.1, 3)
ROWS_IN_A_CATEGORY = 20  # Numbers that repeat this often may only be codes.


def tune(
    model: ClassifierT, examples: Any, labels: Any, *, seed: int = 0
) -> ClassifierT:
    """Find the settings that make the fewest errors on held-out examples.

    For text it chooses `event_model`, `alpha` and `pairs`. For rows it chooses `alpha`,
    and whether numbers with few distinct values are better read as categories. The
    given settings stay unless they are clearly beaten.

    Args:
        model: A plain classifier, which is taken for its settings and left alone.
        examples: Texts or rows.
        labels: Their labels.
        seed: Fixes which examples are held out.

    Returns:
        A plain classifier with those settings, fitted to all the examples.
    """
    given = blank_like(model, "tune its .plain(), and give that to train(model=)")
    dataset = Dataset(given._examples(examples), labels)
    folds = enough_folds(dataset, seed)
    is_table = isinstance(given, NaiveBayes)
    kind: Any = NaiveBayes if is_table else TextClassifier
    changes = row_grid(given, dataset) if is_table else TEXT_GRID
    rivals = [kind(**given.settings | change) for change in changes]
    entrants = [given, *(each for each in rivals if each.settings != given.settings)]
    mistakes = [set(wrong_in(dataset, each, folds)) for each in entrants]
    own, fewest = mistakes[0], min(mistakes, key=len)
    # Only the examples on which two differ are evidence. By chance alone, one's lead
    # would be about the square root of their number.
    standard_error = math.sqrt(len(own ^ fewest))
    is_clear = len(own) - len(fewest) > STANDARD_ERRORS * standard_error
    return around(model, entrants[mistakes.index(fewest) if is_clear else 0]._core)


def enough_folds(dataset: Dataset, seed: int) -> list[Fold]:
    folds = dataset.deal(max(FEWEST_FOLDS, len(dataset.labels) // ENOUGH), seed)
    # Holding out the only fold would leave nothing to learn from.
    return folds[: math.ceil(ENOUGH / len(folds[0]))] if folds[1:] else []


def wrong_in(dataset: Dataset, model: Classifier, folds: list[Fold]) -> Iterator[int]:
    for _, fold in dataset.held_out(model, folds):
        examples, truths = dataset.at(fold)
        try:
            yield from compress(fold, map(ne, model.predict_many(examples), truths))
        except BayesError:  # With alpha at 0, one can be impossible in every class.
            yield from fold


def row_grid(model: Classifier, dataset: Dataset) -> list[dict[str, Any]]:
    kinds = model.settings["columns"]
    columns = model.fit(dataset.examples, dataset.labels)._core.counts.columns
    codes = {
        name: "categorical"
        for name, column in columns.items()
        if (column.declared, column.kind()) == (None, "histogram")
        and not column.dropped_bits
        and len(column.numbers) <= len(dataset.labels) / ROWS_IN_A_CATEGORY
    }
    readings = [kinds, kinds | codes] if codes else [kinds]
    return [{"alpha": a, "columns": each} for each in readings for a in ROW_ALPHAS]


def calibrate(
    model: ClassifierT, examples: Any, labels: Any, *, seed: int = 0
) -> Calibrated[ClassifierT]:
    """Fit a plain classifier, and temper it so that its probabilities are honest.

    Its predictions stay as they are, and it is never made surer than its counts.

    Args:
        model: A plain classifier, which is taken for its settings and left alone.
        examples: Texts or rows.
        labels: Their labels.
        seed: Fixes which examples are held out.

    Returns:
        A wrapper around the fitted classifier, which is its `model`.
    """
    plain = blank_like(model, "it needs no calibrating, or else pass its .plain()")
    dataset, tests = Dataset(plain._examples(examples), labels), list[Any]()
    for held, fold in dataset.held_out(plain, enough_folds(dataset, seed)):
        core = held._core
        for example, label in zip(*dataset.at(fold)):
            with suppress(BayesError):  # With alpha at 0, it may be impossible.
                scores = core.score(*core.read(example))
                if scores.known and label in core.counts.sizes:
                    logs, *rest = core.prediction(scores, label, 1.0)
                    tests.append(([max(log, -FURTHEST_BEHIND) for log in logs], *rest))
    calibrated = Calibrated(plain, 1, 0)
    calibrated._calibration = recalibrated(FIRST_GUESS, tests)
    return calibrated
