"""Runs of the real rule, with a limit on how much work they may do."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from itertools import count
from typing import Literal

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.base.errors import Progress
from perceptron_gui.homework.checker.answer.readings import AnswerShape, Reading
from perceptron_gui.homework.checker.conventions import Changes, changed, update_size
from perceptron_gui.learning.loop.schedules import BY_MISTAKE_ORDERS, SHUFFLES
from perceptron_gui.learning.step import Step
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.timeline import END, Timeline

Pace = Literal["step", "update", "epoch"]
"""What a row of a table stands for."""
Moment = tuple[int, Floats]
"""A step, and the numbers after it."""

_COST_OF_A_START = 18
_PRODUCTS_A_MOVE = 20_000
_MOST_CELLS_ON_PAPER = 100
_PRODUCTS_WITHOUT_COMPILER = 20_000_000
"""A search on a few points tries many rules briefly. Compiling each would take longer than this."""
_EPOCHS_FOR_A_LUCKY_TIE = 30


class OutOfEffort(Exception):
    """The search has had its share of work."""


class Effort:
    """A count of work, which stands in for time so that every machine gives the same verdict.

    Its unit is one short move along a timeline.
    """

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._spent, self._allowed = 0.0, np.inf
        self.products = 0.0
        """The multiplications that all the trials have really made."""

    @contextmanager
    def limited(self, moves: float) -> Iterator[None]:
        """Make `spend` raise `OutOfEffort` once the block has spent this many moves."""
        self._spent, self._allowed = 0.0, moves
        try:
            yield
        finally:
            self._allowed = np.inf

    def spend(self, moves: float) -> None:
        self._spent += moves
        if self._spent > self._allowed:
            raise OutOfEffort
        self._progress(self._spent / self._allowed)


class Trial:
    """A run, seen as the flat list of numbers that a student writes down.

    With `kept`, they are the keeper's weights, which `train` gives. Otherwise they are the last.
    """

    def __init__(self, run: Run, effort: Effort, kept: bool = False) -> None:
        cells = run.data.points.size
        effort.spend(_COST_OF_A_START + 20 * cells / _PRODUCTS_A_MOVE)
        self.run, self.effort = run, effort
        self._kept = kept and run.settings.keep != "last"
        untested = replace(run, test=None) if kept else run.bare
        may_compile = cells > _MOST_CELLS_ON_PAPER or effort.products > _PRODUCTS_WITHOUT_COMPILER
        self.timeline = timeline = Timeline(untested, history=False, may_compile=may_compile)
        self.settings, self.rule = timeline.settings, timeline.settings.named_rule
        self.start = self._numbers()
        self._step_cost = (len(self.start) + 20) * max(1, len(run.data) / timeline.epoch_steps)

    def changed(self, changes: Changes, kept: bool = False) -> "Trial":
        return Trial(changed(self.run, changes), self.effort, kept)

    @cached_property
    def shape(self) -> AnswerShape:
        return AnswerShape(self.run)

    @property
    def update_size(self) -> float:
        return update_size(self.settings, len(self.run.data.classes))

    def _numbers(self) -> Floats:
        timeline = self.timeline
        start = (timeline.model() if self._kept else timeline.moving_model()).start
        return np.asarray(timeline.snapshot().alpha, float) if start is None else start

    def go(self, step: int, updates: int = END) -> Moment:
        """Go to `step`, or stop at this many updates. All training is paid for here."""
        timeline = self.timeline
        before = timeline.step if step >= timeline.step else 0
        for _ in timeline.chunks(step, updates):
            products, before = abs(timeline.step - before) * self._step_cost, timeline.step
            self.effort.products += products
            self.effort.spend(1 + products / _PRODUCTS_A_MOVE)
        return timeline.step, self._numbers()

    def convergence(self, is_hopeless: Callable[[Run], bool]) -> Moment | None:
        """Go on to where the run converges, if it does.

        On points that nothing separates, only a lucky tie can end a run, and that comes soon or
        never. Such a run is given up early, but paid for in full.
        """
        timeline, start = self.timeline, self.timeline.step
        if self.run.data.points.size <= _MOST_CELLS_ON_PAPER:
            timeline.seek(max(start, _EPOCHS_FOR_A_LUCKY_TIE * timeline.epoch_steps))
            if timeline.outcome is None and is_hopeless(self.run):
                self.effort.spend(
                    1 + (timeline.length - start) * self._step_cost / _PRODUCTS_A_MOVE
                )
                return None
            timeline.seek(start)
        end = self.go(END)
        return end if timeline.converged else None

    def recorded_step(self, number: int) -> Step | None:
        self.go(number)
        return self.timeline.last_step()

    def moments(self, pace: Pace) -> Iterator[Moment]:
        """Yield each row of the run's table. After convergence, the last row repeats for ever."""
        timeline = self.timeline
        timeline.seek(0)
        stride = timeline.epoch_steps if pace == "epoch" else 1
        for row in count(1):
            moment = self.go(END, row) if pace == "update" else self.go(row * stride)
            reached = timeline.updates >= row if pace == "update" else moment[0] == row * stride
            if not (reached or timeline.converged):
                return
            yield moment

    def wrong_count(self) -> int:
        """Count the points that the weights at the cursor get wrong."""
        return self.timeline.snapshot().kept_wrong

    def suits(self, reading: Reading) -> bool:
        """Tell whether this run has the fixed threshold that the reading names, if it names one."""
        settings = self.settings
        return reading.threshold in (None, settings.threshold) and not (
            settings.bias and reading.threshold
        )

    def shows(self, numbers: Floats, reading: Reading, row: int = 0) -> bool:
        """Tell whether the student's row is these numbers of this run."""
        return self.suits(reading) and reading.matches(row, self.in_units_of(reading, numbers))

    def start_in(self, reading: Reading) -> Floats:
        """Return the starting weights in the units of the reading."""
        return self.in_units_of(reading, self.start)

    def in_units_of(self, reading: Reading, numbers: Floats) -> Floats:
        """Convert one set of weights, or a stack of them, to the units that the student used."""
        if not reading.scaled:
            return numbers
        space = self.timeline.space
        return space.from_data_units(numbers.reshape(-1, 1 + len(space.scale))).reshape(
            numbers.shape
        )

    def resumed(self, step: int, weights: Floats) -> "Trial | None":
        """Return the rest of the run, had `step` given these weights.

        Return None if the rest depends on more than the weights, as on a seed or a velocity.
        """
        run, settings, order = self.run, self.settings, self.settings.order
        if settings.momentum or settings.rate_decay != "none":
            return None
        if not (self.rule.batch or order == "first-mistake"):
            if order in BY_MISTAKE_ORDERS or order in SHUFFLES:
                return None
            rows = order if isinstance(order, tuple) else tuple(run.row_numbers.tolist())
            taken = step % self.timeline.epoch_steps * settings.batch_size
            if taken and len(rows) % settings.batch_size:
                return None
            order = rows[taken:] + rows[:taken]
        last = self.timeline.epoch_steps * settings.epoch_limit
        if settings.stop_after is not None:
            last = min(last, settings.stop_after)
        start = {"init": tuple(weights.tolist()), "alpha": None}
        return self.changed(start | {"order": order, "stop_after": max(last - step, 0)})
