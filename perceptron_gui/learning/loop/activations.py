"""Smooth functions of a score, in forms that cannot overflow."""

import math

from perceptron_gui.base.arrays import Floats

TANH, SIGMOID, RELU = range(3)
ACTIVATIONS = "tanh", "sigmoid", "relu"
"""The loop knows an activation by its place in this list."""


def sigmoid(z: float) -> float:
    small = math.exp(-abs(z))
    return (1.0 if z >= 0 else small) / (1.0 + small)


def softplus(z: float) -> float:
    """Return log(1 + eᶻ)."""
    return max(z, 0.0) + math.log1p(math.exp(-abs(z)))


def log_sum_exp(scores: Floats) -> float:
    """Return log Σ eᶻ."""
    top, total = -math.inf, 0.0
    for z in scores:
        top = max(top, z)
    for z in scores:
        total += math.exp(z - top)
    return top + math.log(total)


def activate(total: float, activation: int) -> float:
    if activation == TANH:
        return math.tanh(total)
    return sigmoid(total) if activation == SIGMOID else max(total, 0.0)


def slope(value: float, activation: int) -> float:
    """Return the slope of the activation where it gives `value`."""
    if activation == TANH:
        return 1.0 - value * value
    if activation == SIGMOID:
        return value * (1.0 - value)
    return 1.0 if value > 0 else 0.0
