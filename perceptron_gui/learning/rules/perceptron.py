"""Rosenblatt's perceptron: on a mistake, w += η t x.

Adding a missed positive point (t = +1) to the weights raises its score z = w·x, and subtracting a
missed negative one lowers it. A right guess changes nothing.
"""

from typing import Any, NamedTuple

from perceptron_gui.base.arrays import Floats
from perceptron_gui.learning.rules.rule import DECAYS, NEURON, Ending, Rule


class Rosenblatt(NamedTuple):
    def gain(self, x: Floats, t: float, z: float, mistake: bool) -> float:
        """Return how many times η x the weights gain from the point x."""
        return t if mistake else 0.0


def _with_decay(settings: Any) -> dict[str, Any]:
    """With a margin, the weights or the rate may decay, which is how Pegasos trains an SVM."""
    if settings.has_plain_steps or not settings.margin:
        return {}
    # The weights are then no longer a count of each point, and the theorem says nothing of them.
    changes = {"without": ("update", "alpha"), "converges": False, "has_mistake_bound": False}
    if not settings.l2:
        return changes
    return changes | {"without": ("update", "alpha", "all_epochs"), "ending": Ending.LIMIT}


ONLINE = Rule(
    name="online",
    title="Perceptron",
    update="η t x",
    when="on a mistake",
    options=NEURON | DECAYS | {"update", "margin", "alpha", "all_epochs"},
    ending=Ending.CLEAN_EPOCH,
    arithmetic=Rosenblatt,
    by_sign=True,
    converges=True,
    has_mistake_bound=True,
    variation=_with_decay,
)
RULES = ONLINE, ONLINE.as_batch("batch", "Batch perceptron", "over the mistakes")
