"""Answering a question: choose the tables that matter, and eliminate the rest."""

import itertools
import math
from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal, localcontext
from fractions import Fraction
from typing import Any, NamedTuple

from .._core.inputs import BayesError, brief
from .._foundations.numbers import check_exact_size
from .._theorem.belief import Belief, positions_of
from .._theorem.weights import ExactWeights, LogWeights
from .elimination import Factor, eliminate, elimination_order
from .variable import BOUNDLESS, Variable

Observations = Mapping[Any, Any]  # The state that each of some variables was seen in.

# An exact table may hold this many numbers of the greatest length, or more of less.
LONGEST_NUMBERS_IN_A_TABLE = 500
LOG_OF_SMALLEST_FLOAT = -708


class Inference(NamedTuple):
    """A network's variables, to be worked in whole numbers or else in decimals."""

    variables: Mapping[Any, Variable]
    exact: bool

    def marginal(self, names: Sequence[Any], observed: Observations) -> Belief:
        # What is asked about keeps all its states, even if one has been observed.
        fixed = {name: observed[name] for name in observed if name not in names}
        factors = self._factors(self._relevant(names, fixed), fixed)
        states = [self.variables[name].states for name in names]
        for name, options in zip(names, states):
            if name in observed:
                agrees = [int(state == observed[name]) for state in options]
                factors.append(Factor({name: 1}, agrees))
        totals = self._sum_product(factors, names)
        if not any(totals):
            raise self.impossible(observed)
        cases = itertools.product(*states) if len(names) > 1 else states[0]
        positions = positions_of(tuple(cases))
        if self.exact:
            fractions = list(map(Fraction, totals))
            return Belief._from_weights(positions, ExactWeights(fractions))
        return Belief._from_weights(positions, log_weights_of(totals))

    def chance(self, observed: Observations) -> Any:
        """Return the probability of some observations, as a Fraction or a Decimal."""
        ancestry = self._ancestry(observed)
        (total,) = self._sum_product(self._factors(ancestry, observed), ())
        if not self.exact:
            return Decimal(total)
        units = [self.variables[name].in_wholes.unit for name in ancestry]
        return Fraction(total, math.prod(units))

    def impossible(self, observed: Observations) -> BayesError:
        """Name the first observation that those before it rule out."""
        seen = list(observed.items())

        def is_ruled_out(last: int) -> bool:
            return not self.chance(dict(seen[: last + 1]))

        first = bisect_left(range(len(seen)), True, key=is_ruled_out)
        name, state = seen[first]
        earlier = f" after {brief(dict(seen[:first]))}" if first else ""
        return BayesError(
            f"the evidence is impossible: {brief(name)} cannot be {brief(state)}"
            f"{earlier}; check the tables' zeros"
        )

    def _ancestry(self, names: Iterable[Any]) -> list[Any]:
        """List some variables and their ancestors. Any other's table adds up to 1."""
        return reachable(names, lambda name: self.variables[name].parents)

    def _relevant(self, names: Sequence[Any], fixed: Observations) -> list[Any]:
        """List the variables whose tables can matter to a belief about `names`.

        An observation cuts the links to its children. What is then cut off only scales
        the answer, unless it holds a 0, which may make the observations impossible.
        """
        ancestry = self._ancestry([*names, *fixed])
        links: dict[Any, list[Any]] = {name: [] for name in ancestry}
        for child in ancestry:
            for parent in self.variables[child].parents:
                if parent not in fixed:
                    links[parent].append(child)
                    links[child].append(parent)
        zeros = [name for name in ancestry if self.variables[name].has_zero]
        return reachable([*names, *zeros], links.__getitem__)

    def _factors(self, names: Iterable[Any], fixed: Observations) -> list[Factor]:
        positions = {name: self.variables[name].states[fixed[name]] for name in fixed}
        if self.exact:
            tables = [self.variables[name].in_wholes.factor for name in names]
        else:
            tables = [self.variables[name].in_decimals for name in names]
        return [table.fixed(positions) for table in tables]

    def _sum_product(self, factors: Sequence[Factor], kept: Sequence[Any]) -> list[Any]:
        sizes = {
            name: len(self.variables[name].states)
            for factor in factors
            for name in factor.strides
        }
        order, largest = elimination_order(factors, kept, sizes)
        if self.exact:
            bits = sum(max(factor.cells).bit_length() for factor in factors)
            crowding = max(1, largest / LONGEST_NUMBERS_IN_A_TABLE)
            check_exact_size(bits * crowding, "give a chance as a float")
        with localcontext(BOUNDLESS):
            return eliminate(factors, order, kept, sizes)


def reachable(
    starts: Iterable[Any], steps: Callable[[Any], Iterable[Any]]
) -> list[Any]:
    """List the starts, and all that steps lead to from them."""
    found = list(dict.fromkeys(starts))
    known = set(found)
    for name in found:  # The list grows as it is read.
        for other in steps(name):
            if other not in known:
                known.add(other)
                found.append(other)
    return found


def log_weights_of(decimals: Sequence[Decimal]) -> LogWeights:
    """Turn weights into floats, but keep the logarithm of one too small for a float."""
    with localcontext(BOUNDLESS):
        total = sum(decimals)
        shares = [weight / total for weight in decimals]
        weights = LogWeights.from_numbers(list(map(float, shares)))
        weights.logs = [
            log if log > LOG_OF_SMALLEST_FLOAT else float(share.ln())
            for log, share in zip(weights.logs, shares)
        ]
    return weights
