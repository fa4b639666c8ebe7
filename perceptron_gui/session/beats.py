"""What the → and ← keys do: they move by a whole step, or by one beat of a step."""

import numpy as np

from perceptron_gui.document.scene import Show
from perceptron_gui.explain.step_parts import Stage, stages
from perceptron_gui.session.document import Document
from perceptron_gui.session.options import Options
from perceptron_gui.session.playback import Playback


class Beats:
    """The stepping keys, which go by beats when those are switched on.

    A step's last beat is the step itself: its update, or its verdict if nothing changes.
    """

    def __init__(self, playback: Playback, options: Options, document: Document) -> None:
        self._playback, self._options, self._document = playback, options, document
        options.changed.connect(self._drop_if_off)

    def _stages(self, updates: bool = True) -> list[Stage]:
        """List the stages before a step, of which there are none unless steps go by beats."""
        is_on = Show.BEATS in self._options.shown
        return stages(self._playback.frame.run.settings, updates) if is_on else []

    def forward(self) -> None:
        if self._turns_row(1):
            return
        playback = self._playback
        shown = playback.frame.shown_step
        has_no_update = playback.stage and not playback.busy and shown and not shown.updated
        if not (ahead := self._stages(updates=not has_no_update)):
            playback.step_by(1)
            return
        step, stage = playback.position, playback.stage
        if not (ahead := [each for each in ahead if not stage or each.is_past(stage)]):
            playback.seek(step + 1)
            return
        playback.seek(step, ahead[0])
        if (snapshot := playback.frame.snapshot) and snapshot.finished:
            return
        if playback.stage is None:  # The step looked for a mistake, and found none.
            playback.seek(step + 1)

    def back(self) -> None:
        if self._turns_row(-1):
            return
        playback = self._playback
        step, stage, last = playback.position, playback.stage, playback.frame.last_step
        if stage:
            playback.seek(step, [None, *filter(stage.is_past, self._stages())][-1])
        elif last and last.number == step and (behind := self._stages(last.updated)):
            playback.seek(step - 1, behind[-1])
        else:
            playback.step_by(-1)

    def _turns_row(self, by: int) -> bool:
        """Select the next row to send forwards, if the network has no steps to take."""
        frame, selection = self._playback.frame, self._document.selection
        if not (frame.run.settings.why_untrainable and len(rows := frame.project.split.train_rows)):
            return False
        at = int(np.searchsorted(rows, selection[0])) if len(selection) == 1 else 0
        self._document.select(rows[[(at + by) % len(rows)]])
        return True

    def _drop_if_off(self) -> None:
        if self._playback.stage and not self._stages():
            self._playback.pause()
