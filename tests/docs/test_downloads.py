"""Each download works for a visitor who has nothing else."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

bs4 = pytest.importorskip("bs4")

USES = {
    "bayes_core": ("train(['a b', 'c d'], [1, 2]).predict('d')", "2"),
    "bayes_pure": ("Beta(2, 2).given(successes=7, failures=3).mode", "2/3"),
    "bayes_theorem": ("bayes('3/8', '2/9', likelihood_otherwise='1/25')", "10/13"),
    "bayes_text": ("TextClassifier().fit(['a b', 'c d'], [1, 2]).predict('d')", "2"),
    "bayes_ab": (
        "ABTest({'A': (1, 3), 'B': (2, 3)}).exact_probability_best()['B']",
        "53/70",
    ),
}


@pytest.fixture
def download(site, tmp_path, monkeypatch):
    """Follow the Download page's link to a file, and save it in an empty folder."""
    html = bs4.BeautifulSoup((site / "download/index.html").read_bytes(), "html.parser")
    monkeypatch.chdir(tmp_path)

    def download(ending):
        link = html.select_one(f'article a[href$="{ending}"]')
        return Path(shutil.copy(site / "download" / link["href"], tmp_path))

    return download


def bare_python(*arguments):
    """Run Python with no installed packages."""
    command = [sys.executable, "-S", "-E", *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8")


@pytest.mark.parametrize("name", USES)
def test_a_single_file_does_its_job(download, name):
    download(f"/{name}.py")
    code, answer = USES[name]
    done = bare_python("-c", f"from {name} import *; print({code})")
    assert (done.stdout, done.stderr) == (f"{answer}\n", "")


@pytest.mark.parametrize(
    ("name", "absent"),
    [
        ("bayes_theorem", "TextClassifier"),
        ("bayes_text", "ABTest"),
        ("bayes_ab", "TextClassifier"),
    ],
)
def test_a_small_file_leaves_out_the_other_jobs(download, name, absent):
    assert f"class {absent}".encode() not in download(f"/{name}.py").read_bytes()


def test_a_single_file_says_that_it_has_no_commands(download):
    download("/bayes_pure.py")
    done = bare_python("-m", "bayes_pure", "vendor", "odds.py")
    assert done.returncode == 1
    assert "copy" in done.stderr
    assert "wheel" in done.stderr
    assert not Path("odds.py").exists()


def test_the_wheel_installs_a_command_that_reads_the_examples(download):
    install = ["install", "-q", "--no-index", "--target", ".", download(".whl")]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    with zipfile.ZipFile(download("/examples.zip")) as archive:
        archive.extractall()
    assert list(Path("bin").glob("bayes-pure*"))
    source = "docs/examples/emails.tsv"
    done = bare_python("-m", "bayes_pure", "predict", "--train", source, "easy money")
    assert done.returncode == 0, done.stderr
    assert "spam" in done.stdout


def test_a_guide_links_to_the_files_that_it_reads(site):
    folder = site / "guides/tables"
    html = bs4.BeautifulSoup((folder / "index.html").read_bytes(), "html.parser")
    link = html.select_one('article a[download="fruit.csv"]')
    assert "grams" in (folder / link["href"]).read_text(encoding="utf-8")
