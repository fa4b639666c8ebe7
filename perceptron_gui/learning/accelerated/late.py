"""A count of an epoch's wrong points that is made during the next, while each is at hand.

Wide points take longer to fetch from memory than to score, and this fetches them once an epoch.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from perceptron_gui.base.arrays import Floats, Indices
from perceptron_gui.learning.accelerated.estimates import tie_range
from perceptron_gui.learning.accelerated.wrong import clearly_or_exactly_wrong
from perceptron_gui.learning.loop.epochs import Loop
from perceptron_gui.learning.loop.keepers import copy
from perceptron_gui.learning.loop.measures import WrongCounter
from perceptron_gui.learning.loop.state import History

FEWEST_POINTS, FEWEST_INPUTS = 10_000, 16
"""Smaller sets stay in the processor's cache."""
_PROGRESS = np.dtype([("step", np.int64), ("wrong", np.int64), ("near", np.float64)])


class LateCount(NamedTuple):
    exact: WrongCounter
    weights: Floats
    """The weights at the end of the last epoch."""
    progress: Any
    """The step that the count has reached, so a replayed step adds nothing; −1 if none is due."""

    @classmethod
    def of(cls, exact: WrongCounter) -> "LateCount":
        width = exact.points.inputs.shape[1]
        return cls(exact, np.zeros((1, width)), np.array([(-1, 0, 0.0)], _PROGRESS))

    def see(self, point: int, step: int) -> None:
        progress = self.progress[0]
        if step == progress["step"] + 1:
            progress["step"] = step
            near = progress["near"]
            progress["wrong"] += clearly_or_exactly_wrong(self.exact, self.weights, point, near)

    def complete(self, history: History, wrong_rows: Callable[[Floats], Indices]) -> None:
        """Make the count that is due all at once, since it is wanted before its time."""
        if (step := int(self.progress["step"][0])) >= 0:
            history.wrong[step // self.exact.recipe.epoch_steps - 1] = len(wrong_rows(self.weights))
            self.progress["step"] = -1


class LateLoop(Loop):
    """A loop whose schedule is `EstimatedSteps` of `Prefetching` with a `LateCount`."""

    def record_wrong(self, weights: Floats, history: History, epoch: int) -> None:
        """Record the count of the epoch before this one, and begin this one's."""
        late, recipe = self.schedule.inner.late_count, self.learner.recipe
        progress = late.progress[0]
        if progress["step"] >= 0:
            history.wrong[epoch - 1] = progress["wrong"]
        progress["step"], progress["wrong"] = (epoch + 1) * recipe.epoch_steps, 0
        progress["near"] = tie_range(weights, self.learner.points.largest, recipe, 0.0)
        copy(weights, late.weights)
