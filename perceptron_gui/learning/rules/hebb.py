"""Hebb's rule: w += η t x for every point, right or wrong, in one pass."""

from typing import NamedTuple

from perceptron_gui.base.arrays import Floats
from perceptron_gui.learning.rules.rule import NEURON, Ending, Rule


class Hebb(NamedTuple):
    def gain(self, x: Floats, t: float, z: float, mistake: bool) -> float:
        return t


RULES = (
    Rule(
        name="hebb",
        title="Hebb",
        update="η t x",
        when="for every point, once",
        options=NEURON - {"epochs"},
        ending=Ending.ONE_EPOCH,
        arithmetic=Hebb,
        by_sign=True,
    ),
)
