"""Adding to weights."""

from perceptron_gui.base.arrays import Floats
from perceptron_gui.base.ties import TOLERANCE
from perceptron_gui.learning.compiled.hooks import BY_SIGN, ON_A_PLANE
from perceptron_gui.learning.compiled.state import PLANE, Point, Row


def plus(weight: float, change: float) -> float:
    """Exactly 0 where pencil and paper would get 0, for the rules whose next step hangs on that."""
    total = weight + change
    if BY_SIGN:
        return total if abs(total) > TOLERANCE * abs(change) else 0.0
    return total


def add(
    weights: Floats, row: Row, factor: float, vectors: Floats, vector: Point, gain: float
) -> None:
    """The gain multiplies last, since a step has to wait for it."""
    w, x = weights[row], vectors[vector]
    for j in range(PLANE if ON_A_PLANE else len(w)):  # A known length unrolls.
        w[j] = plus(w[j], factor * x[j] * gain)


def copy(source: Floats, target: Floats) -> None:
    old, new = source.flat, target.flat
    for j in range(source.size):
        new[j] = old[j]
