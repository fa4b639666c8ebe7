"""Activations and their slopes on whole arrays. `loop.activations` has them for one number."""

import numpy as np

from perceptron_gui.base.arrays import Floats


def sigmoids(scores: Floats) -> Floats:
    small = np.exp(-np.abs(scores))
    return np.asarray(np.where(scores >= 0, 1.0, small) / (1.0 + small))


def activated(sums: Floats, activation: str, units_axis: int = 0) -> Floats:
    """Return the values of units, given their sums. Only a softmax looks along `units_axis`."""
    match activation:
        case "tanh":
            return np.tanh(sums)
        case "sigmoid":
            return sigmoids(sums)
        case "relu":
            return np.maximum(sums, 0.0)
        case "bipolar":
            return np.tanh(sums / 2)
        case "step":
            return (sums >= 0).astype(sums.dtype)
        case "softmax":
            powers = np.exp(sums - sums.max(axis=units_axis, keepdims=True))
            return np.asarray(powers / powers.sum(axis=units_axis, keepdims=True))
    return sums


def slopes(values: Floats, activation: str) -> Floats:
    """Return the slope of the activation where it gives these values."""
    match activation:
        case "tanh":
            return 1.0 - values * values
        case "sigmoid":
            return values * (1.0 - values)
        case "relu":
            return np.sign(values)
        case "bipolar":
            return (1.0 - values * values) / 2
    return np.ones_like(values)
