"""Every route to a score gives one answer, and the winner is always the exact one.

A new model adds logarithms in a loop. After many examples, or given a batch, it adds
packed integers. Fractions settle whatever is too close for those.
"""

import math
import random
import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from itertools import repeat

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayes_pure import BayesError, NaiveBayes, TextClassifier, calibrate, train
from tests import oracles
from tests.oracles import EVENT_MODELS
from tests.samples import WEIGHTS, drinks, nearly, reloaded, topics

ENOUGH_TO_PACK = 100


def table(count, seed):
    rng = random.Random(seed)
    notes, labels = topics(count, seed, classes=3)
    rows = [
        {
            "flag": rng.choice([0, 1, None]),
            "colour": rng.choice(["red", "green", f"shade{seed}", None]),
            "amount": rng.lognormvariate(0, 2),
            "doors": rng.choice([2, 3, 4, "5more", None]),
            "note": note,
        }
        for note in notes
    ]
    return rows, labels


def assert_routes_agree(model, examples):
    by_loop = [reloaded(model).posterior(example) for example in examples]
    winners = [belief.most_likely for belief in by_loop]
    repeats = ENOUGH_TO_PACK // len(examples)
    assert model.posterior_many(examples * repeats) == by_loop * repeats
    assert list(map(model.posterior, examples)) == by_loop
    assert list(map(model.predict, examples)) == winners
    assert model.predict_many(examples) == winners
    assert reloaded(model).predict_many(examples[:2]) == winners[:2]
    return by_loop


@pytest.mark.parametrize("classes", [2, 9])
@pytest.mark.parametrize("alpha", [None, "1e-30", 10**30])
@pytest.mark.parametrize("event_model", EVENT_MODELS)
def test_the_routes_agree_on_text(event_model, alpha, classes):
    weights = random.Random(1).choices(WEIGHTS, k=18)
    model = TextClassifier(event_model=event_model, alpha=alpha, pairs=classes == 2)
    model.fit(*topics(18, 1, classes), weights)
    texts = [*topics(3, 2, classes)[0], ""]
    for text, belief in zip(texts, assert_routes_agree(model, texts)):
        exact = model.exact_posterior(text)
        assert dict(belief) == nearly(exact)
        assert belief.most_likely == exact.most_likely


@pytest.mark.parametrize("amount", ["histogram", "gaussian", "count", "categorical"])
def test_the_routes_agree_on_rows(amount):
    weights = random.Random(1).choices(WEIGHTS, k=60)
    model = NaiveBayes(columns={"note": "text", "amount": amount})
    model.fit(*table(60, 1), weights)
    rows, _ = table(10, 2)
    for row, belief in zip(rows, assert_routes_agree(model, rows)):
        assert dict(belief) == nearly(model.explain(row).posterior)


@pytest.mark.parametrize("sample", [topics, drinks, table])
def test_the_routes_agree_after_training_or_calibrating(sample):
    examples, labels = sample(60, 1)
    blank = TextClassifier() if sample is topics else NaiveBayes()
    for model in (train(examples, labels), calibrate(blank, examples, labels)):
        assert_routes_agree(model, sample(5, 2)[0])


def close_texts(rng, labels):
    """Return a kind of model, its examples, another example and its likelihoods."""
    lessons = [(rng.choices("abcdefghijkl", k=8), label, 1) for label in labels]
    tokens = rng.choices("abcdefghijkl", k=9)
    likelihoods = oracles.text_likelihood("spread", 1, lessons, tokens)
    texts = [" ".join(its_tokens) for its_tokens, _, _ in lessons]
    return TextClassifier, texts, " ".join(tokens), [likelihoods]


def close_rows(rng, labels):
    rows = [rng.choices("abc", k=9) for _ in labels]
    row = [rng.choice(column) for column in zip(*rows)]
    likelihoods = [
        oracles.category_likelihood(1, list(zip(column, labels, repeat(1))), cell)
        for column, cell in zip(zip(*rows), row)
    ]
    return NaiveBayes, rows, row, likelihoods


@pytest.mark.parametrize("lead", ["0", "1e-30", "1e-14", "1e-7", "1e-4"])
@pytest.mark.parametrize("labels", ["xyxyx", "xyxyxz"])
@pytest.mark.parametrize("sample", [close_texts, close_rows])
def test_rounding_never_picks_the_winner(sample, labels, lead):
    """Choose priors that make two scores tie, or nearly, at a round logarithm.

    Rounded logarithms then often put the loser ahead. A row's may also lie either
    side of that round number, where their upper bits alone would tell them apart.
    """
    rng = random.Random(1)
    for leader in "xy" * 8:
        kind, examples, example, likelihoods = sample(rng, labels)
        score = Fraction(math.exp(-60))
        prior = {c: score / math.prod(each[c] for each in likelihoods) for c in "xy"}
        prior[leader] *= 1 + Fraction(lead)
        prior["z"] = score / 2
        prior["unused"] = 1 - sum(prior.values())
        model = kind(alpha=1, prior=prior).fit(examples, list(labels))

        winner = "x" if lead == "0" else leader
        assert model.predict(example) == winner
        assert model.predict_many([example] * 6) == [winner] * 6
        assert model.predict(example) == model.posterior(example).most_likely == winner
        assert model.posterior_many([example])[0].most_likely == winner
        assert model.explain(example).label == winner


@pytest.mark.parametrize("leader", ["a", "b"])
def test_a_lead_too_small_for_floats_still_wins_on_rows(leader):
    prior = {"a": 10**25, "b": 10**25, leader: 10**25 + 1}
    model = NaiveBayes(prior=prior).fit([[1.5, "red"], [7, "blue"]], ["a", "b"])
    rows = [[1.5, "red"], [7, "blue"], [None, None]] * 10
    assert model.predict_many(rows) == ["a", "b", leader] * 10


def test_a_tie_goes_to_the_label_that_sorts_first():
    for labels in (["b", 7, "a", 10], [10, "a", 7, "b"]):
        model = TextClassifier().fit(["x"] * 4, labels)
        assert model.predict("x") == 7
        assert model.predict_many(["x"] * 20) == [7] * 20


@pytest.mark.parametrize("alpha", [1, "1e-30"])
@pytest.mark.parametrize("third", [[], ["c"]])
def test_long_text_neither_underflows_nor_overflows(alpha, third):
    model = TextClassifier(event_model="multinomial", alpha=alpha)
    model.fit(["red", "blue"] + ["green"] * len(third), ["a", "b", *third])
    text = "red " * 20_000 + "blue " * 20_001
    odds = (1 + Fraction(alpha)) / Fraction(alpha)
    assert model.posterior(text).odds("b", "a") == pytest.approx(odds)
    assert model.predict_many(["red"] * 20 + [text, "red " * 20_000])[-2:] == ["b", "a"]
    assert model.posterior_many([text])[0].odds("b", "a") == pytest.approx(odds)
    assert model.predict(text) == "b"
    assert model.predict("blue " * 9000 + "red") == "b"
    assert model.posterior("red " * 9000 + "blue").most_likely == "a"


def test_a_class_with_a_prior_of_zero_never_wins():
    model = TextClassifier(prior={"a": 0, "b": 1}).fit(["red", "blue"], ["a", "b"])
    assert model.predict_many(["red"] * 20) == ["b"] * 20
    assert dict(model.posterior("red")) == {"a": 0, "b": 1}


short_texts = st.lists(st.sampled_from("abcdef"), max_size=6).map(" ".join)


@given(
    st.sampled_from(["spread", "presence", "multinomial", "bernoulli"]),
    st.lists(st.tuples(short_texts, st.sampled_from("xyz")), min_size=2, max_size=8),
    short_texts,
)
def test_without_smoothing_floats_and_fractions_agree_or_both_refuse(
    event_model, lessons, text
):
    model = TextClassifier(event_model=event_model, alpha=0).fit(*zip(*lessons))
    try:
        exact = model.exact_posterior(text)
    except BayesError:
        with pytest.raises(BayesError, match="impossible under every class"):
            model.predict(text)
    else:
        assert model.predict(text) == exact.most_likely
        assert dict(model.posterior(text)) == nearly(exact)


@pytest.mark.parametrize("sample", [topics, table])
def test_threads_can_predict_while_the_tables_are_built(sample):
    examples, labels = sample(150, 2)
    trained = train(examples, labels)
    for original in (trained, trained.plain()):
        expected = original.posterior_many(examples)
        model = reloaded(original)
        interval = sys.getswitchinterval()
        sys.setswitchinterval(1e-5)
        try:
            with ThreadPoolExecutor(8) as pool:
                winners = pool.map(model.predict, examples)
                beliefs = pool.map(model.posterior, examples)
        finally:
            sys.setswitchinterval(interval)
        assert list(beliefs) == expected
        assert list(winners) == [belief.most_likely for belief in expected]
