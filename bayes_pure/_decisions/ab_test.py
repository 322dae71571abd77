"""A/B tests: from data to a verdict."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any

from .._conjugate.beta import Beta
from .._conjugate.distribution import Scalar
from .._conjugate.gamma import Gamma
from .._conjugate.normal_inverse_gamma import NormalInverseGamma
from .._core.inputs import BayesError, brief
from .._foundations.layout import Grid, Result
from .._foundations.numbers import Number, NumberLike
from .arms import RATE, ArmPrior, read_arms
from .comparison import Comparison
from .design import (
    USUAL_POWER,
    WINNING_CHANCE,
    read_split,
    read_threshold,
    sample_ratio_p,
    users_needed,
)
from .posteriors import (
    default_prior,
    infer,
    mean_posterior,
    means_among,
    pooled_variance,
    size_of,
)
from .report import (
    LOOK_ONCE,
    NO_WINNER,
    ABReport,
    ArmsTable,
    heading_lines,
    is_ranked,
    lift_lines,
    outlier_lines,
    split_warning,
    verdict_lines,
)
from .rows.judging import RowJudge
from .rows.samples import RowSamples
from .rows.sources import RowReading, open_rows
from .sample import ArmData, Findings, Sample
from .wording import show_names, show_segment


class ABTest(Comparison, Result):
    """Two or more arms, compared. Print it for a report. It cannot be changed.

    >>> test = ABTest({"A": (100, 1000), "B": (123, 1000)})
    >>> round(test.probability_best()["B"], 4), test.winner
    (0.9485, None)

    Args:
        arms: For each name, its data or its posterior. Data are (successes, trials), a
            list of measurements, or a summary with the keys `successes` and `trials`,
            or `count`, `mean` and `sd`, or `events` and `exposure`. The first arm is
            the baseline.
        prior: Where each arm starts. By default, conversions and rates start near
            the pooled rate, and means need no prior. For ten arms of conversions or
            more, it is fitted to them. Under a `Gamma`, a pair is (events, exposure).
        lower_is_better: Whether the best arm is the lowest, as for errors or waits.
        split: The share of users meant for each arm, if it is not even.
        threshold: The probability of being best that makes a winner.
        metric: A name for what was measured, for the report and pictures.

    Attributes:
        prior: The prior that was used, or None if there was no need of one.
        kind: "conversion", "rate" or "mean". A ratio is a mean.
    """

    prior: Beta | Gamma | NormalInverseGamma | None
    threshold: float
    _data: dict[Any, ArmData]
    _findings: Findings
    _prior_given: ArmPrior | None
    _split: Mapping[Any, Any] | None

    def __init__(
        self,
        arms: Mapping[Any, Any],
        *,
        prior: Beta | Gamma | NormalInverseGamma | None = None,
        lower_is_better: bool = False,
        split: Mapping[Any, NumberLike] | None = None,
        threshold: NumberLike = WINNING_CHANCE,
        metric: str | None = None,
    ) -> None:
        if not (prior is None or isinstance(prior, (Beta, Gamma, NormalInverseGamma))):
            raise TypeError(
                "prior must be a Beta, a Gamma or a NormalInverseGamma, "
                f"not {brief(prior)}"
            )
        if not isinstance(lower_is_better, bool):
            raise TypeError(
                f"lower_is_better must be a bool, not {brief(lower_is_better)}"
            )
        sample = arms if isinstance(arms, Sample) else read_arms(arms, prior)
        given = {name: arm for name, arm in sample.items() if isinstance(arm, Scalar)}
        data: dict[Any, Any] = {n: arm for n, arm in sample.items() if n not in given}
        used = default_prior(data.values(), given.values()) if prior is None else prior
        posteriors: dict[Any, Any] = {**sample, **infer(data, used)}
        super().__init__(posteriors, lower_is_better, metric)
        vars(self).update(
            prior=used,
            threshold=read_threshold(threshold, "threshold"),
            _data=data,
            _findings=sample.findings,
            _prior_given=prior,
        )
        shares = None if split is None else read_split(split, self._assigned())
        vars(self).update(_split=shares)

    @classmethod
    def from_rows(
        cls,
        rows: Any,
        *,
        arm: Any,
        metric: Any,
        user: Any = None,
        trials: Any = None,
        by: Any = None,
        date: Any = None,
        cap: NumberLike | None = None,
        blanks: str | None = None,
        per: str | None = None,
        success: Any = None,
        baseline: Any = None,
        **options: Any,
    ) -> ABTest:
        """Compare arms from rows of users, of their visits or of totals.

        A metric of only 0 and 1, or of bools, is a conversion, and any other is a
        mean. Users, totals and dates are told by the other columns' values, never by
        their names. The report says how the rows were taken. Where the values allow two
        readings with different verdicts, an error names the option that decides.

        >>> users = [{"page": "A", "paid": 0}, {"page": "B", "paid": 1}] * 20
        >>> ABTest.from_rows(users, arm="page", metric="paid").winner
        'B'

        Args:
            rows: A data frame, or any iterable of mappings.
            arm: The column that names each row's arm.
            metric: The column that holds each row's outcome.
            user: The column by which to join a user's rows. By default it is one whose
                values recur and stay in one arm. False takes each row alone.
            trials: The column of trials, if each row is a total. With a user, it makes
                the metric a ratio. False says that rows which look like totals are not.
            by: A column of segments. Each gets a test, in `segments`, and has the same
                weight in every arm of the whole.
            date: The column that says when users came, to see if the split changed.
                By default every column of dates is checked. False is none.
            cap: A quantile of all users, such as "99.9%", at which to cap outliers.
            blanks: "zero" or "skip". By default they are skipped, or refused if they
                may mean 0.
            per: "user" adds up a user's rows. "row" measures the mean over rows, with
                the variance between users.
            success: The word that is a success, if the metric holds words; or a list.
            baseline: The arm to measure from. By default it is one with a name like
                "control", or else the first in sorted order.
            **options: `prior`, `lower_is_better`, `split` and `threshold`.

        Returns:
            The test.
        """
        words = success if isinstance(success, list) else [success]
        successes = () if success is None else tuple(words)
        asked = RowReading(
            arm,
            (metric,),
            user=user,
            trials=trials,
            by=by,
            date=date,
            cap=cap,
            blanks=blanks,
            per=per,
            success=successes,
            baseline=baseline,
            has_split=options.get("split") is not None,
        )

        def compare(samples: RowSamples) -> list[ABTest]:
            return [compare_metric(samples, metric, options)]

        with open_rows(rows, asked.named()) as source:
            test: ABTest = RowJudge(source, asked, compare).tests()[0]
        return test

    @staticmethod
    def plan(
        baseline: NumberLike,
        *,
        lift: NumberLike,
        sd: NumberLike | None = None,
        probability: NumberLike = WINNING_CHANCE,
        power: NumberLike = USUAL_POWER,
    ) -> int:
        """Find how many users a test of two arms needs.

        >>> ABTest.plan("19%", lift="5%")
        27278

        Args:
            baseline: Today's conversion rate or, with `sd`, today's mean.
            lift: The smallest change worth finding, as a share of the baseline.
            sd: The standard deviation among users, if the metric is a mean.
            probability: The probability of being best that the better arm must reach.
            power: How often it should get there, if the lift is real.

        Returns:
            The number of users in each arm.
        """
        return users_needed(baseline, lift, sd, probability, power)

    @property
    def sizes(self) -> dict[Any, Number]:
        """The trials, measurements or exposure of each arm that was given as data."""
        sizes = {name: size_of(data) for name, data in self._data.items()}
        return {**sizes, **self._findings.sizes}

    @property
    def segments(self) -> dict[Any, ABTest]:
        """The test of each segment that has enough data, if `from_rows` had a `by`."""
        return dict(self._segments)

    @property
    def winner(self) -> Any:
        """The name of the arm that the report calls the best, or None if none is."""
        top = self._leader_past_threshold(self)
        return top[0] if top and self._doubt is None else None

    def sample_ratio(self, split: Mapping[Any, NumberLike] | None = None) -> float:
        """Check the arms' sizes against the design.

        Below 0.001, users were probably lost or misassigned, and the comparison cannot
        be trusted.

        Args:
            split: The share meant for each arm, in any unit. By default it is the
                test's own, or else an even one.

        Returns:
            The chi-square p-value.
        """
        assigned = self._assigned()
        shares = self._split if split is None else read_split(split, assigned)
        return sample_ratio_p(assigned, shares)

    def _counts_users(self) -> bool:
        return self.kind != RATE and len(self._data) == len(self._posteriors)

    def _assigned(self) -> dict[Any, int]:
        """Return the users in each arm, with those whose outcome is missing."""
        if not self._counts_users():
            raise BayesError(
                "a split is of users, and neither posteriors nor exposures count them"
            )
        sizes = {name: int(size) for name, size in self.sizes.items()}
        return {**sizes, **self._findings.assigned}

    def _like(self, sample: Sample, **changes: Any) -> ABTest:
        """Make a test of other data, with these settings."""
        return ABTest(
            sample,
            prior=self._prior_given,
            lower_is_better=self.lower_is_better,
            threshold=self.threshold,
            metric=self.metric,
            **changes,
        )

    @cached_property
    def _segments(self) -> dict[Any, ABTest]:
        tests = {}
        for segment, sample in self._findings.segments.items():
            split = self._split and {name: self._split[name] for name in sample}
            if len(sample) > 1:
                with suppress(BayesError):  # It has too few values for a mean.
                    tests[segment] = self._like(sample, split=split)
        return tests

    def _leader_past_threshold(self, comparison: Comparison) -> list[Any]:
        """Return a list of that one arm, or an empty one. A name may be falsy."""
        chances = comparison.probability_best()
        return [name for name in chances if chances[name] >= self.threshold]

    @cached_property
    def _doubt(self) -> str | None:
        """Why there can be no winner, whatever the probabilities say."""
        empty = [name for name, size in self.sizes.items() if not size]
        if empty:
            return f"there is no data for {show_names(empty)}"
        if self._findings.doubt is not None:
            return self._findings.doubt
        leader = self._leader_past_threshold(self)
        if leader and not self._wins_with_equal_scatter(leader):
            return (
                f"{leader[0]} leads only if the arms differ in spread, and a small "
                "arm may just have missed the rare large values"
            )
        return None

    def _wins_with_equal_scatter(self, leader: list[Any]) -> bool:
        """Check a win among means of uneven sizes, with one variance for all arms.

        A small sample of skewed data, such as revenue, tends to show too low a mean and
        too little scatter together. With even sizes, that falls on all arms alike.
        """
        means = means_among(self._data)
        if self.prior is not None or len(means) < len(self._posteriors):
            return True
        sizes = [arm.size for arm in means.values()]
        if max(sizes) <= 1.5 * min(sizes):
            return True
        variance = pooled_variance(means.values())
        alike = {name: mean_posterior(arm, variance) for name, arm in means.items()}
        cautious = Comparison(alike, self.lower_is_better)
        return self._leader_past_threshold(cautious) == leader

    def _verdict(self, table: ArmsTable) -> list[str]:
        if self._doubt is not None:
            return [f"{NO_WINNER}: {self._doubt}."]
        lines = verdict_lines(self, table, self.threshold)
        outlier = self._findings.outlier
        if outlier is not None:
            with suppress(BayesError):  # Nothing else varies.
                without = self._like(Sample(outlier.without, Findings()))
                lines += outlier_lines(self, without, outlier, self.threshold)
        return lines

    def _warnings(self) -> list[str]:
        even = self._split is None
        warnings = list(self._findings.warnings)
        # Where the split is known to vary, nobody meant it to be even.
        if self._counts_users() and not (even and (is_ranked(self) or warnings)):
            warnings += split_warning(self.sample_ratio(), even)
        return warnings

    def _notes(self) -> list[str]:
        notes = list(self._findings.notes)
        if self.kind == RATE:
            notes.append("Events must be independent. Counts for each user are means.")
        if not is_ranked(self):
            notes.insert(0, LOOK_ONCE)
        notes += self._prior_notes()
        small = [name for name in self._findings.segments if name not in self._segments]
        if small:
            names = show_names(map(show_segment, small))
            notes.append(f"Segments with too little data for a test: {names}.")
        if len(self._segments) > 1:
            notes.append(
                f"Among {len(self._segments)} segments a win by luck is likelier, "
                "so decide by the whole."
            )
        return notes

    def _has_fitted_prior(self) -> bool:
        """Of the default Betas, only a fitted one is in floats."""
        alpha = getattr(self.prior, "alpha", None)
        return self._prior_given is None and isinstance(alpha, float)

    def _prior_notes(self) -> list[str]:
        notes = []
        all_data = len(self._data) == len(self._posteriors)
        if self._data:
            arms = "each arm" if all_data else show_names(self._data)
            prior = self.prior or "flat, so the mean is Student's t"
            if isinstance(prior, Beta) and self._has_fitted_prior():
                shapes = f"{prior.alpha:.4g}, {prior.beta:.4g}"
                prior = f"Beta({shapes}), fitted to all the arms"
            notes.append(f"Prior for {arms}: {prior}.")
        means = means_among(self._data)
        constant = [name for name, arm in means.items() if not arm.squares]
        if constant and self.prior is None:
            names = show_names(constant)
            notes.append(f"Values never vary in {names}, so the others' sd is used.")
        if not all_data:
            notes.append("Arms given as posteriors carry their own priors.")
        return notes

    def _segment_reports(self) -> list[ABReport]:
        reports = []
        for segment, test in self._segments.items():
            heading = (
                f"{self.metric}, where {self._findings.by} is {show_segment(segment)}"
            )
            reports.append(test._report._replace(heading=[heading], notes=[]))
        return reports

    @cached_property
    def _report(self) -> ABReport:
        table = ArmsTable(self)
        return ABReport(
            warnings=self._warnings(),
            row_notes=self._findings.row_notes,
            heading=heading_lines(self, self._findings.trials),
            table=table.grid(self.sizes),
            verdict=self._verdict(table),
            lifts=lift_lines(self),
            notes=self._notes(),
            segments=self._segment_reports(),
        )

    def _parts(self) -> list[str | Grid]:
        opening = self._report.opening()
        if opening and self._report.heading:
            opening.append("")
        return [*opening, *self._report.findings()]


def compare_metric(
    samples: RowSamples, metric: Any, options: Mapping[str, Any]
) -> ABTest:
    """Make the test of one metric of a table."""
    as_mean = isinstance(options.get("prior"), NormalInverseGamma)
    try:
        return ABTest(samples.sample_of(metric, as_mean), metric=str(metric), **options)
    except BayesError as error:
        raise BayesError(f"metric {brief(metric)}: {error}") from None
    except OverflowError:
        raise BayesError(
            f"metric {brief(metric)}: its ratio is too large for floats; change "
            "the unit of its trials"
        ) from None


def successes_of(test: ABTest) -> dict[Any, int]:
    """Return the successes that each arm of conversions had, before any weighting."""
    counted = {name: getattr(data, "successes", 0) for name, data in test._data.items()}
    return {**counted, **test._findings.successes}


def reading_of(test: ABTest) -> Mapping[str, Any]:
    """Return what a row was taken for, and which dates were checked."""
    return test._findings.reading


def report_of(test: ABTest) -> ABReport:
    """Return a test's report in parts, for those who lay it out differently."""
    return test._report
