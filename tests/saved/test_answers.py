"""Release 0.3.0 gave the answers in answers.jsonl. Never rewrite them."""

import json
from pathlib import Path

import pytest

from bayes_pure import load
from tests.samples import reloaded

HERE = Path(__file__).parent
ANSWERS = list(map(json.loads, (HERE / "answers.jsonl").read_text().splitlines()))


@pytest.mark.parametrize("name", sorted({name for name, *_ in ANSWERS}))
def test_a_version_3_file_gives_the_answers_that_it_gave(name):
    opened = load(HERE / name)
    own = [answer for file, *answer in ANSWERS if file == name]
    for model in (opened, reloaded(opened)):
        for example, label, chances in own:
            assert model.predict(example) == label
            if name != "remembering-3.json":  # It has version 2's lessons and fading.
                found = list(model.posterior(example).values())
                assert found == pytest.approx(chances, abs=1e-4)
