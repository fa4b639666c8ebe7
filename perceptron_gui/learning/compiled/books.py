"""The records that every schedule keeps of a step."""

from perceptron_gui.learning.compiled.hooks import BY_SIGN, KEEPS_MORE, judge, move
from perceptron_gui.learning.compiled.marks import pasted
from perceptron_gui.learning.compiled.state import Point, Points, Recipe, State
from perceptron_gui.learning.compiled.sums import copy
from perceptron_gui.learning.keepers.averaged import add_to_average


@pasted
def visit(
    state: State, points: Points, point: Point, recipe: Recipe, near: float, step: int
) -> bool:
    """One point's step. Returns whether there was anything to record."""
    mistake, moves = judge(state.weights, points, point, recipe, near, state.gains)
    if mistake:
        note_mistakes(state, 1, step)
    if moves:
        watch_for_divergence(state, recipe)
        before_update(state, recipe, step)
        move(state.weights, points, point, recipe, state.gains)
        if len(state.counts):
            state.counts[point] += 1
    return mistake | moves


def note_mistakes(state: State, count: int, step: int) -> None:
    tally = state.tally[0]
    tally.mistakes += count
    tally.missteps += 1
    tally.last_misstep = step


def before_update(state: State, recipe: Recipe, step: int) -> None:
    tally = state.tally[0]
    if KEEPS_MORE and recipe.average:
        add_to_average(state, step)
    copy(state.weights, state.previous)
    tally.updates += 1
    tally.last_update = step


def watch_for_divergence(state: State, recipe: Recipe) -> None:
    if not BY_SIGN:
        for own in state.gains:
            if not abs(own) <= recipe.ceiling:
                state.tally[0].diverged = True
