"""Passive-aggressive learning (PA-I), by Crammer, Dekel, Keshet, Shalev-Shwartz and Singer.

A point that scores 1 or more on its own side changes nothing. Any other moves the weights just far
enough to score 1, but by at most C times x.
"""

from typing import NamedTuple

from perceptron_gui.base.arrays import Floats
from perceptron_gui.learning.loop.scores import dot, plus
from perceptron_gui.learning.options import Number
from perceptron_gui.learning.rules.rule import NEURON, Ending, Rule


class PassiveAggressive(NamedTuple):
    aggressiveness: float = 1.0

    def gain(self, x: Floats, t: float, z: float, mistake: bool) -> float:
        cap, hinge, length = self.quantities(x, t, z)
        return t * min(cap, hinge / length) if length else 0.0

    def quantities(self, x: Floats, t: float, z: float) -> tuple[float, float, float]:
        return self.aggressiveness, max(0.0, plus(1.0, -t * z, exact_zero=True)), dot(x, x)[0]


RULES = (
    Rule(
        name="passive-aggressive",
        title="Passive-aggressive",
        update="min(C, ℓ/‖x‖²) t x",
        quantities={"C": "aggressiveness", "ℓ": "max(0, 1 − t z)", "‖x‖²": ""},
        when="for every point",
        options=NEURON - {"rate"},
        own_options={
            "aggressiveness": Number(
                "Aggressiveness",
                "C: one point moves the weights by at most this many times itself",
                "a positive number",
                place="main",
            )
        },
        ending=Ending.LIMIT,
        arithmetic=PassiveAggressive,
    ),
)
