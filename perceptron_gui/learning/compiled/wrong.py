"""Which points a set of weights gets wrong."""

import numpy as np

from perceptron_gui.base.arrays import Floats, Indices
from perceptron_gui.base.ties import TOLERANCE
from perceptron_gui.learning.compiled.hooks import BY_BLOCKS, ON_A_PLANE, ONE_ROW, predicted
from perceptron_gui.learning.compiled.marks import any_order, entry, pasted
from perceptron_gui.learning.compiled.prefetch import prefetch_following
from perceptron_gui.learning.compiled.scores import (
    estimate,
    exact_score,
    highest,
    is_positive,
    tie_range,
)
from perceptron_gui.learning.compiled.state import FIRST, Point, Points, Recipe

BLOCK = 512
WORK_SIZE = 5 * BLOCK
_COARSER = 2.0**-24 / TOLERANCE
"""How much wider the tie range is for inputs that were rounded to single precision."""


@entry
def find_wrong_one_by_one(
    weights: Floats, points: Points, recipe: Recipe, enough: int, found: Indices
) -> int:
    wrong = 0
    for index in range(len(points.labels)):
        if wrong >= enough:
            break
        if len(found):
            found[wrong] = index
        wrong += predicted(weights, points, Point(index), recipe) != points.labels[index]
    return wrong


@entry
def find_wrong_linear(
    weights: Floats, points: Points, recipe: Recipe, enough: int, found: Indices
) -> int:
    count, wrong = len(points.labels), FIRST
    near = tie_range(weights, points.largest, recipe, 0.0)
    for start in range(0, count, BLOCK):
        if wrong >= enough:
            break
        wrong += wrong_in_block(weights, points, start, recipe, near, found[wrong:])
    return int(wrong)


@pasted
def wrong_in_block(
    weights: Floats, points: Points, first: int, recipe: Recipe, near: float, found: Indices
) -> int:
    inputs, labels = points.inputs, points.labels
    start, stop = Point(first), Point(min(first + BLOCK, len(labels)))
    if BY_BLOCKS and len(found) == 0 and (len(points.coarse) > 0 or not ONE_ROW):
        wrong = right = 0
        if ONE_ROW and ON_A_PLANE:
            wrong, right = _count_clear_on_a_plane(
                weights, points, start, stop, recipe.threshold, near * _COARSER
            )
        elif ONE_ROW:
            wrong, right = _count_clear(
                weights, points, start, stop, recipe.threshold, near * _COARSER
            )
        elif ON_A_PLANE:
            wrong, right = _count_clear_leads(weights, points, start, stop, near)
        if wrong + right == np.intp(stop - start):
            return wrong
    wrong = 0
    for index in range(start, stop):
        point = Point(index)
        prefetch_following(inputs, point)
        if len(found):
            found[wrong] = point
        wrong += is_wrong(weights, points, point, recipe, near)
    return wrong


@pasted
def is_wrong(weights: Floats, points: Points, point: Point, recipe: Recipe, near: float) -> bool:
    if not ONE_ROW:
        return bool(highest(weights, points.inputs, point, near) != points.labels[point])
    z = estimate(weights, FIRST, points.inputs, point) - recipe.threshold
    if not abs(z) > near:
        z = exact_score(weights, FIRST, points.inputs, point, recipe)
    return bool(is_positive(z, recipe) != points.labels[point])


@pasted
def _count_clear(
    weights: Floats, points: Points, start: Point, stop: Point, threshold: float, near: float
) -> tuple[int, int]:
    """With no branch that depends on a point, several points are scored at once."""
    coarse, labels = points.coarse, points.labels
    wrong = right = 0
    for index in range(start, stop):
        point = Point(index)
        prefetch_following(coarse, point)
        z = estimate(weights, FIRST, coarse, point) - threshold
        lead = z if labels[point] else -z
        wrong += lead < -near
        right += lead > near
    return wrong, right


@any_order
def _count_clear_on_a_plane(
    weights: Floats, points: Points, start: Point, stop: Point, threshold: float, near: float
) -> tuple[int, int]:
    """The same, where `coarse` has a row for x and one for y."""
    x, y, labels = (
        points.coarse[0][start:stop],
        points.coarse[1][start:stop],
        points.labels[start:stop],
    )
    bias, across, up = weights[0, 0] * points.inputs[0, 0] - threshold, weights[0, 1], weights[0, 2]
    wrong = right = 0
    for i in range(len(labels)):
        z = bias + across * x[i] + up * y[i]
        lead = z if labels[i] else -z
        wrong += lead < -near
        right += lead > near
    return wrong, right


@any_order
def _count_clear_leads(
    weights: Floats, points: Points, start: Point, stop: Point, near: float
) -> tuple[int, int]:
    """The same for several classes on a plane: class after class, each over the whole block."""
    work, count = points.work, Point(stop - start)
    x, y, labels = work[:count], work[BLOCK:], work[2 * BLOCK :]
    own, rival = work[3 * BLOCK :], work[4 * BLOCK :]
    for i in range(count):
        point = start + Point(i)
        x[i], y[i] = points.inputs[point, 1], points.inputs[point, 2]
        labels[i], rival[i] = points.labels[point], -1e308
    for row in range(weights.shape[0]):
        bias, across, up = weights[row, 0] * points.inputs[0, 0], weights[row, 1], weights[row, 2]
        for i in range(count):
            score, is_own, best = bias + across * x[i] + up * y[i], labels[i] == row, rival[i]
            own[i] = score if is_own else own[i]
            rival[i] = best if is_own | (best > score) else score
    wrong = right = 0
    for i in range(count):
        wrong += rival[i] > own[i] + near
        right += own[i] > rival[i] + near
    return wrong, right
