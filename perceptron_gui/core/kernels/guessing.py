"""The perceptron's guess for a point.

Each guess starts with a fast estimate of the scores. Where that is further from a tie than
rounding could explain, it stands. Otherwise the scores are summed again in a fixed order and
tested for a tie. Either way the guess is the same on every machine.
"""

from perceptron_gui.core.arrays import Floats, Indices
from perceptron_gui.core.kernels.compiler import estimate, kernel, step
from perceptron_gui.core.run_state import Points
from perceptron_gui.core.ties import TOLERANCE


@step
def score_and_size(weights: Floats, row: int, inputs: Floats, point: int) -> tuple[float, float]:
    score = size = 0.0
    for j in range(inputs.shape[1]):
        product = weights[row, j] * inputs[point, j]
        score += product
        size += abs(product)
    return score, size


@estimate
def rough_score(weights: Floats, row: int, inputs: Floats, point: int) -> float:
    score = 0.0
    if inputs.shape[1] == 3:  # Points on a plane: a known length unrolls.
        for j in range(3):
            score += weights[row, j] * inputs[point, j]
    else:
        for j in range(inputs.shape[1]):
            score += weights[row, j] * inputs[point, j]
    return score


@estimate
def doubt_of(weights: Floats, reach: Floats) -> float:
    """No score, and no gap between two scores, that is larger than this can be a tie."""
    size = 0.0
    for row in range(weights.shape[0]):
        for j in range(weights.shape[1]):
            size += abs(weights[row, j]) * reach[j]
    return 2 * TOLERANCE * size


@step
def two_class_score(weights: Floats, inputs: Floats, point: int, doubt: float) -> float:
    """A number with the sign of w·x, and 0 for a tie."""
    score = rough_score(weights, 0, inputs, point)
    if abs(score) > doubt:
        return score
    score, size = score_and_size(weights, 0, inputs, point)
    return score if abs(score) > TOLERANCE * size else 0.0


@step
def two_class_guess(score: float, tie_is_positive: bool) -> int:
    return int((score > 0) | ((score == 0) & tie_is_positive))


@step
def kesler_guess(weights: Floats, inputs: Floats, point: int, doubt: float) -> int:
    """The class with the highest score; the first class wins a tie."""
    best, top, second = 0, rough_score(weights, 0, inputs, point), -1e308
    for row in range(1, weights.shape[0]):
        score = rough_score(weights, row, inputs, point)
        higher = score > top
        lower_of_two = top if higher else score
        second = lower_of_two if lower_of_two > second else second
        best = row if higher else best
        top = score if higher else top
    if top - second > doubt:
        return best
    top, top_size = score_and_size(weights, 0, inputs, point)
    for row in range(1, weights.shape[0]):
        score, size = score_and_size(weights, row, inputs, point)
        if score > top:
            top, top_size = score, size
    for row in range(weights.shape[0]):
        score, size = score_and_size(weights, row, inputs, point)
        if top - score <= TOLERANCE * (top_size + size):
            return row
    return best


@kernel
def find_wrong(
    weights: Floats, points: Points, tie_is_positive: bool, enough: int, found: Indices
) -> int:
    """Count the misclassified points, up to `enough`. List them in `found` unless it is empty."""
    inputs, labels = points.inputs, points.labels
    doubt = doubt_of(weights, points.reach)
    wrong = 0
    for point in range(len(labels)):
        if weights.shape[0] == 1:
            guess = two_class_guess(two_class_score(weights, inputs, point, doubt), tie_is_positive)
        else:
            guess = kesler_guess(weights, inputs, point, doubt)
        if len(found):
            found[wrong] = point
        wrong += guess != labels[point]
        if wrong >= enough:
            break
    return wrong
