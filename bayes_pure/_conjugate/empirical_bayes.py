"""Empirical Bayes: the Beta under which many groups' counts are likeliest.

With rising(x, k) = x (x + 1) ... (x + k - 1), a group's evidence is proportional to
rising(alpha, successes) rising(beta, failures) / rising(alpha + beta, trials).
"""

import math
from collections import Counter
from collections.abc import Iterable

from .._core.inputs import BayesError
from .numerics import find_root

MAX_FITTED_TRIALS = 10**15
# The evidence can have several peaks, so log(alpha + beta) is scanned in these steps.
STRENGTH_STEP = 1.5


class GroupCounts:
    """How many groups had each number of successes, of failures and of trials."""

    def __init__(self, groups: Iterable[tuple[int, int]]) -> None:
        pairs = [(hits, trials) for hits, trials in groups if trials]
        if len(pairs) < 2:
            raise BayesError("a prior is fitted to two groups or more that have trials")
        if not any(0 < hits < trials for hits, trials in pairs):
            raise BayesError(
                "no group has both a success and a failure, so no Beta fits best; "
                "choose a prior, such as Beta(1, 1)"
            )
        self.successes = Counter(hits for hits, _ in pairs)
        self.failures = Counter(trials - hits for hits, trials in pairs)
        self.trials = Counter(trials for _, trials in pairs)
        self.all_trials = sum(trials for _, trials in pairs)
        if self.all_trials > MAX_FITTED_TRIALS:
            raise BayesError("the groups' trials add up to more than the limit of 1e15")
        all_hits = sum(hits for hits, _ in pairs)
        # Each search for the mean starts where the last one ended.
        self._log_odds = math.log(all_hits / (self.all_trials - all_hits))

    def best_shapes(self) -> tuple[float, float]:
        """Return the likeliest alpha and beta that add up to `all_trials` or less."""
        upper = math.log(self.all_trials)
        upper_rises = self._slope(upper) > 0
        peaks = [upper] if upper_rises else []
        # Towards a strength of 0, the evidence always falls away.
        while upper > 0 or not upper_rises:
            lower = upper - STRENGTH_STEP
            lower_rises = self._slope(lower) > 0
            if lower_rises and not upper_rises:
                peaks.append(self._peak_between(lower, upper))
            upper, upper_rises = lower, lower_rises
        return max(map(self._shapes_at, peaks), key=self._log_evidence)

    def _peak_between(self, lower: float, upper: float) -> float:
        def fall(log_strength: float) -> float:
            return -self._slope(max(lower, min(log_strength, upper)))

        return find_root(fall, (lower + upper) / 2, tolerance=1e-9)

    def _shapes_at(self, log_strength: float) -> tuple[float, float]:
        """Return the likeliest alpha and beta of a given strength."""
        strength = math.exp(log_strength)

        def shapes(log_odds: float) -> tuple[float, float]:
            odds = math.exp(log_odds)
            return strength * odds / (1 + odds), strength / (1 + odds)

        def imbalance(log_odds: float) -> float:
            # At the best mean, a little more alpha gains what a little more beta does.
            alpha, beta = shapes(log_odds)
            from_alpha = log_rising_slope(alpha, self.successes)
            from_beta = log_rising_slope(beta, self.failures)
            return math.log(from_beta / from_alpha)

        self._log_odds = find_root(imbalance, self._log_odds)
        return shapes(self._log_odds)

    def _slope(self, log_strength: float) -> float:
        """Return how the log evidence rises with log strength, at the best mean."""
        alpha, beta = self._shapes_at(log_strength)
        gain = alpha * log_rising_slope(alpha, self.successes)
        gain += beta * log_rising_slope(beta, self.failures)
        return gain - (alpha + beta) * log_rising_slope(alpha + beta, self.trials)

    def _log_evidence(self, shapes: tuple[float, float]) -> float:
        alpha, beta = shapes
        above = log_rising(alpha, self.successes) + log_rising(beta, self.failures)
        return above - log_rising(alpha + beta, self.trials)


def log_rising(x: float, counts: Counter[int]) -> float:
    """Add up log rising(x, k) over the groups' counts k."""
    start = math.lgamma(x)
    return math.fsum(n * (math.lgamma(x + k) - start) for k, n in counts.items())


def log_rising_slope(x: float, counts: Counter[int]) -> float:
    """Return the derivative of `log_rising`, which adds up ψ(x + k) - ψ(x)."""
    start = digamma_less_log(x)
    return math.fsum(
        n * (math.log1p(k / x) + (digamma_less_log(x + k) - start))
        for k, n in counts.items()
    )


def digamma_less_log(x: float) -> float:
    """Return ψ(x) - log(x). It is small, so its differences keep their digits."""
    if x < 15:  # The series needs a large x, and ψ(x) = ψ(x + 1) - 1 / x.
        return digamma_less_log(x + 1) + math.log1p(1 / x) - 1 / x
    r = 1 / (x * x)
    return -0.5 / x - r * (1 / 12 - r * (1 / 120 - r * (1 / 252 - r / 240)))
