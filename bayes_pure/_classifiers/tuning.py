"""Choosing settings by racing them on held-out examples."""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from .._foundations.errors import BayesError
from .._foundations.labels import Label
from .classifier import Classifier, ClassifierT
from .folds import Lessons, deal, enough_of, held_out, read_lessons
from .text import TextClassifier

TUNING_EXAMPLES = 10_000
TEXT_GRID = {"spread": (0.1, 0.03, 0.3, 1, 3), "multinomial": (0.1, 1), "complement": (0.3, 1), "bernoulli": (0.1,)}
Change = dict[str, Any]


def tune(model: ClassifierT, examples: Any, labels: Any, *, seed: int = 0) -> ClassifierT:
    """Return a classifier trained with the settings that make the fewest errors on held-out examples.

    For text it chooses `event_model`, `alpha` and `pairs`. For rows it chooses `alpha`, and whether numeric
    columns with few distinct values are better read as categories. In a tie the given settings stay.
    """
    lessons = read_lessons(model, examples, labels)
    folds = enough_of(deal(lessons, max(2, min(5, len(lessons[1]))), seed, True), TUNING_EXAMPLES)
    changes = [{}, *(text_changes() if isinstance(model, TextClassifier) else row_changes(model, lessons))]
    entrants: dict[int, Any] = {n: model._blank(**change) for n, change in enumerate(changes)}
    entrants = {n: entrant for n, entrant in entrants.items() if not n or entrant != entrants[0]}

    # Entrants that count alike form a team, and share one set of counts.
    teams: defaultdict[object, list[int]] = defaultdict(list)
    for n, entrant in entrants.items():
        is_text = isinstance(entrant, TextClassifier)
        teams[(entrant.settings["pairs"], entrant._repeats) if is_text else repr(entrant.settings["columns"])].append(n)
    trained = {team: entrants[members[0]]._blank().fit(*lessons) for team, members in teams.items()}
    turns = {team: held_out(trained[team], folds) for team in teams}
    mistakes: dict[int, set[tuple[int, int]]] = {n: set() for n in entrants}
    for number in range(len(folds)):
        for team, members in teams.items():
            running = [n for n in members if n in mistakes]
            if running and (fold := next(turns[team], None)):
                for n, rival in zip(running, sharing(trained[team], [entrants[n] for n in running], fold[0])):
                    mistakes[n].update((number, place) for place in wrong_places(rival, fold))
        # Drop whoever trails the leader by more than chance, going by the examples where the two differ.
        best = min(mistakes.values(), key=len)
        mistakes = {n: m for n, m in mistakes.items() if len(m) - len(best) <= math.sqrt(len(m ^ best))}
        if len(mistakes) == 1:
            break
    return model._blank(**changes[min(mistakes, key=lambda n: len(mistakes[n]))]).fit(*lessons)


def sharing(trained: Any, entrants: list[Any], examples: list[Any]) -> Iterator[Classifier]:
    """Yield models that read one model's counts under each entrant's settings. Texts are tokenized once."""
    tokens = {text: trained._tokens(text) for text in examples if isinstance(trained, TextClassifier)}
    for entrant in entrants:
        rival = entrant._blank()
        rival._documents, rival.labels = trained._documents, trained.labels
        if tokens:
            rival._tally = rival._exact.tally = rival._float.tally = trained._tally
            rival._tokens, rival._tokenizer = tokens.__getitem__, True
        else:
            rival._columns = trained._columns
        yield rival


def wrong_places(model: Classifier, fold: Lessons) -> list[int]:
    try:
        guesses: list[Label | None] = model.predict_many(fold[0])
    except BayesError:  # With alpha at 0, a held-out example can be impossible under every class.
        guesses = [None] * len(fold[1])
    return [place for place, (guess, label) in enumerate(zip(guesses, fold[1])) if guess != label]


def text_changes() -> Iterator[Change]:
    for name, alphas in TEXT_GRID.items():
        yield from ({"event_model": name, "alpha": a, "pairs": pairs} for a in alphas for pairs in (False, True))


def row_changes(model: Any, lessons: Lessons) -> Iterator[Change]:
    kinds, choices = model.settings["columns"], [model.settings["columns"]]
    if not isinstance(kinds, str):
        trained, values = model._blank().fit(*lessons), defaultdict(set)
        numeric = {name for name, kind in trained.columns.items() if kind == "gaussian" and name not in kinds}
        for row in lessons[0]:
            for name, cell in trained._cells(row):
                if name in numeric:
                    values[name].add(trained._columns[name].read(cell))
        few = {name: "categorical" for name, seen in values.items() if len(seen) <= len(lessons[1]) / 20}
        choices += [{**kinds, **few}] if few else []
    return ({"alpha": alpha, "columns": columns} for columns in choices for alpha in (1, 0.01, 0.1, 3))
