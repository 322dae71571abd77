"""What a medical test's result means."""

from .._core.inputs import BayesError, brief
from .._foundations.layout import Grid, Result
from .._foundations.numbers import Number, NumberLike, read_probability, show_number
from .belief import Belief
from .tree import Tree


class FrequencyTree(Tree):
    """A population split into ill and healthy, and then by test result.

    Attributes:
        true_positives: The ill who test positive.
        false_negatives: The ill who test negative.
        false_positives: The healthy who test positive.
        true_negatives: The healthy who test negative.
        branches: The ill and the healthy.
        seen: Those of each who test positive.
        not_seen: Those of each who test negative.
    """

    outcomes = ("positive", "negative")

    def __init__(
        self, prior: Belief, positive: dict[str, Number], population: NumberLike | None
    ) -> None:
        super().__init__(prior, positive, population)
        self.true_positives = self.seen["ill"]
        self.false_negatives = self.not_seen["ill"]
        self.false_positives = self.seen["healthy"]
        self.true_negatives = self.not_seen["healthy"]


class DiagnosticTest(Result):
    """A yes-or-no test for a condition.

    Args:
        prevalence: The share of people who are ill.
        sensitivity: The chance that an ill person tests positive.
        specificity: The chance that a healthy person tests negative.
        false_positive_rate: The chance that a healthy person tests positive. Give
            this or `specificity`.

    Examples:
        >>> test = DiagnosticTest(prevalence="1%", sensitivity="90%", specificity="90%")
        >>> test.positive_predictive_value, test.posterior("+", "+")
        (Fraction(1, 12), Fraction(9, 20))
    """

    __slots__ = ("_negative", "_positive", "_prior")

    def __init__(
        self,
        *,
        prevalence: NumberLike,
        sensitivity: NumberLike,
        specificity: NumberLike | None = None,
        false_positive_rate: NumberLike | None = None,
    ) -> None:
        if (specificity is None) == (false_positive_rate is None):
            raise TypeError(
                "give either specificity or false_positive_rate, and not both"
            )
        ill = read_probability(prevalence, "prevalence")
        hit = read_probability(sensitivity, "sensitivity")
        # The rate that was given is kept as it is, since 1 - (1 - x) would round it.
        if specificity is None:
            alarm = read_probability(false_positive_rate, "false_positive_rate")
            clear: Number = 1 - alarm
        else:
            clear = read_probability(specificity, "specificity")
            alarm = 1 - clear
        if float in map(type, (ill, hit, alarm)):
            ill, hit, alarm, clear = map(float, (ill, hit, alarm, clear))
        self._prior = Belief({"ill": ill, "healthy": 1 - ill})
        self._positive = {"ill": hit, "healthy": alarm}
        self._negative = {"ill": 1 - hit, "healthy": clear}

    @property
    def prevalence(self) -> Number:
        """P(ill), before any test."""
        return self._prior["ill"]

    @property
    def sensitivity(self) -> Number:
        """P(positive | ill)."""
        return self._positive["ill"]

    @property
    def specificity(self) -> Number:
        """P(negative | healthy)."""
        return self._negative["healthy"]

    @property
    def false_positive_rate(self) -> Number:
        """P(positive | healthy)."""
        return self._positive["healthy"]

    @property
    def positive_predictive_value(self) -> Number:
        """P(ill | positive)."""
        return self.posterior("+")

    @property
    def negative_predictive_value(self) -> Number:
        """P(healthy | negative)."""
        return self._prior.given(self._negative)["healthy"]

    @property
    def positive_likelihood_ratio(self) -> Number:
        """The factor by which a positive result multiplies the odds of being ill."""
        return self._prior.bayes_factor("ill", "healthy", self._positive)

    @property
    def negative_likelihood_ratio(self) -> Number:
        """The factor by which a negative result multiplies the odds of being ill."""
        return self._prior.bayes_factor("ill", "healthy", self._negative)

    def posterior(self, *results: str | bool) -> Number:
        """Update on some results, taken to be independent.

        Args:
            *results: Each "+" or "-", or True or False.

        Returns:
            The probability of being ill.
        """
        likelihoods = []
        for result in results:
            if result in ("+", True):
                likelihoods.append(self._positive)
            elif result in ("-", False):
                likelihoods.append(self._negative)
            else:
                raise BayesError(
                    "a result must be '+' or '-', one to an argument, "
                    f"not {brief(result)}"
                )
        return self._prior.given(*likelihoods)["ill"]

    def tree(self, population: NumberLike | None = 100_000) -> FrequencyTree:
        """Count the true and false results in a population.

        Args:
            population: The number of people tested, or None for probabilities.

        Returns:
            The tree of natural frequencies.
        """
        return FrequencyTree(self._prior, self._positive, population)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, DiagnosticTest) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def _key(self) -> tuple[Number, Number, Number]:
        return self.prevalence, self.sensitivity, self.specificity

    def _parts(self) -> list[Grid]:
        rows = [
            ("prevalence", self.prevalence),
            ("sensitivity", self.sensitivity),
            ("specificity", self.specificity),
        ]
        # A result that never comes has no predictive value.
        if self._prior.evidence(self._positive):
            rows.append(("P(ill | positive)", self.positive_predictive_value))
        if self._prior.evidence(self._negative):
            rows.append(("P(healthy | negative)", self.negative_predictive_value))
        cells = [
            (name, show_number(value), f"{float(value) * 100:.6g}%")
            for name, value in rows
        ]
        return [[("", "value", "percent"), *cells]]
