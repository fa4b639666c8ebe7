"""Which points a step looks at: the next one, a mistake, or a batch.

Each schedule's `take_steps` goes up to a goal within the current epoch, and returns how many
points it scored.
"""

from typing import Any, NamedTuple

from perceptron_gui.base.arrays import Counts
from perceptron_gui.learning.loop.descent import FullUpdate
from perceptron_gui.learning.loop.keepers import add_to_average, copy
from perceptron_gui.learning.loop.learner import Learner
from perceptron_gui.learning.loop.shuffle import draw, shuffled
from perceptron_gui.learning.loop.state import NO_POINT, Goal, Recipe, State

EPOCH_ORDERS = {"shuffle": "Shuffled", "shuffle-once": "Shuffled once", "file": "As in the file"}
BY_MISTAKE_ORDERS = {"first-mistake": "First mistake", "random-mistake": "Random mistake"}
SHUFFLES = "shuffle", "shuffle-once"


def visit(learner: Learner, state: State, point: int, step: int) -> bool:
    """Take one point's step, and tell whether it was a mistake or moved the weights."""
    mistake, moves = learner.judge(state.weights, point, state.record)
    if mistake:
        _note_mistakes(state, 1, step)
    if moves:
        _watch_for_divergence(state, learner.recipe)
        _note_update(state, learner.recipe, step)
        learner.layout.move(state.weights, learner.points, point, learner.recipe, state.record)
        if len(state.counts):
            state.counts[point] += 1
    return mistake | moves


def has_arrived(state: State, goal: Goal) -> bool:
    """Tell whether the run has diverged, or has made the goal's updates or mistakes."""
    tally = state.tally[0]
    return bool(
        tally["updates"] >= goal.updates
        or tally["mistaken_steps"] >= goal.mistaken_steps
        or tally["diverged"]
    )


class PointByPoint(NamedTuple):
    """A step is the next point in the epoch's order."""

    order: Counts
    """The points of an epoch. This is empty if they come as in the file."""
    shuffled_for: Counts
    """The one epoch that `order` was last shuffled for. This is empty if it is never shuffled."""
    reshuffles: bool
    seed: int

    def take_steps(self, learner: Learner, state: State, goal: Goal) -> int:
        tally, epoch_steps = state.tally[0], learner.recipe.epoch_steps
        start = int(tally["step"])
        self.put_in_order(start // epoch_steps)
        for step in range(start + 1, goal.step + 1):
            place = (step - 1) % epoch_steps
            point = int(self.order[place]) if len(self.order) else place
            tally["step"], tally["point"] = step, point
            if visit(learner, state, point, step) and has_arrived(state, goal):
                break
        return int(tally["step"] - start)

    def put_in_order(self, epoch: int) -> None:
        epoch = epoch if self.reshuffles else 0
        if len(self.shuffled_for) and self.shuffled_for[0] != epoch:
            self.shuffle(epoch)
            self.shuffled_for[0] = epoch

    def shuffle(self, epoch: int) -> None:
        self.order[:] = shuffled(len(self.order), self.seed, epoch)


class ByMistake(NamedTuple):
    """A step is an epoch: the first or a random one of the points that would move the weights."""

    found: Counts
    """Room to list those points."""
    at_random: bool
    seed: int

    def take_steps(self, learner: Learner, state: State, goal: Goal) -> int:
        tally, count = state.tally[0], 0
        for point in range(len(self.found)):
            if learner.judge(state.weights, point, state.record)[1]:
                self.found[count] = point
                count += 1
                if not self.at_random:
                    break
        tally["point"] = self.found[draw(count, self.seed, tally["step"])] if count else NO_POINT
        tally["step"] += 1
        if count:
            visit(learner, state, tally["point"], tally["step"])
        return len(self.found)


class InBatches(NamedTuple):
    """A step is the next few points, or all: the same weights judge each, and then move once.

    A batch of one point serves an update that is more than η · gain · x.
    """

    in_turn: PointByPoint
    descent: FullUpdate

    def take_steps(self, learner: Learner, state: State, goal: Goal) -> int:
        tally, recipe, scored = state.tally[0], learner.recipe, 0
        self.in_turn.put_in_order(tally["step"] // recipe.epoch_steps)
        count = len(self.in_turn.order) or len(learner.points.labels)
        while tally["step"] < goal.step and not has_arrived(state, goal):
            first = tally["step"] % recipe.epoch_steps * recipe.batch_size
            size = min(recipe.batch_size, count - first)
            tally["step"] += 1
            self.take_batch(learner, state, first, size)
            scored += size
        return scored

    def take_batch(self, learner: Learner, state: State, first: int, size: int) -> None:
        tally, recipe, order = state.tally[0], learner.recipe, self.in_turn.order
        layout: Any = learner.layout
        state.batch_sums[:] = 0.0
        mistakes, any_moves = 0, self.descent.l2 > 0 or self.descent.momentum > 0
        for place in range(first, first + size):
            point = int(order[place]) if len(order) else place
            if len(state.batch):
                state.batch[place - first] = point
            mistake, moves = learner.judge(state.weights, point, state.record)
            mistakes, any_moves = mistakes + mistake, any_moves | moves
            if moves:
                _watch_for_divergence(state, recipe)
                layout.add_to_batch(state.batch_sums, learner.points, point, state.record)
        tally["batch_mistakes"] = mistakes
        if mistakes:
            _note_mistakes(state, mistakes, tally["step"])
        if any_moves:
            _note_update(state, recipe, tally["step"])
            self.descent.descend(state, recipe, size)


def _note_mistakes(state: State, count: int, step: int) -> None:
    tally = state.tally[0]
    tally["epoch_mistakes"] += count
    tally["mistaken_steps"] += 1
    tally["last_mistaken_step"] = step


def _note_update(state: State, recipe: Recipe, step: int) -> None:
    """Keep what is needed of the weights, just before they move."""
    tally = state.tally[0]
    if recipe.average:
        add_to_average(state, recipe, step)
    copy(state.weights, state.previous)
    tally["updates"] += 1
    tally["last_update"] = step


def _watch_for_divergence(state: State, recipe: Recipe) -> None:
    if not recipe.by_sign:
        gains = state.record.gains.flat
        for unit in range(state.record.gains.size):
            if not abs(gains[unit]) <= recipe.ceiling:
                state.tally[0]["diverged"] = True
