"""What conjugate priors share: three estimates side by side, and the evidence."""

import math
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Any

from .._core.inputs import BayesError, brief
from .._foundations.immutable import Immutable
from .._foundations.layout import Grid, Result
from .._foundations.numbers import (
    Number,
    bit_size,
    check_exact_size,
    exp_of,
    show_number,
)

MOST_BITS_IN_A_BAYES_FACTOR = 14_000  # Python refuses to print a longer fraction.


class Estimates(Result):
    """Three estimates of a parameter. One that does not exist is None.

    Attributes:
        mle: The value that makes the data likeliest, whatever the prior.
        map: The posterior's peak.
        mean: The posterior's mean.
    """

    def __init__(self, mle: Any, map: Any, mean: Any) -> None:
        self.mle, self.map, self.mean = mle, map, mean

    def _parts(self) -> list[Grid]:
        if isinstance(self.mean, Mapping):
            return [self._row_for_each(self.mean)]
        if isinstance(self.mean, tuple):
            return [self._row_for_each(range(len(self.mean)))]
        rows = [["estimate", "value", "decimal"]]
        for name, value in self._by_name().items():
            if value is None:
                rows.append([name, "none", ""])
            else:
                rows.append([name, show_number(value), show_number(float(value))])
        return [rows]

    def _by_name(self) -> dict[str, Any]:
        return {"MLE": self.mle, "MAP": self.map, "posterior mean": self.mean}

    def _row_for_each(self, keys: Iterable[Any]) -> Grid:
        """Lay out the estimates of several parameters, such as shares or weights."""
        estimates = self._by_name()
        rows = [["", *estimates]]
        for key in keys:
            cells = [
                "none" if estimate is None else show_number(estimate[key])
                for estimate in estimates.values()
            ]
            rows.append([str(key), *cells])
        return rows


class Conjugate(Immutable):
    """A prior whose posterior is of the same family.

    A family reduces data to their sufficient statistics in `_read`, and works all else
    out from those.
    """

    def _read(self, *data: Any, **named: Any) -> Any:
        """Check the data, and return their sufficient statistics."""
        raise NotImplementedError

    def _update(self, statistics: Any) -> Any:
        """Return the posterior."""
        raise NotImplementedError

    def _mle(self, statistics: Any) -> Any:
        raise NotImplementedError

    def _log_evidence(self, statistics: Any) -> float:
        raise NotImplementedError

    def _exact_evidence(self, statistics: Any) -> Number | None:
        """Return the evidence as a fraction, or None if it is not one."""
        return None

    def _log_likelihood(self, value: Any, statistics: Any) -> float:
        """Return the log evidence for one value of the parameter, as a user gave it."""
        raise NotImplementedError

    def _exact_likelihood(self, value: Any, statistics: Any) -> Number | None:
        """Return that as a fraction, or None if it is not one."""
        return None

    def estimates(self, *data: Any, **named: Any) -> Estimates:
        """Estimate the parameter in three ways.

        Args:
            *data: The data, as `given` takes them.
            **named: Likewise.

        Returns:
            The MLE, the MAP and the posterior mean.
        """
        statistics = self._read(*data, **named)
        posterior = self._update(statistics)
        return Estimates(self._mle(statistics), posterior.mode, posterior.mean)

    def evidence(self, *data: Any, **named: Any) -> Number:
        """Find how well this prior predicted some data.

        The evidence for counts is their chance in any order: 140 heads in 250 tosses,
        not one sequence of them. To compare it with a single value's, use
        `bayes_factor`, which counts the orders on both sides.

        Args:
            *data: The data, as `given` takes them.
            **named: Likewise.

        Returns:
            Their probability (or density): a fraction if it is one.
        """
        statistics = self._read(*data, **named)
        exact = self._exact_evidence(statistics)
        return exp_of(self._log_evidence(statistics)) if exact is None else exact

    def log_evidence(self, *data: Any, **named: Any) -> float:
        """Find the logarithm of `evidence`, for any amount of data.

        Args:
            *data: The data, as `given` takes them.
            **named: Likewise.

        Returns:
            A float. The difference between two priors' is a log Bayes factor.
        """
        return self._log_evidence(self._read(*data, **named))

    def bayes_factor(self, against: Any, *data: Any, **named: Any) -> Number:
        """Weigh some data as evidence for this prior against a rival.

        Args:
            against: Another prior of this family, or one value of the parameter, in
                the form that `mean` has.
            *data: The data, as `given` takes them.
            **named: Likewise.

        Returns:
            How many times likelier this prior made the data, so above 1 favours it.
            It is a fraction if both evidences are, and it is short enough to print.

        Examples:
            >>> Beta(1, 1).bayes_factor("1/2", successes=9, failures=1)
            Fraction(512, 55)
        """
        # Each prior reads the data, and an iterator can be read only once.
        data = tuple(map(replayable, data))
        named = {name: replayable(value) for name, value in named.items()}
        statistics = self._read(*data, **named)
        is_prior = isinstance(against, Conjugate)
        if is_prior and type(against) is not type(self):
            raise TypeError(
                f"against must be a {type(self).__name__} or one value, "
                f"not {brief(against)}"
            )
        try:
            if is_prior:
                log_rival = against.log_evidence(*data, **named)
            else:
                log_rival = self._log_likelihood(against, statistics)
            log_factor = self._log_evidence(statistics) - log_rival
        except OverflowError:
            raise BayesError(
                "the data are too far from one side for floats to compare them; "
                f"check against, which is {brief(against)}"
            ) from None
        if math.isnan(log_factor):
            raise BayesError(
                "the data are too unlikely under both sides to compare them"
            )
        rival: Number | None
        with suppress(BayesError):  # The logarithms serve where fractions are vast.
            if is_prior:
                rival = against._exact_evidence(against._read(*data, **named))
            else:
                rival = self._exact_likelihood(against, statistics)
            if rival and (own := self._exact_evidence(statistics)):
                factor = Fraction(own / rival)
                if bit_size(factor) <= MOST_BITS_IN_A_BAYES_FACTOR:
                    return factor
        return exp_of(log_factor)


def replayable(data: Any) -> Any:
    return list(data) if isinstance(data, Iterator) else data


def all_exact(*numbers: Any) -> bool:
    return float not in map(type, numbers)


def rising(start: Any, steps: int) -> Fraction:
    """Return start x (start + 1) x ..., with `steps` factors."""
    check_exact_size(2 * steps * bit_size(start + steps), "use log_evidence()")
    top, bottom = start.as_integer_ratio()
    factors = list(range(top, top + steps * bottom, bottom))
    while len(factors) > 2:  # Multiplying numbers of like size is far quicker.
        factors = [math.prod(factors[n : n + 2]) for n in range(0, len(factors), 2)]
    return Fraction(math.prod(factors), bottom**steps)
