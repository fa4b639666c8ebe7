"""The verdict on the current points and the advice on their run, kept fresh while they show."""

from collections.abc import Callable
from functools import partial
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, Signal

from perceptron_gui.base.errors import InputError, Progress
from perceptron_gui.explain.advice.offers import Advice, Offer
from perceptron_gui.explain.advice.trying import FULL_BUDGET, advise
from perceptron_gui.explain.separability import Verdict, explain
from perceptron_gui.runs.run import Run
from perceptron_gui.session.document import Document
from perceptron_gui.session.job import Job
from perceptron_gui.session.options import Options
from perceptron_gui.session.playback import Playback

Answer = TypeVar("Answer")


class _Question(Generic[Answer]):
    """Background work that is done once for a run, when its answer is first wanted."""

    def __init__(self, job: Job, changed: Callable[[], None]) -> None:
        self.job, self._changed = job, changed
        self.problem = ""
        self._run: Run | None = None
        self._answer: Answer | None = None

    def answer_for(self, run: Run) -> Answer | None:
        return self._answer if run is self._run else None

    def follow(self, run: Run, wanted: bool, work: Callable[[Progress], Answer]) -> None:
        if run is self._run:
            return
        if self._run is not None:
            self._run, self._answer, self.problem = None, None, ""
            self.job.cancel()
            self._changed()
        if wanted:
            self._run = run
            self.job.start(work, self._accept, self._refuse)

    def _accept(self, answer: Answer) -> None:
        self._answer = answer
        self._changed()

    def _refuse(self, error: InputError) -> None:
        self.problem = str(error)
        self._changed()


class Analysis(QObject):
    """`verdict`, `advice` and `problem` are about the frame's run, never an earlier one."""

    changed = Signal()

    def __init__(
        self, parent: QObject, document: Document, playback: Playback, options: Options
    ) -> None:
        super().__init__(parent)
        self.job, self.advice_job = Job(self), Job(self)
        self._verdict = _Question[Verdict](self.job, self.changed.emit)
        self._advice = _Question[Advice](self.advice_job, self.changed.emit)
        self._document, self._playback, self._options = document, playback, options
        playback.frame_changed.connect(self._refresh)
        options.changed.connect(self._refresh)

    @property
    def verdict(self) -> Verdict | None:
        return self._verdict.answer_for(self._playback.frame.run)

    @property
    def problem(self) -> str:
        return self._verdict.problem

    def advice(self) -> Advice | None:
        """Return the advice on the frame's run. The first call starts the trials that find it."""
        self._follow_advice(wanted=True)
        return self._advice.answer_for(self._playback.frame.run)

    def take(self, offer: Offer) -> None:
        """Apply a remedy as one undoable edit, and go to the end of the run that it gives."""
        self._document.edit("Apply Remedy", offer.remedy.edit)
        self._playback.to_end()

    def _refresh(self) -> None:
        run = self._playback.frame.run
        work = partial(explain, run.data, run.settings)
        self._verdict.follow(run, self._options.wants_verdict, work)
        self._follow_advice(wanted=False)

    def _follow_advice(self, wanted: bool) -> None:
        frame, snapshot = self._playback.frame, self._playback.frame.snapshot
        end = snapshot if snapshot and snapshot.finished else None
        work = partial(advise, frame.project, self._playback.carried, end, FULL_BUDGET)
        # The run on screen has the compiler first, so the trials wait for its first snapshot.
        self._advice.follow(frame.run, wanted and snapshot is not None, work)
