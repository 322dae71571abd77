"""Reading the arms of a test: as they were meant, or not at all."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from collections.abc import Set as AbstractSet
from typing import Any

from .._conjugate.beta import Beta, too_many_successes
from .._conjugate.distribution import Scalar, read_parameter
from .._conjugate.gamma import EventStream, Gamma, read_event_count
from .._conjugate.measurements import Measurements
from .._conjugate.normal import Normal, StudentT
from .._conjugate.normal_inverse_gamma import NormalInverseGamma
from .._core.inputs import BayesError, brief
from .._foundations.counts import read_whole
from .._foundations.numbers import Number, read_amount
from .._foundations.sequences import check_mapping, read_many
from .rows.sums import MetricTally, RowGroup, Sums
from .rows.values import read_outcome
from .sample import (
    ArmData,
    Conversions,
    Findings,
    Sample,
    as_conversions,
    check_arm_count,
    check_two_arms,
    find_outlier,
)

ArmPrior = Beta | Gamma | NormalInverseGamma
Listed = list[Number | None]  # An arm's measurements, with None for a blank.

CONVERSION, RATE, MEAN = "conversion", "rate", "mean"
SUMMARY_KEYS = {
    *["successes", "failures", "trials", "events", "exposure"],
    *["count", "mean", "sd", "std", "variance"],
}
# What the columns of a table of results are called. No test has only such arms.
COLUMN_NAMES = SUMMARY_KEYS | {
    *["conversions", "converted", "clicks", "orders", "sales", "purchases", "signups"],
    *["hits", "revenue", "sum", "total", "n", "k"],
    *["visitors", "visits", "users", "views", "impressions", "sessions", "size"],
}
MEAN_SUMMARY = "{'count': ..., 'mean': ..., 'sd': ...}"


def kind_of_posterior(posterior: Scalar) -> str:
    if isinstance(posterior, Beta):
        return CONVERSION
    return RATE if isinstance(posterior, Gamma) else MEAN


def read_arms(arms: Mapping[Any, Any], prior: ArmPrior | None) -> Sample:
    check_arm_names(arms)
    found: dict[Any, Any] = {}
    for name, arm in arms.items():
        if isinstance(arm, (Beta, Gamma, Normal, StudentT)):
            found[name] = arm
        elif isinstance(arm, NormalInverseGamma):
            found[name] = arm.marginal()
        else:
            try:
                found[name] = read_arm_data(arm, prior)
            except (BayesError, TypeError) as error:
                raise type(error)(f"arm {brief(name)}: {error}") from None
    if len(found) < len(arms):
        raise BayesError("two arms have the same name")
    if list in map(type, found.values()):
        return sum_listed_arms(found, prior)
    return Sample(found, Findings())


def sum_listed_arms(arms: dict[Any, Any], prior: ArmPrior | None) -> Sample:
    """Take lists as conversions if all hold only 0 and 1, and else as measurements."""
    listed = {name: Counter(arm) for name, arm in arms.items() if type(arm) is list}
    tally = MetricTally()
    for name, counts in listed.items():
        tally.note_kind(list(counts), [1] * len(counts))
        tally.add((name, None, None), [(x, 1, n) for x, n in counts.items()])
    tally.check_blanks("write 0 for them if they do, or else drop them")
    as_means = (
        isinstance(prior, NormalInverseGamma)
        or Measurements in map(type, arms.values())
        or not tally.counts_successes
    )

    def data_of(groups: Mapping[RowGroup, Sums]) -> dict[Any, Any]:
        data = dict(arms)
        for name in listed:
            summed = groups.get((name, None, None), Sums()).measurements()
            data[name] = summed if as_means else as_conversions(summed)
        return data

    outlier = find_outlier(tally.groups, tally.farthest, data_of) if as_means else None
    findings = Findings(
        assigned={name: counts.total() for name, counts in listed.items()},
        outlier=outlier,
        notes=tally.notes_on_blanks("Rows", listed),
    )
    return Sample(data_of(tally.groups), findings)


def check_arm_names(arms: Mapping[Any, Any]) -> None:
    """Refuse what is not a mapping from arms, such as a table's columns."""
    if hasattr(arms, "columns"):
        raise TypeError(
            "a data frame's columns are not arms. For a row for each user, call "
            "ABTest.from_rows(frame, arm=..., metric=...). For a row for each arm, "
            "pass frame.to_dict('index')"
        )
    check_mapping(arms, "arms", "{'A': (100, 1000), ...}")
    check_arm_count(len(arms))
    names = [name for name, _ in arms.items()]
    check_two_arms(names)
    if all(str(name).lower() in COLUMN_NAMES for name in names):
        raise BayesError(
            f"{brief(names)} look like columns, not arms; "
            "give each arm its own numbers, as in {'A': (100, 1000), 'B': (123, 1000)}"
        )


def read_arm_data(arm: Any, prior: ArmPrior | None) -> ArmData | Listed:
    if has_named_numbers(arm):
        named = arm._asdict() if hasattr(arm, "_asdict") else dict(arm.items())
        return read_arm_summary(named)
    if isinstance(arm, (str, bytes, AbstractSet)) or not hasattr(arm, "__iter__"):
        raise TypeError(
            f"give (successes, trials), a list of measurements, {MEAN_SUMMARY} or a "
            f"posterior, not {brief(arm)}"
        )
    values = list(read_many(arm, "an arm"))
    expects_means = isinstance(prior, NormalInverseGamma)
    # A column of a data frame holds measurements, even if there are only two.
    if len(values) == 2 and not hasattr(arm, "items") and not expects_means:
        read_pair = read_arm_events if isinstance(prior, Gamma) else read_conversions
        return read_pair(*values)
    # A tuple is some summary, unless it is too long for one and means are expected.
    is_summary = isinstance(arm, tuple) and not (expects_means and len(arm) > 3)
    if is_summary or could_be_mean_sd_and_count(values):
        raise BayesError(
            f"{brief(arm if is_summary else values)} could be a summary, or "
            f"measurements. Name a summary's numbers, as in {MEAN_SUMMARY}, or give "
            "{'measurements': [...]}"
        )
    return read_arm_measurements(values)


def has_named_numbers(arm: Any) -> bool:
    """Is this a mapping, or a named tuple or a data frame's row that acts as one?"""
    if isinstance(arm, Mapping):
        return True
    if isinstance(arm, tuple):
        return not SUMMARY_KEYS.isdisjoint(getattr(arm, "_fields", ()))
    if not hasattr(arm, "items") or hasattr(arm, "columns") or len(arm) > 8:
        return False
    labels = [label for label, _ in arm.items()]
    few_words = 0 < len(labels) <= 3 and all(isinstance(x, str) for x in labels)
    return few_words or not SUMMARY_KEYS.isdisjoint(labels)


def read_conversions(successes: Any, trials: Any) -> Conversions:
    hits, size = read_tally(successes, "successes"), read_whole(trials, "trials")
    if hits > size:
        raise too_many_successes(successes, trials)
    return Conversions(hits, size)


def read_arm_events(events: Any, exposure: Any) -> EventStream:
    return read_event_count(read_tally(events, "events"), exposure)


def read_tally(value: Any, name: str) -> int:
    """Read a count of successes or events. Anything else is some amount, misplaced."""
    if type(value) is not int and read_amount(value, name) % 1:
        raise BayesError(
            f"{name} must be a whole number, not {brief(value)}. For an amount such as "
            f"revenue, give {MEAN_SUMMARY} or use from_rows. For a sampler with "
            "fractional rewards, pass its posteriors"
        )
    return read_whole(value, name)


def read_arm_measurements(values: Iterable[Any]) -> Listed:
    return [read_outcome(value, "a measurement") for value in values]


def could_be_mean_sd_and_count(values: Sequence[Any]) -> bool:
    """Three measurements of one thing are alike in size, and a summary's are not."""
    if len(values) != 3:
        return False
    numbers = [read_parameter(x, "a measurement", positive=False) for x in values]
    has_count = any(end >= 2 and end % 1 == 0 for end in (numbers[0], numbers[-1]))
    return has_count and max(numbers) > 2 * min(numbers)


def read_arm_summary(summary: Mapping[Any, Any]) -> ArmData | Listed:
    keys = set(summary)
    if keys == {"successes", "trials"}:
        return read_conversions(summary["successes"], summary["trials"])
    if keys == {"successes", "failures"}:
        hits = read_tally(summary["successes"], "successes")
        return Conversions(hits, hits + read_whole(summary["failures"], "failures"))
    if keys == {"events", "exposure"}:
        return read_arm_events(summary["events"], summary["exposure"])
    if keys == {"measurements"}:
        return read_arm_measurements(read_many(summary["measurements"], "measurements"))
    for scatter in ("sd", "std", "variance"):
        if keys == {"count", "mean", scatter}:
            return read_mean_summary(summary, scatter)
    raise BayesError(
        "a summary's keys are successes and trials; or count, mean and sd; or events "
        f"and exposure. These are {brief(list(summary))}"
    )


def read_mean_summary(summary: Mapping[Any, Any], scatter: str) -> Measurements:
    size = read_whole(summary["count"], "count")
    mean = read_parameter(summary["mean"], "mean", positive=False)
    amount = read_amount(summary[scatter], scatter)
    variance = amount if scatter == "variance" else amount * amount
    return Measurements(size, mean, variance * max(size - 1, 0))
