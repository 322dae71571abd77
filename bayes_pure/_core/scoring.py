"""From an example's clues to its answers, so that "90% sure" is right 9 times in 10."""

import math
from collections.abc import Mapping, Sequence
from operator import mul
from typing import Any, NamedTuple

from .vectors import UNIT, lead_of, softmax, unpack

A_TIE = 1e-9  # Floats cannot be trusted to tell probabilities this close apart.
# What decides how far an example's scores are believed: the lead of the highest over
# the next; how much of that the prior gave; and its known clues, and all its clues.
Confidence = tuple[float, float, int, int]


class Calibration(NamedTuple):
    """A few numbers, fitted to how a model did on examples that it had not learned."""

    temperature: float = 0.9
    exponent: float = 0.75  # More clues repeat one another more.
    damping: float = 0.07  # A great lead has more often been counted twice.
    usual_known: float = 0.0  # Three in four of those examples had so many known clues,
    usual_share: float = 1.0  # and this share of their clues known.
    uncertainty: float = 0.5  # 1 / (2 + their number). A fit to a few may be lucky.

    def divisor(self, confidence: Confidence) -> float:
        """Return what to divide an example's log scores by. It has a known clue."""
        lead, head_start, known, clues = confidence
        length = math.pow(max(known, self.usual_known), self.exponent)
        divisor = self.temperature * (1 + 8 * self.uncertainty) * length
        divisor += (self.damping + 3 * self.uncertainty) * lead
        # An example with many unknown words may be of a kind that was never seen. That
        # matters less once some 15 known ones are left. The head start is not doubted.
        strangeness = max(self.usual_share - known / clues, 0)
        trust = 1 / (1 + 10 * strangeness / (1 + (known / 15) ** 3))
        kept = min(head_start * divisor / lead, 1) if lead else 0
        return divisor / (kept + (1 - kept) * trust)


# How an example was scored before it was learned: its log scores, their confidence,
# the place of its label, and its weight.
Prediction = tuple[Sequence[float], Confidence, int, float]


def recalibrated(old: Calibration, tests: Sequence[Prediction]) -> Calibration:
    """Update a belief about the temperature and the damping, and move to its peak."""
    if not tests:
        return old
    # Earlier tests count for no more than a few hundred, since the model has changed.
    earlier = min(1 / (old.uncertainty or 1e-9) - 2, 400)
    new = len(tests) / (len(tests) + min(earlier, 100))
    known = sorted(n for _, (_, _, n, _), _, _ in tests)[len(tests) // 4]
    share = sorted(n / clues for _, (_, _, n, clues), _, _ in tests)[len(tests) // 4]
    start = old._replace(
        usual_known=old.usual_known + new * (known - old.usual_known),
        usual_share=old.usual_share + new * (share - old.usual_share),
        uncertainty=0,
    )
    level, tilt = peak_of(start, tests, precision=0.7 + earlier / 10)
    fitted = start._replace(
        temperature=max(old.temperature * math.exp(level), 1e-9),
        damping=old.damping * math.exp(level + tilt),
        uncertainty=old.uncertainty / (1 + old.uncertainty * sum(t[3] for t in tests)),
    )
    # Three digits are kept, since the last ones of exp() differ between systems.
    return Calibration(*(float(f"{min(number, 1e9):.3g}") for number in fitted))


def peak_of(start: Calibration, tests: Any, precision: float) -> tuple[float, float]:
    """Find what to add to the log of the divisor, and of its damping besides."""
    undamped, level, tilt = start._replace(damping=0).divisor, 0.0, 0.0
    divisors = [(undamped(test[1]), start.divisor(test[1])) for test in tests]
    for _ in range(10):  # This is Newton's method, in two unknowns.
        slope, tilt_slope = -precision * level, -precision * tilt
        curve, cross, tilt_curve = precision, 0.0, precision
        for (logs, _, truth, weight), (least, whole) in zip(tests, divisors):
            divisor = least + (whole - least) * math.exp(tilt)
            damped, scale = 1 - least / divisor, math.exp(-level) / divisor
            cooled = [log * scale for log in logs]
            weighted = list(map(mul, softmax(cooled), cooled))
            mean = sum(weighted)
            pull = weight * min(mean - cooled[truth], 12)  # No wild score decides.
            bend = weight * abs(sum(map(mul, weighted, cooled)) - mean * mean)
            slope, tilt_slope = slope + pull, tilt_slope + pull * damped
            curve, cross = curve + bend, cross + bend * damped
            tilt_curve += bend * damped**2
        turn = (tilt_slope * curve - slope * cross) / (curve * tilt_curve - cross**2)
        turn *= abs(slope) < curve / 5  # Far from the peak, its direction misleads.
        move = (slope - cross * turn) / curve
        stride = max(abs(move), abs(turn), 0.7) / 0.7
        level, tilt = level + move / stride, tilt + turn / stride
        if abs(move) + abs(turn) < 0.15:
            break
    return level, tilt


class Scores(NamedTuple):
    units: Sequence[float]  # Each class's log score, with any weights.
    counted: int  # The same without them, as a vector.
    known: int  # How many of the example's clues are known,
    clues: int  # and how many it has.
    weighed: Sequence[str] = ()  # Those that may have weights. The bias is first.


class Scorer:
    """Answers from counts, corrected by any weights and divided by any calibration."""

    labels: tuple[Any, ...]
    weights: Any = None  # They have a `share`, and give some clues' `vector`.
    calibration: Calibration | None = None
    prior: Sequence[float]  # The log prior that the counted scores hold.
    start: int  # The same, as a vector.
    given: Sequence[float]  # One that replaces it at the very end, if any.

    def corrected(self, counted: tuple[int, int, int], clues: list[Any]) -> Scores:
        """Add the prior and any weights to what the counts make of an example."""
        (vector, known, size), weights, labels = counted, self.weights, self.labels
        vector += self.start
        added = weights.vector(clues, labels) if weights else 0
        # A weighted clue is a known clue, but for the bias.
        known = known or int(any(weights.vector([c], labels) for c in clues[1:]))
        units = unpack(vector + added, len(labels))
        return Scores(units, vector, known, size or known, clues)

    def logs(self, scores: Scores) -> list[float]:
        """Return each class's log score, before calibration."""
        top = max(scores.units)
        unit = self.weights.share * UNIT if self.weights else UNIT
        return [(each - top) * unit for each in scores.units]

    def confidence(self, scores: Scores, logs: list[float]) -> Confidence:
        is_commonest = self.prior[logs.index(0)] == max(self.prior)
        head_start = lead_of(self.prior) if is_commonest else 0.0
        return lead_of(logs), head_start, scores.known, scores.clues

    def calibrated(self, scores: Scores) -> tuple[list[float], float, float]:
        """Return the answer's logs, and the powers of the counts and the weights."""
        if self.weights and not scores.known:
            return list(self.given or self.prior), 0.0, 0.0
        logs = self.logs(scores)
        if not (self.calibration and scores.known):
            return logs, 1.0, 0.0
        divisor = self.calibration.divisor(self.confidence(scores, logs))
        if not self.weights:  # Counts alone are never made to say more than they do.
            divisor = max(divisor, 1)
        power = self.weights.share / divisor if self.weights else 1 / divisor
        return self.shifted([log / divisor for log in logs]), power, power

    def shifted(self, logs: list[float]) -> list[float]:
        return [x + a - b for x, a, b in zip(logs, self.given, self.prior)] or logs

    def choose(self, scores: Scores, least: Any = 0, costs: Sequence[Any] = ()) -> Any:
        """Return the cheapest label on average, or None if it is too improbable."""
        is_shifted = self.weights and (self.given or not scores.known)
        if not (least or costs or is_shifted):  # Dividing the scores keeps the winner.
            return self.labels[scores.units.index(max(scores.units))]
        chances = softmax(self.calibrated(scores)[0])
        place = cheapest(chances, costs, 1 - A_TIE)
        # However lopsided the prior is, it says nothing about this example.
        if least and (chances[place] < least * (1 - A_TIE) or not scores.known):
            return None
        return self.labels[place]

    def effects(self, scores: Scores, factors: Mapping[str, Any]) -> dict[str, float]:
        """Rank clues by what they add to the log odds of the winner over the next."""
        logs, of_counts, of_weights = self.calibrated(scores)
        a, b, *_ = sorted(range(len(logs)), key=logs.__getitem__, reverse=True) * 2
        leads = {clue: of_counts * (own[a] - own[b]) for clue, own in factors.items()}
        for clue in scores.weighed[1:]:
            own = unpack(self.weights.vector([clue], self.labels), len(logs))
            if own[a] != own[b]:
                leads[clue] = leads.get(clue, 0) + of_weights * (own[a] - own[b]) * UNIT
        return dict(sorted(leads.items(), key=lambda pair: (-abs(pair[1]), pair[0])))


def cheapest(chances: Sequence[Any], costs: Sequence[Any], nearly: float = 1) -> int:
    """An answer saves its label's cost, as often as it is true. Find the first best."""
    savings = list(map(mul, chances, costs)) if costs else chances
    enough = max(savings) * nearly
    return next(place for place, saving in enumerate(savings) if saving >= enough)
