"""The proof companion, which follows the run in the background and shows it up to the cursor."""

import math
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from perceptron_gui.base.errors import InputError
from perceptron_gui.explain.convergence import ProofTrail, rule_obstacle
from perceptron_gui.learning.model import Outcome
from perceptron_gui.plots.charts.panes import Captioned
from perceptron_gui.plots.charts.proof_chart import Overview, RunChart
from perceptron_gui.plots.charts.proof_words import ProofWords
from perceptron_gui.runs.run import Run
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.job import Job
from perceptron_gui.session.session import Session
from perceptron_gui.text.numbers import counted

_FARTHEST_CROSSING = 5
"""A crossing past this many times the run's updates gets a chart of its own."""


class ProofPane(Captioned):
    def __init__(self, parent: QWidget | None, session: Session) -> None:
        self.overview, self.chart = Overview(), RunChart()
        super().__init__(parent, self.overview, self.chart)
        self.overview.hide()
        self.job = Job(self)
        self._playback, self._analysis = session.playback, session.analysis
        self._run: Run | None = None
        self._trail: ProofTrail | None = None
        self._refusal = ""
        session.playback.frame_changed.connect(self._follow)
        session.analysis.changed.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def _follow(self) -> None:
        if not self.isVisible():
            return
        frame, verdict = self._playback.frame, self._analysis.verdict
        if frame.run is not self._run:
            self._run, self._trail, self._refusal = frame.run, None, ""
            self.job.cancel()
        trail = self._trail
        reason = (
            frame.problem or rule_obstacle(frame.model) or self._analysis.problem or self._refusal
        )
        wanted = trail is None or (trail.outcome is None and frame.step > trail.last_step)
        if verdict and wanted and not (reason or self.job.busy):
            work = partial(ProofTrail.of, frame.run, verdict, frame.step)
            self.job.start(work, self._accept, self._refuse)
        self.chart.setVisible(not reason)
        if trail and not reason:
            self._show(trail, frame)
        else:
            self.overview.hide()
            self.chart.clear_run()
            self.caption.setText(reason or "Looking for the widest separator…")

    def _show(self, trail: ProofTrail, frame: Frame) -> None:
        proof, snapshot, ending = trail.proof, frame.snapshot, ""
        if snapshot and snapshot.finished:
            how = "ended" if snapshot.outcome is Outcome.CONVERGED else "cut short"
            ending = f"{how} after {counted(frame.updates, 'update')}"
        # Past the trail the range grows by leaps, since each change redraws the axes.
        reach = max(trail.updates, 3)
        reach *= 2 ** math.ceil(math.log2(max(frame.updates / reach, 1)))
        self.overview.setVisible(far := proof.crossing > _FARTHEST_CROSSING * reach)
        rows = trail.up_to(frame.updates, frame.model) if snapshot else trail.rows[:1]
        self.chart.show_run(proof, rows, ending, reach if far else max(proof.crossing, 1))
        if far:
            self.overview.show_bounds(proof, self.chart.view.right)
        words = ProofWords(proof)
        self.caption.setText(f"{words.argument}\n{words.figures}")

    def _accept(self, trail: ProofTrail) -> None:
        self._trail = trail
        self._follow()

    def _refuse(self, error: InputError) -> None:
        self._refusal = str(error)
        self._follow()
