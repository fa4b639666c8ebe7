"""The verdict on the current points, kept fresh while something shows it."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from perceptron_gui.analysis.separability import Verdict, explain
from perceptron_gui.base.errors import InputError
from perceptron_gui.engine.run import Run
from perceptron_gui.state.job import Job
from perceptron_gui.state.options import Options
from perceptron_gui.state.playback import Playback


class Analysis(QObject):
    """`verdict` and `problem` are about the frame's run, never an earlier one."""

    changed = Signal()

    def __init__(self, parent: QObject, playback: Playback, options: Options) -> None:
        super().__init__(parent)
        self.job = Job(self)
        self._verdict: Verdict | None = None
        self.problem = ""
        self._playback, self._options = playback, options
        self._run: Run | None = None
        playback.frame_changed.connect(self._refresh)
        options.changed.connect(self._refresh)

    @property
    def verdict(self) -> Verdict | None:
        return self._verdict if self._run is self._playback.frame.run else None

    def _refresh(self) -> None:
        run = self._playback.frame.run
        if run is self._run:
            return
        if self._run is not None:
            self._run, self._verdict, self.problem = None, None, ""
            self.job.cancel()
            self.changed.emit()
        if self._options.wants_verdict:
            self._run = run
            self.job.start(partial(explain, run.data, run.settings), self._accept, self._refuse)

    def _accept(self, verdict: Verdict) -> None:
        self._verdict = verdict
        self.changed.emit()

    def _refuse(self, error: InputError) -> None:
        self.problem = str(error)
        self.changed.emit()
