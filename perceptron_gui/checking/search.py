"""Trying conventions, to find the fewest changes that give the student's numbers."""

import math
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.base.errors import InputError
from perceptron_gui.checking import inference
from perceptron_gui.checking.answers import NOISE, Reading
from perceptron_gui.checking.conventions import Changes, changed, step_size, telling, variants
from perceptron_gui.checking.trials import Effort, Fit, Moment, Spent, Trial, best_fit
from perceptron_gui.engine.timeline import END
from perceptron_gui.learning.recipes import gain_multiple
from perceptron_gui.learning.settings import Settings

MOST_POINTS_ORDERED = 200

_ALLOWED_MOVES = 17_000
_UPDATES_WATCHED = 400, 100, 40, 12
"""For an early stop, by the number of other changes."""
_EPOCHS_WATCHED = 10
_ROWS_REFINING = 40
_HIGH_LIMIT = 1000


@dataclass(frozen=True, slots=True, eq=False)
class Find:
    """The run with these `changes` has been made, and its `fit` seen."""

    changes: Changes
    fit: Fit
    trial: Trial
    guessed_order: bool = False
    """The order was chosen to suit rows that do not say which point they are about."""

    @property
    def cost(self) -> int:
        free = "stop_after" in self.changes and self.fit.reading.is_table
        return len(telling(self.changes)) + self.fit.reading.bias_last - free

    @property
    def lists_rows(self) -> bool:
        return isinstance(self.changes.get("order"), tuple)


class Search:
    """`whole` finds give all the numbers, and `partial` ones the first rows of a table."""

    def __init__(
        self, given: Trial, readings: list[Reading], effort: Effort, fixed: Collection[str]
    ) -> None:
        self._given, self._readings, self._effort = given, readings, effort
        self._run, self._is_table = given.run, readings[0].is_table
        self._classes = len(given.run.data.classes)
        self._fine = [reading for reading in readings if not reading.rough]
        self._first_changes = [
            inference.first_change(reading, given.seen(given.start, reading))
            for reading in self._fine
        ]
        self._variants = variants(given.run, {*fixed, *(["keep"] if self._is_table else [])})
        self.whole: list[Find] = []
        self.partial: list[Find] = []
        self.untried = 0
        """How many combinations of conventions there was no time for."""

    def run(self) -> None:
        self._effort.allow(_ALLOWED_MOVES)
        for done, changes in enumerate(self._variants):
            if self.whole and len(telling(changes)) > min(find.cost for find in self.whole):
                continue
            try:
                with suppress(InputError):  # Some conventions do not go with the given start.
                    (self._try_table if self._is_table else self._try_weights)(changes)
            except Spent:
                self.untried = len(self._variants) - done
                break
        self._effort.allow(np.inf)

    def usual_ways(self) -> Iterator[Find]:
        """The points in turn, under each tie rule. A slip in step 1 leaves no row to find it by."""
        for changes in self._variants:
            in_turn = changes.get("order", self._run.settings.order) == "file"
            if in_turn and changes.keys() <= {"order", "tie"}:
                with suppress(InputError):
                    trial = self._unlimited(changes)
                    steps = [1.0, *self._dividing_steps[:2]]
                    for each in (changes, *self._other_rates(changes, trial, steps)):
                        rated = self._unlimited(each)
                        if not (fit := best_fit(rated, self._fine)).is_whole:
                            yield Find(each, fit, rated)

    def _trial(self, changes: Changes) -> Trial:
        trial = Trial(changed(self._run, changes), self._effort, kept=not self._is_table)
        if np.abs(trial.start - self._given.start).max() > NOISE * np.abs(trial.start).max():
            raise InputError("An explanation never changes the starting weights.")
        return trial

    def _unlimited(self, changes: Changes) -> Trial:
        """The student need not have stopped where the settings do."""
        epochs = max(self._run.settings.epochs, _HIGH_LIMIT)
        return self._trial(changes | {"epochs": epochs, "stop_after": None})

    def _with_rate(self, changes: Changes, trial: Trial, step: float) -> Changes:
        """`step` multiplies t x. The other way to write the update may give it by itself."""
        rate, multiple = self._run.settings.rate, gain_multiple(trial.settings)
        if math.isclose(step, rate * multiple):
            return changes
        if "update" in trial.rule.options and step == rate * (3 - multiple):
            return changes | {"update": "label" if multiple == 2 else "difference"}
        return changes | {"rate": float(f"{step / multiple:.15g}")}

    def _scaling_steps(self, trial: Trial, moments: list[Moment]) -> list[float]:
        """Those under which one of these moments would be the student's first change."""
        own = step_size(trial.settings, self._classes)
        steps: list[float] = []
        moves = (np.array([numbers for _, numbers in moments]) - trial.start) / own
        for reading, change in zip(self._fine, self._first_changes, strict=True):
            seen = (
                np.array([trial.seen(move, reading) for move in moves]) if reading.scaled else moves
            )
            steps += inference.scaling_rates(seen, *change)
        return steps

    @cached_property
    def _dividing_steps(self) -> list[float]:
        settings = replace(self._given.timeline.space.settings, bias=True)
        inputs = replace(self._given.timeline.space, settings=settings).inputs(
            self._run.data.points
        )
        found = (inference.dividing_rates(inputs, *change) for change in self._first_changes)
        return [step for steps in found for step in steps]

    def _listed_steps(self, trial: Trial) -> list[float]:
        """For a run whose course depends on its rate."""
        if trial.rule.has_loss or not trial.rule.is_linear or not self._dividing_steps:
            return list(inference.USUAL_RATES)
        if trial.rule.batch and trial.settings.combine == "mean":
            # A mean of rate 1 moves by a share that few decimals write exactly.
            return [len(trial.run.data) * step for step in self._dividing_steps[:2]] + [1.0, 2.0]
        return self._dividing_steps

    def _other_rates(self, changes: Changes, trial: Trial, steps: list[float]) -> Iterator[Changes]:
        if "rate" in trial.rule.options:
            for step in dict.fromkeys(steps):
                if (other := self._with_rate(changes, trial, step)) is not changes:
                    yield other

    def _try_table(self, changes: Changes) -> None:
        trial = self._unlimited(changes)
        self._note_table(changes, trial)
        # The first update goes the same way at any rate.
        # Without a bias, though, an update on the origin moves nothing.
        moved = (
            each for each in islice(trial.moments("update"), 4) if (each[1] != trial.start).any()
        )
        firsts = [*islice(moved, 1), *islice(trial.moments("epoch"), 1)]
        steps = self._scaling_steps(trial, firsts) if firsts else []
        for other in self._other_rates(changes, trial, steps):
            fit = self._note_table(other, rated := self._unlimited(other))
            for better in self._other_rates(changes, trial, self._refined_steps(rated, fit)):
                if better != other:
                    self._note_table(better, self._unlimited(better))
        if "order" not in changes and "order" in trial.rule.options:
            self._try_implied_orders(changes, trial)

    def _refined_steps(self, trial: Trial, fit: Fit) -> list[float]:
        """A rounded first row leaves the rate vague. Each further row narrows it down."""
        reading = fit.reading
        if fit.is_whole or not fit.rows or reading.scaled or not reading.slack.any():
            return []
        numbers = np.array([each for _, each in islice(trial.moments(fit.pace), len(reading))])
        moves = (numbers - trial.start) / step_size(trial.settings, self._classes)
        low, high = (bound - trial.start for bound in reading.bounds)
        steps: list[float] = []
        for rows in range(fit.rows + 1, min(len(moves), fit.rows + _ROWS_REFINING) + 1):
            ends = low[:rows].ravel(), high[:rows].ravel()
            steps = [*inference.scaling_rates(moves[:rows].reshape(1, -1), *ends)] or steps
        return steps

    def _try_implied_orders(self, changes: Changes, trial: Trial) -> None:
        data, rule = trial.run.data, trial.rule
        if rule.has_loss or not rule.is_linear or len(data) > MOST_POINTS_ORDERED:
            return
        inputs = trial.timeline.space.inputs(data.points)
        neurons = len(trial.start) // inputs.shape[1]
        owners = np.arange(neurons) if neurons > 1 else np.array([1])
        targets = np.where(data.labels[:, None] == owners, 1.0, -1.0)
        bars = _bars(trial.settings, targets)
        for reading, (low, high) in zip(self._fine, self._first_changes, strict=True):
            if reading.scaled != trial.settings.standardize:
                continue
            neuron = int(np.abs(low + high).argmax()) // inputs.shape[1]
            part = slice(neuron * inputs.shape[1], (neuron + 1) * inputs.shape[1])
            steps = inference.scaling_rates(targets[:, [neuron]] * inputs, low[part], high[part])
            start = trial.seen(trial.start, reading)
            for step in dict.fromkeys(steps):
                picks, told = inference.implied_order(reading, start, inputs, targets, step, bars)
                self._effort.spend(3 * len(picks))
                if len(picks) > 1:
                    rows = _shortest_cycle(trial.run.row_numbers[picks].tolist(), len(data))
                    other = self._with_rate(changes, trial, step) | {"order": rows}
                    self._note_table(other, self._unlimited(other), not told)

    def _note_table(self, changes: Changes, trial: Trial, guessed_order: bool = False) -> Fit:
        fit = best_fit(trial, self._readings)
        if not fit.is_whole:
            if fit.rows:
                self.partial.append(Find(changes, fit, trial, guessed_order))
            return fit
        last = fit.reading.after(len(fit.reading) - 1)
        if ended := self._confirmed(changes, last, fit.reached, fit.reached):
            self.whole.append(Find(ended[0], fit, ended[1], guessed_order))
        return fit

    def _try_weights(self, changes: Changes) -> None:
        trial, moments = self._watch(changes, len(changes))
        if self._note_weights(changes, trial, moments):
            return
        settings = trial.settings
        scales = not (trial.start.any() or settings.margin or settings.threshold)
        if scales and not trial.rule.has_loss:
            steps = self._scaling_steps(trial, moments)
            ends = self._scaling_steps(trial, moments[-2:])
            steps = ends + [step for step in steps if inference.is_round(step)]
        else:
            steps = self._listed_steps(trial)
        for other in self._other_rates(changes, trial, steps):
            with suppress(InputError):
                depth = len(changes) if scales else len(changes) + 2
                self._note_weights(other, *self._watch(other, depth))

    def _watch(self, changes: Changes, depth: int) -> tuple[Trial, list[Moment]]:
        """Where a student may have stopped. The last two are the given limit and convergence."""
        trial = self._unlimited(changes)
        timeline, settings = trial.timeline, self._run.settings
        most = _UPDATES_WATCHED[depth] if depth < len(_UPDATES_WATCHED) else 0
        moments = [(0, trial.start)]
        for moment in islice(trial.moments("update"), most):
            moments.append(moment)
            if timeline.converged:
                break
        epoch = timeline.step // timeline.epoch_steps
        for later in range(epoch + 1, (_EPOCHS_WATCHED if most else 2) + 1):
            if not timeline.converged:
                moments.append(trial.go(later * timeline.epoch_steps))
        limit = settings.epochs * timeline.epoch_steps
        moments.append(
            trial.go(limit if settings.stop_after is None else min(limit, settings.stop_after))
        )
        end = moments[-1] if trial.rule.always_moves else trial.go(END)
        return trial, [*moments, end if timeline.converged else moments[-1]]

    def _note_weights(self, changes: Changes, trial: Trial, moments: list[Moment]) -> bool:
        """Whether the run ends at the student's weights without being stopped."""
        numbers: Floats = np.array([each for _, each in moments])
        size = step_size(trial.settings, self._classes)
        for reading in self._fine if "rate" in changes and size != 1 else self._readings:
            low, high = reading.bounds
            seen = (
                np.array([trial.seen(each, reading) for each in numbers])
                if reading.scaled
                else numbers
            )
            hits = np.asarray(((low <= seen) & (seen <= high)).all(axis=1))
            if hits.any() and "rate" in changes and not _is_telling(reading, size):
                hits &= np.isclose(seen, reading.values, rtol=1e-7, atol=1e-12).all(axis=1)
            hits[:-2] &= not reading.rough
            hits[0] &= not changes
            hits &= not (reading.lacks_bias and trial.settings.bias)
            if not hits.any():
                continue
            step = moments[-2 if hits[-2] else -1 if hits[-1] else int(hits.argmax())][0]
            epoch_end = -(-step // trial.timeline.epoch_steps) * trial.timeline.epoch_steps
            if ended := self._confirmed(changes, reading, step, epoch_end):
                self.whole.append(Find(ended[0], Fit(reading, "step", 1, step, None), ended[1]))
                if ended[0] == changes and not reading.bias_last:
                    return True
        return False

    def _confirmed(
        self, changes: Changes, last: Reading, step: int, epoch_end: int
    ) -> tuple[Changes, Trial] | None:
        """With whatever makes the run end at the `last` row, as `train` would run it."""
        trial, settings = self._trial(changes), self._run.settings
        epochs = max(1, -(-step // trial.timeline.epoch_steps))
        longer: Changes = {"epochs": epochs} if epochs > settings.epochs else {}
        endings: list[Changes] = [{}, longer | {"stop_after": step}]
        if epoch_end and not self._is_table and "epochs" in trial.rule.options:
            endings.insert(1, {"epochs": epochs})
        for ending in endings[bool(longer) :]:
            trial = self._trial(changes | ending)
            if last.matches(0, trial.seen(trial.go(END)[1], last)):
                return changes | ending, trial
        return None


def _bars(settings: Settings, targets: Floats) -> Floats:
    """By how much a point's own class must lead for it to be right."""
    if targets.shape[1] > 1:
        return np.full(len(targets), -NOISE)
    truth = targets[:, 0]
    tie_errs = ((truth > 0) != settings.tie_is_positive) | settings.tie_is_mistake
    tie_errs |= settings.margin > 0
    return settings.margin + truth * settings.threshold + np.where(tie_errs, NOISE, -NOISE)


def _is_telling(reading: Reading, step: float) -> bool:
    """With any rate to choose from, a few digits would be matched by chance."""
    return step in inference.USUAL_RATES or reading.slack.max() < np.abs(reading.values).max() / 200


def _shortest_cycle(rows: list[int], count: int) -> tuple[int, ...]:
    repeats = rows[count:] == rows[: len(rows) - count] and len(rows) > count
    return tuple(rows[:count] if repeats else rows)
