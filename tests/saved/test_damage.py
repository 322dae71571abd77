"""A damaged file is refused with a `BayesError`. It never crashes a later call."""

import json
import math
from pathlib import Path

import pytest

import bayes_pure
from bayes_pure import BayesError, Calibrated, load

HERE = Path(__file__).parent
GONE = "(deleted)"


def opened(name, path, value):
    """Open a saved file, after changing the value at a path of keys."""
    data = json.loads((HERE / f"{name}.json").read_bytes())
    kind = getattr(bayes_pure, data["kind"])
    *way, last = path
    owner = data
    for key in way:
        owner = owner[key]
    if value == GONE:
        del owner[last]
    else:
        owner[last] = value
    return kind.from_json(json.dumps(data))


def cell(place):
    return "classes", 0, "columns", place


SCALE = ("corrections", "clues", "columns", 1, "scales", 1)


@pytest.mark.parametrize(
    ("name", "path", "value", "message"),
    [
        ("text-2", ("classes", 0, "documents"), 0, "empty or listed twice"),
        ("text-2", ("classes", 1, "counts", "easy"), 0, "count of 0"),
        ("text-2", ("settings", "prior", 0), GONE, "no weight for the label 7"),
        ("rows-2", ("tokenizer",), "words-9", "upgrade"),
        ("rows-2", ("columns", 0, "declared"), "ordinal", "cannot be 'ordinal'"),
        ("rows-2", cell(8), GONE, "cannot load"),
        ("rows-2", cell(0), 7, "cannot load"),
        ("rows-2", cell(0), {}, "cannot load"),
        ("rows-2", cell(0), {"counts": {"green": 2}}, "cannot load"),
        ("rows-2", cell(0), {"counts": {"green": 0}}, "cannot load"),
        ("rows-2", cell(0), {"counts": {"green": -1}}, "0 or more"),
        ("rows-2", cell(7), {"numbers": [1, 2], "rows": [1]}, "cannot load"),
        ("rows-2", cell(7), {"numbers": [math.inf], "rows": [1]}, "below 1e300"),
        ("rows-2", cell(3), {"sums": [1, "4", "1"]}, "cannot load"),
        ("rows-2", cell(3), {"sums": [2, "4", "10"]}, "cannot load"),
        ("rows-2", cell(3), {"sums": [0, "0", "0"]}, "cannot load"),
        ("rows-2", cell(3), {"sums": [1, "0", "1e700"]}, "cannot load"),
        ("rows-2", cell(3), {"counts": {"x": 1}}, "'sums' is missing"),
        ("rows-2", cell(4), {"sums": [1, "-2", "4"]}, "cannot load"),
        ("rows-2", cell(6), {"texts": 1, "counts": {"at": 2}}, "count of 2"),
        ("rows-2", cell(6), {"texts": 2, "counts": {"at": 1}}, "cannot load"),
        ("rows-1", cell(5), {"sums": [2, "4", "1", 2]}, "cannot load"),
        ("rows-1", cell(5), {"sums": [3, "4", "10", 2]}, "cannot load"),
        ("rows-1", cell(1), {"sums": [2, "1", "2", 0]}, "impossible sums"),
        ("rows-1", cell(1), {"sums": [2, "3", "3", 0]}, "cannot load"),
        ("shortened-2", ("columns", 0, "dropped_bits"), 53, "dropped_bits is damaged"),
        ("calibrated-2", ("temperature",), 0, "temperature must be"),
        ("calibrated-2", ("exponent",), 2, "exponent from 0 to 1"),
        ("calibrated-2", ("caution",), -1, "calibration is damaged"),
        ("calibrated-2", ("usual_clues",), 1e10, "calibration is damaged"),
        ("calibrated-2", ("usual_share",), 1.5, "calibration is damaged"),
        ("calibrated-2", ("model", "kind"), "Forest", "holds a 'Forest'"),
        ("trained-text-2", ("tempering",), GONE, "'tempering' is missing"),
        ("trained-text-2", ("corrections", "share"), 0, "share is damaged"),
        ("trained-text-2", ("corrections", "weights", 2), GONE, "cannot load"),
        ("trained-text-2", ("corrections", "weights", 0, "w6"), 0.5, "damaged"),
        ("trained-text-2", ("corrections", "weights", 0, "w6"), -(2**62), "damaged"),
        ("trained-text-2", ("corrections", "lessons", 0, 1), None, "a label must be"),
        ("trained-text-3", ("corrections", "labels", 0), GONE, "labels are damaged"),
        ("trained-text-3", ("corrections", "precisions", "(bias)"), 0, "out of range"),
        (
            "trained-text-3",
            ("corrections", "precisions", "(bias)"),
            GONE,
            "no precision",
        ),
        ("trained-text-3", ("corrections", "steps", 0, 1, 0), 9, "out of range"),
        ("trained-rows-2", ("corrections", "clues"), GONE, "'columns' is missing"),
        ("trained-rows-2", (*SCALE, "names", 0), GONE, "clues of column 'degrees'"),
        ("trained-rows-2", (*SCALE[:4], "name"), "heat", "clues of column 'heat'"),
        ("trained-rows-2", (*SCALE[:4], "dropped_bits"), 53, "clues of column"),
        ("trained-rows-2", (*SCALE[:2], "paired"), ["day", "day"], "paired columns"),
        ("trained-rows-2", (*SCALE[:2], "paired"), ["day", "heat"], "paired columns"),
    ],
)
def test_damage_is_named(name, path, value, message):
    with pytest.raises(BayesError, match=message):
        opened(name, path, value)


def paths_in(data):
    """Yield the path of every value, but of only the first few in a long collection."""
    keys = list(data) if isinstance(data, dict) else list(range(len(data)))
    for key in keys if len(keys) < 10 else keys[:1]:
        yield (key,)
        if isinstance(data[key], (dict, list)):
            yield from ((key, *path) for path in paths_in(data[key]))


ROW = {"size": 2, "height": 2, "colour": "red", "flag": 1, "note": "lunch", "hits": 1}


@pytest.mark.parametrize(
    ("name", "example"),
    [
        ("text-2", "easy money"),
        ("rows-2", ROW),
        ("shortened-2", [1.3]),
        ("calibrated-2", "good0 bad1"),
        ("trained-text-2", "w1 w2 w3topic0 w4topic0 w5topic0"),
        ("trained-rows-2", {"day": "hot", "degrees": 5.2}),
        ("trained-text-3", "w1 w2 w3topic0 w4topic0 w5topic0"),
        ("trained-rows-3", {"day": "hot", "degrees": 5.2}),
    ],
)
def test_any_one_change_is_refused_or_leaves_a_working_model(name, example):
    data = json.loads((HERE / f"{name}.json").read_bytes())
    for path in paths_in(data):
        for value in (GONE, None, -1, 1e308, math.nan, "x", [], {}):
            try:
                model = opened(name, path, value)
                belief = model.posterior(example)
                label = model.explain(example).label
                teacher = getattr(model, "model", model)
                teacher.learn(example, model.labels[-1]).unlearn(
                    example, model.labels[-1]
                )
            except BayesError:
                continue
            assert sum(belief.values()) == pytest.approx(1), (path, value)
            assert label == belief.most_likely, (path, value)


def test_a_file_of_an_unknown_or_another_kind(tmp_path):
    path = tmp_path / "model.json"
    path.write_text('{"format": "bayes_pure", "version": 2, "kind": "Forest"}')
    with pytest.raises(BayesError, match="holds a 'Forest', which this copy"):
        load(path)
    with pytest.raises(BayesError, match=r"holds a 'ThompsonSampler'; use load\(\)"):
        Calibrated.load(HERE / "sampler-2.json")
