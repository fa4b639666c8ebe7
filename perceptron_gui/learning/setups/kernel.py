"""A kernel's run, laid out as `loop.kernel.KernelSums` says."""

from typing import Any

import numpy as np

from perceptron_gui.base.arrays import Floats, Indices
from perceptron_gui.base.errors import InputError
from perceptron_gui.base.limits import MAX_COUNTED_POINTS
from perceptron_gui.data.dataset import Dataset
from perceptron_gui.learning.loop.kernel import KernelSums
from perceptron_gui.learning.loop.measures import WrongCounter
from perceptron_gui.learning.model import Model
from perceptron_gui.learning.settings import Settings
from perceptron_gui.learning.setups.base import RunSetup
from perceptron_gui.learning.step import Visit
from perceptron_gui.learning.terms import Kernel
from perceptron_gui.text.numbers import plain


class KernelSetup(RunSetup):
    @staticmethod
    def sketched_start(data: Dataset, settings: Settings) -> Model:
        centre, scale = np.zeros(len(data.features)), np.ones(len(data.features))
        kernel = Kernel(data.points[:0], settings.gamma or 1.0, centre, scale)
        bias = np.zeros((settings.weight_rows(len(data.classes)), 1))
        return Model(data.features, data.classes, settings, (bias,), kernel)

    def new_layout(self) -> KernelSums:
        for points, kind in ((self.data, "training"), (self.test, "test")):
            if len(points) > MAX_COUNTED_POINTS:
                raise InputError(
                    f"The kernel rule takes up to {MAX_COUNTED_POINTS:,} {kind} points, and there "
                    f"are {len(points):,}. Use fewer, or the network rule."
                )
        settings, inputs = self.settings, np.vstack([self.points.inputs, self.tests.inputs])
        return KernelSums(
            inputs=inputs,
            first_sum=1 + len(self.data),
            gamma=settings.gamma or _suitable_gamma(self.points.inputs[:, 1:], settings.kernel),
            coef0=settings.coef0,
            degree=settings.degree if settings.kernel == "polynomial" else 0,
            similar=np.zeros(len(inputs)),
        )

    def starting_weights(self, counts: Indices) -> Floats:
        first_sum = self.layout.first_sum
        weights = np.zeros((self.outputs, first_sum + 2 * len(self.layout.inputs)))
        if counts.any():
            weights[0, 1:first_sum] = counts * (2.0 * self.points.labels - 1.0)
            every_point = np.vstack([self.data.points, self.test.points])
            with np.errstate(over="ignore", invalid="ignore"):
                weights[0, first_sum:] = np.ravel(self.model(weights).sums(every_point))
            weights[0, 0] = weights[0, 1:first_sum].sum() * self.settings.bias
        return weights

    def check_range(self, start: Floats) -> None:
        if np.isnan(self.tests.largest).any():
            raise InputError("Some test points have missing values. Fill them in, or remove them.")
        kernel, largest = self.layout, np.maximum(self.points.largest, self.tests.largest)[1:]
        with np.errstate(over="ignore"):
            base = np.float64(4 * kernel.gamma) * np.square(largest).sum() + abs(kernel.coef0)
            if not base ** max(kernel.degree, 1) < 1e280:
                raise InputError("The kernel would overflow. Use a smaller gamma or degree.")

    def layers(self, weights: Floats) -> list[Floats]:
        return [weights[:, : self.layout.first_sum].copy()]

    def model(self, weights: Floats) -> Model:
        """Return a model that stores only the points whose α is above 0."""
        [layer], data = self.layers(weights), self.data
        stored = layer[:, 1:].any(axis=0)
        kernel, layer = self._kernel(data.points[stored]), layer[:, np.append(True, stored)]
        return Model(data.features, data.classes, self.settings, (layer,), kernel)

    def terms(self, point: int) -> Floats:
        points = self.data.points
        similar = self._kernel(points).similarities(points[[point]], self.settings)
        return np.append(self.settings.bias, similar)

    def changes(self, visit: Visit) -> list[Floats]:
        own = np.append(self.settings.bias, np.arange(len(self.data)) == visit.point)
        return [np.outer(visit.gains, own)]

    def work_per_point(self, weights: Floats) -> int:
        # Only a mistake takes work, and every tenth point is taken to be one.
        scored, width = self.layout.inputs.shape
        return int(scored * (width + 4 * self.outputs + 20) // 10)

    def plain_counter(self, counter: WrongCounter) -> Any:
        return counter  # It only looks the scores up.

    def _kernel(self, points: Floats) -> Kernel:
        return Kernel(points, self.layout.gamma, self.space.centre, self.space.scale)


def _suitable_gamma(inputs: Floats, kernel: str) -> float:
    """Choose γ to two digits, so that it can be typed."""
    if not len(inputs):
        return 1.0
    if kernel == "polynomial":
        size, closeness = np.square(inputs).sum(axis=1).mean(), 1.0
    else:
        # Few features leave room for fine detail. With many, all points are about as far apart.
        size, closeness = inputs.var(axis=0).sum(), 1 + 6 / inputs.shape[1]
    return float(plain(closeness / size, 2)) if size > 1e-290 else 1.0
