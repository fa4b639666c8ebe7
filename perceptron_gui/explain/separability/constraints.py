"""Separability as inequalities: weights w separate the classes when a·w > 0 for every vector a.

With one row of weights, a point's vector is t x. With a row a class, Kesler's construction gives
a point one vector for each rival class: x in its own class's place and −x in the rival's.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from perceptron_gui.base.arrays import Floats, Indices, Labels
from perceptron_gui.base.ties import TOLERANCE
from perceptron_gui.data.dataset import Dataset
from perceptron_gui.data.shifting import offsets, subtract
from perceptron_gui.learning.inputs import InputSpace
from perceptron_gui.learning.settings import Settings

ROUNDING = 2e-15
"""How far a computed value may be from the one that was meant, as a share of its size."""

_VALUES_AT_ONCE = 1 << 18


@dataclass(frozen=True, slots=True, eq=False)
class Constraints:
    """The vectors a of some points. They are built on demand, and numbered point × rows + rival."""

    inputs: Floats
    labels: Labels
    rows: int
    pause: Callable[[], None]
    """A function to call between small pieces of work, so that the work can be cancelled."""

    @property
    def unknowns(self) -> int:
        return self.rows * int(self.inputs.shape[1])

    def among(self, points: Indices) -> Self:
        return replace(self, inputs=self.inputs[points], labels=self.labels[points])

    def reach(self) -> Floats:
        """Return the largest size of each coordinate of the vectors."""
        sizes = [np.abs(inputs.T, order="C").max(axis=1) for inputs, _ in self._blocks()]
        return np.tile(np.max(sizes, axis=0), self.rows)

    def radius(self) -> float:
        square = max(np.einsum("ij,ij->i", inputs, inputs).max() for inputs, _ in self._blocks())
        return float(np.sqrt(square * min(self.rows, 2)))

    def vectors(self, numbers: Indices) -> Floats:
        points, rivals = np.divmod(numbers, self.rows)
        inputs, labels = self.inputs[points], self.labels[points]
        if self.rows == 1:
            return np.asarray(inputs * (2.0 * labels[:, None] - 1.0))
        vectors = np.zeros((len(points), self.rows, inputs.shape[1]))
        vectors[np.arange(len(points)), labels] = inputs
        vectors[np.arange(len(points)), rivals] = -inputs
        return vectors.reshape(len(points), -1)

    def doubt(self, inputs: Floats, tolerance: float) -> Floats:
        """Return how far rounding may have moved each of these inputs."""
        return tolerance * np.abs(inputs)

    def leads(self, weights: Floats, tolerance: float = 0.0) -> tuple[Floats, Indices]:
        """Return each point's smallest a·w, less its doubt at `tolerance`, and that a's number."""
        matrix = weights.reshape(self.rows, -1).T
        leads, numbers = [], np.arange(len(self.labels)) * self.rows
        done = 0
        for inputs, labels in self._blocks():
            scores = inputs @ matrix
            doubt = self.doubt(inputs, tolerance) @ np.abs(matrix) if tolerance else 0.0
            if self.rows == 1:
                leads.append((scores * (2.0 * labels[:, None] - 1.0) - doubt)[:, 0])
                continue
            each = np.arange(len(labels))
            own = (scores - doubt)[each, labels]
            scores += doubt
            scores[each, labels] = -np.inf
            rivals = scores.argmax(axis=1)
            leads.append(own - scores[each, rivals])
            numbers[done : done + len(labels)] += rivals
            done += len(labels)
        return np.concatenate(leads), numbers

    def separated_by(self, weights: Floats) -> bool:
        """Tell whether every point is on its own side, with none so near the boundary as to tie."""
        return bool(self.leads(weights, TOLERANCE)[0].min() > 0)

    def _blocks(self) -> Iterator[tuple[Floats, Labels]]:
        block = _VALUES_AT_ONCE // (self.rows + self.inputs.shape[1])
        for start in range(0, len(self.labels), block):
            self.pause()
            yield self.inputs[start : start + block], self.labels[start : start + block]


@dataclass(frozen=True, slots=True, eq=False)
class Centred(Constraints):
    """Constraints on points that are shifted towards 0, where rounding harms them least.

    With a bias, a shift of the features cannot change the answer. It has to come before the lift:
    the square of a date has no digits left for the curve between one day and the next.
    """

    points: Floats
    """The points as they were given."""
    space: InputSpace
    blur: Floats
    """The rounding that each feature's values bring with them from before the shift."""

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
