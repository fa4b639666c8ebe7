"""Many runs in the background, summed up by a sentence and a histogram."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QScrollArea, QWidget

from perceptron_gui.base.arrays import Floats
from perceptron_gui.base.errors import InputError, Progress
from perceptron_gui.document.project import Project
from perceptron_gui.plots.charts.small_charts import Histogram
from perceptron_gui.session.job import Job
from perceptron_gui.session.session import Session
from perceptron_gui.ui.widgets.controls import Count, JobBar, button
from perceptron_gui.ui.widgets.layouts import STRETCH, column, label, row

Outcome = tuple[str, Floats]
Work = Callable[[Project, Progress], Outcome]


class Experiment(QWidget):
    """Its outcome goes when the project changes, since it would no longer be true of it."""

    def __init__(self, session: Session, title: str, chart: Histogram, *counts: Count) -> None:
        super().__init__()
        self.job, self.chart = Job(self), chart
        self.outcome = label(wrap=True)
        self.run = button("Run", f"{title}, with the current settings", self.start)
        self.bar = JobBar(self.job)
        self._document, self._counts = session.document, counts
        self._project: Project | None = None
        controls = row(*counts, self.run, STRETCH)
        self._rows = column(label(title, "heading"), controls, self.bar, self.outcome, chart)
        self.setLayout(self._rows)
        self._document.changed.connect(self._forget)
        self._clear()

    def work(self) -> Work:
        """What to do, with the values of the fields as they are now."""
        raise NotImplementedError

    def start(self) -> None:
        for count in self._counts:
            count.interpretText()
        self._project = project = self._document.project
        self._clear()
        self.job.start(partial(self.work(), project), self._show, self._refuse, "Training")

    def _show(self, outcome: Outcome) -> None:
        sentence, values = outcome
        self._say(sentence)
        if len(values):
            self.chart.show()
            self.chart.show_values(values)
        # The new rows are laid out only on the next turn of the event loop.
        QTimer.singleShot(30, self, self._scroll_into_view)

    def _scroll_into_view(self) -> None:
        ancestor = self.parentWidget()
        while ancestor is not None and not isinstance(ancestor, QScrollArea):
            ancestor = ancestor.parentWidget()
        if ancestor is not None:
            ancestor.verticalScrollBar().setValue(self.y() + self.run.y() - 4)

    def _refuse(self, error: InputError) -> None:
        self._say(str(error))

    def _say(self, sentence: str) -> None:
        self.outcome.setText(sentence)
        self.outcome.setVisible(bool(sentence))

    def _forget(self) -> None:
        if self._project is not self._document.project:
            self._discard()

    def _discard(self) -> None:
        self.job.cancel()
        self._clear()

    def _clear(self) -> None:
        self._say("")
        self.chart.hide()
