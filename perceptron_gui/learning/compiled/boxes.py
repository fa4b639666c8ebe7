"""Counting the wrong points of a large set on a plane, most of them without a score.

The points are sorted so that each block of them lies in a small box. A box that no boundary comes
near is all one guess, so only the few on a boundary are opened.
"""

import math
from typing import NamedTuple

import numpy as np

from perceptron_gui.base.arrays import Floats, Indices
from perceptron_gui.learning.compiled.hooks import ONE_ROW
from perceptron_gui.learning.compiled.scores import estimate, highest, tie_range
from perceptron_gui.learning.compiled.state import FIRST, Point, Points, Recipe, Scratch
from perceptron_gui.learning.compiled.wrong import BLOCK, wrong_in_block

FEWEST_BOXED = 40 * BLOCK
_MIXED = -1


class Boxes(NamedTuple):
    points: Points
    centres: Floats
    radii: Floats
    others: Indices
    """For each box and class, how many of its points are of another."""
    opened: Indices
    """Room to list boxes."""

    @classmethod
    def of(cls, points: Points, classes: int) -> "Boxes":
        """Upright strips, each cut across."""
        order = np.argsort(points.inputs[:, 1])
        size = BLOCK * math.isqrt(len(order) // BLOCK + 1)
        for strip in np.split(order, range(size, len(order), size)):
            strip[:] = strip[np.argsort(points.inputs[strip, 2])]
        inputs, labels = points.inputs[order], points.labels[order]
        starts = np.arange(0, len(order), BLOCK)
        low, high = np.minimum.reduceat(inputs, starts), np.maximum.reduceat(inputs, starts)
        others = [np.add.reduceat(labels != own, starts, dtype=np.intp) for own in range(classes)]
        boxed = Points.of(inputs, labels).with_coarse()._replace(work=points.work)
        return cls(boxed, (low + high) / 2, (high - low) / 2, np.column_stack(others), starts)


def count_by_boxes(
    weights: Floats, points: Points, recipe: Recipe, scratch: Scratch, enough: int
) -> tuple[int, int]:
    """The closed boxes come first, since they alone rule most weights out."""
    boxes: Boxes = scratch.boxes
    near = tie_range(weights, points.largest, recipe, 0.0)
    wrong, mixed, scored = 0, 0, len(boxes.centres)
    for box in range(len(boxes.centres)):
        guess = _guess_throughout(weights, boxes.centres, boxes.radii, Point(box), recipe, near)
        if guess == _MIXED:
            boxes.opened[mixed] = box
            mixed += 1
        else:
            wrong += boxes.others[box, guess]
    for box in boxes.opened[:mixed]:
        if wrong >= enough:
            break
        wrong += wrong_in_block(weights, boxes.points, box * BLOCK, recipe, near, scratch.no_list)
        scored += BLOCK
    return wrong, scored


def _guess_throughout(
    weights: Floats, centres: Floats, radii: Floats, box: Point, recipe: Recipe, near: float
) -> int:
    """`near` is far wider than the rounding here, so no point of a closed box can even tie."""
    if ONE_ROW:
        z = estimate(weights, FIRST, centres, box) - recipe.threshold
        spread = abs(weights[0, 1]) * radii[box, 1] + abs(weights[0, 2]) * radii[box, 2]
        return int(z > 0) if abs(z) > spread + near else _MIXED
    guess = highest(weights, centres, box, near)
    for rival in range(weights.shape[0]):
        lead = 0.0
        for j in range(centres.shape[1]):
            gap = weights[guess, j] - weights[rival, j]
            lead += gap * centres[box, j] - abs(gap) * radii[box, j]
        if rival != guess and not lead > near:
            return _MIXED
    return guess
