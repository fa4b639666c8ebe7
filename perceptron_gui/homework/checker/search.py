"""Trying conventions, to find the fewest changes that give the student's numbers."""

import math
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from operator import itemgetter

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.base.errors import InputError
from perceptron_gui.homework.checker import chance, inference
from perceptron_gui.homework.checker.answers import NOISE, Reading
from perceptron_gui.homework.checker.conventions import STOPS, Changes, changed, step_size, variants
from perceptron_gui.homework.checker.stated import overridden, states_the_stop
from perceptron_gui.homework.checker.trials import (
    Effort,
    Fit,
    Moment,
    Spent,
    Trial,
    best_fit,
    ends_at,
)
from perceptron_gui.learning.recipes import gain_multiple
from perceptron_gui.learning.rules import RULES
from perceptron_gui.learning.settings import Settings
from perceptron_gui.runs.timeline import END

MOST_POINTS_ORDERED = 200

_ALLOWED_MOVES = 17_000
_MOST_SURPRISE = 16.0
_UPDATES_WATCHED = 200, 60, 24, 12
"""How far an early stop is looked for, at each further 3 bits of surprise in the conventions."""
_EPOCHS_WATCHED = 10
_MOST_STOPS = 3
_ROWS_REFINING = 40
_HIGH_LIMIT = 1000


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class Find:
    """The run with these `changes` has been made, and its `fit` seen."""

    changes: Changes
    fit: Fit
    trial: Trial
    surprise: float
    """How unusual the changes are, in bits."""
    overridden: list[str]
    """The stated settings that the changes go against."""
    guessed_order: bool = False
    """The order was chosen to suit rows that do not say which point they are about."""
    evidence: float = 0.0
    """How hard it would be to match all the student's numbers by chance, in bits."""
    wrong: int = 0
    """How many points the last weights get wrong."""
    is_unfinished: bool = False
    """They still make mistakes, and the user did not say that training stops there."""

    @property
    def lists_rows(self) -> bool:
        return isinstance(self.changes.get("order"), tuple)

    @property
    def is_convincing(self) -> bool:
        """Whether chance is ruled out. With no surprise, nothing was chosen to suit the numbers."""
        beyond_chance = self.evidence >= self.surprise + chance.CONVINCING
        return not self.overridden and (beyond_chance or not self.surprise)

    @property
    def is_worth_naming(self) -> bool:
        return self.surprise <= max(chance.USUAL, self.evidence)


class Search:
    """`whole` finds give all the numbers, and `partial` ones the first rows of a table.

    Their changes are to the `given` run. No partial find goes against what is `stated`.
    """

    def __init__(
        self,
        given: Trial,
        readings: list[Reading],
        effort: Effort,
        stated: Collection[str],
        fixed: Collection[str],
    ) -> None:
        self._given, self._readings, self._effort, self._stated = given, readings, effort, stated
        self._run, self._is_table = given.run, readings[0].is_table
        self._classes = len(given.run.data.classes)
        self._fine = [reading for reading in readings if not reading.rough]
        self._first_changes = [
            inference.first_change(reading, given.seen(given.start, reading))
            for reading in self._fine
        ]
        barred = {*fixed, *(["keep"] if self._is_table else [])}
        allowed = (each for each in self._candidates() if barred.isdisjoint(each))
        ranked = sorted(((self._surprise(each), each) for each in allowed), key=itemgetter(0))
        self._variants = [(bits, each) for bits, each in ranked if bits <= _MOST_SURPRISE]
        self.whole: list[Find] = []
        self.partial: list[Find] = []
        self.untried = 0
        """How many combinations of conventions there was no time for."""

    def run(self) -> None:
        self._effort.allow(_ALLOWED_MOVES)
        for done, (surprise, changes) in enumerate(self._variants):
            if any(find.surprise + 1 < surprise for find in self.whole if not find.overridden):
                break
            try:
                with suppress(InputError):  # Some conventions do not go with the given start.
                    (self._try_table if self._is_table else self._try_weights)(changes)
            except Spent:
                self.untried = len(self._variants) - done
                break
        self._effort.allow(np.inf)

    def usual_ways(self) -> Iterator[Find]:
        """Yield the fits of the usual rules. A slip in step 1 leaves no row to find them by."""
        for _, changes in self._variants:
            if changes.keys() <= {"tie"} or changes in ({"rule": "hebb"}, {"rule": "adaline"}):
                with suppress(InputError):
                    trial = self._unlimited(changes)
                    steps = [2 * self._step_of(trial), *self._dividing_steps[:2]]
                    for each in (changes, *self._other_rates(changes, trial, steps)):
                        rated = self._unlimited(each)
                        find = self._find(each, best_fit(rated, self._fine), rated)
                        if not (find.fit.is_whole or find.overridden):
                            yield find

    def _candidates(self) -> Iterator[Changes]:
        """Yield the usual conventions, and the rarer ones to which the numbers point."""
        picks = self._readings[0].picks
        orders = [tuple(self._run.row_numbers[picks].tolist())] if picks else []
        # Adaline's weights are hardly ever whole numbers.
        are_whole = not any((reading.values % 1).any() for reading in self._fine)
        thresholds = self._thresholds()
        for changes in variants(self._run, orders):
            rule = RULES.get(changes.get("rule", ""), self._given.rule)
            if not (are_whole and rule.has_loss and not self._given.rule.has_loss):
                yield changes
            if changes.keys() <= {"tie", "bias"} and not changes.get(
                "bias", self._run.settings.bias
            ):
                yield from (changes | {"threshold": value} for value in thresholds)

    def _thresholds(self) -> list[float]:
        """List the fixed thresholds that a neuron without a bias may have had."""
        given, data = self._given, self._run.data
        if self._classes > 2 or "threshold" not in given.rule.options or given.rule.always_moves:
            return []
        found = [reading.threshold for reading in self._fine if reading.threshold]
        for reading in self._fine:
            if reading.lacks_bias and not (reading.threshold or reading.scaled):
                inputs = given.timeline.space.inputs(data.points[:MOST_POINTS_ORDERED])
                labels = data.labels[:MOST_POINTS_ORDERED]
                found += inference.USUAL_THRESHOLDS
                found += inference.parting_thresholds(reading.values[-1], inputs, labels)
        return [value for value in dict.fromkeys(found) if value != given.settings.threshold]

    def _overridden(self, changes: Changes) -> list[str]:
        return overridden(self._run.settings, changes, self._stated)

    def _surprise(self, changes: Changes) -> float:
        return chance.surprise(changes) + chance.OVERRIDE * len(self._overridden(changes))

    def _find(self, changes: Changes, fit: Fit, trial: Trial, guessed: bool = False) -> Find:
        # A table may end where it likes, so long as that is not past a stated stop.
        is_short = self._is_table and fit.reached <= self._last_step(trial)
        told = {name: changes[name] for name in changes if not (is_short and name in STOPS)}
        surprise = self._surprise(told) + chance.reading_surprise(fit.reading, changes)
        if not self._is_table and changes.keys() >= {"rate", "threshold"}:
            surprise += chance.RATE_AND_THRESHOLD
        order = changes.get("order")
        if isinstance(order, tuple) and not fit.reading.picks:
            surprise += chance.order_surprise(order, len(self._run.data))
        if "rate" in changes:
            surprise += chance.rate_surprise(changes["rate"], fit.is_exact)
        elif trial.rule.has_loss != self._given.rule.has_loss:
            surprise += 0 if "rate" in self._stated else chance.rate_surprise(1, True)
        return Find(
            changes=changes,
            fit=fit,
            trial=trial,
            surprise=surprise,
            overridden=self._overridden(told),
            guessed_order=guessed,
        )

    def _keep(self, find: Find, extra_surprise: float = 0.0) -> None:
        """Weigh a find that gives all the numbers. Its trial stands at the last of them."""
        trial, reading = find.trial, find.fit.reading
        updates, wrong = trial.timeline.updates, trial.wrong_count()
        points = None if trial.rule.has_loss else len(self._run.data)
        evidence = chance.evidence(reading, trial.seen(trial.start, reading), updates, points)
        if evidence or not find.surprise:  # Taking no step is no explanation.
            is_stated = states_the_stop(trial, self._stated) and STOPS.isdisjoint(find.changes)
            self.whole.append(
                replace(
                    find,
                    surprise=find.surprise + extra_surprise,
                    evidence=evidence,
                    wrong=wrong,
                    is_unfinished=not is_stated and (wrong > 0 or self._goes_on(find)),
                )
            )

    def _goes_on(self, find: Find) -> bool:
        """Tell whether a rule that learns from mistakes would still update after the find's end."""
        timeline = find.trial.timeline
        if find.trial.rule.always_moves or timeline.converged:
            return False
        further = self._unlimited(find.changes)
        further.go(END, timeline.updates + 1)
        return further.timeline.updates > timeline.updates

    def _last_step(self, trial: Trial) -> int:
        """Return the step at which the given limits would end this trial."""
        settings = self._run.settings
        limit = settings.epochs * trial.timeline.epoch_steps
        return limit if settings.stop_after is None else min(limit, settings.stop_after)

    def _step_of(self, trial: Trial) -> float:
        return step_size(trial.settings, self._classes)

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
        # Where no rate is stated, that way would only make a puzzle of a simple one.
        is_free = "rate" in self._stated and "update" in trial.rule.options
        if is_free and step == rate * (3 - multiple):
            return changes | {"update": "label" if multiple == 2 else "difference"}
        return changes | {"rate": float(f"{step / multiple:.15g}")}

    def _scaling_steps(self, trial: Trial, moments: list[Moment]) -> list[float]:
        """Those under which one of these moments would be the student's first change."""
        own = self._step_of(trial)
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
        if not self._given.rule.is_linear:
            return []
        settings = replace(self._given.timeline.space.settings, bias=True)
        inputs = replace(self._given.timeline.space, settings=settings).inputs(
            self._run.data.points
        )
        found = (inference.dividing_rates(inputs, *change) for change in self._first_changes)
        return [step for steps in found for step in steps]

    def _listed_steps(self, trial: Trial) -> list[float]:
        """For a run whose course depends on its rate."""
        if trial.rule.has_loss or not self._dividing_steps:
            return list(inference.USUAL_RATES)
        if trial.rule.batch and trial.settings.combine == "mean":
            # A mean of rate 1 moves by a share that few decimals write exactly.
            return [len(trial.run.data) * step for step in self._dividing_steps[:2]] + [1.0, 2.0]
        usual = inference.USUAL_RATES[:4] if "rate" not in self._stated else []
        return [*self._dividing_steps, 2 * self._run.settings.rate, self._run.settings.rate, *usual]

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
        moves = (numbers - trial.start) / self._step_of(trial)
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
        if "rate" in changes and not (fit.is_exact or _shows_its_rate(fit.reading, trial)):
            return fit
        if fit.is_whole:
            changes, trial = self._ended(changes, fit.reached, trial.go(fit.reached)[1])
            self._keep(self._find(changes, fit, trial, guessed_order))
        elif fit.rows and not (find := self._find(changes, fit, trial, guessed_order)).overridden:
            self.partial.append(find)
        return fit

    def _try_weights(self, changes: Changes) -> None:
        surprise = self._surprise(changes)
        trial, moments = self._watch(changes, surprise)
        self._note_weights(changes, trial, moments)
        settings = trial.settings
        scales = not (trial.start.any() or settings.margin or settings.threshold)
        if scales and not trial.rule.has_loss:
            steps = self._scaling_steps(trial, moments)
            ends = self._scaling_steps(trial, moments[-2:])
            steps = ends + [step for step in steps if inference.is_round(step)]
        else:
            steps, surprise = self._listed_steps(trial), surprise + 3
        for other in self._other_rates(changes, trial, steps):
            with suppress(InputError):
                self._note_weights(other, *self._watch(other, surprise))

    def _watch(self, changes: Changes, surprise: float) -> tuple[Trial, list[Moment]]:
        """Where a student may have stopped. The last two are the given limit and convergence."""
        trial, depth = self._unlimited(changes), int(surprise // 3)
        timeline = trial.timeline
        most = _UPDATES_WATCHED[depth] if depth < len(_UPDATES_WATCHED) else 0
        moments = [(0, trial.start)]
        with suppress(InputError):  # Before a run diverges, its weights may be the student's.
            for moment in islice(trial.moments("update"), most):
                moments.append(moment)
                if timeline.converged:
                    break
            epoch = timeline.step // timeline.epoch_steps
            for later in range(epoch + 1, (_EPOCHS_WATCHED if most else 2) + 1):
                if not timeline.converged:
                    moments.append(trial.go(later * timeline.epoch_steps))
            moments.append(trial.go(self._last_step(trial)))
        end = moments[-1] if trial.rule.always_moves else trial.go(END)
        return trial, [*moments, end if timeline.converged else moments[-1]]

    def _note_weights(self, changes: Changes, trial: Trial, moments: list[Moment]) -> None:
        numbers: Floats = np.array([each for _, each in moments])
        steps, size = np.array([step for step, _ in moments]), self._step_of(trial)
        is_inferred = "rate" in changes and not trial.rule.has_loss
        for reading in self._fine if "rate" in changes and size != 1 else self._readings:
            if not trial.suits(reading) or (reading.lacks_bias and trial.settings.bias):
                continue
            low, high = reading.bounds
            seen = (
                np.array([trial.seen(each, reading) for each in numbers])
                if reading.scaled
                else numbers
            )
            hits = np.asarray(((low <= seen) & (seen <= high)).all(axis=1))
            if self._surprise(changes) <= chance.OVERRIDE:
                is_end = (steps % trial.timeline.epoch_steps == 0) | (steps == steps[-1])
                hits |= is_end & reading.may_have_drifted(seen, steps)
            hits[:-2] &= not reading.rough
            hits &= (numbers != trial.start).any(axis=1)  # Taking no step is no explanation.
            for place in [
                *np.flatnonzero(hits[-2:])[:1] - 2,
                *np.flatnonzero(hits[:-2])[:_MOST_STOPS],
            ]:
                is_exact = reading.is_exactly(0, seen[place])
                if is_inferred and not (is_exact or _is_telling(reading, seen[place], size)):
                    continue
                ending, ended = self._ended(changes, *moments[place])
                if ends_at(ended, reading):
                    fit = Fit(reading, "step", 1, ended.timeline.step, None, is_exact)
                    self._keep(self._find(ending, fit, ended), self._stop_surprise(ending, ended))
                    if ended.timeline.converged:
                        break

    def _stop_surprise(self, changes: Changes, trial: Trial) -> float:
        timeline = trial.timeline
        if timeline.converged:
            return 0.0
        if STOPS.isdisjoint(changes):
            is_own_end = states_the_stop(trial, self._stated) or "epochs" not in trial.rule.options
            return 0.0 if is_own_end else chance.stop_surprise(None, 1)
        in_epochs = "stop_after" not in changes and (timeline.epoch_steps > 1 or trial.rule.batch)
        return chance.stop_surprise(changes["epochs"] if in_epochs else None, timeline.updates)

    def _ended(self, changes: Changes, step: int, numbers: Floats) -> tuple[Changes, Trial]:
        """Add whatever makes `train` end at the numbers of this step, and run it to that end."""
        trial, settings = self._trial(changes), self._run.settings
        epochs = max(1, -(-step // trial.timeline.epoch_steps))
        longer: Changes = {"epochs": epochs} if epochs > settings.epochs else {}
        endings: list[Changes] = [] if longer else [{}]
        if not self._is_table and "epochs" in trial.rule.options:
            endings.append({"epochs": epochs})
        for ending in endings:
            trial = self._trial(changes | ending)
            with suppress(InputError):
                # A run that goes round in circles may come by the same numbers at its limit.
                end, last = trial.go(END)
                is_there = end <= epochs * trial.timeline.epoch_steps or trial.timeline.converged
                if is_there and np.array_equal(last, numbers):
                    return changes | ending, trial
        trial = self._trial(changes := changes | longer | {"stop_after": step})
        trial.go(END)
        return changes, trial


def _bars(settings: Settings, targets: Floats) -> Floats:
    """By how much a point's own class must lead for it to be right."""
    if targets.shape[1] > 1:
        return np.full(len(targets), -NOISE)
    truth = targets[:, 0]
    tie_errs = ((truth > 0) != settings.tie_is_positive) | settings.tie_is_mistake
    tie_errs |= settings.margin > 0
    return settings.margin + truth * settings.threshold + np.where(tie_errs, NOISE, -NOISE)


def _shows_its_rate(reading: Reading, trial: Trial) -> bool:
    """Tell whether a rounded table has the digits to infer this rate from.

    Rounded at each step, a rate of 0.08 looks like one of 0.1, and could stand in for a slip.
    """
    if trial.settings.rate in inference.USUAL_RATES[:3] or trial.rule.has_loss:
        return True
    start = trial.seen(trial.start, reading)
    largest_move = np.abs(np.diff(reading.values, axis=0, prepend=start[None])).max()
    return bool(largest_move > 10 * reading.last_digit)


def _is_telling(reading: Reading, numbers: Floats, step: float) -> bool:
    """Tell whether numbers that match only when rounded are enough to infer a rate from.

    With any rate to choose from, a digit or two would be matched by chance. So would numbers that
    lie halfway, which round either way.
    """
    misses = np.abs(numbers - reading.values[0])
    is_rounded = misses > NOISE * np.abs(numbers).max()
    is_halfway = np.isclose(misses, reading.slack[0])[is_rounded].all()
    needed = 20 if step in inference.USUAL_RATES and not is_halfway else 200
    return bool(reading.slack.max() * needed < np.abs(reading.values).max())


def _shortest_cycle(rows: list[int], count: int) -> tuple[int, ...]:
    repeats = rows[count:] == rows[: len(rows) - count] and len(rows) > count
    return tuple(rows[:count] if repeats else rows)
