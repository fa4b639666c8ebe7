"""A network's run, laid out as `loop.network.NetworkWeights` says."""

from functools import cached_property
from typing import Any

import numpy as np

from perceptron_gui.base.arrays import NO_ROWS, Floats, Indices
from perceptron_gui.base.chance import Stream, uniform
from perceptron_gui.base.errors import InputError
from perceptron_gui.learning.inputs import given_layers
from perceptron_gui.learning.loop.activations import ACTIVATIONS
from perceptron_gui.learning.loop.descent import FullUpdate
from perceptron_gui.learning.loop.network import NetworkWeights
from perceptron_gui.learning.loop.products import InProducts, target_matrix
from perceptron_gui.learning.loop.schedules import InBatches
from perceptron_gui.learning.loop.state import Points
from perceptron_gui.learning.model import decide
from perceptron_gui.learning.settings import Settings
from perceptron_gui.learning.setups.base import USUAL_EPOCHS, RunSetup
from perceptron_gui.text.numbers import rounded_down

_USUAL_STEPS, _FEWEST_BATCHES = 60_000, 2_000
_MOST_UNSCALED_POINTS = 16
_MOST_PRODUCTS_ONE_BY_ONE = 500
"""Weights times points. Up to here lies any exercise on paper, whose sums of 0 must be exact."""
_MOST_MEASURED_ONE_BY_ONE = 300_000
"""Shorter epochs are measured in the loop, since numpy would keep taking the window's GIL."""
_WORK_PER_BATCH = 50_000
"""What numpy's calls cost in a step, as so many multiplications."""
_SECONDS_PER_WORK = 7e-10
_LARGEST_SUM = 1e150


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
        # The mean of a batch is steadier than one point, and there are fewer steps to get there.
        size = min(settings.batch_size, count)
        if size > 1:
            rate = min(rate * size**0.5, 0.3, 1 / typical)
            epochs = min(max(epochs, _FEWEST_BATCHES * size / count), most)
        units = settings.hidden_units
        if settings.named_rule.activation == "linear":
            # A linear output is an Adaline on the last hidden layer, and overshoots as one does.
            rate = min(rate, 0.25 * size**0.5 / (1 + [width, *units][-1]))
            if not units or settings.activation in ("relu", "linear"):
                # Nothing bounds the values of these units, so the longest point sets the limit.
                longest = float(lengths.max()) * (1 + max(units, default=0) / width)
                rate = min(rate, size / longest)
        # A step moves every layer, and their effects on the output add up.
        return rounded_down(rate / max(len(units) - 1, 1)), epochs

    def new_layout(self) -> NetworkWeights:
        units, widths = np.array(self.shapes, np.intp).T.copy()
        starts = np.append(0, (units * widths).cumsum())
        return NetworkWeights(units, widths, starts, ACTIVATIONS.index(self.settings.activation))

    def in_batches(self, in_turn: Any, descent: FullUpdate) -> InBatches:
        return (InProducts if self.steps_in_numpy else InBatches)(in_turn, descent)

    @property
    def steps_in_numpy(self) -> bool:
        size = self.recipe.batch_size
        return size > 1 and size * int(self.layout.starts[-1]) > _MOST_PRODUCTS_ONE_BY_ONE

    @property
    def measures_in_numpy(self) -> bool:
        products = len(self.data) * int(self.layout.starts[-1])
        return self.steps_in_numpy or products > _MOST_MEASURED_ONE_BY_ONE

    def measure(self, weights: Floats, points: Points) -> tuple[Indices, float]:
        # The weights at the end of an epoch are measured for the history, and again to be shown.
        known = self._measured.get(points.first)
        if not (known and np.array_equal(known[0], weights)):
            known = self._measured[points.first] = weights.copy(), self._measure(weights, points)
        return known[1]

    @cached_property
    def _measured(self) -> dict[int, tuple[Floats, tuple[Indices, float]]]:
        return {}

    @np.errstate(all="ignore")
    def _measure(self, weights: Floats, points: Points) -> tuple[Indices, float]:
        model, recipe = self.model_of_inputs(weights), self.recipe
        scores, sizes = model.sums(points.inputs[:, 1:])
        targets = target_matrix(points, slice(None), recipe)
        loss = model.summed_loss(scores.T, targets.T) / max(len(points.labels), 1)
        if recipe.is_numeric:
            return NO_ROWS, loss
        return np.flatnonzero(decide(scores, sizes, recipe.tie_is_positive) != points.labels), loss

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
        if settings.has_given_start:
            with np.errstate(over="ignore", invalid="ignore"):
                layers = self.space.layers_from_data_units(layers)
        return np.concatenate(layers, axis=None)[None]

    def check_range(self, start: Floats) -> None:
        super().check_range(start)
        # A score multiplies a weight from every layer, and the loss squares it.
        room = min(1e50, 10 ** (100 / len(self.shapes)))
        if not self.recipe.ceiling * max(self.recipe.rate, 1.0) * self._largest_input < room:
            raise InputError(
                "The rate, the starting weights or the values are too large for a network. "
                "Use smaller ones, or standardize."
            )
        if self.recipe.is_numeric and not self.recipe.squared_loss:
            self._require_chances(np.vstack([self.points.targets, self.tests.targets]))

    @np.errstate(all="ignore")
    def would_overflow(self, weights: Floats) -> bool:
        size, is_bounded = self._largest_input, self.settings.activation not in ("relu", "linear")
        for layer in self.layers(weights):
            size = np.abs(layer).sum(axis=1).max() * size
            if not size < _LARGEST_SUM:
                return True
            size = max(1.0 if is_bounded else size, 1.0, abs(self.settings.bias_input))
        return False

    @property
    def _largest_input(self) -> float:
        return float(max(self.points.largest.max(), self.tests.largest.max(), 1.0))

    def _require_chances(self, targets: Floats) -> None:
        if ((targets < 0) | (targets > 1)).any():
            raise InputError(
                "The cross-entropy needs targets from 0 to 1. "
                "Use a linear output with the squared loss."
            )
        if self.settings.output == "softmax" and not np.allclose(targets.sum(axis=1), 1):
            raise InputError(
                "A softmax adds up to 1, and the targets of some point do not. Use another output."
            )

    def layers(self, weights: Floats) -> list[Floats]:
        layers: list[Floats] = self.layout.layers_in(weights[0].copy())
        return layers

    def work_per_point(self, weights: Floats) -> int:
        if self.steps_in_numpy:
            return weights.size // 4 + (_WORK_PER_BATCH + weights.size) // self.recipe.batch_size
        return 3 * weights.size + 40 * int(self.layout.units.sum())

    def plain_seconds_per_step(self) -> float:
        if self.steps_in_numpy:
            return self._work * self.recipe.batch_size * _SECONDS_PER_WORK
        return super().plain_seconds_per_step()
