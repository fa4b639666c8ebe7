"""Which weights of a run are tested and exported. The choice does not change the steps."""

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.base.ties import snapped
from perceptron_gui.learning.loop.scores import plus
from perceptron_gui.learning.loop.state import History, Recipe, State

KEEPERS = {
    "last": "Last",
    "pocket": "Pocket",
    "averaged": "Averaged",
    "best-test": "Lowest test loss",
}


def kept_weights(state: State, recipe: Recipe) -> Floats:
    step, last_update = (int(state.tally[name][0]) for name in ("step", "last_update"))
    if recipe.average and step:
        latest = state.weights * (step + 1 - max(last_update, 1))
        return snapped(state.kept + latest, np.abs(latest)) / step
    return state.kept if recipe.pocket or state.tally["best_epoch"][0] else state.weights


def keep_if_best_on_test(state: State, history: History, epoch: int) -> None:
    """Keep the weights that end an epoch, if no earlier epoch's had as low a test loss."""
    best, losses = int(state.tally["best_epoch"][0]), history.test_losses
    if not best or losses[epoch] < losses[best - 1]:
        state.tally["best_epoch"], state.kept[:] = epoch + 1, state.weights


def add_to_average(state: State, recipe: Recipe, step: int) -> None:
    """Add the weights that `step` is about to move, once for each step that they have stood."""
    steps_held = step - max(state.tally[0]["last_update"], 1)
    kept, weights = state.kept.flat, state.weights.flat
    for j in range(state.kept.size):
        kept[j] = plus(kept[j], steps_held * weights[j], recipe.by_sign)


def copy(source: Floats, target: Floats) -> None:
    old, new = source.flat, target.flat
    for j in range(source.size):
        new[j] = old[j]
