"""`evaluate` and its report."""

import math

import pytest

from bayes_pure import BayesError, NaiveBayes, TextClassifier, evaluate, train
from tests.samples import echoes, reviews, topics

PLAIN = TextClassifier().fit(
    ["cash cash", "cash prize", "lunch", "noon"], ["spam", "spam", "ham", "ham"]
)


@pytest.mark.parametrize("classes", [2, 4])
def test_the_report_agrees_with_scikit_learn(classes):
    metrics = pytest.importorskip("sklearn.metrics")
    model = TextClassifier().fit(*topics(20, 1, classes))
    texts, labels = topics(201, 2, classes)
    report, guesses = evaluate(model, texts, labels), model.predict_many(texts)

    precision, recall, f1, _ = metrics.precision_recall_fscore_support(labels, guesses)
    assert report.accuracy == metrics.accuracy_score(labels, guesses)
    assert list(report.precision.values()) == pytest.approx(precision)
    assert list(report.recall.values()) == pytest.approx(recall)
    assert list(report.f1.values()) == pytest.approx(f1)
    matrix = [list(row.values()) for row in report.confusion.values()]
    assert matrix == metrics.confusion_matrix(labels, guesses).tolist()

    chances = [list(belief.values()) for belief in model.posterior_many(texts)]
    assert report.log_loss == pytest.approx(metrics.log_loss(labels, chances))
    if classes == 2:
        seconds = [second for _, second in chances]
        assert report.auc == pytest.approx(metrics.roc_auc_score(labels, seconds))
    else:
        assert report.auc is None


def test_calibration_error_by_pencil():
    # Cells give 85% and 75%, in two bins. One is always right, and one never is.
    model = NaiveBayes(alpha=0).fit([[1], [1], [0], [0]], list("abab"), [17, 3, 3, 1])
    report = evaluate(model, [[1], [1], [1], [0]], ["a", "a", "a", "b"])
    assert report.calibration_error == pytest.approx((3 * 0.15 + 0.75) / 4)


def test_a_label_that_was_never_learned():
    model = TextClassifier(prior={"a": 3, "b": 1}).fit(["x", "y"], ["a", "b"])
    report = evaluate(model, [""] * 4, ["a", "a", "b", "new"])
    assert (report.accuracy, report.log_loss, report.auc) == (0.5, math.inf, None)
    assert report.calibration_error == pytest.approx(0.25)
    assert report.precision == {"a": 0.5, "b": 0, "new": 0}
    assert str(report).startswith("Accuracy 50.00%: 2 wrong of 4.")


def test_auc_and_mistakes_by_pencil():
    texts = ["cash", "lunch", "prize", "lunch noon", "cash prize"]
    report = evaluate(PLAIN, texts, ["spam", "ham", "ham", "spam", "spam"])
    assert report.auc == pytest.approx(4 / 6)
    assert report.mistakes == [
        (3, "spam", "ham", pytest.approx(PLAIN.posterior("lunch noon")["ham"])),
        (2, "ham", "spam", pytest.approx(PLAIN.posterior("prize")["spam"])),
    ]


def test_there_is_no_auc_unless_the_model_and_the_truth_have_the_same_two_labels():
    texts, labels = ["cash", "lunch"], ["spam", "ham"]
    assert evaluate(TextClassifier().learn("cash", "spam"), texts, labels).auc is None
    assert evaluate(PLAIN.plain().learn("memo", "work"), texts, labels).auc is None
    assert evaluate(PLAIN, texts, ["spam", "spam"]).auc is None


def test_a_tie_counts_half_in_the_auc():
    report = evaluate(PLAIN, ["cash", "cash", "lunch"], ["spam", "ham", "ham"])
    assert report.auc == 0.75


def test_scores_are_ranked_even_where_probabilities_round_to_one():
    model = TextClassifier(event_model="multinomial").fit(["red", "blue"], ["a", "b"])
    texts = ["red " * 100, "red " * 200, "red " * 300]
    report = evaluate(model, texts, ["b", "b", "a"])
    assert report.auc == 1
    assert [mistake.index for mistake in report.mistakes] == [1, 0]
    assert report.log_loss == pytest.approx(100 * math.log(2))


@pytest.mark.parametrize(
    "make", [TextClassifier().fit, train], ids=["plain", "trained"]
)
def test_a_threshold_catches_what_min_probability_would(make):
    model = make(*reviews(200, 1))
    texts, labels = reviews(100, 2)
    texts, labels = [*texts, "", "unknown", "good"], [*labels, "bad", "bad", "bad"]
    thresholds = evaluate(model, texts, labels).thresholds
    assert [each.probability for each in thresholds] == [0.5, 0.9, 0.99, 0.999] * 2
    for label, probability, caught, false_alarms in thresholds:
        guesses = model.predict_many(texts, min_probability=probability)
        truths = [truth for truth, guess in zip(labels, guesses) if guess == label]
        own = labels.count(label)
        assert caught == truths.count(label) / own
        assert false_alarms == (len(truths) - truths.count(label)) / (len(labels) - own)


def test_a_printed_report_gives_thresholds_for_the_rarer_label():
    texts = ["cash prize", "noon", "prize", "lunch", "lunch"]
    report = evaluate(PLAIN, texts, ["spam", "spam", "ham", "ham", "ham"])
    lines = [" ".join(line.split()) for line in str(report).splitlines()]
    assert lines[1].endswith(
        f"{report.calibration_error * 100:.1f} points. AUC 0.6667."
    )
    assert lines[3:] == [
        "label examples precision recall F1",
        "ham 3 66.7% 66.7% 66.7%",
        "spam 2 50.0% 50.0% 50.0%",
        "",
        "truth \\ prediction ham spam",
        "ham 2 1",
        "spam 1 1",
        "",
        "spam at spam caught ham taken for spam",
        "50% 50.0% 33.33%",
        "90% 50.0% 0.00%",
        "99% 50.0% 0.00%",
        "99.9% 0.0% 0.00%",
    ]


def test_with_many_labels_the_commonest_mistakes_replace_the_matrix():
    model = TextClassifier().fit(list("abcdefg"), list("ABCDEFG"))
    report = evaluate(model, list("abcdefgbcc"), list("ABCDEFGAAA"))
    lines = [" ".join(line.split()) for line in str(report).splitlines()]
    assert lines[-11:-8] == ["commonest mistakes times", "A as C 2", "A as B 1"]


def test_with_many_labels_each_threshold_gives_a_share_answered_and_its_accuracy():
    # "x" is a at 96%, and "y" is b at 75%.
    rows, labels = [["x"]] * 3 + [["y"]] * 3, list("abcabc")
    model = NaiveBayes(alpha=0).fit(rows, labels, [96, 2, 2, 15, 75, 10])
    tests = [["x"], ["x"], ["y"], ["y"], ["new"]]
    report = evaluate(model, tests, list("aabca"))
    assert report.thresholds == [
        (0.5, 4 / 5, 3 / 4),
        (0.7, 4 / 5, 3 / 4),
        (0.8, 2 / 5, 1),
        (0.9, 2 / 5, 1),
        (0.95, 2 / 5, 1),
        (0.99, 0, None),
    ]
    for each in report.thresholds:
        answers = model.predict_many(tests, min_probability=each.probability)
        assert 5 - answers.count(None) == 5 * each.answered
    lines = [" ".join(line.split()) for line in str(report).splitlines()]
    assert lines[-7:-5] == ["min_probability answered accuracy", "50% 80.0% 75.0%"]


def test_refusals():
    texts, labels = echoes(10, 1)
    with pytest.raises(TypeError, match="not a classifier"):
        evaluate(TextClassifier, texts, labels)
    with pytest.raises(BayesError, match="no examples"):
        evaluate(PLAIN, [], [])
    with pytest.raises(BayesError, match="fewer labels"):
        evaluate(PLAIN, texts, labels[1:])


def rare_class(count, seed):
    texts, labels = topics(count, seed, classes=10)
    return texts, [label == "topic3" for label in labels]


def test_a_rare_class_gets_average_precision_and_low_thresholds():
    metrics = pytest.importorskip("sklearn.metrics")
    model = TextClassifier(event_model="multinomial").fit(*rare_class(60, 1))
    texts, labels = rare_class(300, 2)
    report = evaluate(model, texts, labels)
    chances = [belief[True] for belief in model.posterior_many(texts)]
    expected = metrics.average_precision_score(labels, chances)
    assert report.average_precision == pytest.approx(expected, abs=1e-3)
    assert f"Average precision {report.average_precision:.4f}" in str(report)

    [low] = [each for each in report.thresholds if each[:2] == (True, 0.25)]
    answers = model.predict_many(texts, costs={True: 3})
    assert low.caught == metrics.recall_score(labels, answers)
    assert low.false_alarms == pytest.approx(
        1 - metrics.recall_score(labels, answers, pos_label=False)
    )
    assert min(each[1] for each in report.thresholds if not each.label) == 0.5
