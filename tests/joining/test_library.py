import ast
import doctest
import importlib
import sys

import pytest

import bayes_pure
from bayes_pure._joining.library import single_file


@pytest.fixture
def vendored(tmp_path, monkeypatch):
    """Import some source under another name, inside a package."""

    def load(source):
        (tmp_path / "app").mkdir()
        (tmp_path / "app/odds.py").write_text(source, encoding="utf-8")
        monkeypatch.syspath_prepend(tmp_path)
        return importlib.import_module("app.odds")

    yield load
    for name in ("app", "app.odds"):
        sys.modules.pop(name, None)


def test_the_file_is_plain_and_the_same_every_time():
    source = single_file()
    nodes = list(ast.walk(ast.parse(source)))
    imported = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    imported |= {
        alias.name
        for node in nodes
        if isinstance(node, ast.Import)
        for alias in node.names
    }
    assert {name.partition(".")[0] for name in imported} <= sys.stdlib_module_names
    assert not {"exec", "eval"} & {
        node.id for node in nodes if isinstance(node, ast.Name)
    }
    assert source == single_file()
    assert source.startswith(f"# bayes_pure {bayes_pure.__version__}")
    assert "# Floats are worked as fractions too" in source


@pytest.mark.parametrize(
    "name",
    [
        "bayes",
        "TextClassifier",
        "NaiveBayes",
        "ABTest",
        "Beta",
        "ThompsonSampler",
        "calibrate",
    ],
)
def test_a_part_stands_alone(vendored, name):
    module = vendored(single_file([name]))
    assert name in module.__all__
    assert not {"draw", "BayesianRegression"} & set(vars(module))
    assert doctest.testmod(module).failed == 0


@pytest.mark.parametrize("name", ["Belief", "Beta"])
def test_a_class_is_whole_though_it_was_not_named(vendored, name):
    module = vendored(single_file(["ABTest"]))
    # Python adds these for itself, on pickling and for annotations.
    bookkeeping = ("__slotnames__", "__annotat")
    names = {n for n in dir(getattr(bayes_pure, name)) if not n.startswith(bookkeeping)}
    assert set(dir(getattr(module, name))) >= names
    arms = {"A": (10, 100), "B": (20, 100)}
    assert str(module.ABTest(arms)) == str(bayes_pure.ABTest(arms))


def test_models_pass_between_the_package_and_the_file(vendored, emails):
    theirs, ours = (
        vendored(single_file(["TextClassifier"])).TextClassifier,
        bayes_pure.TextClassifier,
    )
    assert theirs.from_json(ours().fit(*emails).to_json()) == theirs().fit(*emails)
    assert ours.from_json(theirs().fit(*emails).to_json()) == ours().fit(*emails)


@pytest.mark.parametrize("name", ["TextClassifier", "load", "Calibrated"])
def test_load_opens_every_kind_of_text_model(vendored, emails, tmp_path, name):
    module = vendored(single_file([name]))
    for model in (
        bayes_pure.TextClassifier().fit(*emails),
        bayes_pure.train(*emails),
        bayes_pure.calibrate(bayes_pure.TextClassifier().fit(*emails), *emails),
    ):
        model.save(tmp_path / "m.gz")
        opened = module.load(tmp_path / "m.gz")
        assert dict(opened.posterior("easy money")) == dict(
            model.posterior("easy money")
        )
