"""The law of total probability: mixing the beliefs that hypotheses lead to."""

from collections.abc import Sequence
from fractions import Fraction

from .._foundations.numbers import log_total
from .weights import BeliefWeights, ExactWeights, LogWeights, multiply_columns


def joint_weights(
    first: BeliefWeights, nexts: Sequence[BeliefWeights]
) -> BeliefWeights:
    """Weigh every pair of a hypothesis and one of its next outcomes, in order."""
    exact_nexts = [each for each in nexts if isinstance(each, ExactWeights)]
    if isinstance(first, LogWeights) or len(exact_nexts) < len(nexts):
        return joint_logs(first.in_logs(), [each.in_logs() for each in nexts])
    shares: list[Fraction] = []
    afters: list[Fraction] = []
    for weight, each in zip(first.fractions, exact_nexts):
        shares += [weight / each.total] * len(each.fractions)
        afters += each.fractions
    return ExactWeights(multiply_columns([shares, afters]))


def joint_logs(first: LogWeights, nexts: Sequence[LogWeights]) -> LogWeights:
    logs: list[float] = []
    ceilings: list[float] = []
    for log, ceiling, each in zip(first.logs, first.ceilings or first.logs, nexts):
        total = log_total(each.logs)
        logs += [log + (after - total) for after in each.logs]
        ceilings += [ceiling + (after - total) for after in each.ceilings or each.logs]
    return LogWeights(logs, None if ceilings == logs else ceilings)
