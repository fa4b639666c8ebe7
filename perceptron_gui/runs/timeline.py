"""A run as a line of steps with a cursor on it. All training goes through here."""

import copy
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from perceptron_gui.base.arrays import NO_ROWS, Floats, Indices
from perceptron_gui.base.errors import InputError, Progress, stop_if_cancelled, unwatched
from perceptron_gui.data.classes import require_trainable
from perceptron_gui.data.dataset import same_points
from perceptron_gui.learning.divergence import Divergence
from perceptron_gui.learning.loop.keepers import keep_if_best_on_test, kept_weights
from perceptron_gui.learning.loop.schedules import has_arrived
from perceptron_gui.learning.loop.state import ALL, Goal, History, State
from perceptron_gui.learning.model import Model, Outcome
from perceptron_gui.learning.setups import setup_class
from perceptron_gui.learning.setups.base import DIVERGING_GAIN
from perceptron_gui.learning.setups.recording import last_step
from perceptron_gui.learning.step import Step
from perceptron_gui.learning.trainer import Trainer
from perceptron_gui.runs.checkpoints import Checkpoints
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.snapshot import Snapshot

END = ALL
"""A step beyond the end of any run."""

_MOST_CHUNKS_UNBROKEN = 64
"""Where counting the wrong points is more work than this, it is done outside the loop, in parts."""
_LOOKING_SECONDS = 0.03
_FEWEST_EPOCHS_TO_CLIMB = 20
"""A run of fewer epochs may be an exercise, which wants its weights even if they overshoot."""


class Timeline:
    """Any step can be reached from any other, with the same bits. Use it from one thread at a time.

    The methods that return an iterator move the cursor as it is consumed, a few milliseconds' work
    for each item, and may be abandoned between items. Without `history`, no epoch's figures are
    counted, which halves the work and leaves the history in the snapshots blank.
    """

    def __init__(self, run: Run, history: bool = True, may_compile: bool = True) -> None:
        data, test = run.data, run.test or run.data.with_rows(NO_ROWS)
        self.run, self.settings = run, run.settings.for_classes(len(data.classes))
        rule = self.settings.named_rule
        self._setup = setup = setup_class(self.settings)(data, test, self.settings, run.row_numbers)
        self.space, self.epoch_steps = setup.space, setup.recipe.epoch_steps
        self._trainer = Trainer(setup, may_compile)
        self._state = setup.start.copy()
        if setup.recipe.pocket:
            wrong = len(self._trainer.wrong_rows(setup.start.weights))
            self._state.tally["pocket_wrong"], setup.loop.pocketed[wrong] = wrong, 1
        self._checkpoints = Checkpoints(self._state)
        self._history = History.of(self.settings.epoch_limit, rule.has_loss)
        self._keeps_best = self.settings.keep == "best-test" and len(test) > 0
        # A linear output's losses tell whether it has diverged, so they are always recorded.
        self._records = history or self._keeps_best or rule.activation == "linear"
        is_huge = len(data) > _MOST_CHUNKS_UNBROKEN * setup.points_per_chunk and not rule.has_loss
        self._records_outside = self._records and (is_huge or setup.measures_in_numpy)
        self._furthest_trained = self._furthest_shown = 0
        self._ends_before_overflow = False
        self._upcoming: Step | None = None
        self._ends_at: int | None = None if len(data) and not self.settings.why_untrainable else 0

    @property
    def step(self) -> int:
        return self._state.step

    @property
    def updates(self) -> int:
        return self._tally("updates")

    @property
    def converged(self) -> bool:
        """Whether an epoch changed nothing, and every point is right."""
        # A list of rows can come to rest while the rows that it leaves out are wrong.
        listed = isinstance(self.settings.order, tuple)
        return self.at_rest and not (listed and len(self._trainer.wrong_rows(self._state.weights)))

    @property
    def at_rest(self) -> bool:
        """Whether an epoch changed nothing, so that no later one will."""
        return (
            bool(self._tally("epoch_was_clean")) and not self.settings.named_rule.moves_when_right
        )

    @property
    def outcome(self) -> Outcome | None:
        if self.step < self.length:
            return None
        overflows = self._ends_before_overflow and self.step == self._ends_at
        if overflows or self._tally("diverged") or self._loss_has_blown_up():
            return Outcome.DIVERGED
        if self.converged:
            return Outcome.CONVERGED
        if self.at_rest or self.step < self._history.epochs * self.epoch_steps:
            return Outcome.STOPPED
        return Outcome.FINISHED if self.settings.named_rule.moves_when_right else Outcome.LIMIT

    @property
    def divergence(self) -> Divergence | None:
        return (
            Divergence.of(self.run.data, self.settings)
            if self.outcome is Outcome.DIVERGED
            else None
        )

    @property
    def length(self) -> int:
        """The last step, or the epoch limit's while the end is unknown."""
        ends = self._history.epochs * self.epoch_steps, self._ends_at, self.settings.stop_after
        return min(end for end in ends if end is not None)

    def affordable_steps(self, seconds: float) -> int:
        """Estimate how many steps plain Python takes in so many seconds."""
        return int(seconds / self._trainer.step_seconds)

    def walk(self, step: int, updates: int = END, mistaken_steps: int = END) -> Iterator[bool]:
        """Go to `step`, or as near as the run allows; or stop at so many updates or mistakes.

        Each item tells whether it ends one of the `chunks`.
        """
        goal = Goal(max(0, min(step, self.length)), updates, mistaken_steps)
        checkpoint = self._checkpoints.latest(goal.step)
        may_skip = updates == mistaken_steps == END and checkpoint.step > self.step
        if goal.step < self.step or may_skip:
            self._state = checkpoint.copy()
        budget = self._setup.points_per_chunk
        while not self._is_at(goal):
            budget -= self._train(self._state, goal, budget)
            yield budget <= 0 or self._is_at(goal)
            budget = budget if budget > 0 else self._setup.points_per_chunk

    def chunks(self, step: int, updates: int = END) -> Iterator[None]:
        """Walk, with an item for each fixed amount of work, however fast the loop runs."""
        for ends_a_chunk in self.walk(step, updates):
            stop_if_cancelled()
            if ends_a_chunk:
                yield

    def walk_to_next_update(self) -> Iterator[bool]:
        return self.walk(END, updates=self.updates + 1)

    def walk_to_next_mistake(self) -> Iterator[bool]:
        return self.walk(END, mistaken_steps=self._tally("mistaken_steps") + 1)

    def walk_to_previous_mistake(self) -> Iterator[bool]:
        yield from self.walk(self.step - 1)
        yield from self.walk(self._tally("last_mistaken_step"))

    def seek(self, step: int, progress: Progress = unwatched) -> None:
        for _ in self.walk(step):
            progress(self.step / min(step, self.length))

    def steps(self, first: int, last: int) -> Iterator[Step]:
        """Yield steps `first` to `last`, counted from 1, as far as the run goes."""
        for number in range(max(first, 1), last + 1):
            self.seek(number)
            step = self.last_step()
            if step is None or step.number != number:
                return
            yield step

    def look_for_the_end(self) -> None:
        """Look a little way ahead without moving, which finds the end of a short run."""
        state, budget = self._state.copy(), self._setup.points_per_chunk
        self._trainer.expect(self.epoch_steps)
        steps = END if self._trainer.is_compiled else self.affordable_steps(_LOOKING_SECONDS)
        while budget > 0 and state.step < (last := min(self.step + steps, self.length)):
            budget -= self._train(state, Goal(last, END, END), budget, waits=False)
        # Somebody who watches a run is likely to want the rest of it.
        self._trainer.expect(self.length - state.step)

    def look_ahead(self) -> None:
        """Work out the next step without taking it, for the snapshot."""
        here = self._state.copy()
        self.seek(self.step + 1)
        step, self._state = self.last_step(), here
        self._upcoming = step if step and step.visit else None

    def branch(self, weights: Floats) -> "Timeline":
        """Return how a linear model's run would go on, had the last step given these weights."""
        other = copy.copy(self)
        other._state = state = self._state.copy()
        state.weights[:] = self.space.from_data_units(weights.reshape(state.weights.shape))
        state.tally["last_update"], state.tally["epoch_was_clean"] = self.step, False
        other._checkpoints, other._furthest_trained = Checkpoints(state), self.step
        other._history = self._history.longer(self._history.epochs, self.step // self.epoch_steps)
        other._ends_at = None
        return other

    def can_extend_to(self, run: Run) -> bool:
        """Tell whether `run` differs only by its names and symbols, or by a higher epoch limit."""
        old, new = self.run.settings, run.settings
        return (
            new.epochs >= old.epochs
            and replace(new, epochs=old.epochs, notation=old.notation) == old
            and len(run.data.classes) == len(self.run.data.classes)
            and same_points(run.data, self.run.data)
            and same_points(run.test, self.run.test)
            and np.array_equal(run.row_numbers, self.run.row_numbers)
        )

    def extend(self, run: Run) -> None:
        self.run, self.settings = run, run.settings.for_classes(len(run.data.classes))
        self._setup.data, self._setup.settings = run.data, self.settings
        recorded = self._furthest_trained // self.epoch_steps
        self._history = self._history.longer(self.settings.epoch_limit, recorded)

    def model(self) -> Model:
        """Return the weights that `keep` selects at the cursor, or refuse if they diverged."""
        if divergence := self.divergence:
            raise divergence.refusal()
        return self._setup.model(kept_weights(self._state, self._setup.recipe))

    def moving_model(self) -> Model:
        return self._setup.model(self._state.weights)

    def last_step(self) -> Step | None:
        """Return the arithmetic of the step that led to the cursor."""
        return last_step(self._state, self._setup)

    def snapshot(self) -> Snapshot:
        self._furthest_shown = max(self._furthest_shown, self.step)
        self._trainer.complete(self._history)
        state, upcoming = self._state, self._upcoming
        model = kept = self.moving_model()
        wrong_rows = self._trainer.wrong_rows(state.weights)
        kept_wrong = len(wrong_rows)
        if self.settings.keep != "last":
            weights = kept_weights(self._state, self._setup.recipe)
            kept, kept_wrong = self._setup.model(weights), len(self._trainer.wrong_rows(weights))
        return Snapshot(
            run=self.run,
            space=self.space,
            step=self.step,
            epoch_steps=self.epoch_steps,
            length=self.length,
            updates=self.updates,
            converged=self.converged,
            at_rest=self.at_rest,
            start_loss=self._start_loss if self.step >= self.epoch_steps else 0.0,
            outcome=self.outcome,
            divergence=self.divergence,
            model=model,
            kept=kept,
            previous=self._setup.model(state.previous) if self.updates else None,
            last_step=self.last_step(),
            upcoming=upcoming if upcoming and upcoming.number == self.step + 1 else None,
            wrong_rows=wrong_rows,
            kept_wrong=kept_wrong,
            best_epoch=self._tally("best_epoch"),
            epoch_mistakes=self._tally("epoch_mistakes") if self.step % self.epoch_steps else 0,
            pocket_records=self._pocket_records(),
            alpha=state.counts.copy() if len(state.counts) else None,
            history=self._history.first(self._furthest_shown // self.epoch_steps),
        )

    def _is_at(self, goal: Goal) -> bool:
        return self.step >= min(goal.step, self.length) or has_arrived(self._state, goal)

    def _train(self, state: State, goal: Goal, budget: int, waits: bool = True) -> int:
        """Move a state some way towards the goal, and return how many points were scored."""
        history, tally = self._history, state.tally[0]
        recorded, epoch = self._furthest_trained // self.epoch_steps, state.step // self.epoch_steps
        epoch_end = (epoch + 1) * self.epoch_steps
        if self._records_outside or self._keeps_best:
            goal = goal._replace(step=min(goal.step, epoch_end))
        inside = recorded if self._records and not self._records_outside else END
        scored, seconds = self._trainer.advance(state, history, inside, goal, budget, waits)
        if tally["diverged"] and self._setup.would_overflow(state.weights):
            self._take_back_last_step(state)
            return scored
        if self._records_outside and epoch == recorded and state.step == epoch_end:
            history.mistakes[epoch] = tally["epoch_mistakes"]
            self._trainer.record_epoch(state.weights, history, epoch)
            scored += len(self.run.data)
        if self._keeps_best and state.step == epoch_end:
            keep_if_best_on_test(state, history, epoch)
        if state.step > self._furthest_trained:
            self._furthest_trained = state.step
            self._checkpoints.offer(state, seconds)
        if tally["diverged"] or (tally["epoch_was_clean"] and self._setup.recipe.stops_when_clean):
            self._ends_at = state.step
        return scored

    def _take_back_last_step(self, state: State) -> None:
        """End the run just before a step whose numbers are too large to show."""
        self._ends_at = last = state.step - 1
        self._ends_before_overflow, earlier = True, self._checkpoints.latest(last).copy()
        while earlier.step < last:
            self._train(earlier, Goal(last, END, END), self._setup.points_per_chunk)
        state.become(earlier)

    @cached_property
    def _start_loss(self) -> float:
        return self._trainer.mean_loss(self._setup.start.weights)

    def _loss_has_blown_up(self) -> bool:
        """Tell whether a linear output diverged so slowly that no gain passed the ceiling."""
        losses = self._history.losses[: self.step // self.epoch_steps]
        if self.settings.named_rule.activation != "linear" or not len(losses):
            return False
        # On a bowl, a batch step that does not diverge never goes uphill.
        climbs = (
            len(losses) >= _FEWEST_EPOCHS_TO_CLIMB and losses[-1] > losses[-2] * (1 + 1e-9) + 1e-12
        )
        if self.settings.named_rule.batch and self.settings.has_plain_steps and climbs:
            return True
        worst_at_start = self._setup.recipe.ceiling / DIVERGING_GAIN
        return bool(losses[-1] > 1000 * self._setup.outputs * worst_at_start**2)

    def _pocket_records(self) -> Indices:
        wrong = np.flatnonzero(self._setup.loop.pocketed)[::-1]
        steps = self._setup.loop.pocketed[wrong] - 1
        return np.column_stack([steps, wrong])[steps <= self._furthest_shown]

    def _tally(self, name: str) -> int:
        return int(self._state.tally[name][0])


def require_training(run: Run) -> None:
    """Refuse a run that is to be trained to its end, and cannot be."""
    require_trainable(run.data)
    if (reason := run.settings.why_untrainable) and run.settings.stop_after != 0:
        raise InputError(
            f"{reason} To run them forwards, give their weights with --init and --stop-after 0."
        )


def trained(run: Run, progress: Progress = unwatched) -> Timeline:
    """Return the timeline of `run`, with its cursor at the end."""
    require_training(run)
    timeline = Timeline(run)
    timeline.seek(END, progress)
    return timeline
