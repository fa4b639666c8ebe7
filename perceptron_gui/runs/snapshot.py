"""One moment of a run, as the panes and exports see it."""

from dataclasses import dataclass, replace

import numpy as np

from perceptron_gui.base.arrays import Indices
from perceptron_gui.learning.divergence import Divergence
from perceptron_gui.learning.inputs import InputSpace
from perceptron_gui.learning.loop.state import History
from perceptron_gui.learning.model import Model, Outcome, Training
from perceptron_gui.learning.step import Step
from perceptron_gui.runs.run import Run
from perceptron_gui.text.numbers import counted


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class Snapshot:
    """The state after `step` steps. Nothing in it changes later. Weights are in data units."""

    run: Run
    space: InputSpace
    step: int
    epoch_steps: int
    length: int
    """The run's last step, or the epoch limit's where the end is not yet known."""
    updates: int
    converged: bool
    """Whether the run is at rest, with every point right."""
    at_rest: bool
    """Whether the last whole epoch changed nothing, so that no later one will."""
    start_loss: float
    """The loss at step 0. It is 0 until an epoch is done, and for a rule without a loss."""
    outcome: Outcome | None
    """How the run ended, or None if this step is not its last."""
    divergence: Divergence | None
    model: Model
    """The weights that the rule is updating, whatever `keep` selects."""
    kept: Model
    """What `keep` selects, and so what is tested and exported."""
    previous: Model | None
    """The weights before the latest update."""
    last_step: Step | None
    upcoming: Step | None
    """The next step, if it was looked ahead to and it visits a point."""
    wrong_rows: Indices
    kept_wrong: int
    best_epoch: int
    """The epoch whose weights are kept for their lowest test loss, or else 0."""
    epoch_mistakes: int
    """The mistakes so far in the current epoch, or 0 between epochs."""
    pocket_records: Indices
    """A row (step, wrong points) for each improvement of the pocket that the cursor has passed."""
    alpha: Indices | None
    """The updates that each point has caused, starting counts included, where w is their sum."""
    history: History
    """The figures of every epoch that the cursor has ever passed."""

    @property
    def finished(self) -> bool:
        return self.outcome is not None

    @property
    def epochs_done(self) -> int:
        return self.step // self.epoch_steps

    @property
    def ending(self) -> str:
        """How the run ended, as the start of a sentence."""
        epochs, steps = counted(self.epochs_done, "epoch"), counted(self.step, "step")
        if self.finished and self.at_rest and not self.converged:
            return f"Pass {self.epochs_done:,} through the listed rows changed nothing"
        return {
            None: f"So far {epochs}",
            Outcome.CONVERGED: f"Converged after {epochs}",
            Outcome.FINISHED: f"Finished after {epochs}",
            Outcome.LIMIT: f"Not converged at the limit of {epochs}",
            Outcome.STOPPED: f"Stopped after {steps}",
            Outcome.DIVERGED: f"Diverged after {steps}",
        }[self.outcome]

    def exported(self, skipped_rows: int = 0, test_share: float = 0.0) -> Model:
        """Return the kept weights, with a record of their training and settings that repeat it."""
        if self.divergence:
            raise self.divergence.refusal()
        history, data, wrong = self.history.first(self.epochs_done), self.run.data, self.kept_wrong
        settings = self.kept.settings
        is_rescaled = settings.standardize or settings.threshold
        if (is_rescaled or not self.kept.terms.are_features) and not data.targets:
            # A tie is not as wide for the exported numbers as it was in training.
            wrong = int((self.kept.guesses(data.points) != data.labels).sum())
        training = Training(
            class_counts=tuple(data.class_counts()),
            skipped_rows=skipped_rows,
            test_share=test_share,
            steps=self.step,
            updates=self.updates,
            converged=self.converged,
            outcome=self.outcome or Outcome.STOPPED,
            wrong=wrong,
            mistakes_per_epoch=history.mistakes,
            wrong_per_epoch=history.wrong,
            loss_per_epoch=history.losses if settings.named_rule.has_loss else None,
            best_epoch=self.best_epoch,
            alpha=self.alpha_by_row,
        )
        if not self.finished:
            settings = replace(settings, stop_after=self.step)
        return replace(self.kept, settings=settings, training=training, words=data.words)

    @property
    def alpha_by_row(self) -> Indices | None:
        """The counts in the form of the `alpha` setting, with 0 for a row that does not train."""
        if self.alpha is None or self.run.rows is None:
            return self.alpha
        by_row = np.zeros(self.run.rows.max(initial=0), np.intp)
        by_row[self.run.rows - 1] = self.alpha
        return by_row
