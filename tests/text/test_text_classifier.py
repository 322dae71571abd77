"""Known answers of the text classifier, and its refusals."""

import random
import tracemalloc
from collections import Counter
from fractions import Fraction

import pytest

from bayes_pure import BayesError, TextClassifier, tokenize


@pytest.fixture
def textbook(emails):
    return TextClassifier(event_model="presence", alpha=0).fit(*emails)


def test_the_textbook_filter(textbook):
    assert textbook.labels == ("ham", "spam")
    assert textbook.prior["spam"] == Fraction(3, 8)
    assert textbook.likelihood("Easy") == {
        "spam": Fraction(1, 3),
        "ham": Fraction(1, 5),
    }
    assert textbook.exact_posterior("easy")["spam"] == Fraction(1, 2)
    assert textbook.exact_posterior("money")["spam"] == Fraction(2, 3)
    assert textbook.posterior("easy money")["spam"] == pytest.approx(10 / 13)
    assert textbook.predict_many(["easy money", "see you at lunch"]) == ["spam", "ham"]


def test_a_prior_may_be_given(emails):
    even = TextClassifier(event_model="presence", alpha=0, prior={"spam": 1, "ham": 1})
    assert even.fit(*emails).exact_posterior("easy money")["spam"] == Fraction(50, 59)


@pytest.mark.parametrize("text", ["", "zzz qqq", "?!"])
def test_text_with_no_known_token_gets_the_prior(emails, text):
    model = TextClassifier().fit(*emails)
    assert model.exact_posterior(text)["spam"] == Fraction(3, 8)
    assert model.predict(text) == "ham"


def test_abstaining_is_exact_at_the_threshold(textbook):
    just_above = Fraction(10, 13) + Fraction(1, 10**30)
    assert textbook.predict("easy money", min_probability="10/13") == "spam"
    assert textbook.predict_many(["easy money"], min_probability=just_above) == [None]
    assert textbook.predict("easy money", min_probability="90%") is None


def test_a_model_of_one_class_predicts_it():
    model = TextClassifier().learn("hello", "only")
    assert model.predict_many(["hello", "goodbye"] * 5) == ["only"] * 10
    assert dict(model.posterior("hello")) == {"only": 1}


def test_fit_starts_afresh_and_learn_many_adds(emails):
    model = TextClassifier().fit(["minutes"], ["work"]).fit(*emails)
    assert model == TextClassifier().fit(*emails)
    assert model.learn_many(*emails).documents == {"ham": 10, "spam": 6}


def test_a_weight_of_zero_teaches_nothing():
    model = TextClassifier().fit(["a", "b"], ["x", "y"], [1, 0]).learn("c", "z", 0)
    assert model.unlearn("d", "x", 0) == TextClassifier().learn("a", "x")


@pytest.mark.parametrize(
    ("examples", "questions"),
    [
        (["我喜欢喝茶", "今天下大雨"], ["他想喝茶", "明天有雨"]),
        (["किताब", "पानी"], ["किताब", "पानी"]),
        (["👍", "👎"], ["wow👍", "wow👎"]),
        (["C", "R"], ["c", "r"]),
        (["iyi", "ışık"], ["İYİ", "IŞIK"]),
    ],
    ids=ascii,
)
def test_any_script(examples, questions):
    assert TextClassifier().fit(examples, [0, 1]).predict_many(questions) == [0, 1]


def test_pairs_see_word_order():
    texts, labels = ["dog bites man", "man bites dog"], ["usual", "news"]
    assert TextClassifier(pairs=True).fit(texts, labels).predict_many(texts) == labels


def test_a_custom_tokenizer_must_be_given_again():
    saved = TextClassifier(tokenizer=list).fit(["ab", "cd"], [0, 1]).to_json()
    with pytest.raises(BayesError, match="custom tokenizer"):
        TextClassifier.from_json(saved)
    model = TextClassifier.from_json(saved, tokenizer=list)
    assert (model.predict("dd"), model.predict_many(["aa", "dd"])) == (1, [0, 1])


def test_the_built_in_tokenizer_is_not_a_custom_one():
    model = TextClassifier(tokenizer=tokenize).learn("a", "x")
    assert TextClassifier.from_json(model.to_json()) == model
    with pytest.raises(BayesError, match="pass no other"):
        TextClassifier.from_json(model.to_json(), tokenizer=list)


def test_most_telling_includes_words_of_one_class(emails):
    # "you" is 3 of ham's 22 tokens and none of spam's 13. The vocabulary is 29.
    ratio = (3 + 1) / (22 + 29) / (1 / (13 + 29))
    telling = TextClassifier().fit(*emails).most_telling(1)
    assert telling["ham"] == {"you": pytest.approx(ratio)}
    assert telling["spam"] == {"cash": pytest.approx(2 / 42 / (1 / 51))}


def test_equally_telling_words_come_in_alphabetical_order():
    model = TextClassifier(event_model="multinomial").fit(["c b d a", "e"], [0, 1])
    assert list(model.most_telling(3)[0]) == ["a", "b", "c"]


def test_memory_follows_the_vocabulary_when_fitting_generators():
    texts = (f"word{n % 10}" + " " * 2000 for n in range(10_000))
    tracemalloc.start()
    model = TextClassifier().fit(texts, iter([0, 1] * 5000))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert model.documents == {0: 5000, 1: 5000}
    assert peak < 10_000 * 2000 / 3


def test_unlearning_cannot_leave_a_token_in_two_of_one_document():
    model = TextClassifier(event_model="presence")
    model.fit(["money", "money", "lunch"], ["spam", "spam", "ham"])
    with pytest.raises(BayesError, match="never learned"):
        model.unlearn("", "spam")
    assert model.documents == {"ham": 1, "spam": 2}


def test_a_heavy_unlearning_cannot_strand_a_rare_token():
    model = TextClassifier().fit(["rare", ""], ["x", "x"], [4, 6])
    with pytest.raises(BayesError, match="never learned"):
        model.unlearn("", "x", 7)
    assert model.unlearn("", "x", 6).documents == {"x": 4}


def test_a_class_cannot_be_unlearned_from_under_its_tokens():
    model = TextClassifier(event_model="multinomial").fit(["a a", "b"], ["x", "y"])
    with pytest.raises(BayesError, match="never learned"):
        model.unlearn("a", "x")
    assert model.unlearn("a a", "x").labels == ("y",)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda m: m.fit(["a", "b"], ["x"]), BayesError, "fewer labels"),
        (lambda m: m.fit(["a"], ["x"], [1, 1]), BayesError, "more weights"),
        (lambda m: m.fit([], []), BayesError, "no examples"),
        (lambda m: m.fit("ab", ["x", "y"]), TypeError, "texts must be a list"),
        (lambda m: m.learn_many(["a", None], ["x", "x"]), TypeError, "must be a str"),
        (lambda m: m.learn_many(["a", "b"], [1, True]), BayesError, "mix True"),
        (lambda m: m.learn("a", None), TypeError, "a label must be"),
        (lambda m: m.learn(b"a", "new"), TypeError, "must be a str"),
        (lambda m: m.learn("a", "spam", -1), BayesError, "0 or more"),
        (lambda m: m.unlearn("easy lunch", "spam"), BayesError, "never learned"),
        (lambda m: m.unlearn("easy", "other"), BayesError, "only 0 were learned"),
        (lambda m: m.predict(["easy", "money"]), TypeError, "predict_many"),
        (lambda m: m + TextClassifier(alpha=5), BayesError, "alpha differs"),
        (lambda m: m.likelihood("zzz"), BayesError, "not a token"),
        (lambda m: m.likelihood("easy money"), BayesError, "not a token"),
    ],
)
def test_a_refusal_is_clear_and_changes_nothing(emails, call, error, message):
    model, untouched = TextClassifier().fit(*emails), TextClassifier().fit(*emails)
    with pytest.raises(error, match=message):
        call(model)
    assert model == untouched
    assert model.posterior("easy lunch") == untouched.posterior("easy lunch")


@pytest.mark.parametrize(
    ("settings", "error", "message"),
    [
        ({"event_model": "bernouli"}, BayesError, "did you mean 'bernoulli'"),
        ({"event_model": "complement", "alpha": 0}, BayesError, "must be above 0"),
        ({"prior": {"x": 1}}, BayesError, "no weight for the label 'y'"),
        ({"prior": {"x": 0, "y": 0, "z": 1}}, BayesError, "0 to every label learned"),
        ({"alpha": 0}, BayesError, "alpha above 0"),
        ({"pairs": "yes"}, TypeError, "True or False"),
        ({"tokenizer": "words"}, TypeError, "must be a function"),
        ({"tokenizer": str.lower}, TypeError, "must return a list of str"),
        ({"tokenizer": str.encode}, TypeError, "must return a list of str"),
    ],
)
def test_unusable_settings_are_refused(settings, error, message):
    with pytest.raises(error, match=message):
        TextClassifier(**settings).fit(["a", "b"], ["x", "y"]).predict("a b")


def test_an_untrained_model_cannot_predict():
    with pytest.raises(BayesError, match="no examples"):
        TextClassifier().predict("a")


@pytest.mark.parametrize("seed", range(10))
def test_unlearn_refuses_just_what_would_leave_impossible_counts(seed):
    rng = random.Random(seed)
    chances = {"a": 0.9, "b": 0.5, "c": 0.3}
    texts = [[t for t in chances if rng.random() < chances[t]] for _ in range(20)]
    model = TextClassifier().fit(map(" ".join, texts), ["x"] * 20).learn("a", "y")
    documents, counts = 20, Counter(token for text in texts for token in text)
    for _ in range(60):
        tokens = [token for token in chances if rng.random() < 0.3]
        weight = rng.choice([1, 1, 1, 2, 6])
        left = [counts[token] - weight * (token in tokens) for token in chances]
        if all(0 <= count <= documents - weight for count in left):
            model.unlearn(" ".join(tokens), "x", weight)
            documents, counts = documents - weight, dict(zip(chances, left))
        else:
            with pytest.raises(BayesError, match="cannot unlearn"):
                model.unlearn(" ".join(tokens), "x", weight)
    assert model.documents.get("x", 0) == documents


def test_a_class_that_went_and_came_back_can_unlearn_repeats():
    model = TextClassifier(event_model="multinomial").learn("a", "x").unlearn("a", "x")
    model.learn_many(["a a a", "b"], ["x", "x"])
    assert list(model.unlearn("b", "x").vocabulary) == ["a"]
