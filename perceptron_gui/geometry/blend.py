"""A model on its way from one step of a run to another."""

from dataclasses import replace
from operator import attrgetter

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.learning.model import Model

_READING = attrgetter("activation", "kernel", "degree", "coef0", "tie_is_positive", "notation")
"""The settings that bear on how a model's numbers are drawn."""


def blend(old: Model, new: Model, share: float) -> Model:
    """Return the model that is `share` of the way between two models of one run."""

    def between(start: Floats, end: Floats) -> Floats:
        return start + share * (end - start)

    if old.kernel and new.kernel:
        # A point that both store is held once, or blends of blends would grow without end.
        both = np.vstack([old.kernel.points, new.kernel.points])
        points, places = np.unique(both, axis=0, return_inverse=True)
        weights = np.zeros((len(points), new.outputs))
        np.add.at(weights, places, np.vstack([(1 - share) * old.weights.T, share * new.weights.T]))
        layer = np.column_stack([between(old.bias, new.bias), weights.T])
        return new.with_layers(layer, kernel=replace(new.kernel, points=points))
    return new.with_layers(*map(between, old.layers, new.layers))


def alike(first: Model, second: Model) -> bool:
    """Tell whether two models have the same numbers, and read them in the same way."""
    if first is second:  # This holds even if a number is NaN.
        return True
    own, other = first.numbers(), second.numbers()
    reads_alike = own.keys() == other.keys() and _READING(first.settings) == _READING(
        second.settings
    )
    return reads_alike and all(map(np.array_equal, own.values(), other.values()))
