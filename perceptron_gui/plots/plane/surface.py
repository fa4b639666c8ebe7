"""The classes' scores over a viewport: exact polynomials, or samples on a grid."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.data.terms import Lift
from perceptron_gui.geometry.projection import FeaturePlane, per_class
from perceptron_gui.geometry.regions import (
    Partition,
    grid_nodes,
    on_grid,
    partition,
    sampled_partition,
    sides,
)
from perceptron_gui.learning.model import Model
from perceptron_gui.plots.paint.viewport import HUGE, Viewport


@dataclass(frozen=True, slots=True, eq=False)
class Polynomials:
    """The classes' scores as polynomials in pixels, as `geometry.regions` describes them."""

    scores: Floats
    view: Viewport

    @property
    def values(self) -> Floats:
        return on_grid(self.scores, self.view.width, self.view.height)

    def divided(self) -> Partition:
        return partition(self.scores, self.view.width, self.view.height)

    def sides(self, level: float) -> Partition:
        """Divide the view into where the second of two classes scores below a level, and above."""
        return sides(self.scores[1], self.view.width, self.view.height, level)


@dataclass(frozen=True, slots=True, eq=False)
class Samples:
    """The classes' scores on a grid. `values` is indexed by class, row and column."""

    values: Floats
    view: Viewport
    last_wins_ties: bool = False

    def divided(self) -> Partition:
        if not self.last_wins_ties:
            return sampled_partition(self.values, self.view.width, self.view.height)
        turned = sampled_partition(self.values[::-1], self.view.width, self.view.height)
        return Partition(turned.regions[::-1], turned.borders)

    def sides(self, level: float) -> Partition:
        return Samples(per_class(self.values[1:] - level), self.view).divided()


Surface = Polynomials | Samples


def in_pixels(weights: Floats, plane: FeaturePlane, view: Viewport, lift: Lift = "none") -> Floats:
    """Return the score of one row of weights as a polynomial in pixels."""
    return np.asarray(view.scores(plane.polynomials(weights[None], lift))[0])


def sampled(model: Model, view: Viewport, scores: Callable[[Floats, Floats], Floats]) -> Samples:
    """Sample the view, given the `scores` over a grid of x and y. All are 0 if they overflow."""
    (columns, rows), (dx, dy) = grid_nodes(view.width, view.height), view.per_pixel
    values = per_class(scores(view.left + columns * dx, view.top + rows * dy))
    if not (np.abs(values) < HUGE).all():
        values = np.zeros_like(values)
    return Samples(values, view, model.outputs == 1 and model.settings.tie_is_positive)
