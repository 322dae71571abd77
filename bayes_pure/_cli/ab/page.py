"""An A/B report as one web page, which needs no other file and runs no script."""

from collections.abc import Sequence

from ..._core.inputs import BayesError
from ..._decisions.ab_test import ABTest, report_of
from ..._decisions.report import challengers, headline_contrast
from ..._foundations.layout import html_of_parts, html_table, markup_text
from ..._pictures.drawing import draw

PAGE_STYLE = """
:root { color-scheme: light dark; --line: #8885; }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 60rem; margin: 2rem auto;
  padding: 0 1rem; overflow-wrap: anywhere; }
h1 { font-size: 1.6rem; }
h2 { margin: 2.5rem 0 .6rem; font-size: 1.25rem; }
h3 { margin: 2rem 0 0; font-size: 1.05rem; }
p { margin: .3rem 0; }
.box { padding: .6rem 1rem; margin: 1rem 0; border-left: 5px solid #888;
  border-radius: 4px; background: #8882; }
.box p:first-child { font-weight: 600; font-size: 1.1rem; }
.winner { border-color: #2ea375; background: #2ea37522; }
.warning { border-color: #d8546a; background: #d8546a22; }
.table { overflow-x: auto; margin: 1rem 0; }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; }
th, td { padding: .35rem .7rem; text-align: right; white-space: nowrap;
  border-bottom: 1px solid var(--line); }
th:first-child, td:first-child { text-align: left; }
.pictures { display: grid; gap: 1rem 2rem; margin: 1.2rem 0; align-items: start;
  grid-template-columns: repeat(auto-fit, minmax(min(22rem, 100%), 1fr)); }
.notes, footer { font-size: .9rem; opacity: .8; }
footer { margin-top: 2.5rem; padding-top: .6rem; border-top: 1px solid var(--line); }
svg, .box { break-inside: avoid; }
"""
GLOSSARY = [
    "P(best) is the probability that an arm is truly the best, given these data.",
    "The expected loss is what choosing an arm gives up against the truly best one, "
    "on average.",
    "A lift is an arm's change from the baseline, as a share of the baseline.",
    "A 95% interval holds the true value with probability 95%.",
]


def report_page(title: str, tests: Sequence[ABTest], cautions: Sequence[str]) -> str:
    """Lay out one test for each metric. They are all of the same users."""
    heading = markup_text(title)
    first = report_of(tests[0])
    lines = [
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{heading}</title>\n<style>{PAGE_STYLE}</style>",
        f"<h1>{heading}</h1>",
        division("box warning", html_of_parts(first.warnings)),
        division("notes", html_of_parts(first.row_notes)),
        *map(metric_section, tests),
        f"<footer>{html_of_parts([*cautions, *GLOSSARY])}</footer>\n</html>\n",
    ]
    return "\n".join(filter(None, lines))


def division(classes: str, content: str) -> str:
    return f'<div class="{classes}">{content}</div>' if content else ""


def metric_section(test: ABTest) -> str:
    report = report_of(test)
    trusted = test.winner is not None and not report.warnings
    contrasts = [headline_contrast(test, arm) for arm in challengers(test)]
    parts = [
        *(f"<h2>{markup_text(line)}</h2>" for line in report.heading),
        division("box winner" if trusted else "box", html_of_parts(report.verdict)),
        division("table", html_table(report.table)),
        html_of_parts(report.lifts),
        division("pictures", "".join(map(picture_of, [test, *contrasts]))),
        division("notes", html_of_parts(report.notes)),
    ]
    for segment in report.segments:
        parts += [
            *(f"<h3>{markup_text(line)}</h3>" for line in segment.heading),
            division("table", html_table(segment.table)),
            html_of_parts([*segment.verdict, *segment.lifts]),
        ]
    return "<section>\n" + "\n".join(filter(None, parts)) + "\n</section>"


def picture_of(thing: object) -> str:
    try:
        return draw(thing).svg
    except BayesError as error:  # The numbers are still worth sending.
        return html_of_parts([f"There is no picture: {error}."])
