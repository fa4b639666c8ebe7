"""A step is the next point of the epoch's order."""

from perceptron_gui.learning.compiled.books import visit
from perceptron_gui.learning.compiled.fast_2d import steps_on_a_plane
from perceptron_gui.learning.compiled.hooks import COUNTS_LATE, FAST_2D, near_range
from perceptron_gui.learning.compiled.late import count_late
from perceptron_gui.learning.compiled.marks import pasted
from perceptron_gui.learning.compiled.prefetch import prefetch_following, prefetch_point
from perceptron_gui.learning.compiled.shuffle import shuffle
from perceptron_gui.learning.compiled.state import (
    Goal,
    Point,
    Points,
    Recipe,
    Scratch,
    State,
)

_LOOK_AHEAD = 16


@pasted
def take_steps(state: State, points: Points, recipe: Recipe, scratch: Scratch, goal: Goal) -> int:
    tally, weights, order = state.tally[0], state.weights, scratch.order
    epoch: int = tally.step // recipe.epoch_steps
    offset = epoch * recipe.epoch_steps
    start: int = tally.step - offset
    stop = goal.step - offset
    if not FAST_2D and recipe.shuffle:
        shuffle(order, recipe.epoch_steps, recipe.seed, epoch if recipe.reshuffle else 0)
    # Wide enough for every update to come, so that it need not be worked out after each.
    near = near_range(weights, points.largest, recipe, float(stop - start)) + recipe.margin
    may_hurry = stop - start < min(goal.updates - tally.updates, goal.missteps - tally.missteps)
    place, point = start, Point(0)
    while place < stop:
        if FAST_2D and may_hurry:
            place = steps_on_a_plane(state, points, recipe, offset, place, stop - 1, near)
        point = Point(place)
        if not FAST_2D and recipe.listed:
            point = Point(order[point])
            prefetch_point(points, Point(order[Point(min(place + _LOOK_AHEAD, stop - 1))]))
        else:
            prefetch_following(points.inputs, point)
        place += 1
        if COUNTS_LATE:
            count_late(scratch.late, points, point, recipe, offset + place)
        if visit(state, points, point, recipe, near, offset + place) and (
            tally.updates >= goal.updates or tally.missteps >= goal.missteps or tally.diverged
        ):
            break
    tally.step, tally.point = offset + place, point
    return place - start
