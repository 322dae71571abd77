"""An exported module gives its model's answers, and holds nothing else."""

import ast
import json
import os
import random
import runpy
import subprocess
import sys
from datetime import date, timedelta
from itertools import combinations
from pathlib import Path

import pytest

import bayes_pure
from bayes_pure import (
    BayesError,
    NaiveBayes,
    TextClassifier,
    ThompsonSampler,
    calibrate,
    export,
    mail_text,
    train,
)
from bayes_pure._joining.library import core_file

SAVED = Path(__file__).parents[1] / "saved"
ODD = ['"""', "\\", "a\nb", "a\0nb", "a\0-b", "a|1|2", "a: b", "\r", "\ud800", "\u202e"]


def made_up_texts(size, seed, classes="abcd"):
    """Each class has favourites, and the other words are noise."""
    rng = random.Random(seed)
    labels = rng.choices(classes, weights=range(1, len(classes) + 1), k=size)

    def word(label):
        favoured = rng.choice([label, label, rng.choice(classes)])
        return rng.choice(
            [f"{favoured}word{rng.randrange(9)}", f"n{rng.randrange(900)}"]
        )

    lengths = rng.choices([1, 3, 8, 30], k=size)
    texts = [" ".join(word(c) for _ in range(n)) for c, n in zip(labels, lengths)]
    return texts, labels


def made_up_rows(size, seed):
    rng = random.Random(seed)
    texts, labels = made_up_texts(size, seed, classes="abc")
    rows = []
    for text, label in zip(texts, labels):
        place = "abc".index(label)
        row = {
            "grams": rng.choice([rng.gauss(place, 1), f"{place}.5", "unweighed"]),
            "height": rng.gauss(1e6 + place, 1 + place),
            "colour": rng.choice(["red", "green", ODD[place], rng.choice(ODD), 0]),
            "zip": 10001 + rng.choice([place, 7]),
            "ripe": rng.random() < 0.2 + place / 4,
            "day": date(2020, 1, 1) + timedelta(rng.randrange(30 + 30 * place)),
            "pips": rng.randrange(2 + place),
            "spots": rng.randrange(3),
            "note": text,
            "note: x": rng.choice(["p", "q", "pqr"[place]]),
            "farm": "ours",
            "empty": None,
        }
        rows.append({k: None if rng.random() < 0.1 else v for k, v in row.items()})
    return rows, labels


TEXTS, ROWS = made_up_texts(300, seed=1), made_up_rows(200, seed=1)
NEW_TEXTS = [*made_up_texts(120, seed=2)[0], "", "zebra", "aword1 " * 40, "喝茶 aword1"]
NEW_ROWS = made_up_rows(80, seed=2)[0]
NEW_ROWS += [dict(list(row.items())[n % 12 :][:3]) for n, row in enumerate(NEW_ROWS)]
NEW_ROWS += [{}, {"farm": "theirs"}, {"ripe": 7}, {"height": 1e12}, {"empty": "x"}]
KINDS = {
    "height": "gaussian",
    "zip": "categorical",
    "pips": "count",
    "spots": "count",
    "note": "text",
}
PRIOR = {"a": 5, "b": 1, "c": 0, "d": 1}


@pytest.fixture
def exported(tmp_path):
    def module_of(model, **options):
        export(model, tmp_path / "sorter.py", **options)
        return runpy.run_path(tmp_path / "sorter.py")

    return module_of


def check_agreement(model, module, examples):
    assert module["LABELS"] == tuple(model.labels)
    for example in examples:
        belief = model.posterior(example)
        assert module["posterior"](example) == pytest.approx(dict(belief), abs=0.005)
        best, second = [*sorted(belief.values(), reverse=True), 0][:2]
        for least in (None, 0.3, 0.8):
            if best - second > 0.01 and abs(best - (least or 0)) > 0.005:
                right = model.predict(example, min_probability=least)
                assert module["predict"](example, min_probability=least) == right


def train_like(blank, texts, labels):
    return train(texts, labels, model=blank)


def taught():
    model = train(*TEXTS)
    model.learn_many(["new things", "aword1 things"] * 3, ["0", "b"] * 3)
    return model


TEXT_MODELS = {
    "trained": lambda: train(*TEXTS),
    "taught a new class": taught,
    "trained, with a prior": lambda: train(*TEXTS, model=TextClassifier(prior=PRIOR)),
    "trained multinomial pairs": lambda: train(
        *TEXTS, model=TextClassifier(event_model="multinomial", pairs=True)
    ),
    "trained Bernoulli": lambda: train(
        *TEXTS, model=TextClassifier(event_model="bernoulli")
    ),
    "calibrated": lambda: calibrate(TextClassifier(prior=PRIOR).fit(*TEXTS), *TEXTS),
    "weighted": lambda: TextClassifier(pairs=True).fit(*TEXTS, weights=["1/3"] * 300),
    "one class": lambda: train(["a b", "c"], [7, 7]),
    **{
        name: lambda name=name: TextClassifier(event_model=name).fit(*TEXTS)
        for name in ("spread", "presence", "multinomial", "bernoulli", "complement")
    },
}


@pytest.mark.parametrize("name", TEXT_MODELS)
def test_a_text_model_agrees(exported, name):
    model = TEXT_MODELS[name]()
    check_agreement(model, exported(model), NEW_TEXTS)


@pytest.mark.parametrize(
    "make",
    [
        lambda: train(*ROWS),
        lambda: train(*ROWS, model=NaiveBayes(columns=KINDS)),
        lambda: NaiveBayes(columns=KINDS).fit(*ROWS),
    ],
    ids=["trained", "trained, with kinds", "plain"],
)
def test_a_row_model_agrees(exported, make):
    model = make()
    check_agreement(model, exported(model), NEW_ROWS)


def test_with_no_known_clue_a_tie_in_the_prior_stays_one(exported):
    even = TextClassifier(prior=dict.fromkeys("abcd", 1))
    module = exported(train(*TEXTS, model=even))
    assert module["posterior"]("zebra") == dict.fromkeys("abcd", 0.25)


def test_rows_may_go_by_position_and_have_shortened_numbers(exported):
    rng = random.Random(1)
    rows = [[rng.gauss(n % 2, 1), "xy"[n % 2]] for n in range(3100)]
    model = NaiveBayes().fit(rows, [True, False] * 1550)
    module = exported(model)
    check_agreement(model, module, [(number, None) for number, _ in rows[:400]])
    with pytest.raises(ValueError, match="a row has 1 cells, not 2"):
        module["predict"]([1])


@pytest.mark.parametrize("name", ["text-1", "turkish-pairs-1", "trained-text-2"])
def test_a_model_from_an_earlier_release_agrees(exported, name):
    data = json.loads((SAVED / f"{name}.json").read_bytes())
    data.get("corrections", {})["lessons"] = []
    model = TextClassifier.from_json(json.dumps(data))
    check_agreement(model, exported(model), ["easy money", "lunch", "cash now", "IŞIK"])


@pytest.mark.parametrize("data", [TEXTS, ROWS], ids=["texts", "rows"])
@pytest.mark.parametrize("is_cut", [False, True])
def test_one_model_gives_the_same_bytes(tmp_path, data, is_cut):
    model = train(*data)
    export(model, tmp_path / "a.py")
    max_size = (tmp_path / "a.py").stat().st_size * 4 // 5 if is_cut else None
    model.save(tmp_path / "m.json")
    export(model, tmp_path / "a.py", max_size=max_size)
    code = (
        "import sys, bayes_pure as b; "
        f"b.export(b.load(sys.argv[1]), sys.argv[2], max_size={max_size!r})"
    )
    command = [sys.executable, "-c", code, tmp_path / "m.json", tmp_path / "b.py"]
    subprocess.run(command, check=True, cwd=Path(bayes_pure.__file__).parents[1])
    assert (tmp_path / "a.py").read_bytes() == (tmp_path / "b.py").read_bytes()


def test_labels_names_and_values_stay_data(exported, tmp_path):
    rows = [dict.fromkeys(ODD, f"<{odd}>") for odd in ODD]
    model = train(rows * 3, ODD * 3)
    module = exported(model)
    assert [module["predict"](row) for row in rows] == ODD
    check_agreement(model, module, rows)
    source = (tmp_path / "sorter.py").read_bytes().decode()
    assert not {"\r", "\0", "\u202e"} & set(source)
    assert not [line for line in source.split("\n") if line != line.rstrip()]


def test_every_line_of_the_table_is_found(exported):
    table = exported(train(*TEXTS))["MODEL"].table
    for line in table.lines.strip("\n").split("\n"):
        clue, counted, weights = line.split("|")
        assert (table.counted[clue] is not None) == bool(counted)
        assert bool(table.weights[clue]) == bool(weights)
        assert table.counted[clue + "!"] is table.counted[clue + "\0"] is None


def test_a_tie_goes_as_in_the_model(exported):
    texts = ["b e a", "c a d", "g d f", "f d b", "a d g", "g d f"]
    model = TextClassifier(event_model="presence").fit(
        texts, ["p", "q", "p", "q", "p", "q"]
    )
    predict = exported(model)["predict"]
    assert predict("b d e f") == model.predict("b d e f") == "p"
    for size in range(8):
        for text in map(" ".join, combinations("abcdefg", size)):
            assert predict(text) == model.predict(text)


@pytest.mark.parametrize("make", [TextClassifier.fit, train_like])
def test_rounding_does_not_add_up_over_repeated_words(exported, make):
    model = make(TextClassifier(event_model="multinomial"), *TEXTS)
    words = sorted(model.vocabulary)[:40]
    texts = [f"{a} {b} " * 1000 for a, b in combinations(words, 2)]
    check_agreement(model, exported(model), texts[::9])


def test_it_takes_costs_percentages_and_many_examples(exported):
    model = TextClassifier().fit(*TEXTS)
    predict_many = exported(model)["predict_many"]
    for options in ({}, {"min_probability": "90%"}, {"costs": {"a": 9, "d": "1/2"}}):
        expected = model.predict_many(NEW_TEXTS, **options)
        assert predict_many(iter(NEW_TEXTS), **options) == expected
        assert not options or expected != model.predict_many(NEW_TEXTS)
    for costs in ({"z": 1}, dict.fromkeys("abcd", 0), {"a": -1}):
        with pytest.raises(ValueError, match="cost"):
            predict_many(["x"], costs=costs)
    with pytest.raises(TypeError, match="give a list"):
        predict_many("one text")


def test_what_was_unlearned_is_not_exported(exported, tmp_path):
    secrets = ["hunter2 aword1", "hunter2 aword1 again"]
    model = train(TEXTS[0] + secrets, [*TEXTS[1], "d", "d"])
    exported(model.unlearn(secrets[0], "d").unlearn(secrets[1], "d"))
    assert "hunt" not in (tmp_path / "sorter.py").read_text("utf-8")


def test_the_module_is_plain_and_typed(exported, tmp_path):
    module = exported(TextClassifier().fit(["yes", "no"], [True, False]))
    assert module["predict"]("yes") is True
    assert module["Label"] is bool
    source = (tmp_path / "sorter.py").read_text("utf-8")
    assert source.split("# fmt: off")[0].count("\n") <= 600
    nodes = list(ast.walk(ast.parse(source)))
    names = {node.id for node in nodes if isinstance(node, ast.Name)}
    names |= {node.name for node in nodes if isinstance(node, ast.alias)}
    assert not names & {"exec", "eval", "open", "os", "pickle", "base64", "Fraction"}
    assert "mail_text" not in module


def test_a_mail_model_takes_its_reader_along(exported):
    page = b"Content-Type: text/html\n\n<p>F<b>ree</b> cash<i hidden>lunch</i>"
    messages = [page, b"Subject: =?utf-8?Q?caf=C3=A9?=\n\nlunch"]
    model = train(map(mail_text, messages), ["spam", "ham"])
    model.reading = {"encoding": "koi8-r"}
    module = exported(model)
    assert list(map(module["mail_text"], messages)) == list(map(mail_text, messages))
    assert module["predict"](module["mail_text"](page)) == "spam"
    assert 'mail_text(bytes_of_a_message, "koi8-r")' in module["__doc__"]


def test_clues_are_ranked_by_their_log_odds(exported):
    texts = ["cash now", "cash now", "cash", "lunch now", "lunch", "lunch"]
    module = exported(
        TextClassifier(event_model="presence").fit(texts, [1, 1, 1, 0, 0, 0])
    )
    # With one added to each count: cash is 4 to 1, and now is 3 to 2.
    assert module["explain"]("now cash, zebra") == [("cash", 1.39), ("now", 0.41)]
    assert module["explain"]("now lunch", most=2) == [("lunch", 1.39), ("now", -0.41)]


@pytest.mark.parametrize(
    ("data", "kinds", "example"),
    [(TEXTS, None, "aword1 aword1 bword2 n5"), (ROWS, KINDS, NEW_ROWS[3])],
    ids=["texts", "rows"],
)
def test_a_trained_models_clues_add_up_as_its_own_do(exported, data, kinds, example):
    model = train(*data, model=NaiveBayes(columns=kinds) if kinds else None)
    explanation = model.explain(example)
    belief = explanation.posterior
    winner, rival = sorted(belief, key=belief.get, reverse=True)[:2]
    leads = [clue.strength(winner, rival) for clue in explanation.clues]
    effects = [effect for _, effect in exported(model)["explain"](example, most=999)]
    assert sum(effects) == pytest.approx(sum(leads), abs=0.1)


def test_a_small_file_keeps_the_clues_that_matter(exported, tmp_path):
    model = train(*made_up_texts(2000, seed=1))
    exported(model)
    size = (tmp_path / "sorter.py").stat().st_size
    code = (tmp_path / "sorter.py").read_bytes().index(b'lines="""')
    limit = code + (size - code) // 20
    module = exported(model, max_size=limit)
    assert limit - 500 < (tmp_path / "sorter.py").stat().st_size <= limit
    texts, labels = made_up_texts(500, seed=2)
    errors = sum(module["predict"](t) != label for t, label in zip(texts, labels))
    assert errors <= bayes_pure.evaluate(model, texts, labels).errors + 10


@pytest.mark.parametrize(
    ("model", "options", "error", "message"),
    [
        (
            TextClassifier(tokenizer=str.split).fit(["a"], [1]),
            {},
            BayesError,
            "custom tokenizer",
        ),
        (TextClassifier(alpha=0).fit(["a"], [1]), {}, BayesError, "alpha=0"),
        (TextClassifier(), {}, BayesError, "no examples"),
        (
            NaiveBayes(columns="gaussian").fit([[0], [1e-200]], [1, 1]),
            {},
            BayesError,
            "column 0",
        ),
        (
            NaiveBayes().fit(
                [{"a": "b = c", "a = b": "c"}, {"a": "x", "a = b": "x"}], [1, 2]
            ),
            {},
            BayesError,
            "rename one",
        ),
        (ThompsonSampler(["A", "B"]), {}, TypeError, "only a TextClassifier"),
        (train(["a"], [1]), {"max_size": "9kB"}, BayesError, "9,000 bytes leave no"),
        (train(["a"], [1]), {"max_size": "9 KiB"}, BayesError, "9,216 bytes leave no"),
        (train(["a"], [1]), {"max_size": "-1"}, BayesError, "written as 300kB"),
        (train(["a"], [1]), {"max_size": 0.5}, TypeError, "whole number or text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_exported_is_named(tmp_path, model, options, error, message):
    with pytest.raises(error, match=message):
        export(model, tmp_path / "sorter.py", **options)
    assert not os.listdir(tmp_path)


def test_remembered_lessons_are_not_lost_in_silence(tmp_path):
    with pytest.raises(BayesError, match="lessons that this model remembers"):
        export(bayes_pure.load(SAVED / "taught-rows-2.json"), tmp_path / "sorter.py")


def test_a_vendored_librarys_model_must_be_saved_first(tmp_path):
    (tmp_path / "core.py").write_text(core_file(), encoding="utf-8")
    model = runpy.run_path(tmp_path / "core.py")["train"](*TEXTS)
    with pytest.raises(
        TypeError, match=r"save it, and open that with bayes_pure\.load"
    ):
        export(model, tmp_path / "sorter.py")


def test_somebody_elses_file_is_not_replaced(tmp_path):
    (tmp_path / "app.py").write_text("print(1)\n")
    with pytest.raises(BayesError, match="some other file"):
        export(train(["a"], [1]), tmp_path / "app.py")
    assert (tmp_path / "app.py").read_text() == "print(1)\n"


def test_the_module_refuses_what_the_model_does(exported):
    predict = exported(NaiveBayes(columns=KINDS).fit(*ROWS))["predict"]
    for row, message in [
        ({"color": "red"}, "did you mean 'colour'"),
        ({"height": "tall"}, "cannot hold 'tall'"),
        ({"pips": -1}, "cannot hold -1"),
    ]:
        with pytest.raises(ValueError, match=message):
            predict(row)
    with pytest.raises(ValueError, match="from 0 to 1, not 90"):
        predict({}, min_probability=90)
