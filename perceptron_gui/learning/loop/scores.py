"""Sums and decisions that come out as they would on paper.

Products are added in a fixed order, and a sum that is only rounding away from 0 is 0. So a run is
the same on every machine, and 0.1 + 0.2 − 0.3 is a tie.
"""

import math

from perceptron_gui.base.arrays import Floats
from perceptron_gui.base.ties import TOLERANCE
from perceptron_gui.learning.loop.activations import SIGMOID, SOFTMAX
from perceptron_gui.learning.loop.state import OUTPUT, Points, Recipe, Record


def dot(weights: Floats, inputs: Floats) -> tuple[float, float]:
    """Return w·x, and the summed sizes of its products."""
    total = size = 0.0
    for j in range(len(inputs)):
        product = weights[j] * inputs[j]
        total += product
        size += abs(product)
    return total, size


def plus(number: float, change: float, exact_zero: bool) -> float:
    """Add two numbers. With `exact_zero`, those that cancel on paper give exactly 0."""
    total = number + change
    return 0.0 if exact_zero and not abs(total) > TOLERANCE * abs(change) else total


def score(record: Record, output: int, recipe: Recipe) -> float:
    """Return z = w·x − θ, which is exactly 0 or exactly at the margin where it is on paper."""
    z = record.sums[OUTPUT, output] - recipe.threshold
    size = record.sizes[OUTPUT, output] + abs(recipe.threshold)
    if abs(z) <= TOLERANCE * size:
        return 0.0
    if recipe.margin and abs(abs(z) - recipe.margin) <= TOLERANCE * (size + recipe.margin):
        return math.copysign(recipe.margin, z)
    return float(z)


def target(label: int, output: int, recipe: Recipe) -> float:
    """Return t = ±1. A lone output stands for the second class, and one of several for its own."""
    return 1.0 if label == (1 if recipe.outputs == 1 else output) else -1.0


def wanted(points: Points, point: int, output: int, recipe: Recipe) -> float:
    """Return a point's t: its numeric target, or ±1 for its class."""
    if recipe.is_numeric:
        return float(points.targets[point, output])
    return target(points.labels[point], output, recipe)


def output_target(points: Points, point: int, output: int, recipe: Recipe) -> float:
    """Return t. For an output that is a chance, a class is 0 or 1 and not ±1."""
    t, is_chance = wanted(points, point, output, recipe), recipe.output in (SIGMOID, SOFTMAX)
    return max(t, 0.0) if is_chance and not recipe.is_numeric else t


def is_positive(z: float, recipe: Recipe) -> bool:
    return (z > 0) | ((z == 0) & recipe.tie_is_positive)


def is_undecided(z: float, recipe: Recipe) -> bool:
    """Tell whether a score answers with neither class, and so is always a mistake."""
    return abs(z) <= recipe.margin and (recipe.margin > 0 or recipe.tie_is_mistake)


def is_mistake(t: float, z: float, recipe: Recipe) -> bool:
    if t * z > recipe.margin:
        return False
    return t * z < 0 or is_undecided(z, recipe) or is_positive(z, recipe) != (t > 0)


def is_as_high(record: Record, output: int, other: int) -> bool:
    """Tell whether an output scores as high as another, or higher."""
    gap = record.sums[OUTPUT, other] - record.sums[OUTPUT, output]
    return bool(gap <= TOLERANCE * (record.sizes[OUTPUT, other] + record.sizes[OUTPUT, output]))


def guess(record: Record, recipe: Recipe) -> int:
    """Return the predicted class: by the sign of one score, or the first of the highest."""
    if recipe.outputs == 1:
        return int(is_positive(score(record, 0, recipe), recipe))
    highest, top = 0, -math.inf
    for output in range(recipe.outputs):
        highest = output if record.sums[OUTPUT, output] > top else highest
        top = max(top, record.sums[OUTPUT, output])
    first = highest
    for output in range(recipe.outputs):
        first = min(first, output) if is_as_high(record, output, highest) else first
    return first
