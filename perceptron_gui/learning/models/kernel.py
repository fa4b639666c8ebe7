"""A sum of similarities to remembered points."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.base.errors import stop_if_cancelled
from perceptron_gui.learning.models.model import Model

_VALUES_AT_ONCE = 1 << 18


@dataclass(frozen=True, eq=False, kw_only=True)
class Kernel(Model):
    """`weights` is α t, with a column for each of `points`, which are in the data's own units.

    The kernel sees a point as (x − centre) / scale.
    """

    points: Floats
    weights: Floats
    bias: Floats
    gamma: float
    centre: Floats
    scale: Floats

    @property
    def is_blank(self) -> bool:
        return not self.weights.any()

    @cached_property
    def _inputs(self) -> Floats:
        return self._scaled(self.points)

    def similarities(self, points: Floats) -> Floats:
        """K, with a row for each remembered point and a column for each of `points`."""
        own, others = self._inputs, self._scaled(points)
        total, settings = np.zeros((len(own), len(others))), self.settings
        for first, second in zip(own.T[:, :, None], others.T, strict=True):
            total += (
                first * second if settings.kernel == "polynomial" else np.square(first - second)
            )
        if settings.kernel == "polynomial":
            return np.asarray((self.gamma * total + settings.coef0) ** settings.degree)
        return np.exp(-self.gamma * total)

    def sums(self, points: Floats) -> tuple[Floats, Floats]:
        # A missing value must show, even while no point is remembered.
        scores = self.bias[:, None] + np.where(np.isnan(points).any(axis=1), np.nan, 0.0)
        sizes, block = np.abs(scores), _VALUES_AT_ONCE // max(len(self.points), 1)
        for start in range(0, len(points), block):
            stop_if_cancelled()
            similar = self.similarities(points[start : start + block])
            scores[:, start : start + block] += np.einsum("rs,sp->rp", self.weights, similar)
            sizes[:, start : start + block] += np.einsum(
                "rs,sp->rp", np.abs(self.weights), np.abs(similar)
            )
        return scores, sizes

    def _scaled(self, points: Floats) -> Floats:
        return (points - self.centre) / self.scale
