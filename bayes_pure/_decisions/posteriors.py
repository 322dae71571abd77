"""From the arms' data to their posteriors, and the default priors."""

from collections.abc import Collection, Iterable, Mapping
from fractions import Fraction
from typing import Any

from .._conjugate.beta import Beta
from .._conjugate.distribution import Scalar
from .._conjugate.gamma import EventStream, Gamma
from .._conjugate.measurements import Measurements
from .._conjugate.normal import StudentT
from .._conjugate.normal_inverse_gamma import NormalInverseGamma
from .._core.inputs import BayesError, brief
from .._foundations.numbers import Number
from .arms import ArmPrior
from .sample import FEWEST_RANKED_ARMS, ArmData, Conversions

MIXED_FAMILIES = "the arms must be of one family: all chances, all rates or all means"


def size_of(data: ArmData) -> Number:
    if isinstance(data, Conversions):
        return data.trials
    return data.exposure if isinstance(data, EventStream) else data.size


def default_prior(
    data: Collection[ArmData], given: Iterable[Scalar]
) -> ArmPrior | None:
    """Return a prior near the rate of all arms together. Means need none."""
    conversions = [arm for arm in data if isinstance(arm, Conversions)]
    if conversions:
        betas = [x for x in given if isinstance(x, Beta)]
        return fitted_beta(conversions) or pooled_beta(conversions, betas)
    streams = [arm for arm in data if isinstance(arm, EventStream)]
    if streams:
        return pooled_gamma(streams, [x for x in given if isinstance(x, Gamma)])
    return None


def fitted_beta(arms: Collection[Conversions]) -> Beta | None:
    """Return the prior that many arms show, or None if they show none."""
    if len(arms) < FEWEST_RANKED_ARMS:
        return None
    try:
        return Beta.fit([(round(hits), round(trials)) for hits, trials in arms])
    except BayesError:  # No arm has converted, say.
        return None


def pooled_beta(arms: Iterable[Conversions], given: Iterable[Beta]) -> Beta:
    """Return a prior near the pooled rate, with the weight of one rare outcome."""
    successes = failures = 1
    for arm in arms:
        successes += int(arm.successes)
        failures += int(arm.trials - arm.successes)
    for posterior in given:
        successes += int(posterior.alpha)
        failures += int(posterior.beta)
    rarer = min(successes, failures)
    return Beta(successes // rarer, failures // rarer)


def pooled_gamma(arms: Collection[EventStream], given: Collection[Gamma]) -> Gamma:
    """Return a prior with the weight of one event."""
    events = sum(arm.events for arm in arms) + sum(x.shape for x in given)
    exposure = sum(arm.exposure for arm in arms) + sum(x.rate for x in given)
    if not exposure:
        raise BayesError("no arm has any exposure, so give a prior")
    return Gamma(shape=1, rate=exposure / (events + 1))


def infer(data: Mapping[Any, ArmData], prior: ArmPrior | None) -> dict[Any, Scalar]:
    """Return the posterior of each arm."""
    if len(set(map(type, data.values()))) > 1:
        raise BayesError(MIXED_FAMILIES)
    if prior is None:
        return infer_means(means_among(data))
    return {name: updated(prior, arm) for name, arm in data.items()}


def updated(prior: ArmPrior, arm: ArmData) -> Scalar:
    if isinstance(arm, Conversions):
        if isinstance(prior, Beta):
            failures = arm.trials - arm.successes
            return Beta(prior.alpha + arm.successes, prior.beta + failures)
        raise wrong_prior(prior, "conversions", "Beta")
    if isinstance(arm, EventStream):
        if isinstance(prior, Gamma):
            return prior.given(events=arm.events, exposure=arm.exposure)
        raise wrong_prior(prior, "events", "Gamma")
    if isinstance(prior, NormalInverseGamma):
        return prior._update(arm).marginal()
    raise wrong_prior(prior, "measurements", "NormalInverseGamma")


def wrong_prior(prior: ArmPrior, data: str, family: str) -> BayesError:
    return BayesError(
        f"these arms hold {data}, so {prior} cannot be their prior; "
        f"give a {family}, or no prior"
    )


def means_among(data: Mapping[Any, ArmData]) -> dict[Any, Measurements]:
    return {name: arm for name, arm in data.items() if isinstance(arm, Measurements)}


def infer_means(data: Mapping[Any, Measurements]) -> dict[Any, Scalar]:
    """Return each mean's posterior under a flat prior."""
    for name, arm in data.items():
        if arm.size < 2:
            raise BayesError(
                f"arm {brief(name)}: a mean needs 2 measurements or more, one for each "
                f"user, and this has {arm.size}"
            )
    varied = [arm for arm in data.values() if arm.squares]
    if data and not varied:
        raise BayesError("no arm's measurements vary, so their noise cannot be judged")
    # An arm whose values are all equal, such as one with no sale yet, is not thereby
    # known exactly. It borrows the other arms' scatter.
    borrowed = pooled_variance(varied) if len(varied) < len(data) else 0
    return {
        name: mean_posterior(arm, arm.squares / (arm.size - 1) or borrowed)
        for name, arm in data.items()
    }


def pooled_variance(arms: Iterable[Measurements]) -> Number:
    squares: Number = Fraction(0)
    freedom: Number = 0
    for arm in arms:
        squares += arm.squares
        freedom += arm.size - 1
    return squares / freedom


def mean_posterior(arm: Measurements, variance: Number) -> StudentT:
    return StudentT(
        df=arm.size - 1, location=arm.mean, scale_squared=variance / arm.size
    )
