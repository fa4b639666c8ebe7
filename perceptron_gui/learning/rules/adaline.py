"""Widrow and Hoff's Adaline: w += η (t − z) x, down the slope of the squared error."""

from typing import NamedTuple

from perceptron_gui.base.arrays import Floats
from perceptron_gui.learning.rules.rule import DESCENT, NEURON, Ending, Rule


class Adaline(NamedTuple):
    def gain(self, x: Floats, t: float, z: float, mistake: bool) -> float:
        return t - z

    def loss(self, t: float, z: float) -> float:
        return (t - z) * (t - z)


ADALINE = Rule(
    name="adaline",
    title="Adaline",
    update="η (t − z) x",
    when="for every point",
    options=NEURON | DESCENT,
    ending=Ending.LIMIT,
    arithmetic=Adaline,
    activation="linear",
    predicts_numbers=True,
)
RULES = ADALINE, ADALINE.as_batch("batch-adaline", "Batch Adaline", "once an epoch")
