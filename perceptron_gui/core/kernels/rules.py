"""The three learning rules, for stepping, replay and flat-out training alike.

Labels are 0 and 1 for the two-class rules, so the target t is 2·label − 1.
"""

import numpy as np

from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.kernels.compiler import step
from perceptron_gui.core.kernels.guessing import (
    ONLY,
    PLANE,
    Point,
    Row,
    rough_score,
    two_class_guess,
    two_class_score,
)
from perceptron_gui.core.run_state import Points, Recipe
from perceptron_gui.core.ties import TOLERANCE


@step
def two_class_trial(
    weights: Floats, points: Points, point: Point, recipe: Recipe, doubt: float
) -> tuple[int, bool]:
    """The guess for a point, and whether it counts as a mistake."""
    truth = int(np.intp(points.labels[point]))
    # A rough score settles all but the near ties.
    lead = (2.0 * truth - 1.0) * rough_score(weights, ONLY, points.inputs, point)
    if lead > doubt:
        return truth, False
    if lead < -doubt:
        return 1 - truth, True
    score = two_class_score(weights, points.inputs, point, doubt)
    guess = two_class_guess(score, recipe.tie_is_positive)
    return guess, (guess != truth) | ((score == 0) & recipe.tie_is_mistake)


@step
def online_update(weights: Floats, points: Points, point: Point, stride: float) -> None:
    """Rosenblatt: move the weights towards a missed positive point, away from a negative one."""
    target = 2.0 * points.labels[point] - 1.0
    add(weights, ONLY, stride * target, points.inputs, point)


@step
def kesler_update(weights: Floats, points: Points, point: Point, guess: int, stride: float) -> None:
    """The true class gains the point and the guessed class loses it."""
    add(weights, np.intp(points.labels[point]), stride, points.inputs, point)
    add(weights, guess, -stride, points.inputs, point)


@step
def batch_gather(
    weights: Floats, points: Points, recipe: Recipe, doubt: float, sums: Floats
) -> int:
    """Count the mistakes of fixed weights. `sums` gets Σ t x over them, and below it Σ |x|."""
    for j in range(weights.shape[1]):
        sums[0, j] = sums[1, j] = 0.0
    mistakes = 0
    for index in range(len(points.labels)):
        point = Point(index)
        if two_class_trial(weights, points, point, recipe, doubt)[1]:
            mistakes += 1
            target = 2.0 * points.labels[point] - 1.0
            for j in range(weights.shape[1]):
                sums[0, j] += target * points.inputs[point, j]
                sums[1, j] += abs(points.inputs[point, j])
    return mistakes


@step
def batch_update(weights: Floats, sums: Floats, count: int, stride: float) -> None:
    """Once an epoch, move by the mean of all the points' online updates."""
    for j in range(weights.shape[1]):
        if abs(sums[0, j]) > TOLERANCE * sums[1, j]:
            weights[0, j] = plus(weights[0, j], stride * sums[0, j] / count)


@step
def add(weights: Floats, row: Row, factor: float, vectors: Floats, vector: Point) -> None:
    w, x = weights[row], vectors[vector]
    if len(w) == PLANE:
        for j in range(PLANE):  # A known length unrolls.
            w[j] = plus(w[j], factor * x[j])
    else:
        for j in range(len(w)):
            w[j] = plus(w[j], factor * x[j])


@step
def plus(weight: float, change: float) -> float:
    """A sum that is exactly 0 where pencil and paper would get 0."""
    total = weight + change
    return total if abs(total) > TOLERANCE * abs(change) else 0.0
