"""NaiveBayes beside pandas + an encoder + scikit-learn, and beside river."""

import math
from itertools import cycle

import numpy
import pandas
from data import adult, small_table
from river import naive_bayes
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.preprocessing import OrdinalEncoder
from timing import compare, duration, print_comparisons, print_table, side_by_side, times

from bayes_pure import NaiveBayes, tune


def joined(split):
    """Predict with scikit-learn's Gaussian and categorical models, counting the prior once."""
    train, test = pandas.DataFrame(split.train), pandas.DataFrame(split.test)
    numbers, labels = list(train.select_dtypes("number")), numpy.array(split.train_labels)
    words = [name for name in train if name not in numbers]
    encoder = OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1, encoded_missing_value=-1)
    categorical = CategoricalNB().fit(encoder.fit_transform(train[words]) + 1, labels)
    scores = categorical.predict_joint_log_proba(encoder.transform(test[words]) + 1)
    if numbers:
        means = train[numbers].mean()
        gaussian = GaussianNB().fit(train[numbers].fillna(means), labels)
        scores += gaussian.predict_joint_log_proba(test[numbers].fillna(means)) - categorical.class_log_prior_
    return categorical.classes_[scores.argmax(axis=1)]


def ours(split):
    return NaiveBayes().fit(split.train, split.train_labels).predict_many(split.test)


def whole_table(split):
    fast, slow = side_by_side(lambda: ours(split), lambda: joined(split))
    tuned = tune(NaiveBayes(), split.train, split.train_labels).predict_many(split.test)
    errors = (f"{split.errors(guesses) / len(split.test):.2%}" for guesses in (ours(split), tuned, joined(split)))
    return [split.name, duration(fast), times(slow / fast), *errors]


def row_by_row(split):
    """river has no mixed model, so its Gaussian one takes the numbers and its multinomial one the words."""
    mine, gaussian, categorical = NaiveBayes(), naive_bayes.GaussianNB(), naive_bayes.MultinomialNB()

    def parts(row):
        numbers = {name: cell for name, cell in row.items() if isinstance(cell, (int, float))}
        return numbers, {(name, cell): 1 for name, cell in row.items() if isinstance(cell, str)}

    def their_learn(numbers, words, label):
        gaussian.learn_one(numbers, label)
        categorical.learn_one(words, label)

    def their_predict(numbers, words):
        first, second = gaussian.joint_log_likelihood(numbers), categorical.joint_log_likelihood(words)
        return max(first, key=lambda label: first[label] + second[label] - math.log(gaussian.p_class(label)))

    def their_step(row, label):
        their_predict(*(both := parts(row)))
        their_learn(*both, label)

    jobs = {
        "learn": (mine.learn, lambda row, label: their_learn(*parts(row), label)),
        "predict": (lambda row, _: mine.predict(row), lambda row, _: their_predict(*parts(row))),
        "predict then learn": (lambda row, label: (mine.predict(row), mine.learn(row, label)), their_step),
    }
    for name, (first, second) in jobs.items():
        a, b = (cycle(zip(split.train, split.train_labels)) for _ in range(2))
        yield compare(f"{name}, {split.name}", lambda: first(*next(a)), lambda: second(*next(b)), least=0.2)


def arrays():
    rng = numpy.random.default_rng(1)
    for rows, columns in [(150, 4), (20_000, 20)]:
        labels = rng.integers(3, size=rows)
        table = rng.normal(size=(rows, columns)) + labels[:, None] / 3
        yield compare(
            f"{rows:,} x {columns} floats",
            lambda: NaiveBayes().fit(table, labels).predict_many(table),
            lambda: GaussianNB().fit(table, labels).predict(table),
        )


def main():
    splits = [adult(), small_table("penguins", "species"), small_table("house_votes_84", "Class")]
    print_table(["table", "our time", "train + predict", "our errors", "tuned", "theirs"], map(whole_table, splits))
    print_comparisons("one row, against river", [*row_by_row(splits[0]), *row_by_row(splits[1])])
    print_comparisons("train + predict, against GaussianNB", arrays())


if __name__ == "__main__":
    main()
