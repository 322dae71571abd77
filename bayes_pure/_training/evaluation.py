"""Judging a classifier on examples that it has not learned."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

from .._classifiers.classifier import Classifier
from .._classifiers.predictor import Predictor
from .._core.inputs import BayesError, Label, brief, in_order, sorted_into
from .._core.vectors import softmax
from .._foundations.counts import read_whole
from .._foundations.labels import label_order
from .._foundations.layout import Grid, Result
from .._foundations.numbers import log_total
from .._tables.rows import read_rows
from .folds import Dataset, blank_like, check_classifier, random_of

CONFIDENCE_BINS = 10
THRESHOLDS = (0.5, 0.9, 0.99, 0.999)
COVERAGE_THRESHOLDS = (0.5, 0.7, 0.8, 0.9, 0.95, 0.99)
# A class with under this share of the examples is seldom likely, so it has more.
RARE_SHARE = 0.2
LOW_THRESHOLDS = (0.01, 0.05, 0.1, 0.25)
LARGEST_MATRIX = 6  # With more labels, the commonest mistakes are listed instead.
MISTAKES_LISTED = 10


class Outcome(NamedTuple):
    """What a classifier made of one example."""

    position: int
    truth: Label
    prediction: Label
    probability: float  # Of the prediction.
    lead: float  # The log odds of the prediction, against all other labels.
    loss: float  # Minus the log of the probability of the truth.
    has_clue: bool


class Mistake(NamedTuple):
    """An example that was predicted wrongly.

    Attributes:
        index: Its position among the examples, from 0.
        truth: Its label.
        prediction: The label that it was given.
        probability: How sure the classifier was of that.
    """

    index: int  # type: ignore[assignment]
    truth: Label
    prediction: Label
    probability: float


class Threshold(NamedTuple):
    """What comes of acting on a label only when it is at least so probable.

    Attributes:
        label: The label.
        probability: The threshold. Give it to `min_probability`; or if it is under
            1/2, give `costs` of (1 - it) / it for the label.
        caught: The share of that label's examples that reach it.
        false_alarms: The share of the other label's examples that reach it too.
    """

    label: Label
    probability: float
    caught: float
    false_alarms: float


class Coverage(NamedTuple):
    """What comes of answering only when the likeliest label is at least so probable.

    Attributes:
        probability: The threshold. Give it to `min_probability`.
        answered: The share of the examples that reach it.
        accuracy: The share of those that are right, or None if there are none.
    """

    probability: float
    answered: float
    accuracy: float | None


class Report(Result):
    """How a classifier did. `evaluate` and `cross_validate` make one.

    Attributes:
        labels: Every label that was true or predicted, sorted.
        examples: How many there were.
        errors: How many were predicted wrongly.
        accuracy: The share predicted rightly.
        precision: For each label, the share of its predictions that were right.
        recall: For each label, the share of its examples that were found.
        f1: For each label, the harmonic mean of those two. Each of the three is 0
            where there is nothing to take a share of.
        log_loss: The mean of -ln P(true label): infinite if one was never learned.
        calibration_error: The mean gap between confidence and accuracy, over ten bins
            of confidence.
        auc: With two labels, the chance that an example of one is scored further its
            way than an example of the other. Otherwise None.
        average_precision: With two labels, the rarer one's precision, averaged over
            the thresholds at which its examples are caught. Otherwise None.
        thresholds: What each `min_probability` would do: with two labels a `Threshold`
            for each of them, and with more a `Coverage`.
        mistakes: Every wrong prediction, with the surest first.
        familiar: In cross-validation, a report on examples that recur, each judged by
            a model that learned other copies of it. None if few recur.
    """

    def __init__(
        self, outcomes: Sequence[Outcome], classes: int, familiar: Report | None = None
    ) -> None:
        self.familiar = familiar
        self._pairs = Counter((each.truth, each.prediction) for each in outcomes)
        self._truths = Counter(each.truth for each in outcomes)
        predictions = Counter(each.prediction for each in outcomes)
        self.labels = sorted(self._truths | predictions, key=label_order)
        # It is the rarer of two labels that people act on: spam, fraud, a fault.
        self._rarer = min(reversed(self.labels), key=self._truths.__getitem__)

        right = {label: self._pairs[label, label] for label in self.labels}
        self.examples = len(outcomes)
        self.errors = self.examples - sum(right.values())
        self.accuracy = sum(right.values()) / self.examples
        self.precision = {c: n / (predictions[c] or 1) for c, n in right.items()}
        self.recall = {c: n / (self._truths[c] or 1) for c, n in right.items()}
        either = self._truths + predictions
        self.f1 = {c: 2 * n / either[c] for c, n in right.items()}
        self.log_loss = math.fsum(each.loss / self.examples for each in outcomes)
        self.calibration_error = calibration_error(outcomes)

        self.auc: float | None = None
        self.average_precision: float | None = None
        self.thresholds: list[Any] = []
        if classes > 2:
            self.thresholds = [coverage_of(outcomes, p) for p in COVERAGE_THRESHOLDS]
        if classes == len(self.labels) == len(self._truths) == 2:
            self.auc, self.average_precision = ranking_of(outcomes, self._rarer)
            self.thresholds = [
                threshold_of(outcomes, label, probability)
                for label in self.labels
                for probability in LOW_THRESHOLDS * self._is_rare(label) + THRESHOLDS
            ]

        wrong = [each for each in outcomes if each.truth != each.prediction]
        wrong.sort(key=lambda each: (-each.lead, each.position))
        self.mistakes = [Mistake(*each[:4]) for each in wrong]

    @property
    def confusion(self) -> dict[Label, dict[Label, int]]:
        """`confusion[truth][prediction]` is how many examples had that pair."""
        return {
            truth: {guess: self._pairs[truth, guess] for guess in self.labels}
            for truth in self.labels
        }

    def _is_rare(self, label: Label) -> bool:
        return self._truths[label] < RARE_SHARE * self.examples

    def _accuracy(self) -> str:
        return f"{self.accuracy:.2%}: {self.errors:,} wrong of {self.examples:,}."

    def _parts(self) -> list[str | Grid]:
        parts: list[str | Grid] = [f"Accuracy {self._accuracy()}"]
        if self.familiar is not None:
            parts = [
                f"Accuracy on examples that recur {self.familiar._accuracy()}",
                f"Accuracy on new examples {self._accuracy()} The rest is on these.",
            ]
        doubt = f"Log loss {self.log_loss:.3g}. "
        doubt += f"Calibration error {self.calibration_error * 100:.1f} points."
        if self.auc is not None:
            doubt += f" AUC {self.auc:.4f}."
            if self._is_rare(self._rarer):
                doubt += f" Average precision {self.average_precision:.4f}."
        parts += [doubt, "", self._scores_table(), "", self._confusion_table()]
        return [*parts, "", self._thresholds_table()] if self.thresholds else parts

    def _scores_table(self) -> Grid:
        rows = [["label", "examples", "precision", "recall", "F1"]]
        for c in self.labels:
            shares = [f"{it[c]:.1%}" for it in (self.precision, self.recall, self.f1)]
            rows.append([str(c), f"{self._truths[c]:,}", *shares])
        return rows

    def _confusion_table(self) -> Grid:
        if len(self.labels) > LARGEST_MATRIX:
            pairs = self._pairs.most_common()
            rows = [[f"{a} as {b}", f"{n:,}"] for (a, b), n in pairs if a != b]
            return [["commonest mistakes", "times"], *rows[:MISTAKES_LISTED]]
        matrix = self.confusion.items()
        rows = [[str(c), *(f"{n:,}" for n in own.values())] for c, own in matrix]
        return [["truth \\ prediction", *map(str, self.labels)], *rows]

    def _thresholds_table(self) -> Grid:
        if self.auc is None:
            rows = [
                [f"{least:.0%}", f"{share:.1%}", f"{right:.1%}" if share else ""]
                for least, share, right in self.thresholds
            ]
            return [["min_probability", "answered", "accuracy"], *rows]
        rarer, other = sorted(self.labels, key=lambda label: label != self._rarer)
        rows = [
            [f"{probability * 100:g}%", f"{caught:.1%}", f"{false_alarms:.2%}"]
            for label, probability, caught, false_alarms in self.thresholds
            if label == rarer
        ]
        return [[f"{rarer} at", f"{rarer} caught", f"{other} taken for {rarer}"], *rows]


def calibration_error(outcomes: Sequence[Outcome]) -> float:
    excess = [0.0] * CONFIDENCE_BINS  # Confidence less correctness, in each bin.
    for each in outcomes:
        place = min(int(each.probability * CONFIDENCE_BINS), CONFIDENCE_BINS - 1)
        excess[place] += each.probability - (each.truth == each.prediction)
    return sum(map(abs, excess)) / len(outcomes)


def ranking_of(outcomes: Sequence[Outcome], positive: Label) -> tuple[float, float]:
    """Return the AUC and the average precision. A tie counts as half in order."""
    # Log odds tell examples apart long after their probabilities have rounded to 1.
    scores = [it.lead if it.prediction == positive else -it.lead for it in outcomes]
    truths = sorted_into(scores, [each.truth == positive for each in outcomes])
    pairs_in_order = precisions = caught = alarms = 0.0
    for score in sorted(truths, reverse=True):
        hits, misses = truths[score].count(True), truths[score].count(False)
        pairs_in_order += misses * (caught + hits / 2)
        caught, alarms = caught + hits, alarms + misses
        precisions += hits * caught / (caught + alarms)
    return pairs_in_order / (caught * alarms), precisions / caught


def coverage_of(outcomes: Sequence[Outcome], probability: float) -> Coverage:
    answers = [it for it in outcomes if it.has_clue and it.probability >= probability]
    right = sum(each.truth == each.prediction for each in answers)
    accuracy = right / len(answers) if answers else None
    return Coverage(probability, len(answers) / len(outcomes), accuracy)


def threshold_of(outcomes: Sequence[Outcome], label: Label, least: float) -> Threshold:
    own = sum(each.truth == label for each in outcomes)
    reached = [
        it.truth == label
        for it in outcomes
        if it.has_clue
        if (it.prediction == label and it.probability >= least)
        or (it.prediction != label and 1 - it.probability > least)
    ]
    false_alarms = reached.count(False) / (len(outcomes) - own)
    return Threshold(label, least, reached.count(True) / own, false_alarms)


# With a smaller share of copies, they are too few to be judged by themselves.
LEAST_SHARE_OF_COPIES = 0.05


def evaluate(model: Predictor, examples: Any, labels: Any) -> Report:
    """Judge a trained classifier on test examples.

    Args:
        model: The classifier.
        examples: Texts or rows that it has not learned.
        labels: Their true labels.

    Returns:
        Its accuracy, its calibration, its mistakes and more.
    """
    read = check_classifier(model, Predictor)._classifier._examples
    dataset = Dataset(read(examples), labels)
    # With a label such as "1" where the model has 1, every answer would be wrong.
    spelt = {str(label): label for label in {*model.labels}.difference(dataset.labels)}
    for label in in_order({*dataset.labels}.difference(model.labels)):
        if str(label) in spelt:
            raise BayesError(
                f"the label {brief(label)} was learned as {brief(spelt[str(label)])}; "
                "give labels of the type that the model was trained on"
            )
    outcomes = outcomes_of(model, range(len(dataset.labels)), dataset)
    return Report(list(outcomes), len(model.labels))


def cross_validate(
    model: Classifier | Callable[[Any, Any], Predictor],
    examples: Any,
    labels: Any,
    *,
    folds: int = 5,
    seed: int = 0,
) -> Report:
    """Judge a way of training: each fold is predicted by a model of all the others.

    Every fold has its share of each class, and copies of an example share a fold. So
    the report is on new examples, and its `familiar` is on those that recur.

    Args:
        model: A classifier, which is taken for its settings and left alone. Or a
            function such as `train`, from examples and labels to a trained model.
        examples: Texts or rows.
        labels: Their labels.
        folds: How many parts to divide them into.
        seed: Fixes how they are divided.

    Returns:
        One report on all the folds' predictions.
    """
    method: Any = model
    if isinstance(model, (type, Classifier)) or not callable(model):
        method = blank_like(method, "pass the function train, or the model's .plain()")
    dataset = Dataset(getattr(method, "_examples", read_rows)(examples), labels)
    size, count = len(dataset.labels), read_whole(folds, "folds")
    if not 2 <= count <= size:
        rule = f"folds must be from 2 to the number of examples, {size:,}"
        raise BayesError(f"{rule}, not {count}")
    if len(dataset.copies) < 2:
        raise BayesError("every example is the same, so none can be held out")

    # One more fold has a share of each example's copies, and leaves the rest to learn.
    are_many = len(dataset.copies) <= (1 - LEAST_SHARE_OF_COPIES) * size
    groups = [group for group in dataset.copies if are_many and len(group) > 1]
    sample = random_of(seed).sample
    recurring = [n for group in groups for n in sample(group, len(group) // count or 1)]
    dealt = dataset.deal(count, seed) + ([recurring] if recurring else [])
    by_fold = [[*outcomes_of(*it, dataset)] for it in dataset.held_out(method, dealt)]
    classes = len(set(dataset.labels))
    familiar = Report(by_fold.pop(), classes) if recurring else None
    return Report(list(chain.from_iterable(by_fold)), classes, familiar)


def outcomes_of(model: Predictor, indexes: Any, dataset: Dataset) -> Iterator[Outcome]:
    core = model._core
    places = {label: place for place, label in enumerate(core.labels)}
    for index, example, truth in zip(indexes, *dataset.at(indexes)):
        scores = core.score(*core.read(example))
        logs, _, _ = core.calibrated(scores)
        winner = logs.index(max(logs))
        lead = logs[winner] - log_total(logs[:winner] + logs[winner + 1 :])
        loss = log_total(logs) - logs[places[truth]] if truth in places else math.inf
        guess, has_clue = core.labels[winner], scores.known > 0
        yield Outcome(index, truth, guess, softmax(logs)[winner], lead, loss, has_clue)
