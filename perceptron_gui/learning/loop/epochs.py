"""The outer loop: take steps, offer the weights to the pocket, and record each epoch."""

from typing import Any, NamedTuple

from perceptron_gui.base.arrays import Floats, Indices
from perceptron_gui.learning.loop.keepers import copy
from perceptron_gui.learning.loop.learner import Learner
from perceptron_gui.learning.loop.schedules import has_arrived
from perceptron_gui.learning.loop.state import ALL, Goal, History, Points, State


class Loop(NamedTuple):
    """The parts that one run is trained with."""

    learner: Learner
    schedule: Any
    """`PointByPoint`, `ByMistake` or `InBatches`, from `schedules`; or `InProducts`."""
    training: Any
    """What counts the wrong training points, such as a `WrongCounter`."""
    test: Any
    """What counts the wrong test points."""
    mean_loss: Any
    """`MeanLoss` or `NoLoss`."""
    test_points: Points
    pocketed: Indices
    """For each count of wrong points, 1 more than the step that the pocket got there at, or 0."""

    def advance(
        self, state: State, history: History, recorded_epochs: int, goal: Goal, budget: int
    ) -> int:
        """Train up to the goal, or until about `budget` points are scored; return how many were.

        Where the run pauses has no effect on where it goes.
        """
        tally, recipe, scored = state.tally[0], self.learner.recipe, 0
        while scored < budget and tally["step"] < goal.step and not has_arrived(state, goal):
            if tally["epoch_was_clean"] and recipe.stops_when_clean:
                break
            step, updates = int(tally["step"]), int(tally["updates"])
            epoch = step // recipe.epoch_steps
            start, end = epoch * recipe.epoch_steps, (epoch + 1) * recipe.epoch_steps
            if step == start:
                tally["epoch_mistakes"] = 0
            last_step = min(goal.step, end, step + max((budget - scored) // recipe.batch_size, 1))
            last_update = updates + 1 if recipe.pocket else goal.updates
            stage = Goal(last_step, last_update, goal.mistaken_steps)
            scored += self.schedule.take_steps(self.learner, state, stage)
            if recipe.pocket and tally["updates"] > updates:
                scored += self.offer_to_pocket(state)
            if tally["step"] == end:
                mistakes = tally["epoch_mistakes"]
                tally["epoch_was_clean"] = mistakes == 0 and tally["last_update"] <= start
                if epoch >= recorded_epochs:
                    history.mistakes[epoch] = mistakes
                    scored += self.record_epoch(state.weights, history, epoch)
        return scored

    def offer_to_pocket(self, state: State) -> int:
        """Keep the weights if they get fewer points wrong than any before: Gallant's pocket."""
        tally = state.tally[0]
        wrong, scored = self.training.count_wrong(state.weights, tally["pocket_wrong"])
        if wrong < tally["pocket_wrong"]:
            tally["pocket_wrong"] = wrong
            self.pocketed[wrong] = tally["step"] + 1
            copy(state.weights, state.kept)
        return int(scored)

    def record_epoch(self, weights: Floats, history: History, epoch: int) -> int:
        self.record_wrong(weights, history, epoch)
        history.test_wrong[epoch], tested = self.test.count_wrong(weights, ALL)
        if len(history.losses):
            learner, loss = self.learner, self.mean_loss
            history.losses[epoch] = loss.over_points(learner, weights, learner.points)
            history.test_losses[epoch] = loss.over_points(learner, weights, self.test_points)
        return len(self.learner.points.labels) + int(tested)

    def record_wrong(self, weights: Floats, history: History, epoch: int) -> None:
        history.wrong[epoch] = self.training.count_wrong(weights, ALL)[0]
