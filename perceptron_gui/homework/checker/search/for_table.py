"""The search for conventions that give the rows of a table."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

import numpy as np

from perceptron_gui.base.errors import InputError
from perceptron_gui.homework.checker.answer.readings import Reading
from perceptron_gui.homework.checker.conventions import Changes
from perceptron_gui.homework.checker.exercise import Exercise
from perceptron_gui.homework.checker.fits import RowFit, best_fit
from perceptron_gui.homework.checker.search import inference
from perceptron_gui.homework.checker.search.base import Match, Search
from perceptron_gui.homework.checker.trials import Trial

_ROWS_REFINING = 40


class TableSearch(Search):
    def __init__(self, exercise: Exercise) -> None:
        self.partial: list[Match] = []
        """The matches that give only the first rows, and contradict nothing stated."""
        super().__init__(exercise)

    def caveats(self) -> Iterator[str]:
        yield from super().caveats()
        if len(self._usual.run.data) > inference.MOST_POINTS:
            yield f"An order of your own is looked for only up to {inference.MOST_POINTS} points."

    def usual_ways(self) -> Iterator[Match]:
        """Yield how the commonest rules fit. A slip in step 1 leaves no row to find them by."""
        for _, changes in self._candidates:
            if changes.keys() <= {"tie"} or changes in ({"rule": "hebb"}, {"rule": "adaline"}):
                with suppress(InputError):
                    trial = self._unlimited(changes)
                    sizes = [2 * trial.update_size, *self._dividing_sizes[:2]]
                    for each in (changes, *self._other_rates(changes, trial, sizes)):
                        rated = self._unlimited(each)
                        match = self._match(each, best_fit(rated, self._fine), rated)
                        if not (match.fit.is_whole or match.overridden):
                            yield match

    def _try(self, changes: Changes) -> None:
        trial = self._unlimited(changes)
        self._compare(changes, trial)
        # The first update goes the same way at any rate.
        # Without a bias, though, an update on the origin moves nothing.
        updates = islice(trial.moments("update"), 4)
        moved = (moment for moment in updates if (moment[1] != trial.start).any())
        firsts = [*islice(moved, 1), *islice(trial.moments("epoch"), 1)]
        sizes = self._scaling_sizes(trial, firsts) if firsts else []
        for other in self._other_rates(changes, trial, sizes):
            fit = self._compare(other, rated := self._unlimited(other))
            for better in self._other_rates(changes, trial, _refined_sizes(rated, fit)):
                if better != other:
                    self._compare(better, self._unlimited(better))
        if "order" not in changes and trial.rule.options >= {"order", "rate"}:
            self._try_implied_orders(changes, trial)

    def _try_implied_orders(self, changes: Changes, trial: Trial) -> None:
        data, shape = trial.run.data, trial.shape
        if trial.rule.has_loss or not shape.per_input or len(data) > inference.MOST_POINTS:
            return
        inputs = trial.timeline.space.inputs(data.points)
        owners = np.arange(shape.neurons) if shape.neurons > 1 else np.array([1])
        targets = np.where(data.labels[:, None] == owners, 1.0, -1.0)
        for reading, (low, high) in zip(self._fine, self._first_changes, strict=True):
            if reading.scaled != trial.settings.standardize:
                continue
            neuron = int(np.abs(low + high).argmax()) // shape.width
            part = slice(neuron * shape.width, (neuron + 1) * shape.width)
            sizes = inference.scaling_rates(targets[:, [neuron]] * inputs, low[part], high[part])
            for size in dict.fromkeys(sizes):
                picks, is_guess = inference.implied_order(reading, trial, inputs, targets, size)
                trial.effort.spend(3 * len(picks))
                if len(picks) > 1:
                    rows = _shortest_cycle(trial.run.row_numbers[picks].tolist(), len(data))
                    other = self._with_size(changes, trial, size) | {"order": rows}
                    self._compare(other, self._unlimited(other), is_guess)

    def _compare(self, changes: Changes, trial: Trial, guessed_order: bool = False) -> RowFit:
        """Fit the trial to the table, and add it to `whole` or `partial` if it matches."""
        fit = best_fit(trial, self._exercise.readings)
        if "rate" in changes and not (fit.is_exact or _shows_its_rate(fit.reading, trial)):
            return fit
        if fit.is_whole:
            changes, trial = self._ended(changes, fit.reached, trial.go(fit.reached)[1])
            self._keep(replace(self._match(changes, fit, trial), guessed_order=guessed_order))
        elif fit.rows and not (match := self._match(changes, fit, trial)).overridden:
            self.partial.append(match)
        return fit


def _refined_sizes(trial: Trial, fit: RowFit) -> list[float]:
    """Narrow the size of an update down with each further row, where the first is rounded."""
    reading = fit.reading
    if fit.is_whole or not fit.rows or reading.scaled or not reading.slack.any():
        return []
    numbers = np.array([each for _, each in islice(trial.moments(fit.pace), len(reading))])
    moves = (numbers - trial.start) / trial.update_size
    low, high = (bound - trial.start for bound in reading.bounds)
    sizes: list[float] = []
    for rows in range(fit.rows + 1, min(len(moves), fit.rows + _ROWS_REFINING) + 1):
        ends = low[:rows].ravel(), high[:rows].ravel()
        sizes = [*inference.scaling_rates(moves[:rows].reshape(1, -1), *ends)] or sizes
    return sizes


def _shows_its_rate(reading: Reading, trial: Trial) -> bool:
    """Tell whether a rounded table has the digits to infer this rate from.

    Rounded at each step, a rate of 0.08 looks like one of 0.1, and could stand in for a slip.
    """
    if trial.settings.rate in inference.USUAL_RATES[:3] or trial.rule.has_loss:
        return True
    moves = np.diff(reading.values, axis=0, prepend=trial.start_in(reading)[None])
    return bool(np.abs(moves).max() > 10 * reading.last_digit)


def _shortest_cycle(rows: list[int], count: int) -> tuple[int, ...]:
    repeats = rows[count:] == rows[: len(rows) - count] and len(rows) > count
    return tuple(rows[:count] if repeats else rows)
