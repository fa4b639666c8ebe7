"""Gallant's pocket: the weights with the fewest wrong points so far. The earliest wins a draw."""

from perceptron_gui.learning.compiled.boxes import count_by_boxes
from perceptron_gui.learning.compiled.hooks import BOXED, find_wrong
from perceptron_gui.learning.compiled.marks import pasted
from perceptron_gui.learning.compiled.state import Points, Recipe, Scratch, State
from perceptron_gui.learning.compiled.sums import copy


@pasted
def offer_to_pocket(state: State, points: Points, recipe: Recipe, scratch: Scratch) -> int:
    """Returns about how many points were scored."""
    tally, weights, scored = state.tally[0], state.weights, len(points.labels)
    if BOXED:
        wrong, scored = count_by_boxes(weights, points, recipe, scratch, tally.pocket_wrong)
    else:
        wrong = find_wrong(weights, points, recipe, tally.pocket_wrong, scratch.no_list)
    if wrong < tally.pocket_wrong:
        tally.pocket_wrong = wrong
        scratch.pocketed[wrong] = tally.step + 1
        copy(weights, state.kept)
    return scored
