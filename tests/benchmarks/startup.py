"""Whole jobs in a new process, and the size of the single file."""

import compileall
import os
import pickle
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from data import folder, text_set
from text import ours, peer
from timing import duration, print_table, side_by_side, times

from bayes_pure._joining.library import core_file, single_file
from bayes_pure._joining.selection import PACKAGE

# Linux counts a child's peak from its parent's size, so each process reads its own.
PEAK = """
print(*[line.split()[1] for line in open('/proc/self/status') if 'VmHWM' in line])
"""
CLASSIFY = """
from {} import TextClassifier
print(TextClassifier.load('sms.json').predict('Win a prize'))
"""
COMMAND = "from bayes_pure._cli.main import main; main({})"
THEIR_CLASSIFY = """
import pickle
print(pickle.load(open('sms.pickle', 'rb')).predict(['Win a prize']))
"""
THEIR_PREDICTING = """
import pickle, sys, pandas
model = pickle.load(open('sms.pickle', 'rb'))
texts = open('many.txt', encoding='utf-8').read().splitlines()
chances = model.predict_proba(texts)
labels = model.classes_[chances.argmax(1)]
table = pandas.DataFrame({'label': labels, 'p': chances.max(1), 'text': texts})
table.to_csv(sys.stdout)
"""
THEIR_TRAINING = """
import pickle, pandas
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
table = pandas.read_csv({!r}, sep='\\t', header=None, quoting=3)
model = make_pipeline(CountVectorizer(), MultinomialNB()).fit(table[1], table[0])
pickle.dump(model, open('new.pickle', 'wb'))
"""


def peak_memory(home, script):
    settings = {**os.environ, "PYTHONPATH": str(PACKAGE.parent)}
    done = subprocess.run(
        [sys.executable, "-c", script + PEAK],
        cwd=home,
        env=settings,
        capture_output=True,
        check=True,
    )
    return int(done.stdout.split()[-1]) / 1024


def race(home, title, scripts):
    """Time each script. The last is the peer's."""
    jobs = [partial(peak_memory, home, script) for script in scripts.values()]
    spent = side_by_side(*jobs, rounds=10)
    rows = [
        [name, duration(s), times(spent[-1] / s), f"{job():.0f} MB"]
        for name, job, s in zip(scripts, jobs, spent)
    ]
    print_table([title, "time", "speed", "peak memory"], rows)


def main(home):
    sms, source = (
        text_set("sms_spam"),
        str(folder().resolve() / "as-saved/SMSSpamCollection"),
    )
    ours(sms).save(home / "sms.json")
    (home / "sms.pickle").write_bytes(pickle.dumps(peer(sms)))
    (home / "whole.py").write_text(single_file(), encoding="utf-8")
    (home / "part.py").write_text(single_file(["TextClassifier"]), encoding="utf-8")
    for place in (home, PACKAGE):
        compileall.compile_dir(place, quiet=1)
    classifying = {
        "the package": CLASSIFY.format("bayes_pure"),
        "the single file": CLASSIFY.format("whole"),
        "`--only TextClassifier`": CLASSIFY.format("part"),
        "`bayes-pure predict`": COMMAND.format(["predict", "sms.json", "Win a prize"]),
        "scikit-learn and a pickle": THEIR_CLASSIFY,
    }
    race(home, "import, load, classify", classifying)
    training = {
        "`bayes-pure train`": COMMAND.format(["train", source, "-o", "new.json"]),
        "pandas and scikit-learn": THEIR_TRAINING.format(source),
    }
    race(home, "read the SMS file, train, save", training)
    (home / "many.txt").write_text(
        "".join(" ".join(text.split()) + "\n" for text in sms.train * 20), "utf-8"
    )
    many = {
        "`bayes-pure predict`": COMMAND.format(
            ["predict", "sms.json", "-f", "many.txt", "--format", "csv"]
        ),
        "pandas and scikit-learn": THEIR_PREDICTING,
    }
    race(home, f"classify {20 * len(sms.train):,} lines to CSV", many)
    parts = {
        " ".join(names) or "everything": single_file(names)
        for names in (["bayes"], ["TextClassifier"], ["ABTest"], [])
    }
    parts["`--core`"] = core_file()
    sizes = [
        [name, f"{len(text.splitlines()):,}", f"{len(text.encode()) / 1000:.0f} kB"]
        for name, text in parts.items()
    ]
    print_table(["single file", "lines", "size"], sizes)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
