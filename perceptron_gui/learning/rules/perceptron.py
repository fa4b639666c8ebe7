"""Rosenblatt's perceptron: on a mistake, w += η t x.

Adding a missed positive point (t = +1) to the weights raises its score z = w·x, and subtracting a
missed negative one lowers it. A right guess changes nothing.
"""

from typing import NamedTuple

from perceptron_gui.base.arrays import Floats
from perceptron_gui.learning.rules.rule import NEURON, Ending, Rule


class Rosenblatt(NamedTuple):
    def gain(self, x: Floats, t: float, z: float, mistake: bool) -> float:
        """Return how many times η x the weights gain from the point x."""
        return t if mistake else 0.0


ONLINE = Rule(
    name="online",
    title="Perceptron",
    update="η t x",
    when="on a mistake",
    options=NEURON | {"update", "margin", "alpha", "all_epochs"},
    ending=Ending.CLEAN_EPOCH,
    arithmetic=Rosenblatt,
    by_sign=True,
    converges=True,
    has_mistake_bound=True,
)
RULES = ONLINE, ONLINE.as_batch("batch", "Batch perceptron", "over the mistakes")
