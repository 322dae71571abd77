"""This checkout's speed beside another's, in one process: earlier.py CHECKOUT"""

import importlib.util
import random
import sys
from functools import partial
from pathlib import Path
from statistics import geometric_mean

from data import text_sets, uci_tables
from timing import print_table, side_by_side

import bayes_pure

LESSONS = 1000


def package_at(checkout):
    path = Path(checkout, "bayes_pure/__init__.py")
    spec = importlib.util.spec_from_file_location("earlier", path)
    sys.modules["earlier"] = package = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(package)
    return package


def jobs_of(package, split):
    pairs = list(zip(split.train, split.train_labels))
    random.Random(0).shuffle(pairs)
    model = package.train(split.train, split.train_labels)

    def lessons():
        taught = package.train(*zip(*pairs[:50]))
        for example, label in pairs[50 : 50 + LESSONS]:
            taught.predict(example)
            taught.learn(example, label)

    return {
        "`train`": partial(package.train, split.train, split.train_labels),
        "`fit`": partial(type(model)().fit, split.train, split.train_labels),
        "predict, then learn": lessons,
        "one at a time": lambda: list(map(model.predict, split.test[:LESSONS])),
    }


def main(earlier):
    tables = (splits[0] for _, splits in uci_tables())
    rows = []
    for name, splits in ("text", text_sets()), ("tables", tables):
        speeds = []
        for split in splits:
            ours, theirs = jobs_of(bayes_pure, split), jobs_of(earlier, split)
            spent = [side_by_side(ours[job], theirs[job], rounds=3) for job in ours]
            speeds.append([slow / fast for fast, slow in spent])
        rows.append([name, *(f"{geometric_mean(it):.2f}x" for it in zip(*speeds))])
    print_table(["mean speed", *ours], rows)


if __name__ == "__main__":
    main(package_at(sys.argv[1]))
