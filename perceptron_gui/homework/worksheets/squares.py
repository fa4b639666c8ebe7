"""The squared paper of a sheet, and where a boundary runs across it."""

import math

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.geometry.regions import partition, substituted
from perceptron_gui.homework.worksheets.sheet import Sheet

_MOST_SQUARES = 12


class Squares:
    """A grid that is `side` wide and high. Places on it count from its top left corner."""

    def __init__(self, sheet: Sheet, side: float) -> None:
        self._run, self._side = sheet.run, side
        self.xs, self.ys = (_ticks(own, sheet.reach) for own in sheet.run.data.points.T.tolist())
        self._per_x, self._per_y = ((own[-1] - own[0]) / side for own in (self.xs, self.ys))

    def place(self, x: float, y: float) -> tuple[float, float]:
        return (x - self.xs[0]) / self._per_x, (self.ys[-1] - y) / self._per_y

    def borders(self, weights: Floats) -> Floats:
        """Return the ends of each piece of the boundary that these learnt weights have."""
        settings, classes = self._run.settings, len(self._run.data.classes)
        matrix = weights.reshape(settings.weight_rows(classes), -1)
        scores = np.zeros((classes, 6))
        scores[-len(matrix) :, : matrix.shape[1]] = matrix
        scores[-len(matrix) :, 0] = matrix[:, 0] * settings.bias_input - settings.threshold
        on_paper = substituted(scores, (self.xs[0], self._per_x), (self.ys[-1], -self._per_y))
        return partition(on_paper, self._side, self._side).borders


def _ticks(values: list[float], reach: int | None) -> list[float]:
    """Choose round numbers for the grid's lines, with a square to spare at each end."""
    low, high = (-reach, reach) if reach else (min(values), max(values))
    if min(abs(low), abs(high)) <= max(high - low, 1):
        low, high = min(low, 0), max(high, 0)
    span = high - low or abs(high) or 1.0
    unit = 10.0 ** math.floor(math.log10(span / _MOST_SQUARES))
    if all(value.is_integer() for value in values):
        unit = max(unit, 1.0)
    step = next(unit * n for n in (1, 2, 5, 10, 20) if span / (unit * n) <= _MOST_SQUARES - 2)
    return [step * n for n in range(math.ceil(low / step) - 1, math.floor(high / step) + 2)]
