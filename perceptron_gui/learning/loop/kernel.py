"""A kernel model in the loop."""

import math
from typing import NamedTuple

from perceptron_gui.base.arrays import Floats
from perceptron_gui.learning.loop.state import OUTPUT, Points, Recipe, Record


class KernelSums(NamedTuple):
    """The matrix keeps every point's score up to date, so a step only has to look one up.

    An output's row holds the bias, then α t for each training point, then Σ α t K for each of
    `inputs`, then Σ α |K| for each. All are linear in α, so they can be pocketed and averaged
    like any weights.
    """

    inputs: Floats
    """The training points, followed by the test points."""
    first_sum: int
    gamma: float
    coef0: float
    degree: int
    """This is 0 for the Gaussian kernel."""
    similar: Floats
    """Room for K between one point and each of `inputs`."""

    def forward(
        self, weights: Floats, points: Points, point: int, recipe: Recipe, record: Record
    ) -> None:
        place = self.first_sum + points.first + point
        for output in range(recipe.outputs):
            w = weights[output]
            record.sums[OUTPUT, output] = w[0] + w[place]
            record.sizes[OUTPUT, output] = abs(w[0]) + w[place + len(self.inputs)]

    def move(
        self, weights: Floats, points: Points, point: int, recipe: Recipe, record: Record
    ) -> None:
        """Add the gain to the point's α t, and its similarities to every score."""
        count, similar = len(self.inputs), self.similar
        for other in range(count):
            similar[other] = self.similarity(self.inputs[point], self.inputs[other])
        for output in range(recipe.outputs):
            w, gain = weights[output], record.gains[OUTPUT, output]
            if gain != 0:
                w[0] += gain * self.inputs[point, 0]
                w[1 + point] += gain
                sums, sizes = w[self.first_sum :], w[self.first_sum + count :]
                for other in range(count):
                    sums[other] += gain * similar[other]
                    sizes[other] += abs(gain * similar[other])

    def similarity(self, x: Floats, other: Floats) -> float:
        total = 0.0
        if self.degree:
            for j in range(1, len(x)):
                total += x[j] * other[j]
            return _power(self.gamma * total + self.coef0, self.degree)
        for j in range(1, len(x)):
            gap = x[j] - other[j]
            total += gap * gap
        return math.exp(-self.gamma * total)


def _power(base: float, exponent: int) -> float:
    """Raise by squaring, since `**` rounds one way in Python and another in numba."""
    result = 1.0
    while exponent:
        if exponent % 2:
            result *= base
        base, exponent = base * base, exponent // 2
    return result
