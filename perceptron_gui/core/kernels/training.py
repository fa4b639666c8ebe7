"""The training loop: visit points, apply a rule, keep the books."""

from typing import NamedTuple

from perceptron_gui.core.arrays import Counts, Floats, Indices
from perceptron_gui.core.kernels.compiler import kernel, section, step
from perceptron_gui.core.kernels.counting import find_wrong
from perceptron_gui.core.kernels.fetching import fetch_following, fetch_point
from perceptron_gui.core.kernels.guessing import PLANE, Point, doubt_of, kesler_guess
from perceptron_gui.core.kernels.rules import (
    add,
    batch_gather,
    batch_update,
    kesler_update,
    online_update,
    two_class_trial,
)
from perceptron_gui.core.kernels.shuffling import shuffle
from perceptron_gui.core.kernels.sprinting import sprint
from perceptron_gui.core.run_state import MISTAKES, TEST_WRONG, WRONG, Points, Recipe, State

_LOOK_AHEAD = 16


class Scratch(NamedTuple):
    """Working memory, since kernels allocate none."""

    order: Counts
    batch_sums: Floats
    no_list: Indices


@kernel
def advance(
    state: State,
    points: Points,
    test_points: Points,
    recipe: Recipe,
    scratch: Scratch,
    history: Counts,
    recorded_epochs: int,
    last_step: int,
    last_update: int,
    budget: int,
) -> int:
    """Train up to a step or an update, or until about `budget` points are scored; return how many.

    Where the run pauses has no effect on where it goes.
    """
    tally, weights, count = state.tally[0], state.weights, len(points.labels)
    tie, no_list = recipe.tie_is_positive, scratch.no_list
    epoch_steps = 1 if recipe.batch else count
    spent = 0
    while tally.step < last_step and tally.updates < last_update and not tally.converged:
        epoch, updates_before = tally.step // epoch_steps, tally.updates
        place = tally.step - epoch * epoch_steps
        if place == 0:
            tally.mistakes = 0
        if recipe.batch:
            _batch_step(state, points, recipe, scratch.batch_sums)
            spent += count
        else:
            if recipe.shuffle:
                shuffle(scratch.order, count, recipe.seed, epoch if recipe.reshuffle else 0)
            stop = place + min(min(count - place, last_step - tally.step), budget - spent)
            # The pocket is offered the weights after every update.
            pause_at = updates_before + 1 if recipe.pocket else last_update
            spent += _visit(state, points, recipe, scratch.order, place, stop, pause_at)
        if recipe.pocket and tally.updates > updates_before:
            wrong = find_wrong(weights, points, tie, tally.pocket_wrong, no_list)
            if wrong < tally.pocket_wrong:
                tally.pocket_wrong = wrong
                _copy(weights, state.kept)
            spent += count
        if tally.step == (epoch + 1) * epoch_steps:
            tally.converged = tally.mistakes == 0
            if epoch >= recorded_epochs:
                tested = len(test_points.labels)
                history[epoch, MISTAKES] = tally.mistakes
                history[epoch, WRONG] = find_wrong(weights, points, tie, count, no_list)
                history[epoch, TEST_WRONG] = find_wrong(weights, test_points, tie, tested, no_list)
                spent += count + tested
        if spent >= budget:
            break
    return spent


@section
def _visit(
    state: State,
    points: Points,
    recipe: Recipe,
    order: Counts,
    start: int,
    stop: int,
    last_update: int,
) -> int:
    """Take the steps from place `start` to `stop` of the epoch's order; return how many."""
    tally, weights = state.tally[0], state.weights
    epoch_start = tally.step - start
    # Large enough for every update to come, so that it need not be worked out after each.
    doubt = doubt_of(weights, points.reach, recipe.stride * (stop - start))
    may_sprint = (
        weights.shape[0] == 1
        and weights.shape[1] == PLANE
        and not (recipe.shuffle or recipe.average)
        and tally.updates + stop - start < last_update
    )
    place, point, guess = start, Point(0), 0
    while place < stop:
        if may_sprint:
            place = sprint(state, points, recipe.stride, epoch_start, place, stop - 1, doubt)
        point = Point(place)
        if recipe.shuffle:
            point = Point(order[point])
            fetch_point(points, Point(order[Point(min(place + _LOOK_AHEAD, stop - 1))]))
        else:
            fetch_following(points.inputs, point)
        place += 1
        if weights.shape[0] == 1:
            guess, mistaken = two_class_trial(weights, points, point, recipe, doubt)
        else:
            guess = kesler_guess(weights, points.inputs, point, doubt)
            mistaken = guess != points.labels[point]
        if mistaken:
            tally.mistakes += 1
            _before_update(state, recipe, epoch_start + place)
            if weights.shape[0] == 1:
                online_update(weights, points, point, recipe.stride)
            else:
                kesler_update(weights, points, point, guess, recipe.stride)
            if tally.updates >= last_update:
                break
    tally.step, tally.point, tally.guess = epoch_start + place, point, guess
    return place - start


@section
def _batch_step(state: State, points: Points, recipe: Recipe, sums: Floats) -> None:
    tally, weights = state.tally[0], state.weights
    tally.step += 1
    doubt = doubt_of(weights, points.reach, 0.0)
    tally.mistakes = batch_gather(weights, points, recipe, doubt, sums)
    if tally.mistakes:
        _before_update(state, recipe, tally.step)
        batch_update(weights, sums, len(points.labels), recipe.stride)


@step
def _before_update(state: State, recipe: Recipe, step_number: int) -> None:
    tally = state.tally[0]
    if recipe.average:
        steps_held = step_number - max(tally.last_update, 1)
        for row in range(state.weights.shape[0]):
            add(state.kept, row, float(steps_held), state.weights, Point(row))
    _copy(state.weights, state.previous)
    tally.updates += 1
    tally.last_update = step_number


@step
def _copy(source: Floats, target: Floats) -> None:
    old, new = source.flat, target.flat
    for j in range(source.size):
        new[j] = old[j]
