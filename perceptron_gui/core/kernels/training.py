"""The training loop: visit points, apply a rule, keep the books."""

from typing import NamedTuple

from perceptron_gui.core.arrays import Counts, Floats, Indices
from perceptron_gui.core.kernels.compiler import kernel, prefetch, step
from perceptron_gui.core.kernels.guessing import doubt_of, find_wrong
from perceptron_gui.core.kernels.rules import (
    add,
    batch_gather,
    batch_update,
    judge,
    kesler_update,
    online_update,
)
from perceptron_gui.core.kernels.shuffling import shuffle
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
    tally = state.tally[0]
    count = len(points.labels)
    epoch_steps = 1 if recipe.batch else count
    spent = 0
    while tally.step < last_step and tally.updates < last_update and not tally.converged:
        epoch, place = divmod(tally.step, epoch_steps)
        if place == 0:
            tally.mistakes = 0
        if recipe.batch:
            spent += _batch_step(state, points, recipe, scratch)
        else:
            if recipe.shuffle:
                shuffle(scratch.order, count, recipe.seed, epoch if recipe.reshuffle else 0)
            stop = min(count, place + last_step - tally.step)
            spent += _visit(
                state, points, recipe, scratch, place, stop, last_update, budget - spent
            )
        if tally.step == (epoch + 1) * epoch_steps:
            tally.converged = tally.mistakes == 0
            if epoch >= recorded_epochs:
                history[epoch, MISTAKES] = tally.mistakes
                history[epoch, WRONG] = _wrong(state, points, recipe, scratch, count)
                tested = len(test_points.labels)
                history[epoch, TEST_WRONG] = _wrong(state, test_points, recipe, scratch, tested)
                spent += count + tested
        if spent >= budget:
            break
    return spent


@step
def _visit(
    state: State,
    points: Points,
    recipe: Recipe,
    scratch: Scratch,
    start: int,
    stop: int,
    last_update: int,
    budget: int,
) -> int:
    """Take the steps for the places from `start` to `stop` in the epoch's order."""
    tally, weights = state.tally[0], state.weights
    epoch_start = tally.step - start
    doubt = doubt_of(weights, points.reach)
    place, point, guess, checked = start, 0, 0, 0
    stop = min(stop, start + budget)
    while place < stop:
        point = place
        if recipe.shuffle:
            point = scratch.order[place]
            _fetch(points, scratch.order[min(place + _LOOK_AHEAD, stop - 1)])
        place += 1
        guess, mistaken = judge(weights, points, point, recipe, doubt)
        if mistaken:
            tally.mistakes += 1
            _before_update(state, recipe, epoch_start + place)
            if weights.shape[0] == 1:
                online_update(weights, points, point, recipe.stride)
            else:
                kesler_update(weights, points, point, guess, recipe.stride)
            doubt = doubt_of(weights, points.reach)
            checked += _offer_to_pocket(state, points, recipe, scratch)
            if tally.updates >= last_update or checked >= budget:
                break
    tally.step, tally.point, tally.guess = epoch_start + place, point, guess
    return place - start + checked


@step
def _batch_step(state: State, points: Points, recipe: Recipe, scratch: Scratch) -> int:
    tally, weights, count = state.tally[0], state.weights, len(points.labels)
    tally.step += 1
    doubt = doubt_of(weights, points.reach)
    tally.mistakes = batch_gather(weights, points, recipe, doubt, scratch.batch_sums)
    if not tally.mistakes:
        return count
    _before_update(state, recipe, tally.step)
    batch_update(weights, scratch.batch_sums, count, recipe.stride)
    return count + _offer_to_pocket(state, points, recipe, scratch)


@step
def _before_update(state: State, recipe: Recipe, step_number: int) -> None:
    tally = state.tally[0]
    if recipe.average:
        steps_held = step_number - max(tally.last_update, 1)
        for row in range(state.weights.shape[0]):
            add(state.kept, row, float(steps_held), state.weights, row)
    _copy(state.weights, state.previous)
    tally.updates += 1
    tally.last_update = step_number


@step
def _offer_to_pocket(state: State, points: Points, recipe: Recipe, scratch: Scratch) -> int:
    """Keep the weights if they are the best yet. Return how many points that may have scored."""
    if not recipe.pocket:
        return 0
    tally = state.tally[0]
    wrong = _wrong(state, points, recipe, scratch, tally.pocket_wrong)
    if wrong < tally.pocket_wrong:
        tally.pocket_wrong = wrong
        _copy(state.weights, state.kept)
    return len(points.labels)


@step
def _wrong(state: State, points: Points, recipe: Recipe, scratch: Scratch, enough: int) -> int:
    return find_wrong(state.weights, points, recipe.tie_is_positive, enough, scratch.no_list)


@step
def _copy(source: Floats, target: Floats) -> None:
    for row in range(source.shape[0]):
        for j in range(source.shape[1]):
            target[row, j] = source[row, j]


@step
def _fetch(points: Points, point: int) -> None:
    """Shuffled points are scattered in memory, and waiting for each would dominate the time."""
    row_bytes = points.inputs.strides[0]
    first = points.inputs.ctypes.data + point * row_bytes
    for offset in range(0, row_bytes, 64):
        prefetch(first + offset)
    prefetch(first + row_bytes - 1)
    prefetch(points.labels.ctypes.data + point)
