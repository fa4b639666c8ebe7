"""A kernel model in the loop; `compiled.kernel_sums` says how it lies there."""

from types import MappingProxyType
from typing import TYPE_CHECKING

import numpy as np

from perceptron_gui.base.arrays import Floats, Indices
from perceptron_gui.base.errors import InputError
from perceptron_gui.base.limits import MAX_COUNTED_POINTS
from perceptron_gui.data.dataset import Dataset
from perceptron_gui.learning.compiled.kernel_sums import kernel_guess, sum_and_size
from perceptron_gui.learning.compiled.state import Point, Recipe
from perceptron_gui.learning.compiled.wrong import find_wrong_one_by_one
from perceptron_gui.learning.model import Kernel, Model
from perceptron_gui.learning.models.learner import Learner
from perceptron_gui.learning.step import LayerPass, Visit
from perceptron_gui.text.numbers import plain

if TYPE_CHECKING:
    from perceptron_gui.learning.settings import Settings


class KernelLearner(Learner):
    code = MappingProxyType({"find_wrong": find_wrong_one_by_one, "predicted": kernel_guess})
    counts_for_many_classes = True

    def __init__(self, data: Dataset, test: Dataset, settings: "Settings") -> None:
        for points, kind in ((data, "training"), (test, "test")):
            if len(points) > MAX_COUNTED_POINTS:
                raise InputError(
                    f"The kernel rule takes up to {MAX_COUNTED_POINTS:,} {kind} points, and there "
                    f"are {len(points):,}. Use fewer, or the network rule."
                )
        super().__init__(data, test, settings)
        self._every_point = np.vstack([data.points, test.points])
        inputs, count = np.vstack([self.points.inputs, self.tests.inputs]), len(data)
        self.gamma = settings.gamma or _suitable_gamma(self.points.inputs[:, 1:], settings.kernel)
        work = np.zeros(len(inputs))
        self.points = self.points._replace(inputs=inputs, work=work, first_sum=1 + count)
        self.tests = self.tests._replace(work=work, first_sum=1 + 2 * count)

    @classmethod
    def sketch(cls, data: Dataset, settings: "Settings") -> Model:
        rows, features = settings.weight_rows(len(data.classes)), len(data.features)
        kernel = Kernel(
            data.points[:0], settings.gamma or 1.0, np.zeros(features), np.ones(features)
        )
        return Model(data.features, data.classes, settings, (np.zeros((rows, 1)),), kernel)

    def completed(self, recipe: Recipe) -> Recipe:
        return recipe._replace(gamma=self.gamma)

    def work_per_point(self, weights: Floats) -> int:
        # As if every tenth point were a mistake.
        scored, width = self.points.inputs.shape
        return int(scored * (width + 4 * self.outputs + 20) // 10)

    def start(self, recipe: Recipe, counts: Indices) -> Floats:
        count, scored = len(self.data), len(self.points.inputs)
        weights = np.zeros((self.outputs, 1 + count + 2 * scored))
        if counts.any():
            weights[0, 1 : 1 + count] = counts * (2.0 * self.points.labels - 1.0)
            with np.errstate(over="ignore", invalid="ignore"):
                weights[0, 1 + count :] = np.ravel(self.model(weights).sums(self._every_point))
            weights[0, 0] = weights[0, 1 : 1 + count].sum() * self.settings.bias
        return weights

    def check_range(self, start: Floats, recipe: Recipe) -> None:
        if np.isnan(self.tests.largest).any():
            raise InputError("Some test points have missing values. Fill them in, or remove them.")
        largest = np.maximum(self.points.largest, self.tests.largest)[1:]
        with np.errstate(over="ignore"):
            base = np.float64(4 * recipe.gamma) * np.square(largest).sum() + abs(recipe.coef0)
            if not base ** max(recipe.degree, 1) < 1e280:
                raise InputError("The kernel would overflow. Use a smaller gamma or degree.")

    def model(self, weights: Floats) -> Model:
        [layer], data = self.shown(weights), self.data
        stored = layer[:, 1:].any(axis=0)
        kernel, layer = self._kernel(data.points[stored]), layer[:, np.append(True, stored)]
        return Model(data.features, data.classes, self.settings, (layer,), kernel)

    def _kernel(self, points: Floats) -> Kernel:
        return Kernel(points, self.gamma, self.space.centre, self.space.scale)

    def shown(self, weights: Floats) -> tuple[Floats, ...]:
        return (weights[:, : 1 + len(self.data)].copy(),)

    def sums(self, weights: Floats, point: int) -> tuple[Floats, Floats]:
        pairs = [
            sum_and_size(weights, row, self.points, Point(point)) for row in range(self.outputs)
        ]
        totals, sizes = np.transpose(pairs)
        return totals, sizes

    def changes(self, visit: Visit) -> list[Floats]:
        own = np.append(self.settings.bias, np.arange(len(self.data)) == visit.point)
        return [np.outer(visit.gains, own)]

    def passes(self, before: Floats, point: int, gains: Floats) -> tuple[list[LayerPass], Floats]:
        points = self.data.points
        similar = self._kernel(points).similarities(points[[point]], self.settings)
        return [], np.append(self.settings.bias, similar)


def _suitable_gamma(inputs: Floats, kernel: str) -> float:
    """To two digits, so that it can be typed."""
    if not len(inputs):
        return 1.0
    if kernel == "polynomial":
        size, closeness = np.square(inputs).sum(axis=1).mean(), 1.0
    else:
        # Few features leave room for fine detail. With many, all points are about as far apart.
        size, closeness = inputs.var(axis=0).sum(), 1 + 6 / inputs.shape[1]
    return float(plain(closeness / size, 2)) if size > 1e-290 else 1.0
