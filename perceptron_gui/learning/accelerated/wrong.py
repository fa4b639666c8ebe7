"""Counters of the points that a linear model gets wrong, which go a block at a time.

With no branch that depends on a point, the processor scores several at once. A block that has a
point near a tie is then gone through one by one.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from perceptron_gui.base.arrays import Floats, Indices
from perceptron_gui.base.ties import TOLERANCE
from perceptron_gui.learning.accelerated.estimates import (
    PLANE,
    Unsigned,
    clear_winner,
    estimate,
    tie_range,
)
from perceptron_gui.learning.accelerated.marks import any_order
from perceptron_gui.learning.accelerated.prefetch import prefetch_following
from perceptron_gui.learning.loop.measures import WrongCounter
from perceptron_gui.learning.loop.state import Points, Recipe

BLOCK = 512
_COARSER = 2.0**-24 / TOLERANCE
"""How much wider the tie range is for inputs that were rounded to single precision."""


class BlockCounter(NamedTuple):
    exact: WrongCounter
    scorer: Any
    """One of the classes below, whose `count_clear` returns a block's clearly wrong and right."""

    @classmethod
    def of(cls, exact: WrongCounter, scores_blocks: bool = True) -> "BlockCounter":
        inputs, largest = exact.points.inputs, exact.points.largest
        on_a_plane = inputs.shape[1] == PLANE
        if exact.recipe.outputs > 1 or not scores_blocks:
            return cls(exact, PlaneLeads(np.empty(5 * BLOCK)) if on_a_plane else NoScorer())
        if not ((largest == 0) | ((largest > 1e-20) & (largest < 1e38))).all():
            return cls(exact, NoScorer())
        if on_a_plane:
            return cls(exact, PlaneSigns(*(inputs[:, j].astype(np.float32) for j in (1, 2))))
        return cls(exact, WideSigns(inputs.astype(np.float32)))

    def count_wrong(self, weights: Floats, enough: int) -> tuple[int, int]:
        points, wrong = self.exact.points, 0
        near = tie_range(weights, points.largest, self.exact.recipe, 0.0)
        for start in range(0, len(points.labels), BLOCK):
            if wrong >= enough:
                break
            wrong += self.wrong_in_block(weights, start, near)
        return wrong, len(points.labels)

    def wrong_in_block(self, weights: Floats, first: int, near: float) -> int:
        points, recipe = self.exact.points, self.exact.recipe
        last = min(first + BLOCK, len(points.labels))
        start, stop = Unsigned(first), Unsigned(last)
        wrong, right = self.scorer.count_clear(weights, points, recipe, start, stop, near)
        if wrong + right < last - first:
            wrong = 0
            for point in range(first, last):
                prefetch_following(points.inputs, point)
                wrong += clearly_or_exactly_wrong(self.exact, weights, point, near)
        return int(wrong)


class EstimatingCounter(WrongCounter):
    def list_wrong(self, weights: Floats, found: Indices) -> int:
        near, wrong = tie_range(weights, self.points.largest, self.recipe, 0.0), 0
        for point in range(len(self.points.labels)):
            prefetch_following(self.points.inputs, point)
            found[wrong] = point
            wrong += clearly_or_exactly_wrong(self, weights, point, near)
        return wrong


def clearly_or_exactly_wrong(exact: WrongCounter, weights: Floats, point: int, near: float) -> bool:
    points, recipe = exact.points, exact.recipe
    if recipe.outputs > 1:
        guessed = clear_winner(weights, points.inputs, point, near)
    else:
        z = estimate(weights, 0, points.inputs, point) - recipe.threshold
        guessed = int(z > 0) if abs(z) > near else -1
    if guessed < 0:
        return exact.is_wrong(weights, point)
    return bool(guessed != points.labels[Unsigned(point)])


class NoScorer(NamedTuple):
    @any_order
    def count_clear(
        self, weights: Floats, points: Points, recipe: Recipe, start: int, stop: int, near: float
    ) -> tuple[int, int]:
        return 0, 0


class WideSigns(NamedTuple):
    """Scores one neuron on a copy of the inputs that takes half the memory."""

    coarse: NDArray[np.float32]

    @any_order
    def count_clear(
        self, weights: Floats, points: Points, recipe: Recipe, start: int, stop: int, near: float
    ) -> tuple[int, int]:
        wrong = right = 0
        for point in range(np.intp(start), np.intp(stop)):
            prefetch_following(self.coarse, point)
            z = estimate(weights, 0, self.coarse, point) - recipe.threshold
            lead = z if points.labels[Unsigned(point)] else -z
            wrong += lead < -near * _COARSER
            right += lead > near * _COARSER
        return wrong, right


class PlaneSigns(NamedTuple):
    """Scores one neuron on such copies of x and y."""

    across: NDArray[np.float32]
    up: NDArray[np.float32]

    @any_order
    def count_clear(
        self, weights: Floats, points: Points, recipe: Recipe, start: int, stop: int, near: float
    ) -> tuple[int, int]:
        x, y, labels = self.across[start:stop], self.up[start:stop], points.labels[start:stop]
        bias = weights[0, 0] * points.inputs[0, 0] - recipe.threshold
        across, up, wide = weights[0, 1], weights[0, 2], near * _COARSER
        wrong = right = 0
        for i in range(len(labels)):
            z = bias + across * x[i] + up * y[i]
            lead = z if labels[i] else -z
            wrong += lead < -wide
            right += lead > wide
        return wrong, right


class PlaneLeads(NamedTuple):
    """Scores several classes on a plane: class after class, each over the whole block."""

    work: Floats

    @any_order
    def count_clear(
        self, weights: Floats, points: Points, recipe: Recipe, start: int, stop: int, near: float
    ) -> tuple[int, int]:
        work, count = self.work, Unsigned(stop - start)
        x, y, labels = work[:count], work[BLOCK:], work[2 * BLOCK :]
        own, rival = work[3 * BLOCK :], work[4 * BLOCK :]
        for i in range(count):
            point = start + Unsigned(i)
            x[i], y[i] = points.inputs[point, 1], points.inputs[point, 2]
            labels[i], rival[i] = points.labels[point], -1e308
        for row in range(weights.shape[0]):
            bias = weights[row, 0] * points.inputs[0, 0]
            across, up = weights[row, 1], weights[row, 2]
            for i in range(count):
                score, is_own, best = bias + across * x[i] + up * y[i], labels[i] == row, rival[i]
                own[i] = score if is_own else own[i]
                rival[i] = best if is_own | (best > score) else score
        wrong = right = 0
        for i in range(count):
            wrong += rival[i] > own[i] + near
            right += own[i] > rival[i] + near
        return wrong, right
