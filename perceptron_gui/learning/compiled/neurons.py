"""One neuron, or one a class against the rest, under the rule w += η · gain · x."""

import math
from typing import Any

from perceptron_gui.base.arrays import Floats
from perceptron_gui.learning.compiled.hooks import BY_SIGN, ON_A_PLANE, ONE_ROW, gain, loss
from perceptron_gui.learning.compiled.marks import any_order
from perceptron_gui.learning.compiled.scores import estimate, exact_score, is_mistake
from perceptron_gui.learning.compiled.state import FIRST, PLANE, Point, Points, Recipe, Row
from perceptron_gui.learning.compiled.sums import add


def judge_neurons(
    weights: Floats, points: Points, point: Point, recipe: Recipe, near: float, gains: Floats
) -> tuple[bool, bool]:
    truth = points.labels[point]
    if ONE_ROW:
        return _judge(weights, FIRST, 2.0 * truth - 1.0, points, point, recipe, near, gains)
    mistake = moves = False
    if BY_SIGN and ON_A_PLANE:
        # Which neurons err is as good as random, so a first look takes no branch on it.
        x0, x1, x2 = points.inputs[point, 0], points.inputs[point, 1], points.inputs[point, 2]
        flat, least, nearest = weights.flat, math.inf, math.inf
        for row in range(weights.shape[0]):
            t, first = 1.0 if row == truth else -1.0, Point(PLANE * row)
            z = flat[first] * x0 + flat[first + Point(1)] * x1 + flat[first + Point(2)] * x2
            z -= recipe.threshold
            gains[row] = own = gain(t, z, t * z < 0)
            least, nearest, moves = min(least, t * z), min(nearest, abs(z)), moves | (own != 0)
        if nearest > near:
            return least < 0, moves
        moves = False
    for row in range(weights.shape[0]):
        t = 1.0 if row == truth else -1.0
        own_mistake, own_move = _judge(weights, row, t, points, point, recipe, near, gains)
        mistake, moves = mistake | own_mistake, moves | own_move
    return mistake, moves


def _judge(
    weights: Floats,
    row: Row,
    t: float,
    points: Points,
    point: Point,
    recipe: Recipe,
    near: float,
    gains: Floats,
) -> tuple[bool, bool]:
    z = estimate(weights, row, points.inputs, point) - recipe.threshold if BY_SIGN else 0.0
    if BY_SIGN and t * z > near:
        mistake = False
    elif BY_SIGN and t * z < -near:
        mistake = True
    else:
        z = exact_score(weights, row, points.inputs, point, recipe)
        mistake = is_mistake(t, z, recipe)
    gains[row] = own = gain(t, z, mistake)
    return mistake, own != 0


def add_gains(weights: Floats, points: Points, point: Point, recipe: Recipe, gains: Floats) -> None:
    for row in range(1 if ONE_ROW else weights.shape[0]):
        if gains[row] != 0:
            add(weights, row, recipe.rate, points.inputs, point, gains[row])


@any_order
def mean_neuron_loss(weights: Floats, points: Points, recipe: Recipe) -> float:
    """The losses of several neurons add."""
    total = 0.0
    if ON_A_PLANE and points.inputs.shape[1] != PLANE:
        return total  # Never so, but it tells the compiler how far apart the points lie.
    for row in range(weights.shape[0]):
        own = 1 if weights.shape[0] == 1 else row
        for index in range(len(points.labels)):
            z = estimate(weights, row, points.inputs, Point(index)) - recipe.threshold
            total += loss(1.0 if points.labels[Point(index)] == own else -1.0, z)
    return total / len(points.labels)


CODE: dict[str, Any] = {"judge": judge_neurons, "move": add_gains}
