"""A step is an epoch: the same weights judge every point, then move by the mean or the sum."""

from perceptron_gui.base.ties import TOLERANCE
from perceptron_gui.learning.compiled.books import (
    before_update,
    note_mistakes,
    watch_for_divergence,
)
from perceptron_gui.learning.compiled.hooks import judge, near_range
from perceptron_gui.learning.compiled.marks import pasted
from perceptron_gui.learning.compiled.state import (
    NO_POINT,
    Goal,
    Point,
    Points,
    Recipe,
    Scratch,
    State,
)
from perceptron_gui.learning.compiled.sums import plus


@pasted
def take_steps(state: State, points: Points, recipe: Recipe, scratch: Scratch, goal: Goal) -> int:
    tally, weights, sums, count = state.tally[0], state.weights, state.sums, len(points.labels)
    rows, width = weights.shape
    near = near_range(weights, points.largest, recipe, 0.0) + recipe.margin
    tally.step, tally.point = tally.step + 1, NO_POINT
    for row in range(2 * rows):
        for j in range(width):
            sums[row, j] = 0.0
    mistakes = movers = 0
    for index in range(count):
        point = Point(index)
        mistake, moves = judge(weights, points, point, recipe, near, state.gains)
        mistakes += mistake
        if moves:
            movers += 1
            watch_for_divergence(state, recipe)
            for row in range(rows):
                for j in range(width):
                    part = state.gains[row] * points.inputs[point, j]
                    sums[row, j] += part
                    sums[rows + row, j] += abs(part)
    if mistakes:
        note_mistakes(state, mistakes, tally.step)
    if movers:
        before_update(state, recipe, tally.step)
        shared_by = 1 if recipe.summed else count
        for row in range(rows):
            for j in range(width):
                if abs(sums[row, j]) > TOLERANCE * sums[rows + row, j]:
                    weights[row, j] = plus(weights[row, j], recipe.rate * sums[row, j] / shared_by)
    return count
