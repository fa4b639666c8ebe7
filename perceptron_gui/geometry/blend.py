"""A model on its way from one step of a run to another."""

from operator import attrgetter

import numpy as np

from perceptron_gui.learning.model import Model

_READING = attrgetter(
    "activation", "output", "loss", "kernel", "degree", "coef0", "tie_is_positive", "notation"
)
"""The settings that bear on how a model's numbers are drawn."""


def blend(old: Model, new: Model, share: float) -> Model:
    """Return the model that is `share` of the way between two models of one run."""
    first, terms = new.terms.blend(old.terms, old.layers[0], new.layers[0], share)
    later = zip(old.layers[1:], new.layers[1:], strict=True)
    return new.with_layers(first, *(a + share * (b - a) for a, b in later), terms=terms)


def alike(first: Model, second: Model) -> bool:
    """Tell whether two models have the same numbers, and read them in the same way."""
    if first is second:  # This holds even if a number is NaN.
        return True
    own, other = first.numbers(), second.numbers()
    reads_alike = _READING(first.settings) == _READING(second.settings)
    is_comparable = reads_alike and own.keys() == other.keys()
    return is_comparable and all(map(np.array_equal, own.values(), other.values()))
