"""The update in full: from a batch's sums, with decay of weights and rate, and momentum.

A weight's g is gain · input as the batch's mean or sum, less λ w. Its velocity becomes
v = μ v + ηₖ g, and the weight gains v.
"""

import math
from typing import NamedTuple

from perceptron_gui.base.arrays import Floats, Mask
from perceptron_gui.base.ties import TOLERANCE
from perceptron_gui.learning.loop.scores import plus
from perceptron_gui.learning.loop.state import Recipe, State

RATE_DECAYS = {"none": "None", "inverse": "η / k", "inverse-sqrt": "η / √k"}
"""The loop knows a decay by its place in this list."""
_NONE, _INVERSE = 0, 1


def add_multiple(sums: Floats, first: int, gain: float, inputs: Floats) -> None:
    """Add gain · input to the batch's sums for one unit, whose weights start at `first`."""
    for j in range(len(inputs)):
        part = gain * inputs[j]
        sums[0, first + j] += part
        sums[1, first + j] += abs(part)


class FullUpdate(NamedTuple):
    takes_mean: bool
    momentum: float
    l2: float
    """This is λ divided by `Settings.gain_multiple`, which is part of the recipe's rate."""
    rate_decay: int
    learns_bias: bool
    is_bias: Mask
    """An entry for every weight."""

    def rate_at(self, rate: float, step: int) -> float:
        if self.rate_decay == _NONE:
            return rate
        return rate / step if self.rate_decay == _INVERSE else rate / math.sqrt(step)

    def descend(self, state: State, recipe: Recipe, points: int) -> None:
        """Move every weight, given the sums over so many points."""
        weights, sums, velocity = state.weights.flat, state.batch_sums, state.velocity
        rate = self.rate_at(recipe.rate, state.tally[0]["step"])
        shared_by = points if self.takes_mean else 1
        for j in range(state.weights.size):
            is_rounding = not abs(sums[0, j]) > TOLERANCE * sums[1, j]
            change = 0.0 if is_rounding else rate * sums[0, j] / shared_by
            if not self.is_bias[j]:
                change -= rate * self.l2 * weights[j]
            elif not self.learns_bias:
                change = 0.0
            if len(velocity):
                change = velocity[j] = self.momentum * velocity[j] + change
            if change != 0:
                weights[j] = plus(weights[j], change, recipe.by_sign)
