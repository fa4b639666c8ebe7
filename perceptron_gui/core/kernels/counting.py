"""Which points a set of weights gets wrong."""

from perceptron_gui.core.arrays import Floats, Indices
from perceptron_gui.core.kernels.compiler import kernel, section
from perceptron_gui.core.kernels.fetching import fetch_following
from perceptron_gui.core.kernels.guessing import (
    ONLY,
    PLANE,
    Point,
    doubt_of,
    kesler_guess,
    rough_score,
    two_class_guess,
    two_class_score,
)
from perceptron_gui.core.run_state import Points
from perceptron_gui.core.ties import TOLERANCE

_BLOCK = 512
_COARSER = 2.0**-24 / TOLERANCE
"""How much more doubt there is in a score of inputs that were rounded to single precision."""


@kernel
def find_wrong(
    weights: Floats, points: Points, tie_is_positive: bool, enough: int, found: Indices
) -> int:
    """Count misclassified points until there are `enough`. List them unless `found` is empty."""
    inputs, labels = points.inputs, points.labels
    doubt = doubt_of(weights, points.reach, 0.0)
    coarse_may_do = weights.shape[0] == 1 and len(points.coarse) > 0 and len(found) == 0
    wrong = 0
    for start in range(0, len(labels), _BLOCK):
        if wrong >= enough:
            break
        block = range(Point(start), Point(min(start + _BLOCK, len(labels))))
        if coarse_may_do:
            clearly_wrong, clearly_right = _count_clear(weights, points, block, doubt * _COARSER)
            if clearly_wrong + clearly_right == len(block):
                wrong += clearly_wrong
                continue
        for index in block:
            point = Point(index)
            fetch_following(inputs, point)
            if weights.shape[0] == 1:
                score = two_class_score(weights, inputs, point, doubt)
                guess = two_class_guess(score, tie_is_positive)
            else:
                guess = kesler_guess(weights, inputs, point, doubt)
            if len(found):
                found[wrong] = point
            wrong += guess != labels[point]
    return wrong


@section
def _count_clear(weights: Floats, points: Points, block: range, doubt: float) -> tuple[int, int]:
    """With no branch that depends on a point, several points are scored at once."""
    coarse, labels = points.coarse, points.labels
    wrong = right = 0
    for index in block:
        point = Point(index)
        if coarse.shape[1] != PLANE:
            fetch_following(coarse, point)
        score = rough_score(weights, ONLY, coarse, point)
        lead = score if labels[point] else -score
        wrong += lead < -doubt
        right += lead > doubt
    return wrong, right
