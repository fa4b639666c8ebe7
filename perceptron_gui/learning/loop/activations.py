"""Smooth functions of a score, in forms that cannot overflow."""

import math

from perceptron_gui.base.arrays import Floats

TANH, SIGMOID, RELU, LINEAR, BIPOLAR, STEP, SOFTMAX = range(7)
ACTIVATIONS = "tanh", "sigmoid", "relu", "linear", "bipolar", "step", "softmax"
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
    if activation == SIGMOID:
        return sigmoid(total)
    if activation == RELU:
        return max(total, 0.0)
    if activation == BIPOLAR:
        return math.tanh(total / 2)  # This is 2σ(z) − 1, without losing digits near 0.
    if activation == STEP:
        return 1.0 if total >= 0 else 0.0
    return total


def slope(value: float, activation: int) -> float:
    """Return the slope of the activation where it gives `value`. A step is never trained."""
    if activation == TANH:
        return 1.0 - value * value
    if activation == SIGMOID:
        return value * (1.0 - value)
    if activation == RELU:
        return 1.0 if value > 0 else 0.0
    return (1.0 - value * value) / 2 if activation == BIPOLAR else 1.0
