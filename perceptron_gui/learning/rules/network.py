"""Backpropagation: each weight gains η δ times its input.

An output's δ is how far it is from its target. A hidden unit's δ is its slope times the δ of the
units that it feeds, each weighted as it feeds them.
"""

import math
from typing import Any, NamedTuple

from perceptron_gui.base.arrays import Floats
from perceptron_gui.learning.loop.activations import log_sum_exp, sigmoid, slope, softplus
from perceptron_gui.learning.loop.learner import Learner
from perceptron_gui.learning.loop.network import NetworkWeights
from perceptron_gui.learning.loop.scores import guess, is_undecided, score, target
from perceptron_gui.learning.loop.state import OUTPUT, Recipe, Record
from perceptron_gui.learning.rules.rule import Ending, ModelKind, Rule


class Backpropagation(NamedTuple):
    def judge_sums(
        self, learner: Learner, weights: Floats, point: int, record: Record
    ) -> tuple[bool, bool]:
        recipe, label = learner.recipe, learner.points.labels[point]
        _output_deltas(record, label, recipe)
        network: Any = learner.layout
        _hidden_deltas(record, network, weights)
        undecided = recipe.outputs == 1 and is_undecided(score(record, 0, recipe), recipe)
        return undecided or guess(record, recipe) != label, True

    def point_loss(self, record: Record, label: int, recipe: Recipe) -> float:
        scores = record.sums[OUTPUT][: recipe.outputs]
        if recipe.squared_loss:
            total = 0.0
            for k in range(len(scores)):
                error = max(target(label, k, recipe), 0.0) - sigmoid(scores[k])
                total += error * error
            return total
        if len(scores) == 1:
            return softplus(-target(label, 0, recipe) * scores[0])
        return float(log_sum_exp(scores) - scores[label])


def _output_deltas(record: Record, label: int, recipe: Recipe) -> None:
    """Record the outputs o, which are a softmax or else sigmoids, and their δ for t = 0 or 1."""
    scores = record.sums[OUTPUT][: recipe.outputs]
    is_softmax = len(scores) > 1 and not recipe.squared_loss
    log_total = log_sum_exp(scores) if is_softmax else 0.0
    for k in range(len(scores)):
        o = math.exp(scores[k] - log_total) if is_softmax else sigmoid(scores[k])
        delta = max(target(label, k, recipe), 0.0) - o
        if recipe.squared_loss:
            delta *= o * (1 - o)
        record.values[OUTPUT, 1 + k], record.gains[OUTPUT, k] = o, delta


def _hidden_deltas(record: Record, network: NetworkWeights, weights: Floats) -> None:
    for layer in range(len(network.units) - 2, -1, -1):
        for j in range(network.units[layer]):
            blame = 0.0
            for k in range(network.units[layer + 1]):
                outgoing = weights[0, network.first_weight(layer + 1, k) + 1 + j]
                blame += outgoing * record.gains[layer + 1, k]
            value = record.values[layer + 1, 1 + j]
            record.gains[layer, j] = slope(value, network.activation) * blame


RULES = (
    Rule(
        name="network",
        title="Hidden layer",
        update="η δ x",
        when="in each unit, by backpropagation",
        options=frozenset(
            {"rate", "epochs", "order", "init", "tie", "hidden", "activation", "loss"}
        ),
        ending=Ending.LIMIT,
        arithmetic=Backpropagation,
        activation="sigmoid",
        kind=ModelKind.NETWORK,
        start="random",
    ),
)
