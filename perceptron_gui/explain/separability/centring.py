"""The question of separability, put in the values that rounding harms least.

With a bias, a shift of the features cannot change the answer. It has to come before the lift:
the square of a date has no digits left for the curve between one day and the next.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from perceptron_gui.base.arrays import Floats, Indices
from perceptron_gui.data.dataset import Dataset
from perceptron_gui.data.shifting import offsets, subtract
from perceptron_gui.explain.separability.constraints import ROUNDING, Constraints
from perceptron_gui.learning.inputs import InputSpace
from perceptron_gui.learning.settings import Settings


@dataclass(frozen=True, slots=True, eq=False)
class Centred(Constraints):
    """Constraints on shifted points, which remember the `points` as they were given."""

    points: Floats
    space: InputSpace
    blur: Floats
    """For each feature, the rounding that its values bring with them from before the shift."""

    @classmethod
    def of(cls, data: Dataset, settings: Settings, rows: int, pause: Callable[[], None]) -> Self:
        # Standardizing cannot change the answer, but its rounding could blur an exact overlap.
        # Nor can the bias input, which the search and its checks take to be 1, or 0 if it is off.
        space = InputSpace.fit(data, replace(settings, standardize=False, bias_input=1.0))
        amounts = offsets(data.points) if settings.bias else (0.0,) * len(data.features)
        moved, inexact = subtract(data.points, amounts)
        blur = ROUNDING * inexact
        return cls(space.inputs(moved), data.labels, rows, pause, data.points, space, blur)

    def among(self, points: Indices) -> Self:
        return replace(Constraints.among(self, points), points=self.points[points])

    def features(self, inputs: Floats) -> Floats:
        return inputs[:, 1 : 1 + len(self.blur)]

    def doubt(self, inputs: Floats, tolerance: float) -> Floats:
        sizes = np.abs(inputs)
        if not self.blur.any():
            return tolerance * sizes
        return tolerance * sizes + (self.space.inputs(self.features(sizes) + self.blur) - sizes)
