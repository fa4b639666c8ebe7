"""A rule joined to the weights and points that it learns with."""

from typing import Any, NamedTuple

from perceptron_gui.base.arrays import Floats
from perceptron_gui.learning.loop.kernel import KernelSums
from perceptron_gui.learning.loop.linear import LinearWeights
from perceptron_gui.learning.loop.network import NetworkWeights
from perceptron_gui.learning.loop.scores import is_mistake, score, wanted
from perceptron_gui.learning.loop.state import OUTPUT, Points, Recipe, Record

Layout = LinearWeights | KernelSums | NetworkWeights
"""How a model's weights lie in one matrix. Each kind can score a point and make an update."""


class Learner(NamedTuple):
    rule: Any
    """A rule's arithmetic if it has `judge_sums`, or `EachNeuron` around one with a `gain`."""
    layout: Layout
    points: Points
    recipe: Recipe

    def judge(self, weights: Floats, point: int, record: Record) -> tuple[bool, bool]:
        """Record a point's sums and gains. Tell whether it is a mistake, and whether it moves."""
        self.layout.forward(weights, self.points, point, self.recipe, record)
        mistake, moves = self.rule.judge_sums(self, weights, point, record)
        return mistake, moves


class EachNeuron(NamedTuple):
    """Applies a rule for one neuron to each output, which learns its class against the rest."""

    neuron: Any

    def judge_sums(
        self, learner: Learner, weights: Floats, point: int, record: Record
    ) -> tuple[bool, bool]:
        points, x = learner.points, learner.points.inputs[point]
        recipe, any_mistake, moves = learner.recipe, False, False
        for output in range(recipe.outputs):
            t, z = wanted(points, point, output, recipe), score(record, output, recipe)
            mistake = not recipe.is_numeric and is_mistake(t, z, recipe)
            record.gains[OUTPUT, output] = gain = self.neuron.gain(x, t, z, mistake)
            any_mistake, moves = any_mistake | mistake, moves | (gain != 0)
        return any_mistake, moves

    def point_loss(self, record: Record, points: Points, point: int, recipe: Recipe) -> float:
        total = 0.0
        for output in range(recipe.outputs):
            z = record.sums[OUTPUT, output] - recipe.threshold
            total += self.neuron.loss(wanted(points, point, output, recipe), z)
        return total
