"""Files in format version 2. Never rewrite them: every release must open them.

Answers are worked out from the files themselves, by version 2's formulas. Every label
must be the same, and so must the probabilities, but for short or strange examples
and for remembered lessons.
"""

import hashlib
import json
import math
from bisect import bisect_right
from fractions import Fraction
from itertools import combinations, pairwise
from pathlib import Path

import pytest

from bayes_pure import Beta, Calibrated, NaiveBayes, TextClassifier, load
from tests import oracles
from tests.samples import nearly, reloaded, topics

HERE = Path(__file__).parent
TEXTS = ["Easy money 💰", "喝茶 at noon", "lunch money"]
LABELS = ["spam", 7, 7]
WEIGHTS = [1, 0.5, 1]


def data_of(name):
    return json.loads((HERE / name).read_bytes())


@pytest.mark.parametrize("path", sorted(HERE.glob("*-2.json")), ids=lambda p: p.name)
def test_a_file_opens_whole(path):
    old, new = data_of(path.name), json.loads(load(path).to_json())
    assert_counts_are_kept(old, new)
    if corrections := old.get("corrections"):
        kept = {f"(lesson {name})" for name, _ in corrections["lessons"]}
        kept.update(*corrections["weights"])
        assert kept <= new["weights"]["precisions"].keys()
    assert reloaded(load(path)) == load(path)


def assert_counts_are_kept(old, new):
    old, new = old.get("model", old), new.get("model", new)
    fitted = {"version", "tempering", "corrections", "least"}
    assert all(new[key] == old[key] for key in old.keys() - fitted)


def test_text():
    expected = TextClassifier(
        event_model="spread", alpha="1/10", pairs=True, prior={"spam": 1, 7: 2}
    )
    assert load(HERE / "text-2.json") == expected.fit(TEXTS, LABELS, WEIGHTS)


def test_rows_of_every_kind():
    columns = {
        "size": [1.5, "5more", 4.25],
        "height": [1.5, 3, 4.25],
        "colour": ["red", "green", None],
        "zone": [10, "007", 10.0],
        "flag": [1, 0, 0],
        "note": TEXTS,
        "hits": [0, 1, 5],
        "misses": [2, 2, 2],
        "empty": [None] * 3,
    }
    rows = [dict(zip(columns, cells)) for cells in zip(*columns.values())]
    kinds = {"height": "gaussian", "zone": "categorical", "note": "text"}
    expected = NaiveBayes(columns={**kinds, "hits": "count", "misses": "count"})
    assert load(HERE / "rows-2.json") == expected.fit(rows, LABELS, WEIGHTS)


def test_a_shortened_histogram_goes_on_dropping_its_bits():
    # It dropped 41 bits, which leaves steps of 1/2048 between 1 and 2.
    model = load(HERE / "shortened-2.json").learn([1 + 3 / 4096], False)
    [column] = json.loads(model.to_json())["classes"][0]["columns"]
    assert column["numbers"][:3] == [1, 1 + 1 / 2048, 1.0625]


def test_sampler():
    posteriors = load(HERE / "sampler-2.json").posteriors
    assert posteriors == {"news": Beta(0.75, 3.75), 2: Beta(3.5, 10)}


# Fitted parts.


def assert_as_before(belief, expected, tempering, known, clues):
    assert belief.most_likely == max(expected, key=expected.get)
    if known >= tempering["usual_clues"] and known / clues >= tempering["usual_share"]:
        assert dict(belief) == nearly(expected, rel=1e-3)


def prior_of(data):
    return {entry["label"]: Fraction(entry["documents"]) for entry in data["classes"]}


def counted_text(data, tokens):
    """Return the posterior by a file's counts alone, and how many tokens are known."""
    lessons = [
        ([token], entry["label"], count)
        for entry in data["classes"]
        for token, count in entry["counts"].items()
    ]
    alpha = Fraction(data["settings"]["alpha"])
    counted = oracles.text_posterior("spread", alpha, lessons, tokens, prior_of(data))
    return counted, len({token for [token], _, _ in lessons} & set(tokens))


def divisor_of(tempering, logs, known, clues):
    second, first = sorted(logs.values())[-2:]
    lead = first - second
    length = max(known, tempering["usual_clues"])
    divisor = tempering["temperature"] * length ** tempering["exponent"]
    divisor += tempering["caution"] * lead
    if known / clues < tempering["usual_share"]:
        divisor *= (tempering["usual_share"] / (known / clues)) ** 2
    if known < tempering["usual_clues"]:
        return max(divisor, tempering["least"], lead / (known * math.log(20)))
    return divisor


def corrected_scores(data, counted, names, known, clues):
    corrections, tempering = data["corrections"], data["tempering"]
    fading = min(1, known / (tempering["usual_clues"] / 2)) ** 2
    logs = {}
    for entry, weights in zip(data["classes"], corrections["weights"]):
        label = entry["label"]
        learned = sum(weights.get(name, 0) for name in names) / 2**20
        logs[label] = corrections["share"] * math.log(counted[label]) + fading * learned
    divisor = divisor_of(tempering, logs, known, clues)
    return {label: math.exp(log / divisor) for label, log in logs.items()}


def taught_posterior(data, scores, names):
    digest = hashlib.blake2b("\n".join(sorted(names)).encode(), digest_size=8)
    taught = dict(data["corrections"]["lessons"]).get(digest.hexdigest())
    if taught is not None:
        rival = max(score for label, score in scores.items() if label != taught)
        scores[taught] = max(scores[taught], 2 * rival)
    return oracles.normalised(scores)


@pytest.mark.parametrize("opener", [load, TextClassifier.load])
@pytest.mark.parametrize(
    "text",
    [
        "good0 good1 good2 good3 good4",
        "good0 good1 good2 good3 good4 bad0 bad1 new",
        "bad0 bad1 bad2 bad3 bad4 a b c d e f g",
        "good0",
        "id1x0 new",
    ],
)
def test_calibrated_text(opener, text):
    data, tokens = data_of("calibrated-2.json"), text.split()
    counted, known = counted_text(data["model"], tokens)
    logs = {label: math.log(chance) for label, chance in counted.items()}
    divisor = max(1, divisor_of(data, logs, known, len(tokens)))
    powers = {label: chance ** (1 / divisor) for label, chance in counted.items()}
    belief = opener(HERE / "calibrated-2.json").posterior(text)
    assert_as_before(belief, oracles.normalised(powers), data, known, len(tokens))


TAUGHT = {
    "w1 w2 w3topic0 w4topic0 w5topic0": "topic2",
    "w7 w21topic0 w14topic0 w682 w492 w1 w24": "topic1",
}


@pytest.mark.parametrize("opener", [load, Calibrated.load])
@pytest.mark.parametrize(
    "text",
    [
        "w23topic1 w23topic1 w5 w5 w1 w15topic1",
        "w5 w1 w12topic2 w1 w20 w3 w5 w6 w5 w7 w2 w1 w4 w1 w2",
        "w1 w4 w21topic0 w6topic9 quite other words",
        "w23topic1 w15topic1",
        "w23topic1",
        "w1",
        "w1 new",
        *TAUGHT,
    ],
)
def test_trained_text(opener, text):
    data, tokens = data_of("trained-text-2.json"), text.split()
    counted, known = counted_text(data, tokens)
    pairs = map(" ".join, pairwise(["(start)", *tokens[:12]]))
    names = {*tokens, *pairs, *(token[:4] for token in tokens[:24])}
    scores = corrected_scores(data, counted, names, known, len(set(tokens)))
    expected = taught_posterior(data, dict(scores), names)
    belief = opener(HERE / "trained-text-2.json").posterior(text)
    usual = 0 if text in TAUGHT else known
    assert_as_before(belief, expected, data["tempering"], usual, len(set(tokens)))

    # Under a given prior, the probabilities decide the labels.
    given = {"topic0": 1, "topic1": 5, "topic2": 2}
    data["settings"]["prior"] = list(given.items())
    shifted = {c: scores[c] * given[c] / size for c, size in prior_of(data).items()}
    model = reloaded(TextClassifier.from_json(json.dumps(data)))
    expected = taught_posterior(data, shifted, names)
    belief = model.posterior(text)
    assert_as_before(belief, expected, data["tempering"], usual, len(set(tokens)))


def test_lessons_are_remembered():
    model = load(HERE / "trained-text-2.json")
    assert model.predict_many(list(TAUGHT)) == list(TAUGHT.values())
    rows = [{"day": "hot", "degrees": degrees} for degrees in (5.2, "5.20", 5.21)]
    assert load(HERE / "taught-rows-2.json").predict_many(rows) == [False, False, True]


def test_a_remembered_lesson_gives_way_to_a_new_one():
    model = load(HERE / "taught-rows-2.json")
    row = {"day": "hot", "degrees": 5.2}
    assert reloaded(model.learn(row, True)).predict(row) is True


def test_a_trained_model_then_learns_by_the_new_rule():
    model = load(HERE / "trained-text-2.json")
    swap = {"topic0": "topic1", "topic1": "topic0", "topic2": "topic2"}
    texts, labels = topics(700, 5, classes=3)
    model.learn_many(texts[:600], map(swap.get, labels[:600]))
    answers = zip(model.predict_many(texts[600:]), labels[600:])
    assert sum(answer == swap[label] for answer, label in answers) > 85


def test_dates_stay_the_categories_that_they_were():
    data = data_of("rows-2.json")
    text = json.dumps(data).replace('"red"', '"2024-01-01"')
    dated = NaiveBayes.from_json(text.replace('"green"', '"2024-06-01"'))
    old = load(HERE / "rows-2.json")
    for date, word in [("2024-01-01", "red"), ("2024-01-02", "blue")]:
        assert dated.posterior({"colour": date}) == old.posterior({"colour": word})


@pytest.mark.parametrize("setting", [[], [["size", "histogram"]]])
def test_a_duration_among_numbers_stays_the_word_that_it_was(setting):
    data = data_of("rows-2.json")
    data["settings"]["columns"] += setting
    old = NaiveBayes.from_json(json.dumps(data))
    timed = NaiveBayes.from_json(json.dumps(data).replace('"5more"', '"2:00:00"'))
    for model in (timed, reloaded(timed)):
        for cell, as_before in [("2:00:00", "5more"), ("0:00:01", "new"), (4, 4)]:
            expected = old.posterior({"size": as_before})
            assert model.posterior({"size": cell}) == expected
    timed.learn_many([{"size": "3:00:00"}], [7])
    assert timed.explain({"size": "3:00:00"}).clues[0].name == "size = 3:00:00"


def column_lessons(data, place):
    lessons = []
    for entry in data["classes"]:
        column = entry["columns"][place]
        cells = dict(column.get("counts", {}))
        cells.update(zip(column.get("numbers", []), column.get("rows", [])))
        lessons += [(cell, entry["label"], rows) for cell, rows in cells.items()]
    return lessons


def row_clues(data, row):
    """Return the clues of each cell and of each pair, which uses the last scale."""
    clues = data["corrections"]["clues"]
    names = {}
    for column in clues["columns"]:
        name, cell = column["name"], row.get(column["name"])
        if cell is None:
            names[name] = [f"{name} is missing"]
        elif isinstance(cell, str):
            names[name] = [f"{name} = {cell}"]
        else:
            names[name] = [
                scale["names"][bisect_right(scale["edges"], cell)]
                for scale in column["scales"]
            ]
    pairs = combinations([names[name][-1] for name in clues["paired"]], 2)
    return set(map(" & ".join, pairs)).union(*names.values())


@pytest.mark.parametrize("name", ["trained-rows-2.json", "taught-rows-2.json"])
@pytest.mark.parametrize("opener", [load, Calibrated.load])
@pytest.mark.parametrize(
    "row",
    [
        {"day": "hot", "degrees": 5.2},
        {"day": "cold", "degrees": 5.9},
        {"day": "hot", "degrees": 1000},
        {"day": "mild", "degrees": 70.5},
        {"day": "hot", "degrees": 5.21},
        {"degrees": 70},
        {"day": "cold"},
    ],
    ids=str,
)
def test_trained_rows(name, opener, row):
    data = data_of(name)
    factors = []
    if row.get("day") in ("hot", "cold"):
        days = column_lessons(data, 0)
        factors.append(oracles.category_likelihood(1, days, row["day"]))
    if "degrees" in row:
        degrees = column_lessons(data, 1)
        factors += oracles.histogram_likelihoods(1, degrees, [row["degrees"]])
    counted = oracles.posterior([], *factors, prior=prior_of(data))
    names = row_clues(data, row)
    corrected = corrected_scores(data, counted, names, len(factors), len(row))
    cells = [f"{column} = {cell}" for column, cell in row.items()]
    expected = taught_posterior(data, dict(corrected), cells)
    belief = opener(HERE / name).posterior(row)
    is_taught = expected != oracles.normalised(corrected)
    usual = 0 if is_taught else len(factors)
    assert_as_before(belief, expected, data["tempering"], usual, len(row))
