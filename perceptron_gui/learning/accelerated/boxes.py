"""A counter of the wrong points of a large set on a plane, which scores few of them.

The points are sorted so that each block of them lies in a small box. A box that no boundary comes
near is all one guess, so only the few on a boundary are opened.
"""

import math
from typing import NamedTuple

import numpy as np

from perceptron_gui.base.arrays import Floats, Indices
from perceptron_gui.learning.accelerated.estimates import clear_winner, tie_range
from perceptron_gui.learning.accelerated.wrong import BLOCK, BlockCounter
from perceptron_gui.learning.loop.measures import WrongCounter
from perceptron_gui.learning.loop.state import Points

FEWEST_BOXED = 40 * BLOCK
_MIXED = -1


class BoxCounter(NamedTuple):
    boxed: BlockCounter
    """The counter of the sorted points."""
    centres: Floats
    radii: Floats
    others: Indices
    """For each box and class, how many of its points are of another."""
    opened: Indices
    """Room to list boxes."""

    @classmethod
    def of(cls, exact: WrongCounter) -> "BoxCounter":
        """Sort the points into upright strips, and cut each across."""
        points = exact.points
        order = np.argsort(points.inputs[:, 1])
        size = BLOCK * math.isqrt(len(order) // BLOCK + 1)
        for strip in np.split(order, range(size, len(order), size)):
            strip[:] = strip[np.argsort(points.inputs[strip, 2])]
        inputs, labels = points.inputs[order], points.labels[order]
        starts, classes = np.arange(0, len(order), BLOCK), range(max(exact.recipe.outputs, 2))
        low, high = np.minimum.reduceat(inputs, starts), np.maximum.reduceat(inputs, starts)
        others = [np.add.reduceat(labels != own, starts, dtype=np.intp) for own in classes]
        boxed = BlockCounter.of(exact._replace(points=Points.of(inputs, labels)))
        centres, radii = (low + high) / 2, (high - low) / 2
        return cls(boxed, centres, radii, np.column_stack(others), starts)

    def count_wrong(self, weights: Floats, enough: int) -> tuple[int, int]:
        """Count the closed boxes first, since they alone rule most weights out."""
        exact = self.boxed.exact
        near = tie_range(weights, exact.points.largest, exact.recipe, 0.0)
        wrong, mixed, scored = 0, 0, len(self.centres)
        for box in range(len(self.centres)):
            guessed = self.guess_throughout(weights, box, near)
            if guessed == _MIXED:
                self.opened[mixed] = box
                mixed += 1
            else:
                wrong += self.others[box, guessed]
        for box in self.opened[:mixed]:
            if wrong >= enough:
                break
            wrong += self.boxed.wrong_in_block(weights, box * BLOCK, near)
            scored += BLOCK
        return wrong, scored

    def guess_throughout(self, weights: Floats, box: int, near: float) -> int:
        """Return the one guess of a whole box, if no point of it can even tie."""
        centres, radii = self.centres, self.radii
        if weights.shape[0] == 1:
            w, centre = weights[0], centres[box]
            z = w[0] * centre[0] + w[1] * centre[1] + w[2] * centre[2]
            z -= self.boxed.exact.recipe.threshold
            spread = abs(weights[0, 1]) * radii[box, 1] + abs(weights[0, 2]) * radii[box, 2]
            return int(z > 0) if abs(z) > spread + near else _MIXED
        winner = clear_winner(weights, centres, box, near)
        for rival in range(weights.shape[0]):
            lead = 0.0
            for j in range(centres.shape[1]):
                gap = weights[winner, j] - weights[rival, j]
                lead += gap * centres[box, j] - abs(gap) * radii[box, j]
            if rival != winner and not lead > near:
                return _MIXED
        return winner
