"""Curves between axes: densities, beliefs about many numbers, and a regression."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from operator import itemgetter
from typing import Any

from .._conjugate.beta import Beta
from .._conjugate.distribution import Scalar
from .._conjugate.gamma import Gamma
from .._conjugate.regression import BayesianRegression
from .._core.inputs import BayesError, brief, sorted_into
from .._decisions.ab_test import ABTest
from .._decisions.contrast import Contrast
from .._foundations.numbers import read_number
from .._theorem.belief import Belief
from .axes import Axis, Plot, Units
from .picture import Chart
from .svg import (
    BLUE,
    GREEN,
    ORANGE,
    PALETTE,
    Point,
    clip_label,
    svg_area,
    svg_curve,
    svg_dot,
    svg_rule,
)

Density = Scalar | Contrast

SHARE_DRAWN = 0.998
HEADROOM = 1.05
POINTS_PER_SPAN = 80
# A lift's axis stretches to reach 0, until the curve is only this share of its width.
LEAST_SHARE_OF_AXIS = 0.1
MOST_CURVE_POINTS = 800
NEIGHBOURS_DRAWN = 3  # A curve runs on for this many hypotheses past those that matter.
MEASURE_NAMES = {"conversion": "conversion rate", "rate": "event rate", "mean": "mean"}

BAND_STEPS = 80


def distribution_chart(named: Mapping[Any, Scalar]) -> Chart:
    distributions = list(named.values())
    if all(isinstance(each, Beta) for each in distributions):
        label = "probability of success"
    elif all(isinstance(each, Gamma) for each in distributions):
        label = "rate"
    else:
        label = "value"
    across = Axis(*span_of_densities(distributions), label)
    curves = density_curves(distributions, across, height_units=Units())
    if len(named) == 1:
        heading = f"The density of {clip_label(next(iter(named)), 90)}"
        return Chart(density_subject(named), heading, curves)
    heading = "The density of each distribution"
    return Chart(density_subject(named), heading, curves, named)


def arms_chart(test: ABTest) -> Chart:
    arms = dict(test.posteriors)
    note = ""
    if len(arms) > len(PALETTE):
        chances = test.probability_best()
        leaders = sorted(arms, key=chances.__getitem__, reverse=True)
        kept = list(dict.fromkeys([test.baseline, *leaders]))[: len(PALETTE)]
        note = f"and {len(arms) - len(kept):,} more, less likely to be best"
        arms = {name: arms[name] for name in kept}

    measure = MEASURE_NAMES[test.kind]
    label = measure
    if test.kind == "mean" and test.metric is not None:
        label = f"mean {test.metric}"
    units = Units(100, "%") if test.kind == "conversion" else Units()
    posteriors = list(arms.values())
    across = Axis(*span_of_densities(posteriors), label, units)
    curves = density_curves(posteriors, across)
    heading = heading_for_metric(f"each arm's {measure}", test.metric)
    return Chart(density_subject(arms), heading, curves, arms, note)


def contrast_chart(named: Mapping[Any, Contrast]) -> Chart:
    contrasts = list(named.values())
    first = contrasts[0]
    if len({(each.relative, each.kind) for each in contrasts}) > 1:
        raise BayesError("these are in different units, so draw them one at a time")
    measure = MEASURE_NAMES[first.kind]
    noun = "lift" if first.relative else "difference"
    label, units = f"{noun} in {measure}", Units(signed=True)
    if first.relative:
        units = Units(100, "%", signed=True)
    elif first.kind == "conversion":
        label, units = f"{label} (percentage points)", Units(100, signed=True)

    low, high = span_of_densities(contrasts)
    margin = (high - low) / 20
    with_zero = min(low, max(-margin, first.support[0])), max(high, margin)
    if high - low >= LEAST_SHARE_OF_AXIS * (with_zero[1] - with_zero[0]):
        low, high = with_zero
    plot = density_curves(contrasts, Axis(low, high, label, units))
    if low < 0 < high:
        plot.shapes.append(svg_rule(plot.place([(0, 0), (0, plot.up.high)])))

    metric = first.metric if len({each.metric for each in contrasts}) == 1 else None
    if len(named) > 1:
        subject = f"the {noun} of {', '.join(map(clip_label, named))}"
        return Chart(subject, heading_for_metric(subject, metric), plot, named)
    low, high = first.interval(0.95)
    inside = [(x, y) for x, y in plot.curves[0] if low < x < high]
    plot.shade_under([(low, first.pdf(low)), *inside, (high, first.pdf(high))], BLUE)
    subject = f"the {noun} of {clip_label(first.arm)} over {clip_label(first.over)}"
    note = "The darker part is the 95% interval."
    return Chart(subject, heading_for_metric(subject, metric), plot, note=note)


def density_subject(named: Mapping[Any, Density]) -> str:
    return f"the density of {', '.join(map(clip_label, named))}"


def heading_for_metric(subject: str, metric: str | None) -> str:
    if metric is None:
        return subject[0].upper() + subject[1:]
    return f"{clip_label(metric, 40)}: {subject}"


def bulk_of(density: Density) -> tuple[float, float]:
    """Return the range of nearly all a density, but cut a heavy tail short."""
    low, high = density.interval(SHARE_DRAWN)
    inner_low, inner_high = density.interval(0.8)
    reach = 2 * (inner_high - inner_low)
    return max(low, inner_low - reach), min(high, inner_high + reach)


def span_of_densities(densities: Sequence[Density]) -> tuple[float, float]:
    bulks = [bulk_of(density) for density in densities]
    low, high = min(low for low, _ in bulks), max(high for _, high in bulks)
    margin = (high - low) / 12
    floor = min(density.support[0] for density in densities)
    ceiling = max(density.support[1] for density in densities)
    return max(floor, low - margin), min(ceiling, high + margin)


def density_points(density: Density, across: Axis) -> list[Point]:
    """Follow a density across the axis, and more closely where its bulk is."""
    xs: set[float] = set()
    for low, high in [(across.low, across.high), bulk_of(density)]:
        step = (high - low) / POINTS_PER_SPAN
        # Midpoints avoid the ends of the support, where a density may be infinite.
        xs.update(low + (count + 0.5) * step for count in range(POINTS_PER_SPAN))
    return [(x, density.pdf(x)) for x in sorted(xs)]


def density_curves(
    densities: Sequence[Density], across: Axis, height_units: Units | None = None
) -> Plot:
    curves = [density_points(density, across) for density in densities]
    # A density can rise without end at an edge, so its central half limits the height.
    central_peak = max(
        density.pdf(density.quantile(level))
        for density in densities
        for level in (0.25, 0.5, 0.75)
    )
    peak = min(3 * central_peak, max(y for curve in curves for _, y in curve))
    up = Axis(0, HEADROOM * peak, "probability density", height_units)
    return Plot(across, up, curves)


def belief_curves(beliefs: list[Belief]) -> Plot:
    curves = [
        sorted(zip(map(float, belief), map(float, belief.values())))
        for belief in beliefs
    ]
    spans = [span_of_belief(belief, curve) for belief, curve in zip(beliefs, curves)]
    low, high = min(low for low, _ in spans), max(high for _, high in spans)
    curves = [[(x, y) for x, y in curve if low <= x <= high] for curve in curves]
    whole = all(x.is_integer() for curve in curves for x, _ in curve)
    peak = max(y for curve in curves for _, y in curve)

    across = Axis(low, high, "hypothesis", Units(whole=whole))
    thinned = [thin_curve(curve, across) for curve in curves]
    return Plot(across, Axis(0, HEADROOM * peak, "probability"), thinned)


def span_of_belief(belief: Belief, curve: list[Point]) -> tuple[float, float]:
    """Return the range that holds nearly all of a belief, and a little more."""
    xs = [x for x, _ in curve]
    low, high = map(float, belief.interval(SHARE_DRAWN))
    margin = (high - low) / 12
    first = bisect_left(xs, low - margin) - NEIGHBOURS_DRAWN
    last = bisect_right(xs, high + margin) - 1 + NEIGHBOURS_DRAWN
    return xs[max(first, 0)], xs[min(last, len(xs) - 1)]


def thin_curve(curve: list[Point], across: Axis) -> list[Point]:
    """Keep the lowest and highest point of each thin strip, so no spike is lost."""
    if len(curve) <= MOST_CURVE_POINTS:
        return curve
    places = (int(across.share(x) * MOST_CURVE_POINTS / 2) for x, _ in curve)
    strips = sorted_into(places, curve)
    kept = {curve[0], curve[-1]}
    for points in strips.values():
        kept.add(min(points, key=itemgetter(1)))
        kept.add(max(points, key=itemgetter(1)))
    return sorted(kept)


def regression_chart(
    model: BayesianRegression,
    over: Point,
    features: Callable[[float], Any],
    points: Iterable[Point],
    truth: Callable[[float], float] | None,
) -> Chart:
    start, end = (float(read_number(x, "an end of over")) for x in over)
    if not start < end:
        raise BayesError(f"over must run from low to high, not {brief(over)}")
    xs = [start + (end - start) * step / BAND_STEPS for step in range(BAND_STEPS + 1)]
    lower, middle, upper = [], [], []
    for x in xs:
        low, high = model.predictive(features(x)).interval(0.95)
        lower.append((x, low))
        middle.append((x, (low + high) / 2))
        upper.append((x, high))
    dots = [
        (float(read_number(x, "a point's x")), float(read_number(y, "a point's y")))
        for x, y in points
    ]
    dots = [(x, y) for x, y in dots if start <= x <= end]
    true_curve = []
    if truth is not None:
        true_curve = [(x, float(read_number(truth(x), "a true value"))) for x in xs]

    heights = [y for _, y in [*lower, *upper, *dots, *true_curve]]
    margin = (max(heights) - min(heights)) / 30
    up = Axis(min(heights) - margin, max(heights) + margin, "target")
    plot = Plot(Axis(start, end, "x"), up, [])
    plot.shapes += [
        svg_area(plot.place([*lower, *reversed(upper)]), BLUE),
        svg_curve(plot.place(middle), BLUE),
        *(svg_dot(x, y, ORANGE) for x, y in plot.place(dots)),
    ]
    key = {}
    if true_curve:
        plot.shapes.insert(1, svg_curve(plot.place(true_curve), GREEN))
        key = {"prediction": BLUE, "truth": GREEN}
        if dots:
            key["measurements"] = ORANGE
    subject = "a regression's predictions"
    heading = "Predictions, with their 95% interval"
    return Chart(subject, heading, plot, key, colours=list(key.values()))
