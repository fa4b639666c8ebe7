"""Running the real engine beside a student's rows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count, tee
from typing import Literal

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.base.errors import Progress
from perceptron_gui.homework.checker.answers import NOISE, Reading
from perceptron_gui.learning.schedules import BY_MISTAKE_ORDERS, SHUFFLES
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.timeline import END, Timeline

Pace = Literal["step", "update", "epoch"]
"""What a row of a table stands for."""
Moment = tuple[int, Floats]
"""A step, and the numbers after it."""

_PACES: tuple[Pace, ...] = "step", "update", "epoch"
_COST_OF_A_START = 18
_PRODUCTS_A_MOVE = 20_000
_MOST_STEPS_ROUNDED = 60


class Spent(Exception):
    """The search has had its share of work."""


class Effort:
    """Counts work rather than time, so that every machine gives the same verdict.

    Its unit is one short move along a timeline.
    """

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._spent, self._allowed = 0.0, np.inf

    def allow(self, moves: float) -> None:
        self._spent, self._allowed = 0.0, moves

    def spend(self, moves: float) -> None:
        self._spent += moves
        if self._spent > self._allowed:
            raise Spent
        self._progress(self._spent / self._allowed)


class Trial:
    """A run, as the numbers that a student writes down. With `kept`, those that `train` gives."""

    def __init__(self, run: Run, effort: Effort, kept: bool = False) -> None:
        cells = run.data.points.size
        effort.spend(_COST_OF_A_START + 20 * cells / _PRODUCTS_A_MOVE)
        self.run, self.effort = run, effort
        self._kept = kept and run.settings.keep != "last"
        self.timeline = timeline = Timeline(replace(run, test=None) if kept else run.bare)
        self.settings, self.rule = timeline.settings, timeline.settings.named_rule
        self.start = self.numbers()
        self._step_cost = (len(self.start) + 20) * max(1, len(run.data) / timeline.epoch_steps)

    def numbers(self) -> Floats:
        timeline = self.timeline
        start = (timeline.model() if self._kept else timeline.moving_model()).start
        return np.asarray(timeline.snapshot().alpha, float) if start is None else start

    def go(self, step: int, updates: int = END) -> Moment:
        timeline = self.timeline
        before = timeline.step if step >= timeline.step else 0
        for _ in timeline.walk(step, updates):
            after = timeline.step
            self.effort.spend(1 + abs(after - before) * self._step_cost / _PRODUCTS_A_MOVE)
            before = after
        return timeline.step, self.numbers()

    def moments(self, pace: Pace) -> Iterator[Moment]:
        """From the start. Once a run has converged its weights stay, however long one goes on."""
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
        return self.suits(reading) and reading.matches(row, self.seen(numbers, reading))

    def seen(self, numbers: Floats, reading: Reading) -> Floats:
        """In the units of the reading."""
        if not reading.scaled:
            return numbers
        space = self.timeline.space
        return space.from_data_units(numbers.reshape(-1, 1 + len(space.scale))).ravel()


@dataclass(frozen=True, slots=True, eq=False)
class Fit:
    """So many `rows` agree, up to step `reached`. The next would be `parting`, if there is one."""

    reading: Reading
    pace: Pace
    rows: int
    reached: int
    parting: Moment | None
    is_exact: bool = True
    """None of the rows that agree was rounded."""

    @property
    def is_whole(self) -> bool:
        return self.rows == len(self.reading)

    @property
    def rank(self) -> tuple[int, bool, bool]:
        """The lowest is the best. A table whose every row differs has a row an update."""
        values = self.reading.values
        repeats = bool((values[1:] == values[:-1]).all(axis=1).any())
        likely = "step" if repeats or self.is_whole else "update"
        return len(values) - self.rows, self.reading.bias_last, self.pace != likely


def best_fit(trial: Trial, readings: list[Reading], paces: tuple[Pace, ...] = _PACES) -> Fit:
    fits = []
    for pace in paces:
        copies = tee(trial.moments(pace), len(readings))
        fits += [_fit(trial, pace, *pair) for pair in zip(readings, copies, strict=True)]
        if any(fit.is_whole and not fit.reading.bias_last for fit in fits):
            break
    left = min(len(fit.reading) - fit.rows for fit in fits)
    return min(
        (fit for fit in fits if len(fit.reading) - fit.rows == left), key=lambda fit: fit.rank
    )


def _fit(trial: Trial, pace: Pace, reading: Reading, moments: Iterator[Moment]) -> Fit:
    rows = reached = 0
    is_exact = True
    for _, (step, numbers) in zip(range(len(reading)), moments, strict=False):
        if not (
            trial.shows(numbers, reading, rows)
            or (not is_exact and _follows_from_rounded_row(trial, reading, rows, reached, step))
        ):
            return Fit(reading, pace, rows, reached, (step, numbers), is_exact)
        is_exact = is_exact and reading.is_exactly(rows, trial.seen(numbers, reading))
        rows, reached = rows + 1, step
    return Fit(reading, pace, rows, reached, None, is_exact)


def _follows_from_rounded_row(
    trial: Trial, reading: Reading, row: int, before: int, step: int
) -> bool:
    """Tell whether working on from the student's row at step `before` gives their next row."""
    return any(
        reading.matches(row, numbers, leeway)
        for numbers, leeway in _worked_on(trial, reading, reading.values[row - 1], before, step)
    )


def ends_at(trial: Trial, reading: Reading) -> bool:
    """Tell whether the run ends at these final weights, exactly or if each step is rounded."""
    step, numbers = trial.go(END)
    if trial.shows(numbers, reading):
        return True
    if not (trial.suits(reading) and reading.may_have_drifted(numbers[None], np.array([step]))[0]):
        return False
    return trial.settings.keep == "last" and any(
        reading.matches(0, numbers)
        for numbers, _ in _worked_on(trial, reading, trial.start, 0, step)
    )


def _worked_on(
    trial: Trial, reading: Reading, weights: Floats, before: int, last: int
) -> Iterator[tuple[Floats, float]]:
    """Yield where a student gets from `weights` at step `before`, unrounded and rounding each step.

    With each comes the share of a last digit by which rounding the error could have moved it.
    """
    unit = reading.last_digit
    if reading.scaled or not (unit and "init" in trial.rule.options and last > before):
        return
    for stride in dict.fromkeys([last - before, 1] if last - before <= _MOST_STEPS_ROUNDED else []):
        numbers, leeway = weights, 0.0
        for step in range(before, last, stride):
            if step > before:
                # By hand, a half is rounded away from 0.
                numbers = np.trunc(numbers / unit + np.sign(numbers) * (0.5 + NOISE)) * unit
            if (run := resumed(trial, step, numbers)) is None:
                return
            numbers = Trial(run, trial.effort).go(stride)[1]
        if trial.rule.has_loss:
            largest = max(1.0, float(np.abs(trial.run.data.points).max()))
            leeway = min(1.0, trial.settings.rate * largest)
        yield numbers, leeway


def resumed(trial: Trial, step: int, weights: Floats) -> Run | None:
    """The rest of the run, had `step` given these weights. None where a seed decides the order."""
    run, order = trial.run, trial.settings.order
    if not (trial.rule.batch or order == "first-mistake"):
        if order in BY_MISTAKE_ORDERS or order in SHUFFLES:
            return None
        rows = order if isinstance(order, tuple) else tuple(run.row_numbers.tolist())
        order = rows[step % len(rows) :] + rows[: step % len(rows)]
    last = trial.timeline.epoch_steps * (trial.settings.epochs if trial.rule.name != "hebb" else 1)
    if trial.settings.stop_after is not None:
        last = min(last, trial.settings.stop_after)
    settings = replace(
        run.settings,
        init=tuple(weights.tolist()),
        alpha=None,
        order=order,
        stop_after=max(last - step, 0),
    )
    return replace(run, settings=settings)
