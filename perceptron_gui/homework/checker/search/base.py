"""What a search finds, and the part of it that is the same for a table and for final weights."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from operator import itemgetter

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.base.errors import InputError
from perceptron_gui.homework.checker.answer.readings import NOISE
from perceptron_gui.homework.checker.conventions import STOPS, Changes, courses
from perceptron_gui.homework.checker.exercise import Exercise
from perceptron_gui.homework.checker.fits import RowFit
from perceptron_gui.homework.checker.search import chance, inference
from perceptron_gui.homework.checker.search.candidates import candidates
from perceptron_gui.homework.checker.trials import Moment, OutOfEffort, Trial
from perceptron_gui.runs.timeline import END
from perceptron_gui.text.numbers import counted

_ALLOWED_EFFORT = 17_000
_EFFORT_ON_LAYERS = 2_500
"""A network's moves are slower, and `values` has already tried its likeliest conventions."""
_MOST_SURPRISE = 16.0
_MANY_EPOCHS = 1000


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class Match:
    """Changes to the usual run, which were tried and gave some or all of the student's numbers."""

    changes: Changes
    fit: RowFit
    trial: Trial
    surprise: float
    """How unusual the changes are, in bits."""
    overridden: list[str]
    """The stated settings that the changes contradict."""
    guessed_order: bool = False
    """Whether the order was chosen to suit rows that do not say which point they are about."""
    evidence: float = 0.0
    """How hard it would be to match all the student's numbers by chance, in bits."""
    wrong: int = 0
    """How many points the last weights get wrong."""
    is_unfinished: bool = False
    """Whether the weights still make mistakes, and the user did not say to stop there."""

    @property
    def lists_rows(self) -> bool:
        """Whether the order is a list of rows."""
        return isinstance(self.changes.get("order"), tuple)

    @property
    def is_beyond_chance(self) -> bool:
        return self.evidence >= self.surprise + chance.CONVINCING

    @property
    def is_convincing(self) -> bool:
        """Whether the work may be approved. With no surprise, nothing was chosen to suit it."""
        return not self.overridden and (self.is_beyond_chance or not self.surprise)

    @property
    def is_worth_naming(self) -> bool:
        return self.surprise <= max(chance.USUAL, self.evidence)


def likeliest_first(matches: Iterable[Match]) -> list[Match]:
    """Sort by surprise. Of two matches that are as likely, a known course's comes first."""
    return sorted(matches, key=lambda m: (m.surprise, len(m.changes), not courses(m.trial.run)))


class Search(ABC):
    """A search tries conventions on the usual run, from the least surprising, as it is created.

    The rate and the stop are inferred from the student's numbers, and not tried from a list.
    A "size" here is the number that multiplies t x in an update.
    """

    def __init__(self, exercise: Exercise) -> None:
        self._exercise, self._usual, self._stated = exercise, exercise.usual, exercise.stated
        self._settings, self._fine = self._usual.run.settings, exercise.fine_readings
        self._is_deep = bool(self._settings.hidden_units)
        self._first_changes = [
            inference.first_change(reading, self._usual.start_in(reading)) for reading in self._fine
        ]
        barred = {*exercise.fixed, *(["keep"] if exercise.is_table else [])}
        allowed = (each for each in candidates(exercise) if barred.isdisjoint(each))
        ranked = sorted(((self._surprise(each), each) for each in allowed), key=itemgetter(0))
        self._candidates = [(bits, each) for bits, each in ranked if bits <= _MOST_SURPRISE]
        self.whole: list[Match] = []
        """The matches that give all the student's numbers."""
        with self._usual.effort.limited(_EFFORT_ON_LAYERS if self._is_deep else _ALLOWED_EFFORT):
            self._untried = self._try_all()

    def _try_all(self) -> int:
        """Return how many candidates were left when the effort ran out."""
        for done, (surprise, changes) in enumerate(self._candidates):
            if any(match.surprise + 1 < surprise for match in self.whole if not match.overridden):
                break
            try:
                with suppress(InputError):  # Some conventions do not go with the given start.
                    self._try(changes)
            except OutOfEffort:
                return len(self._candidates) - done
        return 0

    @abstractmethod
    def _try(self, changes: Changes) -> None:
        """Run these conventions at each likely rate, and keep whatever matches."""

    def caveats(self) -> Iterator[str]:
        """Say where the search may have missed the conventions of the exercise."""
        settings, given = self._settings, self._exercise.given.settings
        if self._exercise.readings[0].lacks_bias and not settings.threshold:
            lacking = "a bias or a threshold" if given.bias else "a threshold"
            yield f"Your numbers have no bias. If your exercise has {lacking}, add it."
        is_from_zero = settings.init == "zeros" and "init" in self._usual.rule.options
        if is_from_zero and "init" not in self._stated and not settings.alpha:
            yield "The weights were taken to start at 0. If your exercise gives a start, add it."
        if self._untried:
            yield (
                f"To answer quickly, the search left out {counted(self._untried, 'combination')} "
                "of conventions, the least usual ones."
            )

    def _surprise(self, changes: Changes) -> float:
        return chance.surprise(changes) + chance.OVERRIDE * len(self._exercise.overridden(changes))

    def _match(self, changes: Changes, fit: RowFit, trial: Trial) -> Match:
        """Measure how surprising it is that these changes fit."""
        is_table = self._exercise.is_table
        # A table may end where it likes, so long as that is not past a stated stop.
        is_short = is_table and fit.reached <= self._last_step(trial)
        counting = {name: changes[name] for name in changes if not (is_short and name in STOPS)}
        surprise = self._surprise(counting) + chance.reading_surprise(fit.reading, changes)
        if not is_table and changes.keys() >= {"rate", "threshold"}:
            surprise += chance.RATE_AND_THRESHOLD
        order = changes.get("order")
        if isinstance(order, tuple) and not fit.reading.picks:
            surprise += chance.order_surprise(order, len(trial.run.data))
        if "rate" in changes:
            surprise += chance.rate_surprise(changes["rate"], fit.is_exact)
        elif trial.rule.has_loss != self._usual.rule.has_loss and "rate" not in self._stated:
            surprise += chance.rate_surprise(1, True)
        against = self._exercise.overridden(counting)
        return Match(changes=changes, fit=fit, trial=trial, surprise=surprise, overridden=against)

    def _keep(self, match: Match, extra_surprise: float = 0.0) -> None:
        """Add a match to `whole`. Its trial must stand at the last of the student's numbers."""
        trial, reading = match.trial, match.fit.reading
        updates, wrong = trial.timeline.updates, trial.wrong_count()
        points = None if trial.rule.has_loss else len(trial.run.data)
        evidence = chance.evidence(reading, trial.start_in(reading), updates, points)
        if evidence or not match.surprise:  # Taking no step is no explanation.
            is_stated = self._exercise.states_the_stop(trial) and STOPS.isdisjoint(match.changes)
            is_unfinished = not is_stated and (wrong > 0 or self._goes_on(match))
            match = replace(match, evidence=evidence, wrong=wrong, is_unfinished=is_unfinished)
            self.whole.append(replace(match, surprise=match.surprise + extra_surprise))

    def _goes_on(self, match: Match) -> bool:
        """Tell whether a rule that learns from mistakes would still update after the match."""
        timeline = match.trial.timeline
        if match.trial.rule.moves_when_right or timeline.converged:
            return False
        further = self._unlimited(match.changes)
        further.go(END, timeline.updates + 1)
        return further.timeline.updates > timeline.updates

    def _last_step(self, trial: Trial) -> int:
        """Return the step at which the given limits would end this trial."""
        limit, stop = self._settings.epochs * trial.timeline.epoch_steps, self._settings.stop_after
        return limit if stop is None else min(limit, stop)

    def _trial(self, changes: Changes) -> Trial:
        trial = self._usual.changed(changes, kept=not self._exercise.is_table)
        if np.abs(trial.start - self._usual.start).max() > NOISE * np.abs(trial.start).max():
            raise InputError("An explanation never changes the starting weights.")
        return trial

    def _unlimited(self, changes: Changes) -> Trial:
        """Start a trial that goes past the given limits, as the student may have done."""
        epochs = max(self._settings.epochs, _MANY_EPOCHS)
        return self._trial(changes | {"epochs": epochs, "stop_after": None})

    def _ended(self, changes: Changes, step: int, numbers: Floats) -> tuple[Changes, Trial]:
        """Add whatever makes `train` end at the numbers of this step, and run it to that end."""
        trial = self._trial(changes)
        epochs = max(1, math.ceil(step / trial.timeline.epoch_steps))
        longer: Changes = {"epochs": epochs} if epochs > self._settings.epochs else {}
        endings: list[Changes] = [] if longer else [{}]
        if not self._exercise.is_table and "epochs" in trial.rule.options:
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

    def _with_size(self, changes: Changes, trial: Trial, size: float) -> Changes:
        """Add the rate, or the other way to write the update, that gives updates of this size."""
        rate, multiple = self._settings.rate, trial.settings.gain_multiple
        if math.isclose(size, rate * multiple):
            return changes
        # Unless a rate is stated, naming another rate is the simpler explanation.
        may_rewrite = "rate" in self._stated and "update" in trial.rule.options
        if may_rewrite and size == rate * (3 - multiple):
            return changes | {"update": "label" if multiple == 2 else "difference"}
        return changes | {"rate": float(f"{size / multiple:.15g}")}

    def _other_rates(self, changes: Changes, trial: Trial, sizes: list[float]) -> Iterator[Changes]:
        if "rate" in trial.rule.options:
            for size in dict.fromkeys(sizes):
                if (other := self._with_size(changes, trial, size)) is not changes:
                    yield other

    def _scaling_sizes(self, trial: Trial, moments: list[Moment]) -> list[float]:
        """List the sizes with which one of these moments would be the student's first change."""
        moves = (np.array([numbers for _, numbers in moments]) - trial.start) / trial.update_size
        return [
            size
            for reading, change in zip(self._fine, self._first_changes, strict=True)
            for size in inference.scaling_rates(trial.in_units_of(reading, moves), *change)
        ]

    @cached_property
    def _dividing_sizes(self) -> list[float]:
        """The sizes with which the student's first change could be a sum of whole updates."""
        if not self._usual.shape.per_input:
            return []
        space = self._usual.timeline.space
        space = replace(space, settings=replace(space.settings, bias=True))
        inputs = space.inputs(self._usual.run.data.points)
        found = (inference.dividing_rates(inputs, *change) for change in self._first_changes)
        return [size for sizes in found for size in sizes]
