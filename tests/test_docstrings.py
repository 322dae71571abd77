"""Every example in a docstring runs, in the package and in the single file."""

import doctest
import sys

import pytest

import bayes_pure

IS_PACKAGE = hasattr(bayes_pure, "__path__")
# Using a name imports its module.
PUBLIC = {name: getattr(bayes_pure, name) for name in bayes_pure.__all__}
MODULES = [
    m
    for name, m in sorted(sys.modules.items())
    # The core's own tour is run in its file, by tests/joining.
    if name.startswith("bayes_pure.") and name != "bayes_pure._core" and IS_PACKAGE
]
FOUND = [
    test
    for m in [bayes_pure, *MODULES]
    for test in doctest.DocTestFinder().find(m, extraglobs=PUBLIC)
]


@pytest.mark.parametrize(
    "test", [test for test in FOUND if test.examples], ids=lambda test: test.name
)
def test_docstring(test):
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test).failed == 0
