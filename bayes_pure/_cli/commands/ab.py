"""The `ab` command."""

import json
import os
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from functools import partial
from typing import Any

from ..._conjugate.beta import Beta
from ..._core.inputs import BayesError, brief
from ..._decisions.ab_test import ABTest, compare_metric, report_of
from ..._decisions.design import WINNING_CHANCE
from ..._decisions.rows.judging import RowJudge
from ..._decisions.rows.samples import RowSamples
from ..._decisions.rows.sources import RowReading
from ..._decisions.sample import baseline_first
from ..._foundations.layout import Grid, align, printable
from ..._foundations.writing import writable_target, write_atomically
from ..._reading.tables.table_file import open_table
from ..ab.arms import is_typed_arm, read_typed_arms, read_typed_split
from ..ab.data import report_data
from ..ab.table import FileRows
from ..arguments import UsageError, add_table_options, reading_options
from ..output import note, working

ROW_OPTIONS = ("user", "trials", "date", "by", "cap", "blanks", "per", "success")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "inputs",
        nargs="+",
        metavar="INPUT",
        help="one FILE of users, visits or totals; or two or more arms, each as "
        "NAME=SUCCESSES/TRIALS or NAME=count:N,mean:M,sd:S",
    )
    add("--arm", metavar="COLUMN", help="the column that names each row's arm")
    add(
        "--metric",
        action="append",
        default=[],
        metavar="COLUMN",
        help="an outcome: a conversion if it is 0 or 1, else a mean; may be repeated",
    )
    add(
        "--lower-metric",
        action="append",
        default=[],
        metavar="COLUMN",
        help="a metric for which lower is better; may be repeated",
    )
    add("--lower-is-better", action="store_true", help="likewise, for every metric")
    add("--baseline", metavar="NAME", help="the arm to measure the others from")
    add(
        "--split",
        nargs="+",
        metavar="NAME=SHARE",
        help="the share of users meant for each arm (default: even)",
    )
    add(
        "--threshold",
        default=WINNING_CHANCE,
        metavar="P",
        help="the P(best) that makes a winner (default: 97.5%%)",
    )
    add(
        "--prior",
        nargs=2,
        metavar=("ALPHA", "BETA"),
        help="a Beta, for conversions (default: near the pooled rate)",
    )
    add("--exact-labels", action="store_true", help="take 'a' and 'A' as two arms")
    add("--json", action="store_true", help="write the numbers as JSON")
    add("--html", metavar="FILE", help="also write the report as one web page")
    add_row_options(parser)
    add_table_options(parser)


def add_row_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("what a FILE's rows are").add_argument
    guessed = {
        "user": ("join each user's rows (default: by an ID)", "take each row alone"),
        "trials": (
            "the trials in each total; with a user, the metric is a ratio to this",
            "rows that look like totals are users",
        ),
        "date": (
            "when users came (default: every column of dates)",
            "do not check whether the split changed",
        ),
    }
    for name, (meaning, meaning_of_no) in guessed.items():
        add(f"--{name}", metavar="COLUMN", help=meaning)
        add(
            f"--no-{name}",
            dest=name,
            action="store_const",
            const=False,
            help=meaning_of_no,
        )
    add("--by", metavar="COLUMN", help="report each segment, and weigh them alike")
    add("--cap", metavar="P", help="cap outliers at a quantile, as in 99.9%%")
    add("--blanks", choices=["zero", "skip"], help="what a blank number means")
    add("--per", choices=["user", "row"], help="sum a user's rows, or average rows")
    add(
        "--success",
        action="append",
        metavar="WORD",
        help="the success, where the metric holds words; may be repeated",
    )


def run(options: Namespace) -> None:
    from_file = reads_a_file(options)
    if options.html:
        check_page_path(options.html, options.inputs[0])
    tests = compare_file(options) if from_file else [compare_typed_arms(options)]
    cautions = []
    if len(tests) > 1:
        cautions.append(
            f"Among {len(tests)} metrics a win by luck is likelier, "
            "so decide by one that you chose beforehand."
        )

    if not options.json:
        text = report_text(tests, cautions)
    elif from_file:
        text = json.dumps({"metrics": {x.metric: report_data(x) for x in tests}})
    else:
        text = json.dumps(report_data(tests[0]))
    if options.html:
        from ..ab.page import report_page  # Slow to import, with its pictures.

        title = "A/B test"
        if from_file and options.inputs[0] != "-":
            title += f": {os.path.basename(options.inputs[0])}"
        write_atomically(options.html, report_page(title, tests, cautions))
    print(text)
    if options.html:
        note(f"Wrote {options.html}.")


def reads_a_file(options: Namespace) -> bool:
    """Tell the two forms of the command apart, and refuse a mixture."""
    has_metric = bool(options.metric or options.lower_metric)
    first, *others = options.inputs
    if options.arm is None and not has_metric and (others or is_typed_arm(first)):
        for name in ROW_OPTIONS:
            if getattr(options, name) is not None:
                raise UsageError(f"--{name} goes with a FILE, and not with typed arms")
        return False
    if others:
        raise UsageError(
            "--arm and --metric go with one FILE; repeat --metric for each metric"
        )
    if options.arm is None or not has_metric:
        raise UsageError("with a FILE, give --arm COLUMN and --metric COLUMN")
    return True


def check_page_path(page: str, source: str) -> None:
    if writable_target(page) == os.path.realpath(source):
        raise BayesError(f"--html would replace the data, {brief(source)}")
    if not page.lower().endswith((".html", ".htm")):
        raise BayesError(f"the report is a web page, so end {brief(page)} with .html")


def settings_for(arms: Sequence[str], options: Namespace) -> dict[str, Any]:
    """Return the keywords for a test of these arms, in the order of --split."""
    settings = {
        "lower_is_better": options.lower_is_better,
        "threshold": options.threshold,
        "prior": Beta(*options.prior) if options.prior else None,
    }
    if options.split and len(arms) > 1:
        settings["split"] = read_typed_split(options.split, arms)
    return settings


def compare_typed_arms(options: Namespace) -> ABTest:
    arms = read_typed_arms(options.inputs)
    settings = settings_for(list(arms), options)
    return ABTest(baseline_first(arms, options.baseline), **settings)


def compare_file(options: Namespace) -> list[ABTest]:
    given = {name: getattr(options, name) for name in (*ROW_OPTIONS, "baseline")}
    given["success"] = tuple(options.success or ())
    metrics = (*options.metric, *options.lower_metric)
    asked = RowReading(options.arm, metrics, has_split=bool(options.split), **given)
    compare = partial(compare_samples, options=options)
    with (
        working("Reading"),
        open_table(options.inputs[0], reading_options(options), asked.named()) as table,
    ):
        source = FileRows(table)
        return RowJudge(source, source.find_columns(asked), compare).tests()


def compare_samples(samples: RowSamples, options: Namespace) -> list[ABTest]:
    tally = samples.tally
    if options.prior and not any(map(tally.is_conversion, tally.metrics)):
        raise BayesError("--prior is for conversions, and no metric is one")
    tests = []
    for number, metric in enumerate(tally.metrics):
        settings = settings_for(samples.arms, options)
        if number >= len(options.metric):
            settings["lower_is_better"] = True
        if not tally.is_conversion(metric):
            settings["prior"] = None
        tests.append(compare_metric(samples, metric, settings))
    return tests


def report_text(tests: Sequence[ABTest], cautions: Sequence[str]) -> str:
    """Write each metric's report. They are of the same users, so one opening does."""
    reports = list(map(report_of, tests))
    paragraphs: list[Sequence[str | Grid]] = [reports[0].opening()]
    paragraphs += [*(report.findings() for report in reports), cautions]
    return "\n\n".join(
        "\n".join(printable(x) if isinstance(x, str) else align(x) for x in parts)
        for parts in paragraphs
        if parts
    )
