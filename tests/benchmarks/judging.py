"""Calibration and tuning on the eight text sets, beside scikit-learn's default and its GridSearchCV."""

import time
from statistics import fmean, geometric_mean

import numpy
from data import text_sets
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import ComplementNB, MultinomialNB
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import Binarizer
from text import ours, peer, vectorizer
from timing import duration, print_table, times

from bayes_pure import TextClassifier, calibrate, evaluate, tune

GRID = {
    "weights": ["passthrough", Binarizer(), TfidfTransformer()],
    "bayes": [MultinomialNB(), ComplementNB()],
    "bayes__alpha": [0.01, 0.03, 0.1, 0.3, 1],
}


def timed(job):
    start = time.perf_counter()
    return job(), time.perf_counter() - start


def calibration_error(model, split):
    chances = model.predict_proba(split.test)
    confidence, right = chances.max(axis=1), model.classes_[chances.argmax(axis=1)] == numpy.array(split.test_labels)
    return abs(numpy.bincount(numpy.minimum(confidence * 10, 9).astype(int), confidence - right)).sum() / len(right)


def measure(split):
    lessons, default = (split.train, split.train_labels), peer(split)
    # The search gets texts that were vectorized once, which is its quickest form.
    search = GridSearchCV(Pipeline([("weights", "passthrough"), ("bayes", MultinomialNB())]), GRID)
    searched, their_time = timed(lambda: make_pipeline(vectorizer(split.name), search).fit(*lessons))
    tuned, our_time = timed(lambda: tune(TextClassifier(), *lessons))
    calibrated, calibrating = timed(lambda: calibrate(TextClassifier(), *lessons))
    gaps = [evaluate(model, split.test, split.test_labels).calibration_error for model in (ours(split), calibrated)]
    errors = [split.errors(guesses) for guesses in (tuned.predict_many(split.test), searched.predict(split.test))]
    ratios = [count / split.errors(default.predict(split.test)) for count in errors]
    return [calibration_error(default, split), *gaps], calibrating, [*ratios, their_time / our_time], our_time


def main():
    found = {split.name: measure(split) for split in text_sets()}

    def points(gaps):
        return [f"{100 * gap:.1f}" for gap in gaps]

    def ratios(mine, theirs, speed):
        return [f"{mine:.3f}", f"{theirs:.3f}", times(speed)]

    gaps, _, tunings, _ = zip(*found.values())
    rows = [[name, *points(row[0]), duration(row[1])] for name, row in found.items()]
    rows.append(["**mean**", *points(map(fmean, zip(*gaps))), ""])
    print_table(["calibration error, in points", "scikit-learn", "ours", "calibrated", "time to calibrate"], rows)
    rows = [[name, *ratios(*row[2]), duration(row[3])] for name, row in found.items()]
    rows.append(["**geometric mean**", *ratios(*map(geometric_mean, zip(*tunings))), ""])
    print_table(["errors over scikit-learn's default", "`tune`", "`GridSearchCV`", "speed", "time to tune"], rows)


if __name__ == "__main__":
    main()
