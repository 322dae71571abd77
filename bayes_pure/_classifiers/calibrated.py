"""A classifier whose probabilities are tempered, and whose winners stay the same."""

from __future__ import annotations

from copy import copy
from typing import Any, Generic

from .._core.inputs import BayesError, brief
from .._core.scoring import Calibration
from .._foundations.storage import class_of_saved
from .checks import calibration_in, read_calibration, unwrapped
from .classifier import Classifier, ClassifierT
from .predictor import Predictor

UNDIVIDED = Calibration(1, 0, 0, 0, 0, 0)


class Calibrated(Predictor, Generic[ClassifierT]):
    """A fitted classifier whose log scores are divided, to make it less sure.

    `calibrate` makes one.

    Args:
        model: The classifier.
        temperature: The divisor for an example with one known clue.
        exponent: The divisor grows as this power of the number of known clues.

    Attributes:
        model: The classifier itself, which can go on learning.
    """

    _KIND = "Calibrated"

    def __init__(self, model: ClassifierT, temperature: float, exponent: float) -> None:
        self.model = model
        given = UNDIVIDED._replace(temperature=temperature, exponent=exponent)
        # With None here, a trained model answers by its own calibration.
        self._calibration: Calibration | None = read_calibration(given._asdict())
        self._view: Any = None

    @property
    def _classifier(self) -> Any:
        return self.model

    @property
    def _core(self) -> Any:  # type: ignore[override]
        """The model's own counts and weights, under this calibration."""
        core, view = self.model._core, self._view
        prior = core.labels and core.prior  # It is a new list after every change.
        if not view or vars(view).get("prior") is not prior:
            view = copy(core)
            view.calibration = self._calibration or core.calibration or UNDIVIDED
            self._view = view
        return view

    @property
    def temperature(self) -> float:
        """The divisor for an example with one known clue."""
        calibration: Calibration = self._core.calibration
        return calibration._replace(usual_known=0).divisor((0, 0, 1, 1))

    @property
    def exponent(self) -> float:
        """The divisor grows as this power of the number of known clues."""
        return float(self._core.calibration.exponent)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Calibrated):
            return NotImplemented
        return (self._calibration, self.model) == (other._calibration, other.model)

    def __repr__(self) -> str:
        divisor = f"{self.temperature:.3g} x clues ** {self.exponent:.2f}"
        return f"<Calibrated by {divisor}: {self.model}>"

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_view": None}

    def _to_data(self) -> dict[str, Any]:
        data = {"calibration": self._calibration._asdict()} if self._calibration else {}
        return {**data, "model": {"kind": self.model._KIND, **self.model._to_data()}}

    @classmethod
    def _as_own_kind(cls, data: dict[str, Any]) -> dict[str, Any]:
        return data  # `_from_data` wraps any classifier.

    @classmethod
    def _from_data(cls, data: dict[str, Any], tokenizer: Any = None) -> Calibrated[Any]:
        whole = unwrapped(data)
        kind = class_of_saved(whole)
        if not issubclass(kind, Classifier):
            raise BayesError(f"the file holds a {brief(whole['kind'])}; use load()")
        calibrated = Calibrated(kind._from_data(whole, tokenizer), 1, 0)
        own = calibration_in({**data.get("model", data), "version": data["version"]})
        core = calibrated.model._core
        outer, core.calibration = core.calibration, own and read_calibration(own)
        calibrated._calibration = None if outer == core.calibration else outer
        return calibrated
