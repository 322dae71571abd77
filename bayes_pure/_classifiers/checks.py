"""Opening a saved classifier: upgrading its data, from one dict to the next.

It is checked too, so that a damaged file never crashes a later call.
"""

import re
from collections import Counter
from collections.abc import Collection
from typing import Any

from .._core.inputs import BayesError, Count, brief, simplest
from .._core.model import TOKENIZER_NAME, Data
from .._core.scoring import Calibration
from .._core.tokens import BIAS, FILLER, normalized, tokenize
from .._core.weights import MEAN_UNIT, PARTS, PRECISION_UNIT, Weights
from .._foundations.counts import LARGEST_COUNT, read_count
from .._foundations.labels import read_label
from .._foundations.numbers import read_amount, read_number


def checked(saved: Data) -> Data:
    """Return a file's data in today's format, with its labels and sizes read."""
    data = upgraded(saved)
    for entry in data["classes"]:
        entry["label"] = read_label(entry["label"])
        entry["documents"] = read_count(entry["documents"], "documents", LARGEST_COUNT)
    filled = {entry["label"] for entry in data["classes"] if entry["documents"]}
    if len(filled) < len(data["classes"]):
        raise BayesError("a class is empty or listed twice")
    if data["calibration"] or data["weights"]:
        data["calibration"] = read_calibration(data["calibration"])._asdict()
    if data["weights"]:
        check_weights(data["weights"])
    settings = data["settings"]  # A mapping is saved as pairs, to keep its keys' types.
    settings.update({k: dict(it) for k, it in settings.items() if isinstance(it, list)})
    data["reading"] = dict(data.get("reading") or {}) or None
    return data


def read_calibration(given: Data) -> Calibration:
    found = Calibration(*(float(read_number(given[n], n)) for n in Calibration._fields))
    if not (1e-9 <= found.temperature <= 1e9 and 0 <= found.exponent <= 1):
        raise BayesError("temperature must be from 1e-9 to 1e9, exponent from 0 to 1")
    shares = [found.usual_share, 2 * found.uncertainty]
    check_range("calibration", [*found, *(1 - share for share in shares)], 0, 1e9)
    return found


def check_weights(weights: Data) -> None:
    labels = weights["labels"] = list(map(read_label, weights["labels"]))
    weights["recent"] = list(map(read_label, weights["recent"]))
    if not len(set(labels)) == len(labels) == len(weights["means"]) + 1:
        raise BayesError("the weights' labels are damaged")
    check_range("share", [weights["share"]], 0.1, 1e3)
    check_range("usual_weight", [weights["usual_weight"]], 1e-31, 1e41)
    precisions = [weights["first_precision"], *weights["precisions"].values()]
    check_range("precisions", precisions, 1, 2**62)
    for means in weights["means"]:
        check_range("means", means.values(), -(2**40), 2**40)
        if not means.keys() <= weights["precisions"].keys():
            raise BayesError("the weights are damaged: one has no precision")
    for _, (truth, rivals, push, gain) in weights["steps"]:
        lanes, parts = zip(*rivals, strict=True)
        check_range("steps", [truth, *lanes], 0, len(labels) - 1)
        check_range("steps", parts, 0, PARTS)
        check_range("steps", [push, gain], 0, 2**62)
    for logs, (lead, start, known, clues), truth, weight in weights["tests"][:]:
        sizes = [lead, start, weight, known - 1, clues - known, *(-n for n in logs)]
        check_range("tests", sizes, 0, 1e12)
        check_range("tests", [truth], 0, len(logs) - 1)


def check_range(name: str, numbers: Collection[Any], least: float, most: float) -> None:
    """Refuse what is out of range. If `most` is an int, the numbers must be too."""
    is_typed = set(map(type, numbers)) <= {int, type(most)}
    if not (is_typed and all(least <= number <= most for number in numbers)):
        raise BayesError(f"a number in its {name} is damaged, or out of range")


def check_tokenizer(name: object, given: object) -> None:
    """Refuse a tokenizer, or the lack of one, that is not what a file names."""
    if name not in (TOKENIZER_NAME, "words-1", "custom"):
        raise BayesError(f"it needs the tokenizer {brief(name)}; upgrade bayes_pure")
    if name == "custom" and given is None:
        remedy = "pass the same function as tokenizer="
        raise BayesError(f"it was trained with a custom tokenizer; {remedy}")
    if name != "custom" and given not in (None, tokenize):
        raise BayesError("it needs the built-in tokenizer; pass no other")


def read_tokens(counts: Data, tokenizer: str, most: Any) -> dict[str, Count]:
    """Read a class's counts. No examples could give one above `most`."""
    if not set(map(type, counts.values())) <= {int}:
        counts = {t: read_count(n, "a count", LARGEST_COUNT) for t, n in counts.items()}
    if counts and not 0 < min(counts.values()) <= max(counts.values()) <= most:
        token, count = next(it for it in counts.items() if not 0 < it[1] <= most)
        raise BayesError(f"{brief(token)} has a count of {count}, which cannot be")
    return refolded(counts, most) if tokenizer == "words-1" else counts


# Upgrades.

SCALE_OF_2 = 8  # Version 2's scores were about this many times smaller.
# A lesson that version 2 remembered becomes a clue of the whole example. Its weight
# outweighs the longest text, and is so uncertain that the next lesson overturns it.
LESSON_MEAN = round(2000 / MEAN_UNIT)


def unwrapped(data: Data) -> Data:
    """Turn a saved `Calibrated` into a saved classifier that gives the same answers."""
    if data["kind"] != "Calibrated":
        return data
    outer = {key: data[key] for key in ("reading", "calibration") if data.get(key)}
    if "temperature" in data:  # Until version 4, its numbers stood in the wrapper.
        outer["tempering"] = data
    return {**data["model"], **outer, "version": data["version"]}


def upgraded(data: Data) -> Data:
    """Return a classifier's data in version 4. Its counts stay as they are."""
    data = {"weights": None, "clues": None, **data, "calibration": calibration_in(data)}
    if "corrections" not in data:
        return data
    old = data["corrections"] if data["version"] == 3 else corrections_of_2(data)
    old |= {"recent": old["recent"]["labels"], "tests": []}
    for fingerprint, label in old.get("lessons", []):
        clue, label = f"(lesson {fingerprint})", read_label(label)
        old["precisions"][clue] = 1
        for other, means in zip(old["labels"][1:], old["means"]):
            means[clue] = LESSON_MEAN * (len(old["means"]) if other == label else -1)
    repeats = old["clues"].pop("repeats", False)
    clues = {"paired": 12, "stemmed": 24, "weigh_repeats": repeats}
    if data["kind"] == "NaiveBayes":
        clues = {**old["clues"], "fewest_clues": old["fewest_clues"]}
    clues["has_lessons"] = bool(old.get("lessons"))
    return data | {"weights": {n: old[n] for n in Weights._fields}, "clues": clues}


def calibration_in(data: Data) -> Any:
    """Return the numbers of a classifier's calibration, in any version, or None."""
    if "tempering" not in data and "corrections" not in data:
        return data.get("calibration")
    old, is_scaled = data["tempering"], data["version"] == 2 and "corrections" in data
    later = [old.get(n, 0) for n in ("caution", "usual_clues", "usual_share", "luck")]
    temperature = old["temperature"] * (SCALE_OF_2 if is_scaled else 1)
    return Calibration(temperature, old["exponent"], *later)._asdict()


def corrections_of_2(data: Data) -> Data:
    """Return version 2's weights as version 3's."""
    old = data["corrections"]
    # Each clue's weights are shifted alike, until they add up to 0.
    totals: Counter[str] = Counter()
    for own in old["weights"]:
        totals.update(own)
    shifts = {c: -SCALE_OF_2 * n // len(old["weights"]) for c, n in totals.items() if n}
    means = [
        shifts | {clue: SCALE_OF_2 * n + shifts.get(clue, 0) for clue, n in own.items()}
        for own in old["weights"][1:]
    ]
    # It kept no precisions. A weight is taken to be known better, the commoner it is.
    seen = dict.fromkeys([BIAS, *totals], 0.5)
    for entry in data["classes"]:
        counts = {**entry.get("counts", {}), BIAS: entry["documents"]}
        for clue in counts.keys() & seen.keys():
            seen[clue] += min(read_amount(counts[clue], "a count"), 10**6) / 500
    return {
        "labels": [entry["label"] for entry in data["classes"]],
        "share": SCALE_OF_2 * float(read_amount(old["share"], "share")),
        "means": means,
        "precisions": {clue: int(n / PRECISION_UNIT) for clue, n in seen.items()},
        "first_precision": int(1 / 30 / PRECISION_UNIT),
        "steps": [],
        "usual_weight": 1,
        "recent": {"labels": []},
        "lessons": old["lessons"],
        "fewest_clues": 0,
        "clues": {"repeats": False, "absent_is_gap": True, **old.get("clues", {})},
    }


def refolded(counts: dict[str, Any], most: Any) -> dict[str, Any]:
    """Move the counts of the tokenizer "words-1" to the tokens that are made today.

    It kept fillers, and told the Turkish forms of i apart.
    """
    totals: dict[str, Any] = {}
    for token, count in counts.items():
        folded = re.sub(FILLER, "", token).replace("ı", "i").replace("i\u0307", "i")
        folded = normalized("NFC", folded)
        # A filler alone is no token, and neither is a pair that held one.
        if all(folded.split(" ")):
            # One text may have held both spellings.
            totals[folded] = simplest(min(totals.get(folded, 0) + count, most))
    return totals
