"""The final boundaries of many seeds, kept fresh while they are on show."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from perceptron_gui.base.errors import InputError
from perceptron_gui.document.scene import Show
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.seeds import Fan, fan_of
from perceptron_gui.session.job import Job
from perceptron_gui.session.options import Options
from perceptron_gui.session.playback import Playback


class Fanning(QObject):
    """`fan` is of the frame's points and settings, never of earlier ones."""

    changed = Signal()

    def __init__(self, parent: QObject, playback: Playback, options: Options) -> None:
        super().__init__(parent)
        self.job = Job(self)
        self._playback, self._options = playback, options
        self._run: Run | None = None
        self._fan: Fan | None = None
        playback.frame_changed.connect(self._follow)
        options.changed.connect(self._follow)

    @property
    def fan(self) -> Fan | None:
        return self._fan if self._run is self._playback.frame.run else None

    def _follow(self) -> None:
        frame = self._playback.frame
        run = frame.run if Show.FAN in self._options.shown else None
        if run is self._run:
            return
        self._run, self._fan = run, None
        self.job.cancel()
        if run is not None:
            self._fan = Fan((), "Training many seeds…")
            # From the configured start, as weights carried over an edit are one seed's.
            self.job.start(partial(fan_of, Run.of(frame.project)), self._accept, self._refuse)

    def _accept(self, fan: Fan) -> None:
        self._fan = fan
        self.changed.emit()

    def _refuse(self, error: InputError) -> None:
        self._accept(Fan((), f"No fan. {error}"))
