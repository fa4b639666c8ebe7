"""Backpropagation: each weight gains η δ times its input.

An output's δ is how far it is from its target. A hidden unit's δ is its slope times the δ of the
units that it feeds, each weighted as it feeds them.
"""

import math
from typing import Any, NamedTuple

from perceptron_gui.base.arrays import Floats
from perceptron_gui.learning.activations import slopes
from perceptron_gui.learning.loop.activations import (
    ACTIVATIONS,
    SOFTMAX,
    activate,
    log_sum_exp,
    slope,
    softplus,
)
from perceptron_gui.learning.loop.learner import Learner
from perceptron_gui.learning.loop.network import NetworkWeights
from perceptron_gui.learning.loop.scores import guess, is_undecided, output_target, score
from perceptron_gui.learning.loop.state import OUTPUT, Points, Recipe, Record
from perceptron_gui.learning.rules.rule import DESCENT, Ending, ModelKind, Rule


class Backpropagation(NamedTuple):
    def judge_sums(
        self, learner: Learner, weights: Floats, point: int, record: Record
    ) -> tuple[bool, bool]:
        recipe, label = learner.recipe, learner.points.labels[point]
        _output_deltas(record, learner.points, point, recipe)
        network: Any = learner.layout
        _hidden_deltas(record, network, weights)
        undecided = recipe.outputs == 1 and is_undecided(score(record, 0, recipe), recipe)
        return not recipe.is_numeric and (undecided or guess(record, recipe) != label), True

    def point_loss(self, record: Record, points: Points, point: int, recipe: Recipe) -> float:
        scores, total = record.sums[OUTPUT][: recipe.outputs], 0.0
        log_total = log_sum_exp(scores) if recipe.output == SOFTMAX else 0.0
        for k in range(len(scores)):
            t, z = output_target(points, point, k, recipe), scores[k]
            if recipe.squared_loss:
                error = t - activate(z, recipe.output)
                total += error * error
            elif recipe.output == SOFTMAX:
                total += t * (log_total - z)
            else:
                total += t * softplus(-z) + (1 - t) * softplus(z)
        return float(total)

    def batch_deltas(
        self, learner: Learner, layers: list[Floats], values: list[Floats], targets: Floats
    ) -> list[Floats]:
        """Return each layer's δ for many points at once, given each layer's values.

        This is `judge_sums` in matrices, with a row a unit and a column a point.
        """
        network: Any = learner.layout
        deltas = [targets - values[-1]]
        if learner.recipe.squared_loss:
            deltas[0] *= slopes(values[-1], ACTIVATIONS[learner.recipe.output])
        for outgoing, own in zip(layers[:0:-1], values[-2::-1], strict=True):
            blame = outgoing.T.dot(deltas[0])[1:]
            blame *= slopes(own, ACTIVATIONS[network.activation])
            deltas.insert(0, blame)
        return deltas


def _output_deltas(record: Record, points: Points, point: int, recipe: Recipe) -> None:
    """Record the outputs o and their δ."""
    scores, is_softmax = record.sums[OUTPUT][: recipe.outputs], recipe.output == SOFTMAX
    log_total = log_sum_exp(scores) if is_softmax else 0.0
    for k in range(len(scores)):
        o = math.exp(scores[k] - log_total) if is_softmax else activate(scores[k], recipe.output)
        delta = output_target(points, point, k, recipe) - o
        if recipe.squared_loss:
            delta *= slope(o, recipe.output)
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


def _with_output(settings: Any) -> dict[str, Any]:
    if settings.output == "auto" and settings.targets and settings.loss != "cross-entropy":
        return {"activation": "linear"}
    return (
        {} if settings.output in ("auto", "sigmoid", "softmax") else {"activation": settings.output}
    )


RULES = (
    Rule(
        name="network",
        title="Network",
        update="η δ x",
        when="in each unit, by backpropagation",
        options=DESCENT
        | {"rate", "epochs", "order", "init", "tie", "bias_input"}
        | {"hidden", "activation", "output", "loss"},
        ending=Ending.LIMIT,
        arithmetic=Backpropagation,
        activation="sigmoid",
        predicts_numbers=True,
        kind=ModelKind.NETWORK,
        start="random",
        variation=_with_output,
    ),
)
