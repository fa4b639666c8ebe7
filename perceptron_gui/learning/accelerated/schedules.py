"""Faster ways to go point by point. Each takes the steps of `PointByPoint`, to the bit."""

from typing import Any, NamedTuple

from perceptron_gui.learning.accelerated.estimates import Unsigned
from perceptron_gui.learning.accelerated.prefetch import prefetch_following, prefetch_point
from perceptron_gui.learning.loop.schedules import PointByPoint, has_arrived, visit
from perceptron_gui.learning.loop.shuffle import stream, swap_partner
from perceptron_gui.learning.loop.state import Goal, State

_LOOK_AHEAD = 16


class ShuffledInPlace(PointByPoint):
    """Shuffles without making an array."""

    def shuffle(self, epoch: int) -> None:
        order, start = self.order, stream(self.seed, epoch)
        for place in range(len(order)):
            other = swap_partner(Unsigned(place), start)
            order[place] = order[other]
            order[other] = place


class NoLateCount(NamedTuple):
    def see(self, point: int, step: int) -> None:
        pass


class Prefetching(NamedTuple):
    """Fetches each point from memory some steps before its turn."""

    plain: ShuffledInPlace
    late_count: Any
    """A `LateCount`, which sees each point while it is at hand, or `NoLateCount`."""

    def take_steps(self, learner: Any, state: State, goal: Goal) -> int:
        tally, order, points = state.tally[0], self.plain.order, learner.points
        epoch, start = divmod(int(tally["step"]), learner.recipe.epoch_steps)
        offset = tally["step"] - start
        self.plain.put_in_order(epoch)
        place, point, stop = start, 0, goal.step - offset
        while place < stop:
            point = place
            if len(order):
                point = order[Unsigned(place)]
                prefetch_point(points, order[Unsigned(min(place + _LOOK_AHEAD, stop - 1))])
            else:
                prefetch_following(points.inputs, point)
            place += 1
            self.late_count.see(point, offset + place)
            if visit(learner, state, Unsigned(point), offset + place) and has_arrived(state, goal):
                break
        tally["step"], tally["point"] = offset + place, point
        return int(place - start)
