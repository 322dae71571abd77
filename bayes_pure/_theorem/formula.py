"""Bayes' theorem for one hypothesis."""

from fractions import Fraction

from .._core.inputs import BayesError
from .._foundations.numbers import Number, NumberLike, read_probability, show_number

# Evidence given in floats may miss its possible range by this share of itself.
EVIDENCE_ROUNDING = Fraction(1, 10**12)


def bayes(
    prior: NumberLike,
    likelihood: NumberLike,
    evidence: NumberLike | None = None,
    *,
    likelihood_otherwise: NumberLike | None = None,
) -> Number:
    """Apply Bayes' theorem: posterior = prior x likelihood / evidence.

    Args:
        prior: The probability of the hypothesis, before the observation.
        likelihood: The chance of the observation if the hypothesis is true.
        evidence: The overall chance of the observation.
        likelihood_otherwise: Its chance if the hypothesis is false. Give this in place
            of `evidence`, which is then worked out for you.

    Returns:
        The posterior: a fraction, or a float if any argument was one.

    Examples:
        >>> bayes("0.1%", "99%", likelihood_otherwise="5%")
        Fraction(11, 566)
    """
    if (evidence is None) == (likelihood_otherwise is None):
        raise TypeError("give either evidence or likelihood_otherwise, and not both")
    if_true = read_probability(prior, "prior")
    fit = read_probability(likelihood, "likelihood")
    if evidence is None:
        third = read_probability(likelihood_otherwise, "likelihood_otherwise")
    else:
        third = read_probability(evidence, "evidence")
    in_floats = float in map(type, (if_true, fit, third))

    # Floats are worked as fractions too, so that a tiny product cannot underflow.
    joint = Fraction(if_true) * Fraction(fit)
    if_false = 1 - Fraction(if_true)
    if evidence is None:
        joint_otherwise = if_false * Fraction(third)
        total = joint + joint_otherwise
    else:
        total = Fraction(third)

    # The other hypotheses add to the evidence anything from 0 up to their prior.
    least, most = joint, joint + if_false
    slack = total * EVIDENCE_ROUNDING if in_floats else 0
    if not least - slack <= total <= most + slack:
        low = show_number(float(least) if in_floats else least)
        high = show_number(float(most) if in_floats else most)
        raise BayesError(
            f"with this prior and likelihood, evidence must be from {low} to {high}, "
            f"not {evidence}"
        )
    if total == 0:
        raise BayesError(
            "the evidence has probability 0, so there is no posterior; "
            "check the likelihoods"
        )
    posterior = joint / total
    return min(float(posterior), 1.0) if in_floats else posterior
