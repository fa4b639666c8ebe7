"""A network's batches as matrix products, which are far faster than point by point.

This is `InBatches` and `FullUpdate` in numpy, and is never compiled. The order of a product's sums
is the machine's own, so another machine agrees only to rounding.
"""

import math
from typing import Any

import numpy as np

from perceptron_gui.base.arrays import Counts, Floats, Indices, Labels
from perceptron_gui.learning.activations import activated
from perceptron_gui.learning.loop.activations import ACTIVATIONS, SIGMOID, SOFTMAX
from perceptron_gui.learning.loop.learner import Learner
from perceptron_gui.learning.loop.schedules import InBatches
from perceptron_gui.learning.loop.state import Goal, Points, Recipe, State


class InProducts(InBatches):
    def take_steps(self, learner: Learner, state: State, goal: Goal) -> int:
        tally, recipe, order = state.tally[0], learner.recipe, self.in_turn.order
        start, size = int(tally["step"]), recipe.batch_size
        self.in_turn.put_in_order(start // recipe.epoch_steps)
        # Each step is an update, and may be a mistake, so no goal comes sooner than this.
        room = goal.updates - tally["updates"], goal.mistaken_steps - tally["mistaken_steps"]
        steps, first = int(min(goal.step - start, *room)), start % recipe.epoch_steps * size
        last = min(first + steps * size, len(order) or len(learner.points.labels))
        points = order[first:last] if len(order) else np.arange(first, last)
        scores = self._descend(learner, state, points)
        points = points[: scores.shape[1]]
        starts = np.arange(0, len(points), size)
        mistakes = np.add.reduceat(
            _are_mistakes(scores, learner.points.labels[points], recipe), starts
        )
        state.batch[: len(points) - starts[-1]] = points[starts[-1] :]
        tally["step"] = tally["last_update"] = start + len(starts)
        tally["updates"] += len(starts)
        tally["batch_mistakes"] = mistakes[-1]
        if len(mistaken := np.flatnonzero(mistakes)):
            tally["epoch_mistakes"] += mistakes.sum()
            tally["mistaken_steps"] += len(mistaken)
            tally["last_mistaken_step"] = start + 1 + mistaken[-1]
        return len(points)

    def _descend(self, learner: Learner, state: State, points: Counts | Indices) -> Floats:
        """Move the weights batch by batch, unless they diverge. Return the scores on the way."""
        network: Any = learner.layout
        recipe, descent, size = learner.recipe, self.descent, learner.recipe.batch_size
        weights, change = state.weights[0], np.empty(state.weights.size)
        layers, changes = network.layers_in(weights), network.layers_in(change)
        targets, scores = target_matrix(learner.points, points, recipe), list[Floats]()
        fed = [np.full((len(layer.T), size), learner.points.inputs[0, 0]) for layer in layers]
        for step, first in enumerate(range(0, len(points), size), state.step + 1):
            batch = points[first : first + size]
            fed = fed if len(batch) == size else [each[:, : len(batch)].copy() for each in fed]
            fed[0] = learner.points.inputs.take(batch, 0).T
            values = _forward(learner, layers, fed, scores)
            deltas = learner.rule.batch_deltas(
                learner, layers, values, targets[:, first : first + size]
            )
            # A sum that has overflowed in any layer reaches the first one's δ.
            sizes = np.vdot(deltas[0], deltas[0]) + np.vdot(deltas[-1], deltas[-1])
            diverged = not math.sqrt(sizes / len(batch)) <= recipe.ceiling
            for own, delta, inputs in zip(changes, deltas, fed, strict=True):
                delta.dot(inputs.T, own)
            if diverged or first + size >= len(points):  # Only the last step can be shown.
                state.previous[0], state.batch_sums[0] = weights, change
            if recipe.average and step > 1:
                state.kept[0] += weights
            rate = descent.rate_at(recipe.rate, step)
            change *= rate / len(batch) if descent.takes_mean else rate
            weights += self._in_full(change, state, rate)
            if diverged:
                state.tally[0]["diverged"] = True
                break
        return np.hstack(scores)

    def _in_full(self, change: Floats, state: State, rate: float) -> Floats:
        descent = self.descent
        if descent.l2:
            change -= rate * descent.l2 * np.where(descent.is_bias, 0.0, state.weights[0])
        if not descent.learns_bias:
            change[descent.is_bias] = 0.0
        if descent.momentum:
            change += descent.momentum * state.velocity
            state.velocity[:] = change
        return change


def target_matrix(points: Points, rows: Any, recipe: Recipe) -> Floats:
    """Return t for some of the points, with a row an output and a column a point."""
    if recipe.is_numeric:
        return np.asarray(points.targets[rows].T)
    classes = np.arange(recipe.outputs)[:, None] + (recipe.outputs == 1)
    low = 0.0 if recipe.output in (SIGMOID, SOFTMAX) else -1.0
    return np.where(points.labels[rows] == classes, 1.0, low)


def _forward(
    learner: Learner, layers: list[Floats], fed: list[Floats], scores: list[Floats]
) -> list[Floats]:
    """Return each layer's values, with a column a point. Feed each to the next, and note scores."""
    network: Any = learner.layout
    values, activation = [], ACTIVATIONS[network.activation]
    for depth in range(len(layers) - 1):
        values.append(activated(layers[depth].dot(fed[depth]), activation))
        fed[depth + 1][1:] = values[-1]
    scores.append(layers[-1].dot(fed[-1]))
    return [*values, activated(scores[-1], ACTIVATIONS[learner.recipe.output])]


def _are_mistakes(scores: Floats, labels: Labels, recipe: Recipe) -> Indices:
    if recipe.is_numeric:
        return np.zeros(len(labels), np.intp)
    if len(scores) > 1:
        return np.asarray(scores.argmax(axis=0) != labels, np.intp)
    wrong = (scores[0] >= 0 if recipe.tie_is_positive else scores[0] > 0) != labels
    return np.asarray(wrong | (scores[0] == 0) & recipe.tie_is_mistake, np.intp)
