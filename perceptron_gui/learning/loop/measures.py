"""How well a set of weights does: the points that it gets wrong, and its loss."""

from typing import NamedTuple

from perceptron_gui.base.arrays import Floats, Indices
from perceptron_gui.learning.loop.learner import Layout, Learner
from perceptron_gui.learning.loop.scores import guess
from perceptron_gui.learning.loop.state import Points, Recipe, Record


class WrongCounter(NamedTuple):
    """Finds the wrong ones among some points, one point at a time."""

    layout: Layout
    points: Points
    recipe: Recipe
    scratch: Record
    """A record to work in, so that the step's own is left alone."""

    def is_wrong(self, weights: Floats, point: int) -> bool:
        self.layout.forward(weights, self.points, point, self.recipe, self.scratch)
        return bool(guess(self.scratch, self.recipe) != self.points.labels[point])

    def count_wrong(self, weights: Floats, enough: int) -> tuple[int, int]:
        """Count until there are `enough`. Return the count, and about how many were scored."""
        wrong = 0
        for point in range(len(self.points.labels)):
            if wrong >= enough:
                break
            wrong += self.is_wrong(weights, point)
        return wrong, len(self.points.labels)

    def list_wrong(self, weights: Floats, found: Indices) -> int:
        """Write the wrong points at the start of `found`, and return how many there are."""
        wrong = 0
        for point in range(len(self.points.labels)):
            found[wrong] = point
            wrong += self.is_wrong(weights, point)
        return wrong


class MeanLoss(NamedTuple):
    scratch: Record

    def over_points(self, learner: Learner, weights: Floats, points: Points) -> float:
        total, recipe = 0.0, learner.recipe
        for point in range(len(points.labels)):
            learner.layout.forward(weights, points, point, recipe, self.scratch)
            total += learner.rule.point_loss(self.scratch, points, point, recipe)
        return total / max(len(points.labels), 1)


class NoLoss(NamedTuple):
    """Takes the place of `MeanLoss` for a rule that has none."""

    def over_points(self, learner: Learner, weights: Floats, points: Points) -> float:
        return 0.0
