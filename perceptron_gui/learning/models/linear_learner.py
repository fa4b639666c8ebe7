"""A linear model in the loop: a row of weights an output, in the units of the inputs."""

from types import MappingProxyType
from typing import TYPE_CHECKING

import numpy as np

from perceptron_gui.base.arrays import Floats, Indices
from perceptron_gui.base.ties import snapped
from perceptron_gui.data.dataset import Dataset
from perceptron_gui.data.terms import term_count
from perceptron_gui.learning.compiled.boxes import FEWEST_BOXED, Boxes
from perceptron_gui.learning.compiled.late import FEWEST_LATE, NARROWEST_LATE, LateCount
from perceptron_gui.learning.compiled.scores import tie_range
from perceptron_gui.learning.compiled.state import PLANE, Recipe, Scratch
from perceptron_gui.learning.compiled.wrong import WORK_SIZE, find_wrong_linear
from perceptron_gui.learning.inputs import given_layers
from perceptron_gui.learning.model import Model
from perceptron_gui.learning.models.learner import Learner
from perceptron_gui.learning.schedules import EPOCH_ORDERS

if TYPE_CHECKING:
    from perceptron_gui.learning.settings import Settings

FEWEST_HURRIED = 500
"""With fewer points, the faster ways would take longer to compile than they save."""


class LinearLearner(Learner):
    code = MappingProxyType({"find_wrong": find_wrong_linear, "near_range": tie_range})

    def __init__(self, data: Dataset, test: Dataset, settings: "Settings") -> None:
        super().__init__(data, test, settings)
        work = np.empty(WORK_SIZE)
        self.points, self.tests = self.points._replace(work=work), self.tests._replace(work=work)
        self._counts_late = (
            self.outputs == 1
            and settings.order in EPOCH_ORDERS
            and not (settings.named_rule.batch or settings.keep == "pocket")
            and len(data) >= FEWEST_LATE
            and self.points.inputs.shape[1] >= NARROWEST_LATE
        )
        self._is_many = len(data) + len(test) >= FEWEST_HURRIED
        if self.outputs == 1 and self._is_many:
            self.tests = self.tests.with_coarse()
            self.points = self.points if self._counts_late else self.points.with_coarse()

    @classmethod
    def layer_shapes(
        cls, features: int, classes: int, settings: "Settings"
    ) -> list[tuple[int, int]]:
        return [(settings.weight_rows(classes), 1 + term_count(features, settings.lift))]

    @classmethod
    def sketch(cls, data: Dataset, settings: "Settings") -> Model:
        shapes = cls.layer_shapes(len(data.features), len(data.classes), settings)
        return Model.of(data, settings, *given_layers(settings, shapes))

    def shortcuts(self, recipe: Recipe, scratch: Scratch) -> tuple[dict[str, bool], Scratch]:
        (count, width), settings = self.points.inputs.shape, self.settings
        one_row, on_a_plane = self.outputs == 1, width == PLANE
        unusual = recipe.listed or recipe.average or recipe.threshold or recipe.margin
        is_plain = "gain" in settings.named_rule.code and not unusual
        if on_a_plane and recipe.pocket and count >= FEWEST_BOXED:
            scratch = scratch._replace(boxes=Boxes.of(self.points, len(self.data.classes)))
        if self._counts_late:
            scratch = scratch._replace(late=LateCount.of(width))
        return {
            "ONE_ROW": one_row,
            "ON_A_PLANE": on_a_plane,
            "BY_BLOCKS": self._is_many and (one_row or on_a_plane),
            "FAST_2D": self._is_many and one_row and on_a_plane and is_plain,
            "BOXED": scratch.boxes is not None,
            "COUNTS_LATE": self._counts_late,
        }, scratch

    def start(self, recipe: Recipe, counts: Indices) -> Floats:
        weights = self.space.starting_weights(self.outputs)
        if counts.any():
            multiples = recipe.rate * counts * (2.0 * self.points.labels - 1.0)
            with np.errstate(over="ignore", invalid="ignore"):
                parts = np.vstack([weights, multiples[:, None] * self.points.inputs])
                weights = snapped(parts.cumsum(axis=0)[-1:], np.abs(parts).max(axis=0))
        return weights

    def model(self, weights: Floats) -> Model:
        return Model.of(self.data, self.settings, self.space.to_data_units(weights))

    def sums(self, weights: Floats, point: int) -> tuple[Floats, Floats]:
        products = weights * self.points.inputs[point]
        return products.cumsum(axis=1)[:, -1], np.abs(products).cumsum(axis=1)[:, -1]
