"""A linear model in the loop."""

from typing import NamedTuple

from perceptron_gui.base.arrays import Floats
from perceptron_gui.learning.loop.descent import add_multiple
from perceptron_gui.learning.loop.scores import dot, plus
from perceptron_gui.learning.loop.state import OUTPUT, Points, Recipe, Record


class LinearWeights(NamedTuple):
    """The matrix has a row for each output, with a weight for each input."""

    def forward(
        self, weights: Floats, points: Points, point: int, recipe: Recipe, record: Record
    ) -> None:
        x = points.inputs[point]
        for output in range(recipe.outputs):
            record.sums[OUTPUT, output], record.sizes[OUTPUT, output] = dot(weights[output], x)

    def move(
        self, weights: Floats, points: Points, point: int, recipe: Recipe, record: Record
    ) -> None:
        """Make the update w += η · gain · x."""
        x = points.inputs[point]
        for output in range(recipe.outputs):
            w, gain = weights[output], record.gains[OUTPUT, output]
            if gain != 0:
                for j in range(len(x)):
                    w[j] = plus(w[j], recipe.rate * x[j] * gain, recipe.by_sign)

    def add_to_batch(self, sums: Floats, points: Points, point: int, record: Record) -> None:
        x = points.inputs[point]
        for output in range(sums.shape[1] // len(x)):
            add_multiple(sums, output * len(x), record.gains[OUTPUT, output], x)
