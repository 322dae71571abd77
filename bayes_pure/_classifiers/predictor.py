"""What every classifier answers."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from operator import mul
from typing import Any, overload

from .._core.inputs import BayesError, Count, Label, brief
from .._core.model import Model
from .._core.scoring import A_TIE, cheapest
from .._core.vectors import lead_of, softmax
from .._foundations.choices import choices
from .._foundations.counts import read_count
from .._foundations.labels import read_label
from .._foundations.numbers import NumberLike, as_written, read_probability
from .._foundations.storage import Saved
from .._theorem.belief import Belief
from .explanation import Explanation, belief_of

Costs = Mapping[Any, NumberLike]


class Predictor(Saved):
    """A model of the core, behind the library's checks and results."""

    _core: Model

    @property
    def _classifier(self) -> Any:
        """What reads the examples: this, or the classifier that it wraps."""
        return self

    @property
    def reading(self) -> Any:
        """How the command line read the training files, as a dict, or else None."""
        return self._classifier._core.reading

    @reading.setter
    def reading(self, reading: dict[str, Any] | None) -> None:
        self._classifier._core.reading = reading

    @property
    def labels(self) -> Sequence[Label]:
        """The labels learned, sorted."""
        return tuple(self._core.labels)

    @overload
    def predict(
        self, example: Any, *, min_probability: None = None, costs: Costs | None = None
    ) -> Label: ...

    @overload
    def predict(
        self,
        example: Any,
        *,
        min_probability: NumberLike | None,
        costs: Costs | None = None,
    ) -> Label | None: ...

    def predict(
        self,
        example: Any,
        *,
        min_probability: NumberLike | None = None,
        costs: Costs | None = None,
    ) -> Label | None:
        """Choose the likeliest label. A tie goes to the label that sorts first.

        Args:
            example: One text or row.
            min_probability: Abstain if the answer is less probable than this, such as
                0.9 or "90%". With it, an example with no known clue is abstained on.
            costs: The price of missing each label, by default 1. The answer is then
                the label that is cheapest on average.

        Returns:
            The label, or None if the classifier abstains.
        """
        return chooser(self._core, min_probability, costs)(example)

    @overload
    def predict_many(
        self, examples: Any, *, min_probability: None = None, costs: Costs | None = None
    ) -> list[Label]: ...

    @overload
    def predict_many(
        self,
        examples: Any,
        *,
        min_probability: NumberLike | None,
        costs: Costs | None = None,
    ) -> list[Label | None]: ...

    def predict_many(
        self,
        examples: Any,
        *,
        min_probability: NumberLike | None = None,
        costs: Costs | None = None,
    ) -> list[Label] | list[Label | None]:
        """Choose the likeliest label of each example.

        Args:
            examples: Texts or rows, in a list, an iterator, an array or a data frame.
            min_probability: Abstain below this, as `predict` does.
            costs: The price of missing each label, as in `predict`.

        Returns:
            A label for each example, or None where the classifier abstains.
        """
        listed = self._classifier._examples(examples)
        return list(map(chooser(self._core, min_probability, costs), listed))

    def posterior(self, example: Any) -> Belief:
        """Work out each label's probability.

        Args:
            example: One text or row.

        Returns:
            A `Belief` over the labels, in floats.
        """
        core = self._core
        logs, _, _ = core.calibrated(core.score(*core.read(example)))
        return belief_of(core.labels, logs)

    def posterior_many(self, examples: Any) -> list[Belief]:
        """Work out each label's probability, for each example.

        Args:
            examples: Texts or rows, in a list, an iterator, an array or a data frame.

        Returns:
            A `Belief` for each. `numpy.array` of the list has a row for each example
            and a column for each of `labels`.
        """
        return list(map(self.posterior, self._classifier._examples(examples)))

    def explain(self, example: Any) -> Explanation:
        """Show the working for one example.

        Args:
            example: One text or row.

        Returns:
            The prior, each clue's factor with any correction, and the posterior.
        """
        return Explanation(self._core, example, self._classifier._clues_of)


def chooser(
    core: Model, min_probability: NumberLike | None, costs: Costs | None
) -> Callable[[Any], Label | None]:
    """Return a rule for answering: the cheapest label, if it is probable enough."""
    if min_probability is None and costs is None:
        return core.predict
    core.prior_weights()  # It refuses a model with no examples.
    given = 0 if min_probability is None else min_probability
    least = as_written(read_probability(given, "min_probability"))
    prices = read_costs({} if costs is None else costs, core.labels)
    dearest = max(prices)
    rough_least, rough_prices = float(least), [float(n / dearest) for n in prices]

    def choose(example: Any) -> Any:
        scores = core.score(*core.read(example))
        if scores.known and not core.calibration:
            # Where it is close, fractions decide, if the example gives any.
            chances = softmax(core.logs(scores))
            savings = list(map(mul, chances, rough_prices))
            gap = abs(chances[cheapest(savings, ())] - rough_least)
            if min(gap, lead_of(savings)) <= 2 * A_TIE:
                with suppress(BayesError):
                    exact = list(core.exact_posterior(example).values())
                    place = cheapest(exact, prices)
                    return core.labels[place] if exact[place] >= least else None
        return core.choose(scores, rough_least, rough_prices)

    return choose


def read_costs(costs: Costs, labels: Sequence[Label]) -> list[Count]:
    if not hasattr(costs, "items"):
        raise TypeError(f"costs must map labels to numbers, not {brief(costs)}")
    prices: dict[Label, Count] = dict.fromkeys(labels, 1)
    for label, cost in ((read_label(c), cost) for c, cost in costs.items()):
        if label not in prices:
            hint = choices(label, labels)
            raise BayesError(f"costs names {brief(label)}, which is no label; {hint}")
        prices[label] = read_count(cost, f"the cost of {brief(label)}")
    if not any(prices.values()):
        raise BayesError("every cost is 0; give some label a cost above 0")
    return list(prices.values())
