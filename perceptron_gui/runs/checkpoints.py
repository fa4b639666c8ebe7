"""Saved states to replay from, spaced by the work between them."""

from bisect import bisect_right

import numpy as np

from perceptron_gui.learning.loop.state import State

_MEMORY_BYTES = 32_000_000
_MOST = 2048
_FIRST_SPACING_SECONDS = 0.002


class Checkpoints:
    """They never pass a fixed number: when full, every other one goes and the spacing doubles."""

    def __init__(self, start: State) -> None:
        self._states = [start.copy()]
        self._spacing, self._seconds_since_last = _FIRST_SPACING_SECONDS, 0.0
        size = sum(part.nbytes for part in start if isinstance(part, np.ndarray))
        self._most = min(_MOST, max(4, _MEMORY_BYTES // size))

    def offer(self, state: State, seconds: float) -> None:
        """Consider keeping a state that is further than any before it by `seconds` of work."""
        self._seconds_since_last += seconds
        if self._seconds_since_last < self._spacing:
            return
        self._seconds_since_last = 0.0
        self._states.append(state.copy())
        if len(self._states) > self._most:
            self._states = self._states[::2]
            self._spacing *= 2

    def latest(self, step: int) -> State:
        """Return the last one at or before `step`. Copy it before moving on from it."""
        return self._states[bisect_right(self._states, step, key=lambda state: state.step) - 1]
