"""`calibrate`, and the `Calibrated` that it returns."""

import math
import pickle
import random

import pytest

from bayes_pure import (
    BayesError,
    Calibrated,
    NaiveBayes,
    TextClassifier,
    calibrate,
    evaluate,
    load,
    train,
    tune,
)
from tests.samples import echoes, reloaded, topics

ECHO = "good0 good1 good2 good3 good4"


@pytest.fixture(scope="module")
def trusted():
    return calibrate(TextClassifier(), *echoes(2000, 5))


def test_it_undoes_double_counting(trusted):
    assert trusted.model.posterior(ECHO)["good"] > 0.99
    assert trusted.posterior(ECHO)["good"] == pytest.approx(0.8, abs=0.03)
    assert trusted.predict(ECHO, min_probability=0.7) == "good"
    assert trusted.predict(ECHO, min_probability=0.9) is None


def test_it_leaves_the_counts_and_the_given_model_alone():
    blank = TextClassifier(alpha=2)
    calibrated = calibrate(blank, *echoes(50, 1))
    assert calibrated.model == TextClassifier(alpha=2).fit(*echoes(50, 1))
    assert blank == TextClassifier(alpha=2)


def test_rows_calibrate_too():
    texts, labels = echoes(2000, 6)
    model = calibrate(NaiveBayes(), [text.split()[:5] for text in texts], labels)
    assert model.posterior(ECHO.split())["good"] == pytest.approx(0.8, abs=0.03)


def test_it_keeps_the_winners_and_is_never_surer_than_the_counts():
    # So much smoothing makes the counts too modest, which tempts it to sharpen them.
    model = calibrate(
        TextClassifier(event_model="multinomial", alpha=30), *topics(300, 1)
    )
    texts, _ = topics(100, 2)
    assert model.predict_many(texts) == model.model.predict_many(texts)
    for tempered, counted in zip(
        model.posterior_many(texts), model.model.posterior_many(texts)
    ):
        assert tempered.most_likely == counted.most_likely
        assert max(tempered.values()) <= max(counted.values())


def test_it_finds_that_longer_texts_only_repeat_themselves():
    def repeats(seed):
        rng = random.Random(seed)
        texts, labels = echoes(1500, seed)
        clues = [text.split()[0] for text in texts]
        return [f"{clue} " * rng.choice([4, 16, 64]) for clue in clues], labels

    texts, labels = repeats(1)
    texts = [f"{text} id{n}" for n, text in enumerate(texts)]
    model = calibrate(TextClassifier(event_model="multinomial"), texts, labels)
    for length in (4, 16, 64):
        chance = model.posterior("good0 " * length + "new")["good"]
        assert chance == pytest.approx(0.8, abs=0.05)
    assert evaluate(model, *repeats(2)).calibration_error < 0.04


@pytest.mark.package_only
def test_the_fit_finds_the_divisor_that_made_the_labels():
    from bayes_pure._core.scoring import Calibration, recalibrated

    def divisor(clues, lead):
        return 0.5 * clues**0.8 + 0.1 * lead

    rng = random.Random(1)
    tests = []
    for _ in range(6000):
        clues = rng.choice([4, 4, 16, 64])
        lead = rng.expovariate(0.3) * clues**0.8
        is_wrong = rng.random() < 1 / (1 + math.exp(lead / divisor(clues, lead)))
        tests.append(([0, -lead], (lead, 0, clues, clues), int(is_wrong), 1))
    fitted = recalibrated(Calibration(3, 0.8, 0.02), tests)
    for clues in (4, 16, 64):
        for lead in (clues**0.8, 4 * clues**0.8):
            found = fitted.divisor((lead, 0, clues, clues))
            assert found == pytest.approx(divisor(clues, lead), rel=0.15)


def test_with_nothing_to_hold_out_it_allows_for_luck():
    # The first guess is T = 1 and κ = 0.05. With N = 0, T is multiplied by 1 + 8/2,
    # and κ gains 3/2.
    model = calibrate(TextClassifier(), ["a", "b"], [0, 1])
    lead = math.log(model.model.posterior("b").odds(1, 0))
    assert model.temperature == 5
    assert math.log(model.posterior("b").odds(1, 0)) == pytest.approx(
        lead / (5 + 1.55 * lead)
    )


def test_it_copes_with_examples_that_are_impossible_when_held_out():
    rows = [[n % 2, f"k{(n + 1) // 2}"] for n in range(60)]
    model = calibrate(NaiveBayes(alpha=0), rows, [n % 2 for n in range(60)])
    assert dict(model.posterior([1, None])) == {0: 0, 1: 1}


def test_it_saves_and_pickles(trusted, tmp_path):
    assert reloaded(trusted) == pickle.loads(pickle.dumps(trusted)) == trusted
    trusted.save(tmp_path / "model.json")
    assert load(tmp_path / "model.json") == trusted
    unwrapped = TextClassifier.load(tmp_path / "model.json")
    assert unwrapped.posterior(ECHO) == trusted.posterior(ECHO)
    assert unwrapped.plain() == trusted.model


def test_its_model_goes_on_learning(trusted):
    model = reloaded(trusted)
    model.model.learn("minutes of the meeting", "work", 5000)
    assert model.predict("minutes") == "work"
    assert model != trusted


def test_a_tempering_may_be_given(emails):
    textbook = TextClassifier(event_model="presence", alpha=0).fit(*emails)
    model = Calibrated(textbook, 3, 0.5)
    assert (model.temperature, model.exponent) == (3, 0.5)
    log_odds = math.log(model.posterior("easy money honey").odds("spam", "ham"))
    assert log_odds == pytest.approx(math.log(10 / 3) / (3 * math.sqrt(2)))
    assert model != Calibrated(textbook, 3, 0.6)
    for temperature, exponent in [(0, 0.5), (1, -0.1), (1, 1.1), (1e10, 0)]:
        with pytest.raises(BayesError, match="temperature must be"):
            Calibrated(textbook, temperature, exponent)


def test_a_wrapper_around_a_trained_model_saves_both_temperings():
    model = Calibrated(train(*echoes(100, 1)), 30, 0)
    copy = reloaded(model)
    assert copy == model
    assert copy.posterior(ECHO) == model.posterior(ECHO) != model.model.posterior(ECHO)
    assert copy.model.posterior(ECHO) == model.model.posterior(ECHO)


@pytest.mark.parametrize("function", [calibrate, tune])
def test_a_trained_model_is_not_silently_made_a_plain_one(function):
    with pytest.raises(BayesError, match=r"only its settings would be used.*plain"):
        function(train(*echoes(20, 1)), *echoes(20, 1))
