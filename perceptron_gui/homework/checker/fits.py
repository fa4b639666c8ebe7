"""How far a run agrees with a student's numbers, allowing for the student's rounding."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import tee

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.homework.checker.answer.readings import NOISE, Reading
from perceptron_gui.homework.checker.trials import Moment, Pace, Trial
from perceptron_gui.runs.timeline import END

_PACES: tuple[Pace, ...] = "step", "update", "epoch"
_MOST_STEPS_ROUNDED = 60


@dataclass(frozen=True, slots=True, eq=False)
class RowFit:
    """How far a reading agrees with a run: for its first `rows`, which go up to step `reached`."""

    reading: Reading
    pace: Pace
    rows: int
    reached: int
    differs_at: int | None
    """The step of the first row that differs, unless there is none or the run has ended."""
    is_exact: bool = True
    """Whether none of the rows that agree was rounded."""

    @property
    def rows_left(self) -> int:
        return len(self.reading) - self.rows

    @property
    def is_whole(self) -> bool:
        return not self.rows_left

    @property
    def rank(self) -> tuple[int, bool, bool]:
        """A key that sorts the best fit first. If no row repeats, each is likely an update."""
        values = self.reading.values
        repeats = bool((values[1:] == values[:-1]).all(axis=1).any())
        likely = "step" if repeats or self.is_whole else "update"
        return self.rows_left, self.reading.assumes_bias_last, self.pace != likely


def best_fit(trial: Trial, readings: list[Reading], paces: tuple[Pace, ...] = _PACES) -> RowFit:
    """Compare the run with each reading, with a row for each step, update or epoch."""
    fits = []
    for pace in paces:
        copies = tee(trial.moments(pace), len(readings))
        fits += [_fit(trial, pace, *pair) for pair in zip(readings, copies, strict=True)]
        if any(fit.is_whole and not fit.reading.assumes_bias_last for fit in fits):
            break
    left = min(fit.rows_left for fit in fits)  # This is far quicker to find than each rank.
    return min((fit for fit in fits if fit.rows_left == left), key=lambda fit: fit.rank)


def _fit(trial: Trial, pace: Pace, reading: Reading, moments: Iterator[Moment]) -> RowFit:
    rows = reached = 0
    is_exact = True
    for _, (step, numbers) in zip(range(len(reading)), moments, strict=False):
        if not (
            trial.shows(numbers, reading, rows)
            or (not is_exact and _follows_from_rounded_row(trial, reading, rows, reached, step))
        ):
            return RowFit(reading, pace, rows, reached, step, is_exact)
        is_exact = is_exact and reading.is_exactly(rows, trial.in_units_of(reading, numbers))
        rows, reached = rows + 1, step
    return RowFit(reading, pace, rows, reached, None, is_exact)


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
            if (onward := trial.resumed(step, numbers)) is None:
                return
            numbers = onward.go(stride)[1]
        if not trial.rule.by_sign:
            largest = max(1.0, float(np.abs(trial.run.data.points).max()))
            leeway = min(1.0, trial.settings.effective_rate * largest)
        yield numbers, leeway
