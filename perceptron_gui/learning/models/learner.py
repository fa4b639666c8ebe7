"""How a kind of model lies in the compiled loop."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from perceptron_gui.base.arrays import Floats, Indices
from perceptron_gui.data.dataset import Dataset
from perceptron_gui.learning.compiled.state import Points, Recipe, Scratch
from perceptron_gui.learning.inputs import InputSpace
from perceptron_gui.learning.model import Model
from perceptron_gui.learning.step import LayerPass, Visit

if TYPE_CHECKING:
    from perceptron_gui.learning.settings import Settings

DIVERGING_GAIN = 1e6
"""So many times the largest error at the start."""


class Learner(ABC):
    """All that is learnt is one matrix of weights, so any model can be replayed, pocketed and
    averaged alike.
    """

    code: ClassVar[Mapping[str, Any]]
    """Its functions, under the names of the `compiled.hooks` that they stand in for."""

    counts_for_many_classes: ClassVar[bool] = False
    """Whether α means anything with a neuron a class."""

    def __init__(self, data: Dataset, test: Dataset, settings: "Settings") -> None:
        self.data, self.settings = data, settings
        self.outputs = settings.weight_rows(len(data.classes))
        self.space = InputSpace.fit(data, settings)
        self.points = Points.of(self.space.inputs(data.points), data.labels)
        with np.errstate(over="ignore"):
            self.tests = Points.of(self.space.inputs(test.points), test.labels)

    @classmethod
    def layer_shapes(
        cls, features: int, classes: int, settings: "Settings"
    ) -> list[tuple[int, int]]:
        """Of the matrices that given starting weights fill, in order."""
        return []

    @classmethod
    @abstractmethod
    def sketch(cls, data: Dataset, settings: "Settings") -> Model:
        """As much of the start as is known without looking at the points."""

    @abstractmethod
    def start(self, recipe: Recipe, counts: Indices) -> Floats:
        """The weights at step 0, as if each point had caused `counts` updates."""

    @abstractmethod
    def model(self, weights: Floats) -> Model: ...

    def shown(self, weights: Floats) -> tuple[Floats, ...]:
        """A copy of each layer, as a step's record has it."""
        return (weights.copy(),)

    def changes(self, visit: Visit) -> list[Floats]:
        """What a point's gains add to the `shown` weights."""
        return [np.outer(each.gains, self.settings.rate * each.inputs) for each in visit.layers]

    def passes(self, before: Floats, point: int, gains: Floats) -> tuple[list[LayerPass], Floats]:
        """What the hidden layers make of a point, and the inputs of the output layer."""
        return [], self.points.inputs[point].copy()

    @cached_property
    def blank(self) -> Model:
        return self.sketch(self.data, self.settings.without(["init"]))

    def loss(self, scores: list[float], truth: int) -> float | None:
        """Of one point. The losses of several neurons add."""
        if (loss := self.settings.named_rule.code.get("loss")) is None:
            return None
        own = [1] if len(scores) == 1 else range(len(scores))
        return float(
            sum(
                loss(1.0 if label == truth else -1.0, z)
                for label, z in zip(own, scores, strict=True)
            )
        )

    def shortcuts(self, recipe: Recipe, scratch: Scratch) -> tuple[dict[str, bool], Scratch]:
        """The constants of `compiled.hooks` that suit this run, and the memory that they need."""
        return {}, scratch

    def completed(self, recipe: Recipe) -> Recipe:
        """With what depends on the points."""
        return recipe

    def work_per_point(self, weights: Floats) -> int:
        """In multiplications, roughly."""
        return weights.size

    @property
    def gain_count(self) -> int:
        return self.outputs

    @abstractmethod
    def sums(self, weights: Floats, point: int) -> tuple[Floats, Floats]:
        """Each output's score for a point, before the threshold, and the sizes of its terms."""

    def check_range(self, start: Floats, recipe: Recipe) -> None:
        move = recipe.rate
        if not self.settings.named_rule.code.get("BY_SIGN"):
            # One step past the ceiling is taken, and its loss squares the scores after it.
            largest = float(self.points.largest.max())
            move = max(move * recipe.ceiling, 1.0) * max(move * largest * largest, 1.0) * 1e145
        self.space.check_range(start, move, self.points, self.tests)

    def ceiling(self, start: Floats) -> float:
        """A gain that no run reaches unless it diverges."""
        with np.errstate(over="ignore"):
            scores = float(np.abs(start).max(initial=0.0) * self.points.largest.sum())
        return DIVERGING_GAIN * (1 + abs(self.settings.threshold) + scores)
