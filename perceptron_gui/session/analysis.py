"""What is worked out in the background about the run on screen, while something shows it."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from perceptron_gui.base.errors import Progress
from perceptron_gui.document.scene import Show
from perceptron_gui.explain.advice.offers import Advice, Offer
from perceptron_gui.explain.advice.trying import FULL_BUDGET, advise
from perceptron_gui.explain.separability import Verdict
from perceptron_gui.explain.why import explain
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.seeds import Fan, fan_of
from perceptron_gui.session.document import Document
from perceptron_gui.session.job import Latest
from perceptron_gui.session.options import Options
from perceptron_gui.session.playback import Playback

_TRAINING = "Training many seeds…"


class Analysis(QObject):
    """The verdict, the advice and the fan of seeds. Each is about the frame's own run, or None."""

    changed = Signal()

    def __init__(
        self, parent: QObject, document: Document, playback: Playback, options: Options
    ) -> None:
        super().__init__(parent)
        self.verdict_job = Latest[Verdict](self)
        self.advice_job = Latest[Advice](self)
        self.fan_job = Latest[Fan](self)
        self._document, self._playback, self._options = document, playback, options
        for job in (self.verdict_job, self.advice_job, self.fan_job):
            job.finished.connect(self.changed)
        playback.frame_changed.connect(self._refresh)
        options.changed.connect(self._refresh)

    @property
    def verdict(self) -> Verdict | None:
        return self.verdict_job.result_for(self._playback.frame.run)

    @property
    def problem(self) -> str:
        """The reason why no verdict can be given, or "" if one can."""
        return self.verdict_job.problem

    @property
    def fan(self) -> Fan | None:
        """The final boundaries of many seeds. Until they come, a fan without lines says why."""
        job = self.fan_job
        if job.subject is not self._playback.frame.run:
            return None
        return job.result or Fan((), f"No fan. {job.problem}" if job.problem else _TRAINING)

    def advice(self) -> Advice | None:
        """Return the advice on the frame's run. The first call starts the trials that find it."""
        self._follow_advice(wanted=True)
        return self.advice_job.result_for(self._playback.frame.run)

    def take(self, offer: Offer) -> None:
        """Apply a remedy as one undoable edit, and go to the end of the run that it gives."""
        self._document.edit("Apply Remedy", offer.remedy.edit)
        self._playback.to_end()

    def _refresh(self) -> None:
        project, run = self._playback.frame.project, self._playback.frame.run

        def train_seeds(progress: Progress) -> Fan:
            # Weights carried over an edit are one seed's, so the fan leaves them out.
            return fan_of(Run.of(project), progress)

        work = partial(explain, run.data, run.settings)
        self.verdict_job.follow(run, work, self._options.wants_verdict)
        self._follow_advice(wanted=False)
        has_fan = Show.FAN in self._options.shown
        self.fan_job.follow(run if has_fan else None, train_seeds, has_fan)

    def _follow_advice(self, wanted: bool) -> None:
        frame, snapshot = self._playback.frame, self._playback.frame.snapshot
        end = snapshot if snapshot and snapshot.finished else None
        work = partial(advise, frame.project, self._playback.carried, end, FULL_BUDGET)
        # The run on screen goes first, so the trials wait for its first snapshot.
        self.advice_job.follow(frame.run, work, wanted and snapshot is not None)
