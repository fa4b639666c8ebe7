"""Logistic regression: w += η (t − σ(z)) x with t = 0 or 1, down the slope of the cross-entropy."""

from typing import NamedTuple

from perceptron_gui.base.arrays import Floats
from perceptron_gui.learning.loop.activations import sigmoid, softplus
from perceptron_gui.learning.rules.rule import DESCENT, NEURON, Ending, Rule


class Logistic(NamedTuple):
    def gain(self, x: Floats, t: float, z: float, mistake: bool) -> float:
        # Here t is ±1. As 1 − σ(z) is σ(−z), no digits are lost when the neuron is sure.
        return t * sigmoid(-t * z)

    def loss(self, t: float, z: float) -> float:
        return softplus(-t * z)


class SquaredLogistic(NamedTuple):
    """The same neuron on the squared error, whose slope has that of the sigmoid as a factor."""

    def gain(self, x: Floats, t: float, z: float, mistake: bool) -> float:
        return t * sigmoid(-t * z) * sigmoid(z) * sigmoid(-z)

    def loss(self, t: float, z: float) -> float:
        return sigmoid(-t * z) * sigmoid(-t * z)


_SQUARED = {"arithmetic": SquaredLogistic, "update": "η (t − σ(z)) σ(z) (1 − σ(z)) x"}

LOGISTIC = Rule(
    name="logistic",
    title="Logistic",
    update="η (t − σ(z)) x",
    when="for every point",
    options=NEURON | DESCENT | {"loss"},
    ending=Ending.LIMIT,
    arithmetic=Logistic,
    activation="sigmoid",
    variation=lambda settings: _SQUARED if settings.loss == "squared" else {},
)
RULES = LOGISTIC, LOGISTIC.as_batch("batch-logistic", "Batch logistic", "once an epoch")
