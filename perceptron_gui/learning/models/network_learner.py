"""A network in the loop; `compiled.layers` says how it lies there."""

from types import MappingProxyType
from typing import TYPE_CHECKING

import numpy as np

from perceptron_gui.base.arrays import Floats, Indices
from perceptron_gui.base.chance import Stream, uniform
from perceptron_gui.base.errors import InputError
from perceptron_gui.base.ties import snapped
from perceptron_gui.data.dataset import Dataset
from perceptron_gui.learning.compiled.layers import network_guess, network_loss
from perceptron_gui.learning.compiled.state import Recipe
from perceptron_gui.learning.compiled.wrong import find_wrong_one_by_one
from perceptron_gui.learning.inputs import given_layers
from perceptron_gui.learning.model import Model, activated, weighted_sums
from perceptron_gui.learning.models.learner import Learner
from perceptron_gui.learning.step import LayerPass, Visit

if TYPE_CHECKING:
    from perceptron_gui.learning.settings import Settings


class NetworkLearner(Learner):
    code = MappingProxyType({"find_wrong": find_wrong_one_by_one, "predicted": network_guess})

    def __init__(self, data: Dataset, test: Dataset, settings: "Settings") -> None:
        super().__init__(data, test, settings)
        work = np.zeros(settings.hidden + 2 * self.outputs)
        self.points, self.tests = self.points._replace(work=work), self.tests._replace(work=work)
        self._shapes = self.layer_shapes(len(data.features), len(data.classes), settings)

    @classmethod
    def layer_shapes(
        cls, features: int, classes: int, settings: "Settings"
    ) -> list[tuple[int, int]]:
        return [
            (settings.hidden, 1 + features),
            (settings.weight_rows(classes), 1 + settings.hidden),
        ]

    @classmethod
    def sketch(cls, data: Dataset, settings: "Settings") -> Model:
        shapes = cls.layer_shapes(len(data.features), len(data.classes), settings)
        return Model.of(data, settings, *given_layers(settings, shapes))

    @property
    def gain_count(self) -> int:
        return self.outputs + self.settings.hidden

    def work_per_point(self, weights: Floats) -> int:
        return 3 * weights.size + 40 * self.gain_count

    def start(self, recipe: Recipe, counts: Indices) -> Floats:
        hidden, output = given_layers(self.settings, self._shapes)
        if self.settings.init == "random":
            lots = 2 * uniform(hidden.size + output.size, Stream.WEIGHTS, self.settings.seed) - 1
            hidden, output = self._layers(lots[None])
            for layer in (hidden, output):
                # A unit with many inputs would start out saturated.
                layer *= min(1.0, (3 / layer.shape[1]) ** 0.5)
                layer[:, 0] *= self.settings.bias
        else:
            with np.errstate(over="ignore", invalid="ignore"):
                hidden = self.space.from_data_units(hidden)
        return np.concatenate([hidden.ravel(), output.ravel()])[None]

    def check_range(self, start: Floats, recipe: Recipe) -> None:
        super().check_range(start, recipe)
        # Scores multiply two weights, and the step past the ceiling multiplies them again.
        largest = float(max(self.points.largest.max(), self.tests.largest.max(), 1.0))
        if not recipe.ceiling * max(recipe.rate, 1.0) * largest < 1e50:
            raise InputError(
                "The rate, the starting weights or the values are too large for a network. "
                "Use smaller ones, or standardize."
            )

    def model(self, weights: Floats) -> Model:
        hidden, output = self._layers(weights)
        return Model.of(self.data, self.settings, self.space.to_data_units(hidden), output)

    def shown(self, weights: Floats) -> tuple[Floats, ...]:
        return self._layers(weights)

    def sums(self, weights: Floats, point: int) -> tuple[Floats, Floats]:
        values = self._hidden(weights, point)[1]
        totals, sizes = weighted_sums(self.shown(weights)[-1], values[:, None], 1)
        return totals[:, 0], sizes[:, 0]

    def changes(self, visit: Visit) -> list[Floats]:
        return [np.outer(self.settings.rate * each.gains, each.inputs) for each in visit.layers]

    def passes(self, before: Floats, point: int, gains: Floats) -> tuple[list[LayerPass], Floats]:
        (sums, values), inputs = self._hidden(before, point), self.points.inputs[point].copy()
        hidden = LayerPass(inputs=inputs, sums=sums, values=values, gains=gains[self.outputs :])
        return [hidden], np.append(inputs[0], values)

    def loss(self, scores: list[float], truth: int) -> float:
        return float(network_loss(np.array(scores), truth, self.settings.loss == "squared"))

    def _hidden(self, weights: Floats, point: int) -> tuple[Floats, Floats]:
        terms = self._layers(weights)[0] * self.points.inputs[point]
        sums = snapped(terms.cumsum(axis=1)[:, -1], np.abs(terms).cumsum(axis=1)[:, -1])
        return sums, activated(sums, self.settings.activation)

    def _layers(self, weights: Floats) -> tuple[Floats, Floats]:
        first, second = self._shapes
        hidden, output = np.split(weights[0].copy(), [first[0] * first[1]])
        return hidden.reshape(first), output.reshape(second)
