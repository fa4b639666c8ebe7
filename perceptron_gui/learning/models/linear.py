"""Weights that multiply the terms of a point."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Self

import numpy as np

from perceptron_gui.base.arrays import Floats, Indices, Labels, Mask
from perceptron_gui.base.errors import stop_if_cancelled
from perceptron_gui.base.ties import TOLERANCE, snapped
from perceptron_gui.data.dataset import Dataset
from perceptron_gui.data.terms import term_columns, term_names
from perceptron_gui.learning.models.model import Model, weighted_sums

if TYPE_CHECKING:
    from perceptron_gui.learning.settings import Settings

_FEWEST_FOR_PRODUCT = 16
_VALUES_AT_ONCE = 1 << 19


@dataclass(frozen=True, eq=False)
class Linear(Model):
    """`matrix` is in the data's own units: a row an output, led by the constant of its score."""

    matrix: Floats
    _learnt: Floats | None = field(default=None, kw_only=True)

    @classmethod
    def of(cls, data: Dataset, settings: "Settings", learnt: Floats) -> Self:
        matrix = learnt
        if settings.threshold or settings.bias_input != 1:
            matrix, threshold = learnt.copy(), settings.threshold
            with np.errstate(over="ignore"):
                matrix[:, 0] = snapped(
                    learnt[:, 0] * settings.bias_input - threshold, abs(threshold)
                )
        return cls(data.features, data.classes, settings, matrix, _learnt=learnt)

    @property
    def learnt(self) -> Floats:
        """The weights as a book has them, led by w₀. The constant of a score is w₀ x₀ − θ."""
        return learnt_of(self.matrix, self.settings) if self._learnt is None else self._learnt

    @property
    def start(self) -> Floats:
        return self.learnt.ravel()

    @property
    def is_blank(self) -> bool:
        return not self.matrix.any()

    @property
    def weights(self) -> Floats:
        return self.matrix[:, 1:]

    @property
    def bias(self) -> Floats:
        return self.matrix[:, 0]

    @property
    def term_names(self) -> list[str]:
        return term_names(self.features, self.settings.lift)

    def sums(self, points: Floats) -> tuple[Floats, Floats]:
        return weighted_sums(self.matrix, term_columns(points, self.settings.lift), len(points))

    def guesses(self, points: Floats) -> Labels:
        """On wide points a matrix product is far faster, and decides those clear of any tie."""
        if self.settings.lift != "none" or points.shape[1] < _FEWEST_FOR_PRODUCT:
            return super().guesses(points)
        guesses, block = np.empty(len(points), np.uint8), _VALUES_AT_ONCE // points.shape[1]
        for start in range(0, len(points), block):
            stop_if_cancelled()
            rows = points[start : start + block]
            own, is_clear = self._estimated(rows)
            if not is_clear.all():
                own[~is_clear] = super().guesses(rows[~is_clear])
            guesses[start : start + block] = own
        return guesses

    @np.errstate(all="ignore")
    def _estimated(self, points: Floats) -> tuple[Indices, Mask]:
        """Each guess, and whether it leads by more than a tie and any rounding together."""
        scores = points @ self.weights.T + self.bias
        if self.outputs == 1:
            scores = np.hstack([np.zeros_like(scores), scores])
        sizes = np.abs(self.matrix).sum(axis=1).max() * np.abs(points).max(axis=1, initial=1.0)
        second, top = np.partition(scores, -2, axis=1)[:, -2:].T
        return scores.argmax(axis=1), top - second > 4 * sizes * TOLERANCE + np.finfo(float).tiny


def learnt_of(matrix: Floats, settings: "Settings") -> Floats:
    learnt, threshold = matrix.copy(), settings.threshold
    learnt[:, 0] = snapped(matrix[:, 0] + threshold, abs(threshold)) / settings.bias_input + 0.0
    return learnt
