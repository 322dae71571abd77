"""Release 0.1.0 wrote these files. Never rewrite them: every release must open them."""

import json
import math
from fractions import Fraction
from pathlib import Path

import pytest

from bayes_pure import (
    Beta,
    Calibrated,
    NaiveBayes,
    TextClassifier,
    ThompsonSampler,
    load,
)
from tests.samples import reloaded

HERE = Path(__file__).parent
TEXTS = ["Easy money 💰", "喝茶 at noon", "lunch money"]
LABELS = ["spam", 7, 7]
TURKISH = [
    "İyi iyi ışık",
    "via\u034fgra \u3164 viagra كتـــاب",
    "IŞIK kötü Brand™",
    "İYİ değil",
]


@pytest.mark.parametrize("path", sorted(HERE.glob("*-1.json")), ids=lambda p: p.name)
def test_a_file_opens_as_its_own_kind_and_saves_as_version_4(path):
    opened = load(path)
    assert type(opened).__name__ == json.loads(path.read_bytes())["kind"]
    assert json.loads(opened.to_json())["version"] == 4
    assert reloaded(opened).to_json() == opened.to_json()


def test_text():
    expected = TextClassifier(
        event_model="spread", alpha="1/10", pairs=True, prior={"spam": 1, 7: 2}
    )
    expected.fit(TEXTS, LABELS, [1, 0.5, 1])
    assert TextClassifier.load(HERE / "text-1.json") == expected


def test_a_column_of_numbers_opens_as_gaussian_or_bernoulli():
    columns = {
        "size": [1.5, 3, 4.25],
        "colour": ["red", "green", None],
        "flag": [1, 0, 0],
        "note": TEXTS,
        "hits": [0, 1, 5],
        "misses": [2, 2, 2],
    }
    rows = [dict(zip(columns, cells)) for cells in zip(*columns.values())]
    kinds = {"size": "gaussian", "note": "text", "hits": "count", "misses": "count"}
    expected = NaiveBayes(columns=kinds).fit(rows, LABELS)
    model = NaiveBayes.load(HERE / "rows-1.json")
    assert model == expected
    assert model.columns == {**kinds, "colour": "categorical", "flag": "bernoulli"}
    assert model.unlearn(rows[1], 7) == expected.unlearn(rows[1], 7)


def test_the_spellings_of_a_category_are_joined():
    columns = {
        "paid": ["True", "False", "True", "False", "False"],
        "member": [True, False, True, None, False],
        "zip": ["10001.0", "10001", "007", 7, 7],
        "coded": [True, "True", False, False, "False"],
    }
    rows = [dict(zip(columns, cells)) for cells in zip(*columns.values())]
    expected = NaiveBayes(columns={"zip": "categorical", "coded": "categorical"})
    model = NaiveBayes.load(HERE / "truths-1.json")
    assert model == expected.fit(rows, list("aaabb"))
    for paid in ("True", True):
        assert model.exact_posterior({"paid": paid})["a"] == Fraction(18, 23)


def refitted(**settings):
    """Nothing in an old file shows that "brandtm" was ever anything else."""
    texts = [text.replace("™", "tm") for text in TURKISH]
    return TextClassifier(**settings).fit(texts, list("aabb"))


def test_old_tokens_are_folded_and_their_counts_added():
    model = TextClassifier.load(HERE / "turkish-multinomial-1.json")
    assert model == refitted(event_model="multinomial")


def test_old_pairs_are_folded_too_and_those_that_held_a_filler_go():
    model = TextClassifier.load(HERE / "turkish-pairs-1.json")
    expected = set(refitted(pairs=True).vocabulary) - {"viagra viagra"}
    assert set(model.vocabulary) == expected


def test_folded_counts_never_pass_the_number_of_documents():
    data = json.loads((HERE / "turkish-pairs-1.json").read_bytes())
    data["classes"][0]["counts"] = {"iyi": 2, "ıyı": 1}
    model = TextClassifier.from_json(json.dumps(data))
    assert json.loads(model.to_json())["classes"][0]["counts"] == {"iyi": 2}


def test_a_text_column_is_folded_too():
    model = NaiveBayes.load(HERE / "turkish-column-1.json")
    [column] = json.loads(model.to_json())["classes"][0]["columns"]
    assert column["counts"] == {"iyi": 2, "işik": 1, "viagra": 2, "كتاب": 1}
    assert model.predict(["VIAGRA"], min_probability=0.9) == "a"


@pytest.mark.parametrize("opener", [load, Calibrated.load, TextClassifier.load])
def test_calibrated_text(opener):
    belief = opener(HERE / "calibrated-1.json").posterior("easy money")
    assert belief.odds("spam", "ham") == pytest.approx(math.sqrt(10 / 3))


@pytest.mark.parametrize("opener", [load, Calibrated.load, NaiveBayes.load])
@pytest.mark.parametrize(
    ("row", "chance"),
    [
        ([2.0, "high", 1], 0.768835578),
        ([-1.5, "low", None], 0.379634600),
        ([None, "high", None], 0.619278133),
        ([None, "blue", None], 0.500000000),
    ],
)
def test_a_calibrated_table_gives_the_answers_that_it_gave(opener, row, chance):
    model = opener(HERE / "calibrated-rows-1.json")
    assert model.posterior(row)[True] == pytest.approx(chance, rel=1e-6)


def test_a_temperature_below_1_no_longer_sharpens():
    model = load(HERE / "sharpened-rows-1.json")
    assert model.temperature < 0.9
    assert model.posterior([None, "red", None])[True] == pytest.approx(21 / 32)


def test_sampler():
    posteriors = ThompsonSampler.load(HERE / "sampler-1.json").posteriors
    assert posteriors == {"news": Beta(0.75, 3.75), 2: Beta(3.5, 10)}
