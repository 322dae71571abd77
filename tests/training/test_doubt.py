"""A model from `train` or `calibrate` claims no more than it knows."""

import math
import random

import pytest

from bayes_pure import NaiveBayes, TextClassifier, calibrate, evaluate, train
from tests.samples import coin_flips, echoes, nearly, topics


def calibrated(examples, labels):
    blank = TextClassifier() if isinstance(examples[0], str) else NaiveBayes()
    return calibrate(blank, examples, labels)


@pytest.fixture(scope="module", params=[train, calibrated])
def make(request):
    return request.param


def confidences(model, examples):
    return [max(belief.values()) for belief in model.posterior_many(examples)]


@pytest.fixture(scope="module")
def inbox(make):
    """Nine in ten are ham, the classes are easy to tell apart, and all say "the"."""
    rng = random.Random(1)
    labels = ["ham"] * 540 + ["spam"] * 60
    texts = [
        " ".join(["the", *(f"{label}{n}" for n in rng.sample(range(40), 8))])
        for label in labels
    ]
    return make(texts, labels)


def test_a_common_word_does_not_sharpen_the_prior(inbox):
    assert inbox.posterior("the")["ham"] < 0.92
    assert inbox.posterior("the ham1 ham2 ham3 ham4 ham5 ham6 ham7 ham8")["ham"] > 0.99


@pytest.mark.parametrize("words", [["ham1"], ["spam1"], ["ham1", "ham2"]], ids=str)
def test_in_a_short_text_a_word_is_worth_at_most_20_to_1(inbox, words):
    [chance] = confidences(inbox, [" ".join(words)])
    assert chance / (1 - chance) <= 20 ** len(words) * (1 + 1e-9)


@pytest.mark.parametrize("text", ["", "zzz qqq", "hamster"])
def test_no_known_clue_gives_the_prior_and_never_passes_a_threshold(inbox, text):
    assert dict(inbox.posterior(text)) == nearly({"ham": 0.9, "spam": 0.1})
    assert inbox.predict(text) == "ham"
    assert inbox.predict(text, min_probability="51%") is None
    assert inbox.predict_many([text, "the"], min_probability=0.51) == [None, "ham"]


def test_a_plain_model_abstains_on_no_known_clue_too(emails):
    model = TextClassifier().fit(*emails)
    assert model.predict("zzz qqq", min_probability="51%") is None
    assert model.predict("zzz qqq", min_probability=0) == "ham"


def test_strange_words_bring_doubt(inbox):
    known = " ".join(f"spam{n}" for n in range(9))
    strange = [f"strange{n}" for n in range(60)]
    texts = [" ".join([known, *strange[:count]]) for count in (0, 9, 60)]
    familiar, half, mostly_strange = confidences(inbox, texts)
    assert familiar > 0.99
    assert familiar > half > mostly_strange
    assert mostly_strange < 0.9


def test_doubt_leads_back_to_the_prior_and_not_to_even_odds(inbox):
    strange = "".join(f" zq{n}x" for n in range(40))
    assert 0.9 <= inbox.posterior("ham1 ham2 ham3" + strange)["ham"] < 0.97


def test_nonsense_does_not_erase_plenty_of_evidence(inbox):
    known = " ".join(f"spam{n}" for n in range(40))
    padded = known + "".join(f" zq{n}x" for n in range(200))
    assert inbox.predict(padded, min_probability="99%") == "spam"


def test_one_telling_word_in_a_text_on_another_subject_is_not_enough(make):
    model = make(*topics(400, 1, classes=20))
    texts = [f"entertains by providing w{n}topic{n} lively company" for n in range(20)]
    assert max(confidences(model, texts)) < 0.5


@pytest.mark.parametrize("count", [20, 60, 199])
def test_random_labels_give_no_sure_answers(make, count):
    chances = confidences(make(*coin_flips(count, count)), coin_flips(200, 0)[0])
    assert max(chances) < 0.99
    assert sum(chance > 0.9 for chance in chances) <= 4


def test_writing_random_labels_twice_adds_no_certainty(make):
    texts, labels = coin_flips(150, 1)
    chances = confidences(make(texts * 2, labels * 2), coin_flips(200, 0)[0])
    assert max(chances) < 0.9


def test_writing_them_five_times_adds_none_either(make):
    texts, labels = coin_flips(150, 1)
    chances = confidences(make(texts * 5, labels * 5), coin_flips(200, 0)[0])
    assert max(chances) < 0.9


@pytest.mark.parametrize("opening", ["", "card payment to "])
def test_it_is_sure_of_texts_that_recur_and_not_of_strangers(opening):
    rng = random.Random(1)
    shops = {f"{opening}s{n}x {rng.choice('pqrstuvw')}": n % 5 for n in range(21)}
    lines = list(shops) * 40
    model = train(lines, [shops[line] for line in lines])
    chances = sorted(model.posterior(shop)[label] for shop, label in shops.items())
    assert chances[0] > 0.7
    assert chances[10] > 0.85
    assert model.predict(f"{opening}new shop", min_probability="50%") is None


def test_part_of_a_row_gets_the_frequencies_of_that_part():
    """The label needs all three cells, so the weights are large."""
    rng = random.Random(1)
    rows = [{name: rng.choice("xy") for name in "abc"} for _ in range(600)]
    model = train(rows, [(row["a"] == row["b"]) and row["c"] == "x" for row in rows])
    assert model.posterior({"a": "x", "b": "x", "c": "x"})[True] > 0.95
    assert model.posterior({"c": "x"})[True] == pytest.approx(0.5, abs=0.07)
    assert model.posterior({"a": "x"})[True] == pytest.approx(0.25, abs=0.07)


def test_rows_with_random_labels_give_no_sure_answers(make):
    rng = random.Random(1)
    rows = [[rng.random() for _ in range(8)] for _ in range(300)]
    model = make(rows[:150], rng.choices("ab", k=150))
    assert max(confidences(model, rows[150:])) < 0.9


def test_columns_that_repeat_one_another_are_not_believed_twice(make):
    rng = random.Random(1)
    rows, labels = [], []
    for _ in range(800):
        rank = rng.randrange(3)
        fare = (3 - rank) * 20 + rng.random()
        rows.append({"class": f"c{rank}", "deck": "ABC"[rank], "fare": fare})
        labels.append(rng.random() < [0.9, 0.5, 0.1][rank])
    assert max(confidences(NaiveBayes().fit(rows, labels), rows)) > 0.99
    chances = confidences(make(rows, labels), rows)
    assert 0.85 < max(chances) < 0.98


def test_probabilities_are_honest_on_new_examples(make):
    report = evaluate(make(*echoes(1000, 1)), *echoes(1000, 2))
    best_possible = -0.8 * math.log(0.8) - 0.2 * math.log(0.2)
    assert report.calibration_error < 0.06
    assert report.log_loss < best_possible + 0.03
