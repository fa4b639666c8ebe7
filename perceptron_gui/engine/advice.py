"""What has gone wrong with a run so far, and what to try. The verdict is about its points."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from perceptron_gui.base.limits import MAX_EPOCHS, MAX_SEED
from perceptron_gui.data.dataset import Dataset, sample_of
from perceptron_gui.engine.snapshot import Snapshot
from perceptron_gui.learning.models.model import Model, Outcome
from perceptron_gui.learning.settings import Settings
from perceptron_gui.text.numbers import counted, show

_FEWEST_EPOCHS = 20
_LEAST_FALL = 0.02
_MOST_UNITS = 32
_PAST_THE_PLATEAU = 300
"""Steps times the rate."""
_STEPS_FOR_A_NETWORK = 20_000


@dataclass(frozen=True, slots=True)
class Offer:
    title: str
    changes: Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Advice:
    sentence: str
    offers: tuple[Offer, ...]


_STANDARDIZE = Offer("Standardize", {"standardize": True})


def advice_on(snapshot: Snapshot) -> Advice | None:
    if divergence := snapshot.divergence:
        scaling = (_STANDARDIZE,) if divergence.may_standardize else ()
        return Advice(divergence.sentence, (_slower(divergence.safe_rate), *scaling))
    settings, wrong = snapshot.model.settings, len(snapshot.wrong_rows)
    if "hidden" not in settings.named_rule.options or not wrong:
        return None
    losses, data = snapshot.history.losses[: snapshot.epochs_done], snapshot.run.data
    still, quarter = f"with {counted(wrong, 'point')} still wrong", len(losses) // 4
    if len(losses) >= _FEWEST_EPOCHS:
        recent, earlier = losses[-quarter:].mean(), losses[-2 * quarter : -quarter].mean()
        if recent > 1.15 * _loss_of_guessing(snapshot.model):
            sentence = (
                f"The loss is {show(losses[-1], 3)}, worse than guessing, {still}. "
                "The steps overshoot: the rate is too high for these points."
            )
            rate = min(float(f"{settings.rate / 10:.12g}"), 0.3)
            return Advice(sentence, (_slower(rate), *_scaling(settings, data)))
        # A network starts on a plateau, which a short run has had no time to leave.
        had_time = settings.rate * snapshot.step >= _PAST_THE_PLATEAU
        if had_time and recent > (1 - _LEAST_FALL) * earlier:
            return _stall(
                f"The loss has stalled at {show(losses[-1], 3)}, {still}.", settings, data
            )
    if snapshot.outcome is Outcome.FINISHED and settings.epochs < MAX_EPOCHS:
        enough = math.ceil(_PAST_THE_PLATEAU / settings.rate / len(data))
        epochs = max(4 * settings.epochs, min(enough, _STEPS_FOR_A_NETWORK))
        longer = Offer("Train longer", {"epochs": min(epochs, MAX_EPOCHS)})
        return Advice(f"The epochs ran out {still}, before the loss had settled.", (longer,))
    return None


def network_for(settings: Settings, data: Dataset) -> dict[str, Any]:
    """The changes that give a hidden layer a fair chance on these points."""
    epochs = max(settings.epochs, _STEPS_FOR_A_NETWORK // max(len(data), 1))
    standardize = settings.standardize or _is_unscaled(data)
    return {"rule": "network", "rate": 0.1, "epochs": epochs, "standardize": standardize}


def _loss_of_guessing(model: Model) -> float:
    """With the same chance for every class."""
    classes = len(model.classes)
    if model.settings.loss == "squared":
        return 0.25 if model.outputs == 1 else 1 - 1 / classes
    return math.log(classes)


def _stall(opening: str, settings: Settings, data: Dataset) -> Advice:
    seed = Offer("Another seed", {"seed": (settings.seed + 1) % MAX_SEED, "init": "random"})
    units = Offer("More units", {"hidden": min(2 * settings.hidden, _MOST_UNITS), "init": "random"})
    if settings.hidden == 1:
        return Advice(f"{opening} One unit draws only one line, and that is not enough.", (units,))
    offers = (seed, units) if settings.hidden < _MOST_UNITS else (seed,)
    return Advice(
        f"{opening} Another start, or more units, may lead lower.",
        (*offers, *_scaling(settings, data)),
    )


def _slower(rate: float) -> Offer:
    return Offer(f"Use a rate of {show(rate)}", {"rate": rate})


def _scaling(settings: Settings, data: Dataset) -> tuple[Offer, ...]:
    return (_STANDARDIZE,) if not settings.standardize and _is_unscaled(data) else ()


def _is_unscaled(data: Dataset) -> bool:
    """Large values saturate a unit from the start, and small ones hardly reach it."""
    sizes = np.abs(sample_of(data.points)).max(axis=0, initial=0.0)
    return bool(((sizes > 6) | ((sizes > 0) & (sizes < 0.1))).any())
