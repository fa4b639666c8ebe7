"""A network's run, laid out as `loop.network.NetworkWeights` says."""

import numpy as np

from perceptron_gui.base.arrays import Floats, Indices
from perceptron_gui.base.chance import Stream, uniform
from perceptron_gui.base.errors import InputError
from perceptron_gui.learning.inputs import given_layers
from perceptron_gui.learning.loop.activations import ACTIVATIONS
from perceptron_gui.learning.loop.network import NetworkWeights
from perceptron_gui.learning.settings import Settings
from perceptron_gui.learning.setups.base import USUAL_EPOCHS, RunSetup
from perceptron_gui.text.numbers import rounded_down

_USUAL_STEPS = 60_000
_MOST_UNSCALED_POINTS = 16


class NetworkSetup(RunSetup):
    @staticmethod
    def trains_unscaled(spreads: Floats, count: int) -> bool:
        # Hidden units are particular, so only the likes of a truth table are left alone.
        return bool(count <= _MOST_UNSCALED_POINTS and spreads.max() <= 1.01)

    @staticmethod
    def pace(settings: Settings, lengths: Floats, width: int, most: float) -> tuple[float, float]:
        count, typical = len(lengths), float(lengths.mean())
        epochs = min(max(USUAL_EPOCHS, _USUAL_STEPS / max(count, 120)), most)
        rate = min(0.1, 5000 / (epochs * count), 0.2 * width / typical, 1 / typical)
        return rounded_down(rate), epochs

    def new_layout(self) -> NetworkWeights:
        units, widths = np.array(self.shapes, np.intp).T.copy()
        starts = np.append(0, (units * widths).cumsum())
        return NetworkWeights(units, widths, starts, ACTIVATIONS.index(self.settings.activation))

    def starting_weights(self, counts: Indices) -> Floats:
        settings = self.settings
        if settings.init == "random":
            lots = 2 * uniform(int(self.layout.starts[-1]), Stream.WEIGHTS, settings.seed) - 1
            layers = self.layers(lots[None])
            for layer in layers:
                # A unit with many inputs would start out saturated.
                layer *= min(1.0, (3 / layer.shape[1]) ** 0.5)
                layer[:, 0] *= settings.bias
        else:
            layers = given_layers(settings, self.shapes)
            with np.errstate(over="ignore", invalid="ignore"):
                layers[0] = self.space.from_data_units(layers[0])
        return np.concatenate(layers, axis=None)[None]

    def check_range(self, start: Floats) -> None:
        super().check_range(start)
        # Scores multiply two weights, and the step past the ceiling multiplies them again.
        largest = float(max(self.points.largest.max(), self.tests.largest.max(), 1.0))
        if not self.recipe.ceiling * max(self.recipe.rate, 1.0) * largest < 1e50:
            raise InputError(
                "The rate, the starting weights or the values are too large for a network. "
                "Use smaller ones, or standardize."
            )

    def layers(self, weights: Floats) -> list[Floats]:
        parts = np.split(weights[0].copy(), self.layout.starts[1:-1])
        return [part.reshape(shape) for part, shape in zip(parts, self.shapes, strict=True)]

    def work_per_point(self, weights: Floats) -> int:
        return 3 * weights.size + 40 * int(self.layout.units.sum())
