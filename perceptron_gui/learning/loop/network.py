"""A network in the loop."""

from typing import NamedTuple

from perceptron_gui.base.arrays import Floats, Indices
from perceptron_gui.base.ties import TOLERANCE
from perceptron_gui.learning.loop.activations import activate
from perceptron_gui.learning.loop.descent import add_multiple
from perceptron_gui.learning.loop.scores import dot
from perceptron_gui.learning.loop.state import Points, Recipe, Record


class NetworkWeights(NamedTuple):
    """The matrix is one long row: layer after layer, unit after unit, bias first."""

    units: Indices
    """How many units each layer has. The outputs come last."""
    widths: Indices
    """How many weights a unit has in each layer."""
    starts: Indices
    """Where each layer begins in the row."""
    activation: int

    def first_weight(self, layer: int, unit: int) -> int:
        return int(self.starts[layer] + unit * self.widths[layer])

    def layers_in(self, row: Floats) -> list[Floats]:
        """Return a view of each layer of a row that is laid out like the weights."""
        parts = zip(self.starts.tolist(), self.units.tolist(), self.widths.tolist(), strict=False)
        return [
            row[start : start + rows * width].reshape(rows, width) for start, rows, width in parts
        ]

    def forward(
        self, weights: Floats, points: Points, point: int, recipe: Recipe, record: Record
    ) -> None:
        """Record each layer's inputs and sums."""
        x = points.inputs[point]
        for j in range(len(x)):
            record.values[0, j] = x[j]
        for layer in range(len(self.units)):
            inputs, values = record.values[layer][: self.widths[layer]], record.values[layer + 1]
            values[0] = x[0]
            for unit in range(self.units[layer]):
                total, size = dot(weights[0][self.first_weight(layer, unit) :], inputs)
                if layer < len(self.units) - 1:
                    # A ReLU whose sum is 0 on paper must not learn from rounding.
                    total = 0.0 if abs(total) <= TOLERANCE * size else total
                    values[1 + unit] = activate(total, self.activation)
                record.sums[layer, unit], record.sizes[layer, unit] = total, size

    def move(
        self, weights: Floats, points: Points, point: int, recipe: Recipe, record: Record
    ) -> None:
        """Add η δ times its input to each weight."""
        for layer in range(len(self.units)):
            inputs = record.values[layer]
            for unit in range(self.units[layer]):
                w = weights[0][self.first_weight(layer, unit) :]
                factor = recipe.rate * record.gains[layer, unit]
                for j in range(self.widths[layer]):
                    w[j] += factor * inputs[j]

    def add_to_batch(self, sums: Floats, points: Points, point: int, record: Record) -> None:
        for layer in range(len(self.units)):
            inputs = record.values[layer][: self.widths[layer]]
            for unit in range(self.units[layer]):
                add_multiple(
                    sums, self.first_weight(layer, unit), record.gains[layer, unit], inputs
                )
