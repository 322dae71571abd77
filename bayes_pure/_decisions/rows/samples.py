"""From a table that has been added up, to each metric's sample and its findings."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from operator import itemgetter
from typing import Any

from ..._core.inputs import BayesError, brief, sorted_into
from ..sample import Findings, Sample, as_conversions, baseline_first, find_outlier
from ..wording import show_names, show_p, show_segment, show_value
from .sources import RowReading
from .strata import Strata, check_split, strata_of, weigh_alike
from .sums import ARM, DAY, SEGMENT, RowGroup, Sums, pool_by
from .tally import TableTally
from .values import name_order

TOTAL_LABELS = ("total", "totals", "grand total", "sum", "all", "overall")
UNITS = {True: "Users", False: "Rows"}  # By whether rows were joined.


class RowSamples:
    """Makes the sample of each of a table's metrics, with the findings that all share.

    Attributes:
        arms: Their names, the baseline first, in an order that ignores the rows'.
        doubts: Why a metric can have no winner, where another reading has shown that.
    """

    def __init__(self, tally: TableTally, shared: Findings) -> None:
        self.tally, self._shared = tally, shared
        self.doubts: dict[Any, str] = {}
        names = sorted(tally.arm_sizes(), key=name_order)
        self.arms = list(baseline_first(dict.fromkeys(names), tally.reading.baseline))

    def sample_of(self, metric: Any, as_mean: bool) -> Sample:
        tally, reading = self.tally, self.tally.reading
        groups = tally.metrics[metric].groups
        is_conversion = tally.is_conversion(metric) and not as_mean
        if is_conversion:
            groups = {group: sums.as_trials() for group, sums in groups.items()}
        sample_from = partial(self._sample, metric, is_conversion)
        notes = notes_on_metric(tally, metric, self.arms, is_conversion)
        segments = {}
        if reading.by is not None:
            sizes = tally.sizes_by(SEGMENT)
            parts = sorted_into(map(itemgetter(SEGMENT), groups), groups.items())
            for segment in sorted(sizes, key=name_order):
                own = dict(parts[segment])
                segments[segment] = sample_from(own, Findings(assigned=sizes[segment]))
            notes += notes_on_segments(reading.by, segments, self._strata(groups))
        findings = self._shared._replace(
            doubt=self.doubts.get(metric), notes=notes, segments=segments
        )
        whole = sample_from(groups, findings)
        is_amount = reading.has_totals and not is_conversion
        if is_amount and any(getattr(data, "size", 0) < 2 for data in whole.values()):
            raise BayesError(
                f"it is no count of successes among {brief(reading.trials)}, and one "
                "total for an arm does not show how much users vary"
            )
        return whole

    def _sample(
        self, metric: Any, is_conversion: bool, groups: Any, findings: Findings
    ) -> Sample:
        """Make the sample of the whole, or of one segment."""
        reading = self.tally.reading
        pooled = pool_by(groups, itemgetter(ARM))
        arms = {x: pooled.get(x, Sums()) for x in self.arms if x in findings.assigned}
        data = self._measure(list(arms), groups)
        successes, outlier, trials = {}, None, None
        if is_conversion:
            data = {arm: as_conversions(own) for arm, own in data.items()}
            successes = {arm: int(sums.total) for arm, sums in arms.items()}
        elif not reading.has_totals:
            farthest = self.tally.metrics[metric].farthest
            outlier = find_outlier(groups, farthest, partial(self._measure, list(arms)))
        if reading.has_trials and not is_conversion:
            trials = "row" if reading.trials is None else str(reading.trials)
        size = "trials" if reading.has_totals else "size"
        findings = findings._replace(
            sizes={arm: int(getattr(sums, size)) for arm, sums in arms.items()},
            successes=successes,
            trials=trials,
            doubt=self._doubt(groups, is_conversion) or findings.doubt,
            outlier=outlier,
        )
        return Sample(data, findings)

    def _strata(self, groups: Mapping[RowGroup, Sums]) -> Strata:
        periods = self.tally.split.periods
        return strata_of(pool_by(groups, lambda x: (*x[:DAY], periods.get(x[DAY]))))

    def _measure(self, arms: list[Any], groups: Any) -> dict[Any, Any]:
        """Return what to infer each arm from. With no strata, that is its own sums."""
        strata = self._strata(groups)
        sums = next(iter(strata.values()), None) or pool_by(groups, itemgetter(ARM))
        measured = {arm: sums.get(arm, Sums()).measurements() for arm in arms}
        return measured | weigh_alike(strata) if len(strata) > 1 else measured

    def _doubt(self, groups: Any, is_conversion: bool) -> str | None:
        periods, reading = self.tally.split.periods, self.tally.reading
        if periods and reading.has_totals and not is_conversion:
            return "the totals of an amount cannot be compared within periods"
        if self._strata(groups):
            return None
        if periods:
            return "the arms did not run at the same time"
        return f"no value of {brief(reading.by)} has every arm"


def check_arms(tally: TableTally) -> None:
    """Stop if an arm has no row that can be used, or is a spreadsheet's total."""
    sizes, reading = tally.arm_sizes(), tally.reading
    if tally.left_out and not sizes:
        lacking = show_names(map(brief, tally.left_out))
        raise BayesError(f"no row has a value for {lacking}")
    if tally.crossovers and (lost := tally.reader.labels[reading.arm] - sizes.keys()):
        raise BayesError(
            f"by {brief(reading.user)}, every user of {min(map(brief, lost))} stands "
            "in another arm too. If each arm numbers its own users, or each row got "
            f"its arm by chance, add {tally.source.option('user', False)}"
        )
    for arm, size in sizes.items():
        is_sum = len(sizes) > 2 and 2 * size == sizes.total()
        if is_sum and str(arm).lower() in TOTAL_LABELS:
            raise BayesError(f"{brief(arm)} is the sum of the other arms; delete it")


def shared_findings(
    tally: TableTally, asked: RowReading, dates: Sequence[Any], is_ranking: bool
) -> Findings:
    """Return what the rows show whatever the metric, given the dates checked."""
    check_arms(tally)
    reading, option = tally.reading, tally.source.option
    warnings = []
    if tally.split.periods:
        warnings.append(
            f"Warning: the split changed over {brief(reading.date)} "
            f"({show_p(tally.split.p)}), so the arms are compared within periods."
        )
        no_date = option("date", False)
        warnings.append(f"If that column is not when users came, add {no_date}.")
    by_segment = check_split(tally.sizes_by(SEGMENT))
    if by_segment.periods and not is_ranking:
        warnings.append(
            f"Warning: the split differs by {brief(reading.by)} "
            f"({show_p(by_segment.p)}). Check how users were assigned."
        )

    checked = "No date was checked for a change of split."
    if dates:
        checked = f"The split was checked over {show_names(map(brief, dates))}."
    row, notes = "user", [f"Each row is one user. {checked}"]
    if reading.has_totals:
        row = "total"
        notes = [f"Each row is a total over {brief(reading.trials)}. {checked}"]
    elif tally.is_joined:
        user, rows, users = brief(reading.user), tally.rows, tally.units
        joined = f"By {user}, {rows:,} rows are {users:,} users."
        if asked.user is None:
            joined += f" If that is no user's ID, add {option('user', False)}."
        row, notes = "visit", [joined, checked]
    return Findings(
        assigned=tally.arm_sizes(),
        warnings=warnings,
        row_notes=notes + notes_on_strays(tally),
        reading={"row": row, "user": reading.user, "dates_checked": list(dates)},
        by=str(reading.by),
    )


def notes_on_strays(tally: TableTally) -> list[str]:
    counts = {
        "Rows with no user, each taken for one": tally.is_joined * tally.guest_rows,
        "Users left out for standing in more than one arm": len(tally.crossovers),
    }
    for name, count in tally.left_out.items():
        lack = "arm" if name == tally.reading.arm else brief(name)
        counts[f"{UNITS[tally.is_joined]} left out for having no {lack}"] = count
    return [f"{what}: {count:,}." for what, count in counts.items() if count]


def notes_on_metric(
    tally: TableTally, name: Any, arms: Sequence[Any], is_conversion: bool
) -> list[str]:
    """Say how a metric was taken, or stop at blanks that may mean 0."""
    reading, metric = tally.reading, tally.metrics[name]
    notes = metric.notes_on_blanks(UNITS[tally.is_joined], arms)
    if notes and not metric.has_zero and reading.blanks is None:
        zero, skip = (tally.source.option("blanks", x) for x in ("zero", "skip"))
        metric.check_blanks(f"add {zero} if they do, or {skip} to leave them out")
        notes[0] += f" If they mean 0, add {zero}."
    for column, (level, above) in tally.caps.items():
        if level == 0 and above:
            raise BayesError(
                f"so few users have a {brief(column)} above 0 that the cap would be 0; "
                "raise it"
            )
        if column is not None and column in (name, reading.trials):
            capped = f"{brief(column)} is capped at {show_value(level)}."
            notes.append(f"{capped} Users above that: {above:,}.")
    if tally.is_joined and not (is_conversion or reading.has_trials):
        notes.append("A user's rows are summed.")
    if reading.has_totals and not is_conversion:
        notes.append("It is no count of successes, so its noise is that of the rows.")
    return notes


def notes_on_segments(by: Any, segments: Iterable[Any], strata: Strata) -> list[str]:
    notes = [f"The whole gives each {brief(by)} the same weight in every arm."]
    weighed = {segment for segment, _ in strata}
    if lacking := [show_segment(name) for name in segments if name not in weighed]:
        notes.append(f"It leaves out what lacks an arm: {show_names(lacking)}.")
    return notes if weighed else []
