"""Integrating over panels, and finding roots."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import pairwise
from operator import mul
from typing import NamedTuple

from .._core.inputs import BayesError

NODES = 16  # In each panel.
MAX_PANELS = 20_000


class Panel(NamedTuple):
    """A stretch of an axis, over which one Gauss rule is laid."""

    start: float
    width: float


class GaussRule(NamedTuple):
    """The Gauss-Legendre nodes and weights, for an integral from 0 to 1."""

    nodes: list[float]
    weights: list[float]


def no_convergence(what: str) -> BayesError:
    return BayesError(
        f"{what} did not converge for these parameters, "
        "so there is no trustworthy answer"
    )


def legendre(x: float) -> list[float]:
    """Return the Legendre polynomials of degree 0 to NODES at x."""
    values = [1.0, x]
    for n in range(1, NODES):
        values.append(((2 * n + 1) * x * values[n] - n * values[n - 1]) / (n + 1))
    return values


@cache
def gauss_rule() -> GaussRule:
    """Find the nodes, which are the roots of the last Legendre polynomial."""
    nodes, weights = [], []
    for n in range(NODES):
        # Newton's method, from a start that is already right to three digits.
        x = -math.cos(math.pi * (n + 0.75) / (NODES + 0.5))
        slope = math.inf
        for _ in range(6):
            *_, before, last = legendre(x)
            slope = NODES * (before - x * last) / (1 - x * x)
            x -= last / slope
        nodes.append((1 + x) / 2)
        weights.append(1 / ((1 - x * x) * slope**2))
    return GaussRule(nodes, weights)


def gauss_points(start: float, width: float) -> list[tuple[float, float]]:
    """Return each node and its weight, for an integral over one panel."""
    rule = gauss_rule()
    return [
        (start + width * node, width * weight)
        for node, weight in zip(rule.nodes, rule.weights)
    ]


@cache
def running_weights() -> list[list[float]]:
    """Return, for each node, the weights that integrate from 0 as far as that node.

    They expand the values in Legendre polynomials. P[n] has the integral
    (P[n+1] - P[n-1]) / (2n + 1), and that divisor cancels against P[n]'s norm.
    """
    rule = gauss_rule()
    polynomials = [legendre(2 * node - 1) for node in rule.nodes]
    table = []
    for at_end in polynomials:
        integrals = [1 + at_end[1]]
        integrals += [at_end[n + 1] - at_end[n - 1] for n in range(1, NODES)]
        table.append(
            [
                weight * math.fsum(map(mul, integrals, at_node)) / 2
                for weight, at_node in zip(rule.weights, polynomials)
            ]
        )
    return table


def shared_panels(
    partitions: Iterable[Sequence[float]], low: float, high: float
) -> list[Panel]:
    """Cover low to high with panels, each no wider than any given one that it meets."""
    given = [pair for edges in partitions for pair in pairwise(edges)]
    given = [(start, end) for start, end in given if start < end]
    panels: list[Panel] = []
    while low < high:
        given = [(start, end) for start, end in given if end > low]
        # The next panel must stop short of a given one, or else be as narrow.
        stops = (max(start, low + (end - start)) for start, end in given)
        reach = min([high, *stops])
        if not low < reach < math.inf or len(panels) > MAX_PANELS:
            raise no_convergence("an integral")
        panels.append(Panel(low, reach - low))
        low = reach
    return panels


def find_root(
    function: Callable[[float], float],
    guess: float,
    slope: float = 1.0,
    tolerance: float = 1e-12,
) -> float:
    """Find where a rising function crosses 0, given a guess at that and at the slope.

    This is the secant method. Until the root is bracketed, its steps may only grow
    step by step. After that, it bisects whenever it makes poor progress.
    """
    low, high = -math.inf, math.inf
    x, value = guess, function(guess)
    longest, improving = 1.0, True
    for _ in range(400):
        step = -value / slope if slope > 0 else math.copysign(math.inf, -value)
        if abs(value) < tolerance:
            return x + step if abs(step) < longest else x
        low, high = (x, high) if value < 0 else (low, x)
        if math.isinf(high - low):
            step = max(-longest, min(step, longest))
            longest *= 3
        elif not (improving and low < x + step < high):
            step = (low + high) / 2 - x
        if abs(step) <= 1e-15 * abs(x):  # Floats can come no closer.
            return x
        next_value = function(x + step)
        slope = (next_value - value) / step
        improving = abs(next_value) < abs(value) / 2
        x, value = x + step, next_value
    raise no_convergence("a search for a root")
