"""Counting an epoch's wrong points during the next, while each is at hand.

Wide points take longer to fetch from memory than to score, and this fetches them once an epoch.
"""

from typing import Any, NamedTuple

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.learning.compiled.marks import pasted
from perceptron_gui.learning.compiled.scores import tie_range
from perceptron_gui.learning.compiled.state import History, Point, Points, Recipe
from perceptron_gui.learning.compiled.sums import copy
from perceptron_gui.learning.compiled.wrong import is_wrong

FEWEST_LATE, NARROWEST_LATE = 10_000, 16
"""Points and inputs. Smaller sets stay in the processor's cache."""
_TALLY = np.dtype([("step", np.int64), ("wrong", np.int64), ("near", np.float64)])


class LateCount(NamedTuple):
    weights: Floats
    """At the end of the last epoch."""
    tally: Any
    """It has got as far as `step`, so a replayed step adds nothing. That is −1 if none is due."""

    @classmethod
    def of(cls, width: int) -> "LateCount":
        return cls(np.zeros((1, width)), np.array([(-1, 0, 0.0)], _TALLY))

    def give_up(self, epoch_steps: int) -> int | None:
        """The epoch whose count is due, if any. The caller must then count it."""
        step = int(self.tally["step"][0])
        self.tally["step"] = -1
        return None if step < 0 else step // epoch_steps - 1


@pasted
def count_late(late: LateCount, points: Points, point: Point, recipe: Recipe, step: int) -> None:
    tally = late.tally[0]
    if step == tally.step + 1:
        tally.step = step
        tally.wrong += is_wrong(late.weights, points, point, recipe, tally.near)


@pasted
def record_late(
    late: LateCount, weights: Floats, points: Points, recipe: Recipe, history: History, epoch: int
) -> None:
    """Record the count of the epoch before this one, and begin this one's."""
    tally = late.tally[0]
    if tally.step >= 0:
        history.wrong[epoch - 1] = tally.wrong
    tally.step, tally.wrong = (epoch + 1) * recipe.epoch_steps, 0
    tally.near = tie_range(weights, points.largest, recipe, 0.0)
    copy(weights, late.weights)
