"""The scores of a point.

Each starts as a fast estimate. Where that is further from a tie than rounding could explain, it
stands. Otherwise the score is summed again in a fixed order and tested for a tie. Either way the
guess is the same on every machine.
"""

import math

import numpy as np
from numpy.typing import NDArray

from perceptron_gui.base.arrays import Floats
from perceptron_gui.base.ties import TOLERANCE
from perceptron_gui.learning.compiled.hooks import ON_A_PLANE
from perceptron_gui.learning.compiled.marks import any_order
from perceptron_gui.learning.compiled.state import FIRST, Point, Recipe, Row


def score_and_size(weights: Floats, row: Row, inputs: Floats, point: Point) -> tuple[float, float]:
    score = size = 0.0
    for j in range(inputs.shape[1]):
        product = weights[row, j] * inputs[point, j]
        score += product
        size += abs(product)
    return score, size


@any_order
def estimate(weights: Floats, row: Row, inputs: NDArray[np.floating], point: Point) -> float:
    if ON_A_PLANE:
        w, x = weights[row], inputs[point]
        return float(w[0] * x[0] + w[1] * x[1] + w[2] * x[2])
    score = 0.0
    for j in range(inputs.shape[1]):
        score += weights[row, j] * inputs[point, j]
    return score


def tie_range(weights: Floats, largest: Floats, recipe: Recipe, steps: float) -> float:
    """No larger score, or gap between two, can be a tie during so many steps of gain 1."""
    size, travel = abs(recipe.threshold) + recipe.margin, recipe.rate * steps
    for row in range(weights.shape[0]):
        for j in range(weights.shape[1]):
            size += (abs(weights[row, j]) + travel * largest[j]) * largest[j]
    return 2 * TOLERANCE * size


def settled(total: float, size: float, recipe: Recipe) -> float:
    """The score z = w·x − θ: exactly 0, or exactly at the margin, where it would be on paper."""
    z, size = total - recipe.threshold, size + abs(recipe.threshold)
    if abs(z) <= TOLERANCE * size:
        return 0.0
    if abs(abs(z) - recipe.margin) <= TOLERANCE * (size + recipe.margin) and recipe.margin:
        return math.copysign(recipe.margin, z)
    return z


def exact_score(weights: Floats, row: Row, inputs: Floats, point: Point, recipe: Recipe) -> float:
    total, size = score_and_size(weights, row, inputs, point)
    return settled(total, size, recipe)


def is_positive(z: float, recipe: Recipe) -> bool:
    return (z > 0) | ((z == 0) & recipe.tie_is_positive)


def is_undecided(z: float, recipe: Recipe) -> bool:
    """Whether a step's guess is neither class, and so always a mistake."""
    return abs(z) <= recipe.margin and (recipe.margin > 0 or recipe.tie_is_mistake)


def is_mistake(t: float, z: float, recipe: Recipe) -> bool:
    if t * z > recipe.margin:
        return False
    return t * z < 0 or is_undecided(z, recipe) or is_positive(z, recipe) != (t > 0)


def highest(weights: Floats, inputs: Floats, point: Point, near: float) -> int:
    """The class with the highest score; the first class wins a tie."""
    best, top, second = 0, -1e308, -1e308
    for row in range(weights.shape[0]):
        score = estimate(weights, row, inputs, point)
        second = max(second, min(top, score))
        best = row if score > top else best
        top = max(top, score)
    return best if top - second > near else _first_of_the_tied(weights, inputs, point)


def at_least_as_high(weights: Floats, row: Row, other: Row, inputs: Floats, point: Point) -> bool:
    score, size = score_and_size(weights, row, inputs, point)
    other_score, other_size = score_and_size(weights, other, inputs, point)
    return other_score - score <= TOLERANCE * (other_size + size)


def _first_of_the_tied(weights: Floats, inputs: Floats, point: Point) -> int:
    best, top = FIRST, -1e308
    for row in range(weights.shape[0]):
        score, _ = score_and_size(weights, row, inputs, point)
        if score > top:
            best, top = np.intp(row), score
    for row in range(best):
        if at_least_as_high(weights, row, best, inputs, point):
            return row
    return int(best)
