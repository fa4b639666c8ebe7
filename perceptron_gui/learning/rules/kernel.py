"""The kernel perceptron: on a mistake, the point's count α goes up by 1.

The score is z = Σ αⱼ tⱼ K(xⱼ, x). With K(xⱼ, x) = xⱼ·x that is the perceptron itself, and any
other kernel is such a product after some lift of the features.
"""

from typing import NamedTuple

from perceptron_gui.base.arrays import Floats
from perceptron_gui.learning.rules.rule import Ending, ModelKind, Rule


class KernelPerceptron(NamedTuple):
    def gain(self, x: Floats, t: float, z: float, mistake: bool) -> float:
        """Return what the point's α t gains."""
        return t if mistake else 0.0


RULES = (
    Rule(
        name="kernel",
        title="Kernel perceptron",
        learnt="α",
        update="1",
        when="on a mistake",
        options=frozenset(
            {"epochs", "order", "tie", "margin", "alpha", "all_epochs"}
            | {"kernel", "gamma", "coef0", "degree"}
        ),
        ending=Ending.CLEAN_EPOCH,
        arithmetic=KernelPerceptron,
        by_sign=True,
        kind=ModelKind.KERNEL,
    ),
)
