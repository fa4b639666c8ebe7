"""A model on its way from one step of a run to another."""

from dataclasses import replace

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.learning.models.kernel import Kernel
from perceptron_gui.learning.models.linear import Linear
from perceptron_gui.learning.models.model import Model
from perceptron_gui.learning.models.network import Network
from perceptron_gui.learning.models.parts import numbers_of


def blend(old: Model, new: Model, share: float) -> Model:
    """`share` of the way. Both are of one run."""

    def between(start: Floats, end: Floats) -> Floats:
        return start + share * (end - start)

    if isinstance(old, Linear) and isinstance(new, Linear):
        return Linear(new.features, new.classes, new.settings, between(old.matrix, new.matrix))
    if isinstance(old, Network) and isinstance(new, Network):
        hidden, output = between(old.hidden, new.hidden), between(old.output, new.output)
        return replace(new, hidden=hidden, output=output)
    if isinstance(old, Kernel) and isinstance(new, Kernel):
        # A point that both remember is held once, or blends of blends would grow without end.
        points, places = np.unique(np.vstack([old.points, new.points]), axis=0, return_inverse=True)
        weights = np.zeros((len(points), new.outputs))
        np.add.at(weights, places, np.vstack([(1 - share) * old.weights.T, share * new.weights.T]))
        return replace(new, points=points, weights=weights.T, bias=between(old.bias, new.bias))
    return new


def alike(first: Model, second: Model) -> bool:
    """Whether they have the same numbers, and read them in the same way."""
    if first is second:  # Even if a number is NaN.
        return True
    if isinstance(first, Linear) and isinstance(second, Linear):
        return np.array_equal(first.matrix, second.matrix)
    if type(first) is not type(second) or first.settings != second.settings:
        return False
    return all(map(np.array_equal, numbers_of(first).values(), numbers_of(second).values()))
