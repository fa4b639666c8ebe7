"""The perceptron's guess for a point.

Each guess starts with a fast estimate of the scores. Where that is further from a tie than
rounding could explain, it stands. Otherwise the scores are summed again in a fixed order and
tested for a tie. Either way the guess is the same on every machine.
"""

import numpy as np
from numpy.typing import NDArray

from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.kernels.compiler import estimate, step
from perceptron_gui.core.ties import TOLERANCE

Point = np.uintp
"""A row of the inputs. Unsigned, it is not checked for counting from the end."""
Row = int | np.intp
ONLY = np.intp(0)
"""The row of a two-class rule. For a plain 0, numba would compile each callee once more."""
PLANE = 3
"""The width of the inputs of points on a plane, for which loops are worth unrolling."""


@step
def score_and_size(weights: Floats, row: Row, inputs: Floats, point: Point) -> tuple[float, float]:
    score = size = 0.0
    for j in range(inputs.shape[1]):
        product = weights[row, j] * inputs[point, j]
        score += product
        size += abs(product)
    return score, size


@estimate
def rough_score(weights: Floats, row: Row, inputs: NDArray[np.floating], point: Point) -> float:
    if inputs.shape[1] == PLANE:
        w, x = weights[row], inputs[point]
        return float(w[0] * x[0] + w[1] * x[1] + w[2] * x[2])
    score = 0.0
    for j in range(inputs.shape[1]):
        score += weights[row, j] * inputs[point, j]
    return score


@step
def doubt_of(weights: Floats, reach: Floats, travel: float) -> float:
    """No score, and no gap between two scores, that is larger than this can be a tie.

    That holds until multiples of points that add up to `travel` have joined the weights.
    """
    size = 0.0
    for row in range(weights.shape[0]):
        for j in range(weights.shape[1]):
            size += (abs(weights[row, j]) + travel * reach[j]) * reach[j]
    return 2 * TOLERANCE * size


@step
def two_class_score(weights: Floats, inputs: Floats, point: Point, doubt: float) -> float:
    """A number with the sign of w·x, and 0 for a tie."""
    score = rough_score(weights, ONLY, inputs, point)
    if abs(score) > doubt:
        return score
    score, size = score_and_size(weights, ONLY, inputs, point)
    return score if abs(score) > TOLERANCE * size else 0.0


@step
def two_class_guess(score: float, tie_is_positive: bool) -> int:
    return int((score > 0) | ((score == 0) & tie_is_positive))


@step
def kesler_guess(weights: Floats, inputs: Floats, point: Point, doubt: float) -> int:
    """The class with the highest score; the first class wins a tie."""
    best, top, second = 0, -1e308, -1e308
    for row in range(weights.shape[0]):
        score = rough_score(weights, row, inputs, point)
        second = max(second, min(top, score))
        best = row if score > top else best
        top = max(top, score)
    return best if top - second > doubt else _first_of_the_tied(weights, inputs, point)


@step
def _first_of_the_tied(weights: Floats, inputs: Floats, point: Point) -> int:
    top, top_size = -1e308, 0.0
    for row in range(weights.shape[0]):
        score, size = score_and_size(weights, row, inputs, point)
        if score > top:
            top, top_size = score, size
    row = 0
    while row < weights.shape[0] - 1:
        score, size = score_and_size(weights, row, inputs, point)
        if top - score <= TOLERANCE * (top_size + size):
            break
        row += 1
    return row
