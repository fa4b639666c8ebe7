"""A run as a line of steps with a cursor on it. All training goes through here."""

import sys
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from perceptron_gui.base.arrays import NO_ROWS, Floats, Indices
from perceptron_gui.base.errors import Progress, stop_if_cancelled, unwatched
from perceptron_gui.data.classes import require_two_classes
from perceptron_gui.data.dataset import same_points
from perceptron_gui.learning import recipes
from perceptron_gui.learning.compiled.state import TALLY, Goal, History, Points, Scratch, State
from perceptron_gui.learning.divergence import Divergence
from perceptron_gui.learning.keepers import KEEPERS
from perceptron_gui.learning.model import Model, Outcome
from perceptron_gui.learning.models.learner import DIVERGING_GAIN
from perceptron_gui.learning.step import Step
from perceptron_gui.runs.checkpoints import Checkpoints, step_number
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.snapshot import Snapshot
from perceptron_gui.runs.steps import step_of

END = sys.maxsize
"""A step beyond the end of any run."""

_WORK_PER_CHUNK = 6_000_000
"""About this many multiplications, a few milliseconds' worth, happen between two pauses."""
_WORK_PER_POINT = 24
"""What a point costs besides its multiplications."""

_MOST_CHUNKS_UNBROKEN = 64
"""Where judging every point is more work than this, it is done in parts, and can be cancelled."""

_PAST_PAPER = 20
"""A run of fewer epochs may be an exercise, which wants its weights even if they overshoot."""


class Timeline:
    """Any step can be reached from any other, with the same bits. For one thread at a time.

    The methods that return an iterator move the cursor a chunk at a time as it is consumed,
    and may be abandoned between chunks. Without `history`, no epoch's figures are counted, which
    halves the work. The history in such a timeline's snapshots is then blank.
    """

    def __init__(self, run: Run, history: bool = True) -> None:
        data, test = run.data, run.test or run.data.with_rows(NO_ROWS)
        self.run, self.settings = run, run.settings.for_classes(len(data.classes))
        settings, rule = self.settings, self.settings.named_rule
        self._learner = learner = rule.learner(data, test, settings)
        self.space = learner.space
        stop_if_cancelled()
        recipe = learner.completed(recipes.recipe_for(settings, len(data)))
        counts = recipes.starting_counts(settings, run.row_numbers)
        weights = learner.start(recipe, counts)
        self._recipe = recipe._replace(ceiling=learner.ceiling(weights))
        learner.check_range(weights, self._recipe)
        self.epoch_steps = recipe.epoch_steps

        rows, width = weights.shape
        pocketed = np.zeros(len(data) + 1 if recipe.pocket else 0, np.intp)
        scratch = Scratch(recipes.first_order(settings, run.row_numbers), NO_ROWS, pocketed)
        shortcuts, self._scratch = learner.shortcuts(recipe, scratch)
        self._state = State(
            weights=weights,
            previous=weights.copy(),
            kept=weights.copy() if recipe.pocket else np.zeros_like(weights),
            gains=np.zeros(learner.gain_count),
            sums=np.zeros((2 * rows if rule.batch else 0, width)),
            counts=counts if settings.counts_mistakes(len(data.classes)) else counts[:0],
            tally=np.zeros(1, TALLY),
        )
        self._advance, self._find_wrong = recipes.compiled_for(settings, shortcuts)
        self._budget = max(
            1, _WORK_PER_CHUNK // (learner.work_per_point(weights) + _WORK_PER_POINT)
        )
        self._judges_in_parts = rule.is_linear and len(data) > _MOST_CHUNKS_UNBROKEN * self._budget
        # An identity's losses tell whether it has diverged.
        self._records = history or (rule.activation == "identity" and rule.has_loss)
        if recipe.pocket:
            self._state.tally["pocket_wrong"] = len(self._wrong_rows(weights))
            pocketed[self._tally("pocket_wrong")] = 1
        self._checkpoints = Checkpoints(self._state, self._budget // 2)
        self._history = History.of(recipes.epoch_limit(settings), rule.has_loss)
        self._frontier = self._furthest_shown = 0
        self._start_loss = 0.0
        self._upcoming: Step | None = None
        self._ends_at: int | None = None if len(data) else 0

    @property
    def step(self) -> int:
        return step_number(self._state)

    @property
    def updates(self) -> int:
        return self._tally("updates")

    @property
    def converged(self) -> bool:
        """Whether an epoch changed nothing, and every point is right."""
        # A list of rows can come to rest while the rows that it leaves out are wrong.
        listed = isinstance(self.settings.order, tuple)
        return self.at_rest and not (listed and len(self._wrong_rows(self._state.weights)))

    @property
    def at_rest(self) -> bool:
        """Whether an epoch changed nothing, so that no later one will."""
        return bool(self._tally("converged")) and not self.settings.named_rule.always_moves

    @property
    def outcome(self) -> Outcome | None:
        if self.step < self.length:
            return None
        if self._tally("diverged") or self._loss_has_blown_up():
            return Outcome.DIVERGED
        if self.converged:
            return Outcome.CONVERGED
        if self.at_rest or self.step < self._history.epochs * self.epoch_steps:
            return Outcome.STOPPED
        return Outcome.FINISHED if self.settings.named_rule.always_moves else Outcome.LIMIT

    @property
    def divergence(self) -> Divergence | None:
        return Divergence.of(self._learner) if self.outcome is Outcome.DIVERGED else None

    @property
    def length(self) -> int:
        """The last step, or the epoch limit's while the end is unknown."""
        ends = self._history.epochs * self.epoch_steps, self._ends_at, self.settings.stop_after
        return min(end for end in ends if end is not None)

    def walk(self, step: int, updates: int = END, missteps: int = END) -> Iterator[None]:
        """Go to `step`, or as near as the run allows; or stop at so many updates or mistakes."""
        step = max(0, min(step, self.length))
        checkpoint = self._checkpoints.latest(step)
        if step < self.step or (updates == missteps == END and step_number(checkpoint) > self.step):
            self._state = checkpoint.copy()
        while self.step < min(step, self.length):
            if self.updates >= updates or self._tally("missteps") >= missteps:
                return
            self._train_chunk(Goal(step, updates, missteps))
            yield

    def walk_to_next_update(self) -> Iterator[None]:
        return self.walk(END, updates=self.updates + 1)

    def walk_to_next_mistake(self) -> Iterator[None]:
        return self.walk(END, missteps=self._tally("missteps") + 1)

    def walk_to_previous_mistake(self) -> Iterator[None]:
        yield from self.walk(self.step - 1)
        yield from self.walk(self._tally("last_misstep"))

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

    def scout(self) -> None:
        """Look one chunk ahead without moving, which finds the end of a short run."""
        here = self._state.copy()
        next(self.walk(END), None)
        self._state = here

    def look_ahead(self) -> None:
        """Work out the next step without taking it, for the snapshot."""
        here = self._state.copy()
        self.seek(self.step + 1)
        step, self._state = self.last_step(), here
        self._upcoming = step if step and step.visit else None

    def can_extend_to(self, run: Run) -> bool:
        """Whether `run` differs only by its names and symbols, or by a higher epoch limit."""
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
        self._learner.data, self._learner.settings = run.data, self.settings
        recorded = self._frontier // self.epoch_steps
        self._history = self._history.longer(recipes.epoch_limit(self.settings), recorded)

    def model(self) -> Model:
        """The weights that `keep` selects at the cursor, unless they have diverged."""
        if divergence := self.divergence:
            raise divergence.refusal()
        return self._learner.model(self._kept_weights())

    def moving_model(self) -> Model:
        return self._learner.model(self._state.weights)

    def last_step(self) -> Step | None:
        """The arithmetic of the step that led to the cursor."""
        return step_of(self._state, self._learner, self._recipe)

    def snapshot(self) -> Snapshot:
        self._furthest_shown = max(self._furthest_shown, self.step)
        if (late := self._scratch.late) and (epoch := late.give_up(self.epoch_steps)) is not None:
            self._history.wrong[epoch] = len(self._wrong_rows(late.weights))
        state, upcoming = self._state, self._upcoming
        model = kept = self.moving_model()
        wrong_rows = self._wrong_rows(state.weights)
        kept_wrong = len(wrong_rows)
        if self.settings.keep != "last":
            weights = self._kept_weights()
            kept, kept_wrong = self._learner.model(weights), len(self._wrong_rows(weights))
        return Snapshot(
            run=self.run,
            space=self.space,
            step=self.step,
            epoch_steps=self.epoch_steps,
            length=self.length,
            updates=self.updates,
            converged=self.converged,
            at_rest=self.at_rest,
            start_loss=self._start_loss,
            outcome=self.outcome,
            divergence=self.divergence,
            model=model,
            kept=kept,
            previous=self._learner.model(state.previous) if self.updates else None,
            last_step=self.last_step(),
            upcoming=upcoming if upcoming and upcoming.number == self.step + 1 else None,
            wrong_rows=wrong_rows,
            kept_wrong=kept_wrong,
            epoch_mistakes=self._tally("mistakes") if self.step % self.epoch_steps else 0,
            pocket_records=self._pocket_records(),
            alpha=state.counts.copy() if len(state.counts) else None,
            history=self._history.first(self._furthest_shown // self.epoch_steps),
        )

    def _train_chunk(self, goal: Goal) -> None:
        epoch, has_loss = self._frontier // self.epoch_steps, self.settings.named_rule.has_loss
        if records_here := self._records and self._judges_in_parts and not has_loss:
            goal = goal._replace(step=min(goal.step, (epoch + 1) * self.epoch_steps))
        work = self._advance(
            self._state,
            self._learner.points,
            self._learner.tests,
            self._recipe,
            self._scratch,
            self._history,
            epoch if self._records and not records_here else END,
            goal,
            self._budget,
        )
        if records_here and self.step == (epoch + 1) * self.epoch_steps:
            self._record(epoch)
        if self._frontier == 0:
            self._start_loss = float(self._state.tally["start_loss"][0])
        if self.step > self._frontier:
            self._frontier = self.step
            self._checkpoints.offer(self._state, work)
        if self._tally("diverged") or (self._tally("converged") and self._recipe.stops_when_clean):
            self._ends_at = self.step

    def _record(self, epoch: int) -> None:
        """As the loop would, but in parts."""
        history, weights = self._history, self._state.weights
        history.mistakes[epoch] = self._tally("mistakes")
        history.wrong[epoch] = len(self._wrong_rows(weights))
        history.test_wrong[epoch] = len(self._wrong_among(self._learner.tests, weights))

    def _loss_has_blown_up(self) -> bool:
        """Slowly enough to reach the limit. Only an identity's steps grow with its errors."""
        losses = self._history.losses[: self.step // self.epoch_steps]
        if self.settings.named_rule.activation != "identity" or not len(losses):
            return False
        # On a bowl, a batch step that does not diverge never goes uphill.
        climbs = len(losses) >= _PAST_PAPER and losses[-1] > losses[-2] * (1 + 1e-9) + 1e-12
        if self.settings.named_rule.batch and climbs:
            return True
        worst_at_start = self._recipe.ceiling / DIVERGING_GAIN
        return bool(losses[-1] > 1000 * self._learner.outputs * worst_at_start**2)

    def _pocket_records(self) -> Indices:
        wrong = np.flatnonzero(self._scratch.pocketed)[::-1]
        steps = self._scratch.pocketed[wrong] - 1
        return np.column_stack([steps, wrong])[steps <= self._furthest_shown]

    def _kept_weights(self) -> Floats:
        return KEEPERS[self.settings.keep].weights(self._state)

    def _wrong_rows(self, weights: Floats) -> Indices:
        data = self.run.data
        if self._judges_in_parts and not weights.any():
            # Every point gets the same guess, by a tie that is slow to settle for each.
            guess = self._learner.model(weights).guesses(data.points[:1])
            return np.flatnonzero(data.labels != guess)
        return self._wrong_among(self._learner.points, weights)

    def _wrong_among(self, points: Points, weights: Floats) -> Indices:
        def among(part: Points) -> Indices:
            stop_if_cancelled()
            found = np.empty(len(part.labels), np.intp)
            return found[: self._find_wrong(weights, part, self._recipe, END, found)]

        if not self._judges_in_parts:
            return among(points)
        parts = [NO_ROWS]
        for start in range(0, len(points.labels), self._budget):
            rows = slice(start, start + self._budget)
            part = points._replace(
                inputs=points.inputs[rows], labels=points.labels[rows], coarse=points.coarse[:0]
            )
            parts.append(start + among(part))
        return np.concatenate(parts)

    def _tally(self, name: str) -> int:
        return int(self._state.tally[name][0])


def trained(run: Run, progress: Progress = unwatched) -> Timeline:
    """The timeline of `run`, with its cursor at the end."""
    require_two_classes(run.data)
    timeline = Timeline(run)
    timeline.seek(END, progress)
    return timeline
