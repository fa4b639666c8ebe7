"""What the → and ← keys do: they move by a whole step, or by one beat of a step."""

from perceptron_gui.document.scene import Show
from perceptron_gui.session.frame import Beat
from perceptron_gui.session.options import Options
from perceptron_gui.session.playback import Playback


class Beats:
    """The stepping keys, which go by beats when those are switched on.

    A step's last beat is the step itself: its update, or its verdict if nothing changes.
    """

    def __init__(self, playback: Playback, options: Options) -> None:
        self._playback, self._options = playback, options
        options.changed.connect(self._drop_if_off)

    @property
    def _on(self) -> bool:
        """Whether steps go by beats. A batch rule's never do, as it has no one point to pick."""
        batch = self._playback.frame.model.settings.named_rule.batch
        return Show.BEATS in self._options.shown and not batch

    def forward(self) -> None:
        playback = self._playback
        if not self._on:
            playback.step_by(1)
            return
        step, beat, shown = playback.position, playback.beat, playback.frame.shown_step
        changes = playback.busy or shown is None or shown.updated
        if beat is Beat.VERDICT or (beat is Beat.SCORE and not changes):
            playback.seek(step + 1)
            return
        playback.seek(step, Beat(beat + 1) if beat else Beat.PICK)
        if (snapshot := playback.frame.snapshot) and snapshot.finished:
            return
        if playback.beat is None:  # The step looked for a mistake, and found none.
            playback.seek(step + 1)

    def back(self) -> None:
        playback = self._playback
        step, beat, last = playback.position, playback.beat, playback.frame.last_step
        if beat:
            playback.seek(step, None if beat is Beat.PICK else Beat(beat - 1))
        elif self._on and last and last.number == step:
            playback.seek(step - 1, Beat.VERDICT if last.updated else Beat.SCORE)
        else:
            playback.step_by(-1)

    def _drop_if_off(self) -> None:
        if self._playback.beat and not self._on:
            self._playback.pause()
