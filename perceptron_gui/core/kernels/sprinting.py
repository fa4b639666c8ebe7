"""The online rule's commonest long run: points on a plane, in file order.

After each mistake the processor waits for the new weights, so they are held in plain variables
rather than in an array. The arithmetic is that of `rules.online_update`, to the bit.
"""

import numpy as np

from perceptron_gui.core.kernels.compiler import step
from perceptron_gui.core.kernels.guessing import Point
from perceptron_gui.core.kernels.rules import plus
from perceptron_gui.core.run_state import Points, State

_TARGETS = np.array([-1.0, 1.0])


@step
def sprint(
    state: State, points: Points, stride: float, offset: int, start: int, stop: int, doubt: float
) -> int:
    """Train up to `stop` or a point that may tie, and return it. Point 0 is step `offset` + 1."""
    weights, previous = state.weights[0], state.previous[0]
    w0, w1, w2 = weights[0], weights[1], weights[2]
    point, updates, missed = Point(start), 0, Point(0)
    while point < Point(stop):
        x = points.inputs[point]
        x0, x1, x2 = x[0], x[1], x[2]
        target = _TARGETS[points.labels[point]]
        lead = target * (w0 * x0 + w1 * x1 + w2 * x2)
        if lead <= doubt:
            if lead >= -doubt:
                break
            previous[0], previous[1], previous[2] = w0, w1, w2
            factor = stride * target
            w0, w1, w2 = plus(w0, factor * x0), plus(w1, factor * x1), plus(w2, factor * x2)
            updates, missed = updates + 1, point
        point += Point(1)
    weights[0], weights[1], weights[2] = w0, w1, w2
    if updates:
        tally = state.tally[0]
        tally.updates += updates
        tally.mistakes += updates
        tally.last_update = offset + np.intp(missed) + 1
    return int(np.intp(point))
