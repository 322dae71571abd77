"""Naive Bayes for text in any script: the core of bayes_pure.

`fit` only counts, and gives fractions that you can check:
>>> texts, labels = ["win cash now", "lunch at noon"], ["spam", "ham"]
>>> fit(texts, labels).exact_posterior("Cash!")["spam"]
Fraction(11, 12)

`train` is more accurate, knows when it is unsure, and goes on learning:
>>> model = train(texts, labels).learn("invoice overdue", "bills")
>>> model.predict("Overdue!"), model.predict("zebra", min_probability="90%")
('bills', None)

To read it, start at `fit`, near the end, and then `Model` and `TokenCounts`.
"""
