"""Gallant's pocket: the weights with the fewest wrong points so far. The earliest wins a draw."""

from perceptron_gui.learning.compiled.hooks import find_wrong
from perceptron_gui.learning.compiled.marks import pasted
from perceptron_gui.learning.compiled.state import Points, Recipe, Scratch, State
from perceptron_gui.learning.compiled.sums import copy


@pasted
def offer_to_pocket(state: State, points: Points, recipe: Recipe, scratch: Scratch) -> None:
    tally = state.tally[0]
    wrong = find_wrong(state.weights, points, recipe, tally.pocket_wrong, scratch.no_list)
    if wrong < tally.pocket_wrong:
        tally.pocket_wrong = wrong
        scratch.pocketed[wrong] = tally.step + 1
        copy(state.weights, state.kept)
