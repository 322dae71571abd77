"""The map from lesson 4 to the source names only what is there."""

import ast
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PACKAGE = ROOT / "bayes_pure"
MAP = (ROOT / "docs/reference/source-map.md").read_text(encoding="utf-8")
LESSON = (ROOT / "docs/lessons/4-from-scratch.md").read_text(encoding="utf-8")


def names_in(file):
    """Return a module's functions and classes, and each `Class.member`."""
    names = set()
    for top in ast.parse((PACKAGE / file).read_text(encoding="utf-8")).body:
        if not isinstance(top, ast.FunctionDef | ast.ClassDef):
            continue
        names.add(top.name)
        for node in ast.walk(top):
            if isinstance(node, ast.FunctionDef):
                names.add(f"{top.name}.{node.name}")
            elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
                names.add(f"{top.name}.{node.attr}")
    return names


def passages():
    """Yield the code in each paragraph or table row, and the files that it is in.

    A passage that names no file goes on about the last ones named.
    """
    prose = re.sub(r"```.*?```", "", MAP, flags=re.S)
    files = []
    for passage in re.split(r"\n\n|\n(?=\|)", prose):
        spans = re.findall(r"`([^`]+)`", passage)
        files = [span for span in spans if span.endswith(".py")] or files
        names = [span for span in spans if re.fullmatch(r"[\w.]+", span)]
        if names:
            yield pytest.param(set(names), files, id=names[0])


@pytest.mark.parametrize(("names", "files"), list(passages()))
def test_each_name_is_in_the_file_beside_it(names, files):
    assert names <= set().union(*map(names_in, files))


def test_the_quoted_lines_are_among_the_lessons_twenty():
    example = re.search(r"## Twenty lines.*?```pycon\n(.*?)```", LESSON, re.S)[1]
    quoted = re.findall(r"^\| `([^`]+)` \|", MAP, re.M)
    assert len(example.splitlines()) == 20
    assert quoted
    assert [code for code in quoted if code not in example] == []
