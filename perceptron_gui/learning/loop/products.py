"""A network's batches as matrix products, which are far faster than point by point.

This is `InBatches` and `Descent` in numpy, and is never compiled. The order of a product's sums is
the machine's own, so another machine agrees only to rounding.
"""

from typing import Any

import numpy as np

from perceptron_gui.base.arrays import Floats, Labels
from perceptron_gui.learning.activations import activated
from perceptron_gui.learning.loop.activations import ACTIVATIONS, SIGMOID, SOFTMAX
from perceptron_gui.learning.loop.learner import Learner
from perceptron_gui.learning.loop.schedules import InBatches, has_arrived, note_mistakes
from perceptron_gui.learning.loop.state import Goal, Points, Recipe, State


class InProducts(InBatches):
    def take_steps(self, learner: Learner, state: State, goal: Goal) -> int:
        tally, recipe, order = state.tally[0], learner.recipe, self.in_turn.order
        network: Any = learner.layout
        start, size = int(tally["step"]), recipe.batch_size
        self.in_turn.put_in_order(start // recipe.epoch_steps)
        first = start % recipe.epoch_steps * size
        last = min(first + (goal.step - start) * size, len(order) or len(learner.points.labels))
        points = order[first:last] if len(order) else np.arange(first, last)
        inputs, labels = learner.points.inputs, learner.points.labels[points]
        targets = target_matrix(learner.points, points, recipe)
        layers, sums = network.layers_in(state.weights[0]), network.layers_in(state.batch_sums[0])
        for step, place in enumerate(range(0, len(points), size), start + 1):
            own = slice(place, place + size)
            batch = points[own]
            fed, values, scores = _forward(learner, layers, inputs.take(batch, 0))
            deltas = learner.rule.batch_deltas(learner, layers, values, targets[:, own])
            for total, delta, given in zip(sums, deltas, fed, strict=True):
                np.dot(delta, given.T, out=total)
            tally["step"], state.batch[: len(batch)] = step, batch
            tally["batch_mistakes"] = mistakes = _mistakes(scores, labels[own], recipe)
            if mistakes:
                note_mistakes(state, mistakes, step)
            # A sum that has overflowed in any layer reaches the first one's δ.
            if not max(np.abs(deltas[0]).max(), np.abs(deltas[-1]).max()) <= recipe.ceiling:
                tally["diverged"] = True
            self._move(state, recipe, step, len(batch))
            if has_arrived(state, goal):
                return place + len(batch)
        return len(points)

    def _move(self, state: State, recipe: Recipe, step: int, points: int) -> None:
        tally, descent, weights = state.tally[0], self.descent, state.weights[0]
        if recipe.average:
            state.kept[0] += (step - max(tally["last_update"], 1)) * weights
        state.previous[0] = weights
        tally["updates"], tally["last_update"] = tally["updates"] + 1, step
        rate = descent.rate_at(recipe.rate, step)
        change = state.batch_sums[0] * (rate / points if descent.takes_mean else rate)
        if descent.l2:
            change -= rate * descent.l2 * np.where(descent.is_bias, 0.0, weights)
        if not descent.learns_bias:
            change[descent.is_bias] = 0.0
        if descent.momentum:
            change += descent.momentum * state.velocity
            state.velocity[:] = change
        weights += change


def target_matrix(points: Points, rows: Any, recipe: Recipe) -> Floats:
    """Return t for some of the points, with a row an output and a column a point."""
    if recipe.is_numeric:
        return np.asarray(points.targets[rows].T)
    classes = np.arange(recipe.outputs)[:, None] + (recipe.outputs == 1)
    low = 0.0 if recipe.output in (SIGMOID, SOFTMAX) else -1.0
    return np.where(points.labels[rows] == classes, 1.0, low)


def _forward(
    learner: Learner, layers: list[Floats], inputs: Floats
) -> tuple[list[Floats], list[Floats], Floats]:
    """Return what each layer is fed and what it gives, and the scores, with a column a point."""
    network: Any = learner.layout
    fed, values = [inputs.T], []
    for layer in layers[:-1]:
        following = np.empty((1 + len(layer), len(inputs)))
        values.append(activated(np.dot(layer, fed[-1]), ACTIVATIONS[network.activation]))
        following[0], following[1:] = inputs[0, 0], values[-1]
        fed.append(following)
    scores = np.dot(layers[-1], fed[-1])
    return fed, [*values, activated(scores, ACTIVATIONS[learner.recipe.output])], scores


def _mistakes(scores: Floats, labels: Labels, recipe: Recipe) -> int:
    if recipe.is_numeric:
        return 0
    if len(scores) > 1:
        return int(np.count_nonzero(scores.argmax(axis=0) != labels))
    wrong = (scores[0] >= 0 if recipe.tie_is_positive else scores[0] > 0) != labels
    return int(np.count_nonzero(wrong | (scores[0] == 0) if recipe.tie_is_mistake else wrong))
