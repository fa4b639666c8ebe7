"""Learners that judge a point by a fast estimate of its scores, if only their signs matter.

An estimate stands where it is further from a tie than rounding could explain. Any other point goes
to the loop's own exact sums. Either way the guess is the same, and so are the weights.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from perceptron_gui.base.arrays import Floats
from perceptron_gui.base.ties import TOLERANCE
from perceptron_gui.learning.accelerated.marks import any_order
from perceptron_gui.learning.loop.learner import Learner
from perceptron_gui.learning.loop.scores import target
from perceptron_gui.learning.loop.state import NO_POINT, OUTPUT, Goal, Recipe, Record, State

PLANE = 3
"""The number of inputs of a point on a plane."""
Unsigned: Any = np.uintp
"""An index of this type is not checked for counting from the end."""


@any_order
def estimate(weights: Floats, row: int, inputs: NDArray[np.floating], point: int) -> float:
    if inputs.shape[1] == PLANE:
        w, x = weights[row], inputs[Unsigned(point)]
        return float(w[0] * x[0] + w[1] * x[1] + w[2] * x[2])
    total = 0.0
    for j in range(inputs.shape[1]):
        total += weights[row, j] * inputs[Unsigned(point), j]
    return total


def tie_range(weights: Floats, largest: Floats, recipe: Recipe, steps: float) -> float:
    """Return a size above which no score, or gap between two, can tie during so many steps."""
    size, travel = abs(recipe.threshold) + recipe.margin, recipe.rate * steps
    for row in range(weights.shape[0]):
        for j in range(weights.shape[1]):
            size += (abs(weights[row, j]) + travel * largest[j]) * largest[j]
    return 2 * TOLERANCE * size


def clear_winner(weights: Floats, inputs: Floats, point: int, near: float) -> int:
    """Return the class whose estimate leads all others by more than `near`, or else −1."""
    best, top, second = 0, -1e308, -1e308
    for row in range(weights.shape[0]):
        score = estimate(weights, row, inputs, point)
        second = max(second, min(top, score))
        best = row if score > top else best
        top = max(top, score)
    return best if top - second > near else -1


class _Estimating(NamedTuple):
    """A `Learner` that also knows how near to a tie an estimate may be."""

    rule: Any
    layout: Any
    points: Any
    recipe: Recipe
    near: float = 0.0


class SignEstimator(_Estimating):
    """Judges for a rule that goes by each neuron's own sign."""

    def judge(self, weights: Floats, point: int, record: Record) -> tuple[bool, bool]:
        inputs, recipe = self.points.inputs, self.recipe
        x, label = inputs[Unsigned(point)], self.points.labels[Unsigned(point)]
        # Which neurons err is as good as random, so nothing here branches on it.
        least, nearest, moves = math.inf, math.inf, False
        # Read once here, the inputs need not be read again after each gain is written.
        x0, x1, x2 = (x[0], x[1], x[2]) if len(x) == PLANE else (0.0, 0.0, 0.0)
        for row in range(recipe.outputs):
            t, w = target(label, row, recipe), weights[Unsigned(row)]
            if len(x) == PLANE:
                z = w[0] * x0 + w[1] * x1 + w[2] * x2 - recipe.threshold
            else:
                z = estimate(weights, row, inputs, point) - recipe.threshold
            record.gains[OUTPUT, row] = gain = self.rule.neuron.gain(x, t, z, t * z < 0)
            least, nearest, moves = min(least, t * z), min(nearest, abs(z)), moves | (gain != 0)
        if nearest > self.near:
            return least < 0, moves
        return _exact(self).judge(weights, point, record)

    def within(self, near: float) -> "SignEstimator":
        return SignEstimator(self.rule, self.layout, self.points, self.recipe, near)


class WinnerEstimator(_Estimating):
    """Judges for Kesler's rule, where only the highest score loses."""

    def judge(self, weights: Floats, point: int, record: Record) -> tuple[bool, bool]:
        truth = self.points.labels[Unsigned(point)]
        winner = clear_winner(weights, self.points.inputs, point, self.near)
        if winner == truth:
            return False, False
        if winner < 0:
            return _exact(self).judge(weights, point, record)
        for row in range(self.recipe.outputs):
            record.gains[OUTPUT, row] = 0.0
        record.gains[OUTPUT, truth], record.gains[OUTPUT, winner] = 1.0, -1.0
        return True, True

    def within(self, near: float) -> "WinnerEstimator":
        return WinnerEstimator(self.rule, self.layout, self.points, self.recipe, near)


def _exact(learner: _Estimating) -> Learner:
    return Learner(learner.rule, learner.layout, learner.points, learner.recipe)


class EstimatedSteps(NamedTuple):
    """Lets another schedule take its steps with an estimator."""

    inner: Any

    def take_steps(self, learner: Any, state: State, goal: Goal) -> int:
        tally, recipe = state.tally[0], learner.recipe
        # The range allows for every update to come, so that it need not be worked out after each.
        near = tie_range(state.weights, learner.points.largest, recipe, goal.step - tally["step"])
        scored: int = self.inner.take_steps(learner.within(near + recipe.margin), state, goal)
        if tally["point"] != NO_POINT and not state.batch_sums.size:
            # The last step may be shown, so its record gets the exact sums.
            before = state.previous if tally["last_update"] == tally["step"] else state.weights
            learner.layout.forward(before, learner.points, tally["point"], recipe, state.record)
        return scored
