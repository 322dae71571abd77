"""The one rule by which `train` and `learn` correct the counts.

A class's score is a share of its counted log score, plus a weight for each clue. A
weight is a belief: a bell curve, with a mean for each class and one precision, which
is 1 over its variance. An example updates those beliefs by Bayes' rule. The posterior
is no bell curve, so the bell with the same peak and curvature stands in for it. That
is Laplace's approximation, here for logistic regression (Graepel and others, 2010).
"""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from .counts import Edits
from .inputs import Label
from .scoring import Prediction, Scores, recalibrated
from .vectors import LANE_BITS, UNIT, pack, unpack

MEAN_UNIT = 2**-20  # Means and precisions are whole numbers of these.
PRECISION_UNIT = 2**-16
# Only a few rivals are pushed away, with at least a tenth of the leading one's odds.
# That keeps most means at 0, and files small.
MOST_RIVALS = 5
RIVAL_MARGIN = 2.3
PARTS = 16
# A clue's means add up to 0, so their vector is a multiple of this, as a number whose
# digits add up to 0 is one of 9. Dividing it out saves a lane, and much time.
NINES = (1 << LANE_BITS) - 1
STEPS_KEPT = 500
LABELS_KEPT = 50
TESTS_IN_A_BLOCK = 25
FEW_TIMES = 4  # An example that may have come more often than this is one that recurs.
WINNING_LEAD = 0.5


class Step(NamedTuple):
    """What one example does to the belief about each of its clues."""

    truth: int  # The lane of its class, whose mean gains what the rivals' lose.
    rivals: list[tuple[int, int]]  # A lane, and how many parts it loses.
    push: int  # A part is this, over the clue's precision.
    gain: int  # This is added to the precision.

    def direction(self) -> int:
        own = 1 << LANE_BITS * self.truth
        return sum([n * (own - (1 << LANE_BITS * c)) for c, n in self.rivals]) // NINES


class Weights(NamedTuple):
    """The belief about each clue's weight, and what the latest lessons did."""

    labels: tuple[Label, ...]  # The class of each lane. A new one comes last.
    share: float  # How much of the counted log score is kept.
    means: Any  # A vector over NINES, by each clue's name, or in training its number.
    precisions: Any
    first_precision: int  # That of a new clue.
    usual_weight: float = 1.0  # What one example weighed in training.
    steps: Sequence[tuple[str, Any]] = ()  # Each with its lesson's fingerprint.
    recent: Sequence[Label] = ()
    tests: Sequence[Prediction] = ()  # Those that calibration has yet to use.

    def vector(self, clues: Iterable[Any], labels: tuple[Label, ...]) -> int:
        """Add up some clues' means, scaled to be added to the counted scores."""
        mean_of = self.means.get if type(self.means) is dict else self.means.__getitem__
        means: int = sum(filter(None, map(mean_of, clues))) * NINES
        if labels != self.labels:
            by_label = dict(zip(self.labels, unpack(means, len(self.labels))))
            means = pack([by_label.get(label, 0) for label in labels], len(labels))
        return means * round(MEAN_UNIT / UNIT / self.share)

    def is_sure(self, clues: Sequence[Any], scores: Any, truth: int) -> bool:
        """An example whose class leads by 50 to 1 has little to teach."""
        lead: float = scores[truth] - sorted([-math.inf, *scores])[-2]
        return lead * self.share * UNIT >= 3.9 * math.sqrt(len(clues))

    def step(self, clues: Any, scores: Any, truth: int, weight: float) -> Step:
        """Work out what an example teaches, from each lane's score in units."""
        # Scores are divided by this, so that a long example is no surer than a short.
        length = math.sqrt(len(clues))
        unit, others = self.share * UNIT / length, list(scores)
        others[truth] = -math.inf
        best = max(others)
        least = best - RIVAL_MARGIN / unit
        near = [lane for lane, score in enumerate(others) if score > least]
        odds = {lane: math.exp((others[lane] - best) * unit) for lane in near}
        lead = (scores[truth] - best) * unit - math.log(sum(odds.values()))
        doubt = doubt_at_peak(lead, 2 * weight * self.variance(clues) / len(clues))

        # At the peak, the log likelihood's slope is what has moved the means.
        leading = sorted(near, key=odds.__getitem__, reverse=True)[:MOST_RIVALS]
        parts = [round(odds[lane] * PARTS) for lane in leading]
        push = weight * doubt / length / sum(parts) / MEAN_UNIT / PRECISION_UNIT
        # Its curvature adds to the precisions, and more thinly among more classes.
        curvature = weight * doubt * (1 - doubt) / len(clues)
        gain = curvature * 2 / math.sqrt(len(scores)) / PRECISION_UNIT
        return Step(truth, list(zip(leading, parts)), math.ceil(push), round(gain))

    def variance(self, clues: Iterable[str]) -> float:
        return math.fsum([1 / self.precisions[clue] for clue in clues]) / PRECISION_UNIT

    def take(self, step: Step, clues: Iterable[str]) -> None:
        means, precisions = self.means, self.precisions
        direction, push, gain = step.direction(), step.push, step.gain
        for clue in clues:
            precision = precisions[clue]
            means[clue] += push // precision * direction
            precisions[clue] = precision + gain


def doubt_at_peak(lead: float, reach: float) -> float:
    """Return the rivals' probability at the posterior's peak, by Newton's method.

    There, the truth's log odds have gained `reach` times that probability.
    """
    peak, move = max(lead, 0.0), 1.0  # From here on, it cannot overshoot.
    while True:
        doubt = 1 / (1 + math.exp(min(peak, 700)))
        if abs(move) < 0.1:
            return doubt
        move = (lead + reach * doubt - peak) / (1 + reach * doubt * (1 - doubt))
        peak += move


def plan_lesson(
    edits: Edits, model: Any, tokens: Any, scores: Scores, label: Label, count: Any
) -> None:
    """Update the calibration on how an example was predicted, and then the weights."""
    weights, clues, tests = model.weights, scores.weighed, model.weights.tests
    shifts = shifts_for_runs(weights.recent, model.counts.sizes)
    # An example that was learned before is no fair test, unless it recurs. Its class
    # has then seen all of its clues, even the rare ones. One such may be chance.
    is_strange = scores.known < scores.clues
    seen = [] if is_strange else sorted(model.counts.seen(tokens, model.choose(scores)))
    if seen and seen[0] and seen[:2][-1] <= FEW_TIMES * weights.usual_weight:
        tests = tests[:-1]  # Among repeats, one that passed for new may well be none.
    elif scores.known and not shifts:
        tests = [*tests, model.prediction(scores, label, 1.0)]
    if len(tests) >= TESTS_IN_A_BLOCK:
        # Nor is a block of lessons that were chosen for being mistakes.
        if sum(logs[truth] < 0 for logs, _, truth, _ in tests) <= 0.8 * len(tests):
            edits.set(model, calibration=recalibrated(model.calibration, tests))
        tests = []

    known, steps = model.admitted(clues), weights.steps
    length, unit = math.sqrt(len(known)), weights.share * UNIT
    by_label = dict(zip(model.labels, scores.units))
    lanes = tuple(dict.fromkeys([*weights.labels, *model.labels]))
    shifted = {c: n + shifts.get(c, 0) * length / unit for c, n in by_label.items()}
    units = [shifted.get(c, -math.inf) for c in lanes]
    behind = (max(scores.units) - by_label[label]) * unit
    truth, weight = lanes.index(label), count / weights.usual_weight
    must_win = behind and is_strange and weight > 0.5
    if must_win or not weights.is_sure(known, units, truth):
        own = copy_of(weights, known)
        step = own.step(known, units, truth, weight)
        if must_win:
            new = {*known}.difference(weights.precisions)
            widen(own, new, step, behind + WINNING_LEAD * length, own.variance(known))
        own.take(step, known)
        edits.update(weights.means, own.means)
        edits.update(weights.precisions, own.precisions)
        steps = [*steps, (fingerprint([*clues, f"{label!r} {weight}"]), step)]
    recent, steps = [*weights.recent, label][-LABELS_KEPT:], steps[-STEPS_KEPT:]
    weights = weights._replace(labels=lanes, steps=steps, recent=recent, tests=tests)
    edits.set(model, weights=weights)


def widen(own: Weights, new: Any, step: Step, needed: float, variance: float) -> None:
    """Widen the prior of an example's new clues, until its step gains what is needed.

    If all else speaks against its label, the words that only it has must be decisive.
    """
    parts = sum(n for _, n in step.rivals) + PARTS  # Its gain, and its rival's loss.
    shortfall = needed / MEAN_UNIT / parts / step.push - variance * PRECISION_UNIT
    for clue in new if shortfall > 0 else ():
        precision = 1 / (1 / own.first_precision + shortfall / len(new))
        own.precisions[clue] = max(int(precision), 1)


def plan_undoing(
    edits: Edits, model: Any, clues: list[str], label: Label, weight: float
) -> None:
    """Undo a recent step: exactly, unless others have changed a precision since."""
    weights, key = model.weights, fingerprint([*clues, f"{label!r} {weight}"])
    steps = list(weights.steps)
    if places := [place for place, (each, _) in enumerate(steps) if each == key]:
        step = Step(*steps.pop(places[-1])[1])
        known = list(filter(weights.precisions.__contains__, clues))
        _, _, means, precisions, *_ = copy_of(weights, known)
        for clue in known:
            precisions[clue] = max(precisions[clue] - step.gain, 1)
            means[clue] -= step.push // precisions[clue] * step.direction()
        blank = [c for c, n in precisions.items() if n <= weights.first_precision]
        for old, new in (weights.means, means), (weights.precisions, precisions):
            edits.update(old, new)
            edits.remove(old, [clue for clue in blank if not means[clue]])
        edits.set(model, weights=weights._replace(steps=steps))


def copy_of(weights: Weights, clues: Collection[str]) -> Weights:
    """Copy the beliefs about some clues, and start one for each that is new."""
    first = weights.first_precision
    precisions = {clue: weights.precisions.get(clue, first) for clue in clues}
    means = {clue: weights.means.get(clue, 0) for clue in precisions}
    return Weights((), weights.share, means, precisions, first)


def shifts_for_runs(recent: Sequence[Label], sizes: Any) -> dict[Label, float]:
    """Return the log odds that each class gains from coming far more often of late.

    Lessons that are all spam do not show that all mail is. With this added to the
    scores first, the weights need not explain it (the case-control correction).
    """
    total, gains, rest_now, rest_usually = float(sum(sizes.values())), {}, 1.0, 1.0
    for label, times in Counter(recent).items():
        if times >= 3 and label in sizes:
            usually = sizes[label] / total
            now = (times + usually / 4) / (len(recent) + 1 / 4)  # It never reaches 1.
            # Between such angles, the standard error is the same for any usual share.
            angle = math.asin(math.sqrt(now)) - math.asin(math.sqrt(usually))
            if 2 * angle * math.sqrt(len(recent)) > 2.8:
                gains[label] = now / usually
                rest_now, rest_usually = rest_now - now, rest_usually - usually
    return {c: math.log(gain * rest_usually / rest_now) for c, gain in gains.items()}


def fingerprint(parts: Iterable[str]) -> str:
    """Return a short name that is the same for the same set of strings."""
    from hashlib import blake2b  # Slow to import, and predicting seldom needs it.

    text = "\n".join(sorted(set(parts)))
    return blake2b(text.encode("utf-8", "surrogatepass"), digest_size=8).hexdigest()
