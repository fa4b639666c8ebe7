"""The parts of a step that can be looked at alone: one of its stages, or one of its weights."""

from enum import IntEnum, auto
from typing import NamedTuple

from perceptron_gui.learning.settings import Settings


class Beat(IntEnum):
    """How much of the next step is on screen, while the weights are still those before it."""

    PICK = auto()
    SCORE = auto()
    VERDICT = auto()
    DELTA = auto()


class Stage(NamedTuple):
    """A beat and its layer. A network scores from its first layer on, and finds δ from its last."""

    beat: Beat
    layer: int = 0

    def is_past(self, other: "Stage") -> bool:
        if self.beat is other.beat is Beat.DELTA:
            return self.layer < other.layer
        return self > other


def stages(settings: Settings, updates: bool = True) -> list[Stage]:
    """List the stages that come before a step itself. A batch has none, as it has no one point.

    A step that `updates` nothing has its verdict as its last word, and so not as a stage.
    """
    if settings.takes_batches:
        return []
    layers = range(len(settings.hidden_units) + 1)
    forwards = [Stage(Beat.PICK), *(Stage(Beat.SCORE, layer) for layer in layers)]
    if not updates:
        return forwards
    backwards = reversed(layers) if "hidden" in settings.rule_for(2).options else ()
    return [*forwards, Stage(Beat.VERDICT), *(Stage(Beat.DELTA, layer) for layer in backwards)]


class WeightPlace(NamedTuple):
    """Where a weight is, as in `model.layers[layer][unit, input]`. Input 0 is the bias."""

    layer: int
    unit: int
    input: int
