"""The choice between running the loop as plain Python and running it compiled.

Both give the same bits, so the choice goes only by the work, and may change in mid-run. A small run
is over before numba could even be imported. A large one goes on in plain Python, a slice at a time,
while the compiler works in the background.
"""

import time
from collections import defaultdict
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np

from perceptron_gui.base.arrays import NO_ROWS, Floats, Indices
from perceptron_gui.base.errors import stop_if_cancelled
from perceptron_gui.learning.loop.measures import WrongCounter
from perceptron_gui.learning.loop.scores import guess
from perceptron_gui.learning.loop.state import ALL, Goal, History, State
from perceptron_gui.learning.setups.base import RunSetup

# Times here are estimates of plain Python's, in seconds, so that the choice is the same on any
# machine, and a pause in a debugger does not sway it.
_ALWAYS_PLAIN = 0.001
"""A shorter move is never compiled, so a breakpoint in a rule sees every single step."""
_WORTH_IMPORTING = 1.0
"""numba is imported once all the runs of this process have this much work, done or in sight."""
_WORTH_COMPILING = 0.2
"""From then on, a rule is compiled once it has this much of its own."""
_SLICE, _COMPILED_CHUNK = 0.008, 0.004
_LONGEST_STEP = 0.25
"""A step cannot be interrupted, so one that is longer than this waits for the compiler."""
_COMPILER_SHARE = 4
"""The compiler needs the GIL, and is left it for this many times as long as each slice takes."""

_ACCELERATED = "perceptron_gui.learning.accelerated"
_can_compile = find_spec(_ACCELERATED) is not None
_plain_seconds = defaultdict[str, float](float)


class Trainer:
    """Runs one setup's loop. With `may_compile` off, it never starts or waits for a compiler."""

    def __init__(self, setup: RunSetup, may_compile: bool = True) -> None:
        self._setup = setup
        self._may_compile = may_compile and _can_compile and not setup.steps_in_numpy
        self._plain = setup.loop._replace(
            training=setup.plain_counter(setup.loop.training),
            test=setup.plain_counter(setup.loop.test),
        )
        self.step_seconds = setup.plain_seconds_per_step()
        self._accelerator: Any = None

    @property
    def is_compiled(self) -> bool:
        return self._accelerator is not None and self._accelerator.is_ready()

    def expect(self, steps: int) -> None:
        """Start the compiler, if so many more steps make that worth while."""
        if self._accelerator is not None or not self._may_compile:
            return
        rule, ahead = self._setup.settings.rule, steps * self.step_seconds
        own, of_all = _plain_seconds[rule], sum([*_plain_seconds.values()])
        if own + ahead >= _WORTH_COMPILING and of_all + ahead >= _WORTH_IMPORTING:
            _plain_seconds[rule] = max(own, _WORTH_IMPORTING)
            module = import_module(f"{_ACCELERATED}.accelerator")
            self._accelerator = module.Accelerator(self._setup.loop, self._setup.start)

    def advance(
        self, state: State, history: History, recorded: int, goal: Goal, budget: int, waits: bool
    ) -> tuple[int, float]:
        """Do some of what `Loop.advance` would. Return its result, and about how long it took.

        If it `waits`, it then leaves some time to a compiler that is at work.
        """
        start, steps = state.step, goal.step - state.step
        if is_long := steps * self.step_seconds >= _ALWAYS_PLAIN:
            self.expect(self._steps_for_sure(steps, goal))
            if self.is_compiled:
                scored = self._accelerator.advance(state, history, recorded, goal, budget)
                return scored, _COMPILED_CHUNK * scored / self._setup.points_per_chunk
        is_compiling = self._accelerator is not None and not self._accelerator.has_failed
        if is_compiling and self.step_seconds > _LONGEST_STEP:
            self._accelerator.is_ready(_SLICE)
            return 0, 0.0
        self.complete(history)
        goal = goal._replace(step=start + min(steps, max(1, int(_SLICE / self.step_seconds))))
        began = time.perf_counter()
        # Random numbers wrap round on purpose, and the loop notices a diverging run by itself.
        with np.errstate(all="ignore"):
            scored = self._plain.advance(state, history, recorded, goal, budget)
        seconds = (state.step - start) * self.step_seconds
        if self._may_compile:
            _plain_seconds[self._setup.settings.rule] += seconds
        if waits and is_long and is_compiling:
            self._accelerator.is_ready(_COMPILER_SHARE * (time.perf_counter() - began))
        return scored, seconds

    def complete(self, history: History) -> None:
        """Fill in the count of wrong points that the compiled loop may have put off."""
        if self._accelerator is not None:
            self._accelerator.complete(history, self.wrong_rows)

    def wrong_rows(self, weights: Floats, of_tests: bool = False) -> Indices:
        """List the wrong points. A large set is gone through in parts, and can be cancelled."""
        counter = self._setup.loop.test if of_tests else self._setup.loop.training
        points, size, parts = counter.points, 16 * self._setup.points_per_chunk, [NO_ROWS]
        if self._setup.measures_in_numpy and len(points.labels):
            return self._setup.measure(weights, points)[0]
        for start in range(0, len(points.labels), size):
            stop_if_cancelled()
            part = counter._replace(points=points.part(start, start + size))
            parts.append(start + self._wrong_among(part, weights))
        return np.concatenate(parts)

    def mean_loss(self, weights: Floats, of_tests: bool = False) -> float:
        points = self._setup.tests if of_tests else self._setup.points
        if self._setup.measures_in_numpy:
            return self._setup.measure(weights, points)[1]
        if self.is_compiled:
            return float(self._accelerator.mean_loss(weights, points))
        with np.errstate(all="ignore"):
            return float(self._plain.mean_loss.over_points(self._plain.learner, weights, points))

    def record_epoch(self, weights: Floats, history: History, epoch: int) -> None:
        """Do what `Loop.record_epoch` does, but outside the loop, where it can be cancelled."""
        history.wrong[epoch] = len(self.wrong_rows(weights))
        history.test_wrong[epoch] = len(self.wrong_rows(weights, of_tests=True))
        if len(history.losses):
            history.losses[epoch] = self.mean_loss(weights)
            if len(self._setup.test):
                history.test_losses[epoch] = self.mean_loss(weights, of_tests=True)

    def _wrong_among(self, counter: WrongCounter, weights: Floats) -> Indices:
        labels = counter.points.labels
        if not weights.any():
            # Every point gets the same guess, by a tie that is slow to settle for each.
            counter.is_wrong(weights, 0)
            return np.flatnonzero(labels != guess(counter.scratch, counter.recipe))
        found = np.empty(len(labels), np.intp)
        if self.is_compiled:
            return found[: self._accelerator.list_wrong(counter, weights, found)]
        with np.errstate(all="ignore"):
            return found[: self._setup.plain_counter(counter).list_wrong(weights, found)]

    def _steps_for_sure(self, steps: int, goal: Goal) -> int:
        """Return how many of the steps to a goal will be taken even if the run stops early."""
        recipe = self._plain.learner.recipe
        if min(goal.updates, goal.mistaken_steps) < ALL:
            return 1
        return min(steps, recipe.epoch_steps) if recipe.stops_when_clean else steps
