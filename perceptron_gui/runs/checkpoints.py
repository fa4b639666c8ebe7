"""Saved states to replay from, spaced by the work between them."""

from bisect import bisect_right

from perceptron_gui.learning.compiled.state import State

_MEMORY_BYTES = 32_000_000
_MOST = 2048


def step_number(state: State) -> int:
    return int(state.tally["step"][0])


class Checkpoints:
    """Never more than a fixed number: when full, every other one goes and the spacing doubles."""

    def __init__(self, start: State, spacing: int) -> None:
        self._states = [start.copy()]
        self._spacing = spacing
        self._work_since_last = 0
        self._most = min(_MOST, max(4, _MEMORY_BYTES // sum(part.nbytes for part in start)))

    def offer(self, state: State, work: int) -> None:
        """Hear of a state further than any before it, reached with `work` more."""
        self._work_since_last += work
        if self._work_since_last < self._spacing:
            return
        self._work_since_last = 0
        self._states.append(state.copy())
        if len(self._states) > self._most:
            self._states = self._states[::2]
            self._spacing *= 2

    def latest(self, step: int) -> State:
        """The last one at or before `step`. Copy it before moving on from it."""
        return self._states[bisect_right(self._states, step, key=step_number) - 1]
