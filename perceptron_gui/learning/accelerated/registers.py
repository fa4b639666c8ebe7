"""The commonest long run: one neuron, on points on a plane, in file order.

After each update the processor waits for the new weights, so they are held in plain variables
rather than in an array.
"""

from typing import Any, NamedTuple

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.base.ties import TOLERANCE
from perceptron_gui.learning.accelerated.estimates import PLANE, Unsigned
from perceptron_gui.learning.loop.schedules import has_arrived, visit
from perceptron_gui.learning.loop.scores import dot, plus, target
from perceptron_gui.learning.loop.state import Goal, Points, State

_TARGETS = np.array([-1.0, 1.0])


class InRegisters(NamedTuple):
    """A schedule for a rule that reads the whole score."""

    def take_steps(self, learner: Any, state: State, goal: Goal) -> int:
        tally = state.tally[0]
        place = start = int(tally["step"]) % int(learner.recipe.epoch_steps)
        offset = tally["step"] - start
        stop = goal.step - offset
        room = min(goal.updates - tally["updates"], goal.mistaken_steps - tally["mistaken_steps"])
        while place < stop:
            # The last step is an ordinary one, so that it leaves its record.
            if stop - start < room:
                place = self.take_clear_steps(learner, state, offset, place, stop - 1)
            place += 1
            if visit(learner, state, place - 1, offset + place) and has_arrived(state, goal):
                break
        tally["step"], tally["point"] = offset + place, place - 1
        return place - start

    def take_clear_steps(
        self, learner: Any, state: State, offset: int, start: int, stop: int
    ) -> int:
        return _clear_steps(learner, state, offset, start, stop, False, 0.0)


class SignsInRegisters(InRegisters):
    """A schedule for a `SignEstimator`."""

    def take_clear_steps(
        self, learner: Any, state: State, offset: int, start: int, stop: int
    ) -> int:
        return _clear_steps(learner, state, offset, start, stop, True, learner.near)


def _clear_steps(
    learner: Any, state: State, offset: int, start: int, stop: int, by_sign: bool, near: float
) -> int:
    """Stop short of a point that may tie or diverge, and return it. Point 0 is step offset + 1."""
    weights, previous, counts = state.weights[0], state.previous[0], state.counts
    points, recipe, neuron = learner.points, learner.recipe, learner.rule.neuron
    w0, w1, w2 = weights[0], weights[1], weights[2]
    point, updates, mistakes, moved, missed = Unsigned(start), 0, 0, Unsigned(0), Unsigned(0)
    while point < Unsigned(stop):
        x = points.inputs[point]
        x0, x1, x2 = x[0], x[1], x[2]
        t, z = _TARGETS[points.labels[point]], w0 * x0 + w1 * x1 + w2 * x2
        if not by_sign:
            near = TOLERANCE * (abs(w0 * x0) + abs(w1 * x1) + abs(w2 * x2))
        if t * z <= near:
            gain = neuron.gain(x, t, z, True)
            if t * z >= -near or not (by_sign or abs(gain) <= recipe.ceiling):
                break
            mistakes, missed = mistakes + 1, point
        else:
            gain = neuron.gain(x, t, z, False)
            if not (by_sign or abs(gain) <= recipe.ceiling):
                break
        if gain != 0:
            previous[0], previous[1], previous[2] = w0, w1, w2
            w0 = plus(w0, recipe.rate * x0 * gain, by_sign)
            w1 = plus(w1, recipe.rate * x1 * gain, by_sign)
            w2 = plus(w2, recipe.rate * x2 * gain, by_sign)
            updates, moved = updates + 1, point
            if len(counts):
                counts[point] += 1
        point += Unsigned(1)
    weights[0], weights[1], weights[2] = w0, w1, w2
    tally = state.tally[0]
    if updates:
        tally["updates"] += updates
        tally["last_update"] = offset + np.intp(moved) + 1
    if mistakes:
        tally["epoch_mistakes"] += mistakes
        tally["mistaken_steps"] += mistakes
        tally["last_mistaken_step"] = offset + np.intp(missed) + 1
    return int(np.intp(point))


class UnrecordedLoss(NamedTuple):
    """A `MeanLoss` of neurons that does not write each point's sums down."""

    def over_points(self, learner: Any, weights: Floats, points: Points) -> float:
        total, recipe = 0.0, learner.recipe
        if weights.shape == (1, PLANE):
            w0, w1, w2 = weights[0, 0], weights[0, 1], weights[0, 2]
            for point in range(len(points.labels)):
                x, t = points.inputs[Unsigned(point)], _TARGETS[points.labels[Unsigned(point)]]
                z = w0 * x[0] + w1 * x[1] + w2 * x[2] - recipe.threshold
                total += learner.rule.neuron.loss(t, z)
            return total / max(len(points.labels), 1)
        for point in range(len(points.labels)):
            own, x, label = 0.0, points.inputs[point], points.labels[point]
            for output in range(recipe.outputs):
                z = dot(weights[output], x)[0] - recipe.threshold
                own += learner.rule.neuron.loss(target(label, output, recipe), z)
            total += own
        return total / max(len(points.labels), 1)
