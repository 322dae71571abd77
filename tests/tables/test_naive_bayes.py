"""The classifier of rows: its columns, its batches and its refusals."""

import math
import random
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayes_pure import BayesError, NaiveBayes

ROWS = [
    {"size": 1.0, "colour": "red"},
    {"size": 3.0, "colour": "red"},
    {"size": 5.0, "colour": "green"},
    {"size": 7.0, "colour": "green"},
]
LABELS = ["a", "a", "b", "b"]


def mixed(kind="histogram"):
    return NaiveBayes(columns={"size": kind}).fit(ROWS, LABELS)


def test_mixed_columns_give_fractions():
    model = NaiveBayes().fit(ROWS, LABELS)
    assert model.columns == {"size": "histogram", "colour": "categorical"}
    # The first bin gives 17/48 against 7/48, and "red" gives 3/4 against 1/4.
    assert model.exact_posterior({"size": 1.5, "colour": "red"})["a"] == Fraction(
        51, 58
    )


def test_a_kind_may_be_named_for_some_columns_for_each_or_for_all():
    def kinds(columns):
        model = NaiveBayes(columns=columns).fit([[10, 2], [20, 3]], ["a", "b"])
        return list(model.columns.values())

    assert kinds({1: "gaussian"}) == ["histogram", "gaussian"]
    assert kinds(["categorical", "gaussian"]) == ["categorical", "gaussian"]
    assert kinds("count") == ["count", "count"]


def test_learning_adds_a_new_key():
    model = mixed().learn({"ripe": True}, "a")
    rows = [{**row, "ripe": None} for row in ROWS] + [{"ripe": True}]
    assert model.columns["ripe"] == "bernoulli"
    assert model == NaiveBayes(**model.settings).fit(rows, [*LABELS, "a"])
    assert model.unlearn({"ripe": True}, "a") == mixed()


def test_most_telling():
    assert mixed().most_telling(2)["a"] == {
        "colour = red": pytest.approx(3),
        "size = 1": pytest.approx(17 / 7),
    }
    telling = mixed("gaussian").most_telling()
    assert list(telling["a"]) == ["size near 2", "colour = red"]


def test_most_telling_weighs_the_other_classes_by_their_size():
    rows = [[1], [1], [0], [0], [0], [1], [0]]
    model = NaiveBayes().fit(rows, list("aabbbcc"))
    elsewhere = (3 * 1 / 5 + 2 * 2 / 4) / 5
    assert model.most_telling()["a"] == {
        "column 0 = 1": pytest.approx(3 / 4 / elsewhere)
    }


@pytest.mark.parametrize("kind", ["histogram", "gaussian"])
def test_batches_agree_with_single_rows_of_any_shape(kind):
    rng = random.Random(1)
    rows = [
        {
            "size": rng.choice([4, rng.uniform(0, 8), None]),
            "colour": rng.choice(["red", None]),
        }
        for _ in range(100)
    ]
    without_gaps = [{name: cell for name, cell in row.items() if cell} for row in rows]
    shuffled = [dict(rng.sample(list(row.items()), 2)) for row in rows]
    expected = list(map(mixed(kind).predict, rows))
    for batch in (rows, without_gaps, shuffled, iter(rows)):
        assert mixed(kind).predict_many(batch) == expected


odd_cells = st.sampled_from(
    [None, 0, 1, 0.0, -0.0, 1.0, 2.5, -7, 1e-120, 1e120, 10**30, math.nan, True, "3"]
)
odd_rows = st.tuples(odd_cells | st.floats(-9, 9), st.floats(-9, 9))


@given(
    st.sampled_from([None, "gaussian"]),
    st.lists(st.tuples(odd_rows, st.sampled_from("abc")), min_size=1),
)
def test_batches_of_odd_cells_agree_with_single_rows(kind, lessons):
    rows, labels = zip(*lessons)
    streamed = NaiveBayes(columns=kind)
    for row, label in lessons:
        streamed.learn(row, label)
    model = NaiveBayes(columns=kind).fit(rows, labels)
    assert model == streamed
    assert model.predict_many(rows) == list(map(streamed.predict, rows))


@pytest.mark.parametrize("kind", ["histogram", "gaussian"])
@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda m: m.predict({"sise": 1}), BayesError, "did you mean 'size'"),
        (lambda m: m.predict_many([{"sise": 1}]), BayesError, "did you mean 'size'"),
        (lambda m: m.predict([1.0, "red"]), BayesError, "as a mapping"),
        (lambda m: m.predict(ROWS), TypeError, "predict_many"),
        (lambda m: m.predict("red"), TypeError, "a list or a mapping"),
        (lambda m: m.predict({1.0, "red"}), TypeError, "a list or a mapping"),
        (lambda m: m.predict({"size": [1, 2]}), TypeError, "not one value"),
        (lambda m: m.predict_many(ROWS[0]), TypeError, "not one mapping"),
        (lambda m: m.likelihood("colour", "violet"), BayesError, "is skipped"),
        (lambda m: m.fit([[1, 0], [1]], ["a", "b"]), BayesError, "has 1 cells, not 2"),
        (lambda m: m.fit([{"sise": 1}], ["a"]), BayesError, "no column 'size'"),
        (lambda m: m.learn({"size": 1e300}, "a"), BayesError, "below 1e300"),
        (lambda m: m.learn({"size": math.inf}, "a"), BayesError, "below 1e300"),
        (lambda m: m.learn({"new": 1, "size": -1e300}, "a"), BayesError, "below 1e300"),
        (lambda m: m.learn_many([{"size": 10**400}], ["a"]), BayesError, "below 1e300"),
        (lambda m: m.unlearn({"size": 2.0}, "a", 2), BayesError, "never learned"),
        (lambda m: m.unlearn(ROWS[3], "a"), BayesError, "never learned"),
        (lambda m: m.unlearn({"colour": "red"}, "a"), BayesError, "never learned"),
        (lambda m: m.unlearn({"new": 1}, "a"), BayesError, "no column 'new'"),
    ],
)
def test_a_refusal_is_clear_and_changes_nothing(kind, call, error, message):
    model = mixed(kind)
    with pytest.raises(error, match=message):
        call(model)
    assert model.to_json() == mixed(kind).to_json()


@pytest.mark.parametrize(
    ("kind", "cell", "message"),
    [
        ("gaussian", "n/a", "is 'gaussian', so it cannot hold 'n/a'"),
        ("count", "n/a", "is 'count', so it cannot hold 'n/a'"),
        ("count", -1, "cannot hold -1"),
        ("bernoulli", 2, "takes 0 or 1"),
    ],
)
def test_a_named_kind_refuses_what_it_cannot_hold(kind, cell, message):
    model = NaiveBayes(columns={"x": kind}).fit([{"x": 0}, {"x": 1}], ["a", "b"])
    before = model.to_json()
    row = {"new": 1, "x": cell}
    for call in (
        lambda: model.predict({"x": cell}),
        lambda: model.learn(row, "c"),
        lambda: model.learn_many([{"new": 1, "x": 1}, row], ["c", "a"]),
        lambda: model.fit([row], ["a"]),
    ):
        with pytest.raises(BayesError, match=message):
            call()
        assert model.to_json() == before


@pytest.mark.parametrize("columns", ["gausian", ["gausian"], {"size": "gausian"}])
def test_a_misspelt_kind_is_refused(columns):
    with pytest.raises(BayesError, match="did you mean 'gaussian'"):
        NaiveBayes(columns=columns)


def test_models_of_rows_with_different_widths_cannot_be_added():
    with pytest.raises(BayesError, match="has 1 cells, not 2"):
        NaiveBayes().learn([1, 2], "a") + NaiveBayes().learn([1], "a")


def test_changing_the_settings_that_it_gave_leaves_a_model_alone():
    model = NaiveBayes(columns={"y": "categorical"}).fit([{"y": 1}], ["a"])
    model.settings["columns"]["x"] = "gaussian"
    assert model.settings["columns"] == {"y": "categorical"}
    assert model.learn({"x": 2.5}, "a").columns["x"] == "histogram"
