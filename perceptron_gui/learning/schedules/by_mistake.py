"""A step is an epoch: the first or a random one of the points that would move the weights."""

from perceptron_gui.learning.compiled.books import visit
from perceptron_gui.learning.compiled.hooks import judge, near_range
from perceptron_gui.learning.compiled.marks import pasted
from perceptron_gui.learning.compiled.shuffle import draw
from perceptron_gui.learning.compiled.state import (
    NO_POINT,
    Goal,
    Point,
    Points,
    Recipe,
    Scratch,
    State,
)


@pasted
def take_steps(state: State, points: Points, recipe: Recipe, scratch: Scratch, goal: Goal) -> int:
    tally, found = state.tally[0], 0
    near = near_range(state.weights, points.largest, recipe, 0.0) + recipe.margin
    for index in range(len(points.labels)):
        if judge(state.weights, points, Point(index), recipe, near, state.gains)[1]:
            scratch.order[found] = index
            found += 1
            if not recipe.random_mistake:
                break
    tally.point = scratch.order[draw(found, recipe.seed, tally.step)] if found else NO_POINT
    tally.step += 1
    if found:
        visit(state, points, Point(tally.point), recipe, near, tally.step)
    return len(points.labels)
