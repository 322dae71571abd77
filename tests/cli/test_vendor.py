"""`vendor` replaces only its own output."""

import os
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    "content", ["label,text\n", "# bayes_pure\n\nA README.\n", "# bayes_pure helpers\n"]
)
def test_another_file_is_not_replaced(run, content):
    result = run("vendor", "a.py", files={"a.py": content})
    assert result.status == 1
    assert "is some other file" in result.err
    assert Path("a.py").read_text() == content


def test_its_own_output_is_replaced_unless_it_is_read_only(run):
    run("vendor", "a.py", "--only", "bayes")
    assert run("vendor", "a.py", "--only", "mail_text").status == 0
    os.chmod("a.py", 0o444)
    assert "read-only" in run("vendor", "a.py", "--only", "bayes").err
    assert "def mail_text" in Path("a.py").read_text("utf-8")


def test_a_mistyped_name_is_corrected(run):
    result = run("vendor", "a.py", "--only", "TextClasifier")
    assert result.status == 1
    assert "did you mean 'TextClassifier'" in result.err


def test_the_core_is_written_alone(run):
    assert run("vendor", "a.py", "--core").status == 0
    assert "def train(" in Path("a.py").read_text("utf-8")
    assert run("vendor", "a.py", "--core", "--only", "bayes").status == 2
