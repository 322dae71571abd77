"""The arms and the split of an A/B test, as they are typed on the command line."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from ..._core.inputs import BayesError, brief

WHOLE = r"\d{1,30}|\d{1,3}(?:,\d{3}){1,9}"  # As in 1000 or 1,000.
COUNTS_ARM = re.compile(f"(.+)=({WHOLE})/({WHOLE})")
SUMMARY_ARM = re.compile(r"(.+)=([a-z]+:[^,:]+(?:,[a-z]+:[^,:]+)+)")


def is_typed_arm(text: str) -> bool:
    return bool(COUNTS_ARM.fullmatch(text) or SUMMARY_ARM.fullmatch(text))


def read_typed_arms(texts: Sequence[str]) -> dict[str, Any]:
    return without_repeats(map(read_typed_arm, texts))


def read_typed_arm(text: str) -> tuple[str, Any]:
    counts = COUNTS_ARM.fullmatch(text)
    if counts:
        name, *numbers = counts.groups()
        return name, tuple(int(number.replace(",", "")) for number in numbers)
    summary = SUMMARY_ARM.fullmatch(text)
    if summary:
        name, pairs = summary.groups()
        return name, without_repeats(pair.split(":") for pair in pairs.split(","))
    raise BayesError(
        "write an arm as NAME=SUCCESSES/TRIALS in whole numbers, such as A=100/1000, "
        f"or a mean as A=count:1000,mean:4.2,sd:9.5, not {brief(text)}"
    )


def without_repeats(pairs: Iterable[Sequence[Any]]) -> dict[str, Any]:
    found = {}
    for name, value in pairs:
        if name in found:
            raise BayesError(f"{brief(name)} is given twice")
        found[name] = value
    return found


def read_typed_split(texts: Sequence[str], arms: Sequence[str]) -> dict[str, str]:
    """Read shares with names (A=9 B=1), or in the arms' order (9 1, or 90/10)."""
    if len(texts) == 1:
        texts = re.split("," if "=" in texts[0] else "[/:,]", texts[0])
    if all("=" in text for text in texts):
        return without_repeats(text.rsplit("=", 1) for text in texts)
    if len(texts) != len(arms):
        raise BayesError(
            f"--split needs a share for each of the {len(arms):,} arms, as in "
            f"--split {arms[0]}=90 {arms[1]}=10"
        )
    return dict(zip(arms, texts))
