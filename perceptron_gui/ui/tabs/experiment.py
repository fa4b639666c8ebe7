"""The experiments that make many runs, and sum them up in a sentence and a histogram."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QScrollArea, QWidget

from perceptron_gui.base.arrays import Floats
from perceptron_gui.base.errors import Progress
from perceptron_gui.document.project import Project
from perceptron_gui.plots.charts.small_charts import Histogram
from perceptron_gui.session.job import Latest
from perceptron_gui.session.session import Session
from perceptron_gui.ui.widgets.controls import Count, JobBar, button
from perceptron_gui.ui.widgets.layouts import STRETCH, column, label, row

Outcome = tuple[str, Floats]
Work = Callable[[Project, Progress], Outcome]


class Experiment(QWidget):
    """An experiment's controls and outcome. The outcome goes when the project changes."""

    def __init__(self, session: Session, title: str, chart: Histogram, *counts: Count) -> None:
        super().__init__()
        self.job, self.chart = Latest[Outcome](self), chart
        self.outcome = label(wrap=True)
        self.run = button("Run", f"{title}, with the current settings", self.start)
        self.bar = JobBar(self.job)
        self._document, self._counts = session.document, counts
        controls = row(*counts, self.run, STRETCH)
        self._rows = column(label(title, "heading"), controls, self.bar, self.outcome, chart)
        self.setLayout(self._rows)
        self.job.finished.connect(self._show)
        self._document.changed.connect(self._forget_if_edited)
        self._show()

    def work(self) -> Work:
        """Return the work to do, with the values that the fields have now."""
        raise NotImplementedError

    def start(self) -> None:
        for count in self._counts:
            count.interpretText()
        project = self._document.project
        self.job.compute(project, partial(self.work(), project), "Training")
        self._show()

    def _show(self) -> None:
        sentence, values = self.job.result or (self.job.problem, np.empty(0))
        self.outcome.setText(sentence)
        self.outcome.setVisible(bool(sentence))
        self.chart.setVisible(len(values) > 0)
        if len(values):
            self.chart.show_values(values)
        if self.job.result:
            # The new rows are laid out only on the next turn of the event loop.
            QTimer.singleShot(30, self, self._scroll_into_view)

    def _scroll_into_view(self) -> None:
        ancestor = self.parentWidget()
        while ancestor is not None and not isinstance(ancestor, QScrollArea):
            ancestor = ancestor.parentWidget()
        if ancestor is not None:
            ancestor.verticalScrollBar().setValue(self.y() + self.run.y() - 4)

    def _forget_if_edited(self) -> None:
        if self.job.subject is not self._document.project:
            self._forget()

    def _forget(self) -> None:
        self.job.forget()
        self._show()
