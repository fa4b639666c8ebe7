"""The Test tab, which shows how the weights on screen do on points that they have not seen."""

from functools import partial

import numpy as np
from PySide6.QtCore import QModelIndex
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHeaderView, QWidget

from perceptron_gui.document import edits
from perceptron_gui.learning.evaluation import Evaluation, evaluate
from perceptron_gui.plots.charts.small_charts import SampleChart
from perceptron_gui.plots.paint.theme import tint
from perceptron_gui.session.session import Session
from perceptron_gui.text.names import short_names
from perceptron_gui.text.numbers import counted, percent
from perceptron_gui.ui.tabs.experiments import Folds
from perceptron_gui.ui.tabs.tab import BackgroundTab
from perceptron_gui.ui.widgets.controls import Count, Dropdown, button, table_view, tip
from perceptron_gui.ui.widgets.grid_model import BACKGROUND, DISPLAY, GridModel
from perceptron_gui.ui.widgets.layouts import STRETCH, column, holder, label, row, scrolled
from perceptron_gui.ui.widgets.look import Look

_MOST_ROWS = 8
_DIVERGED = "The run has diverged, so there are no weights to test."
_NO_FIGURE = (
    "This run starts from given weights or counts, which may have learnt from the held-out points. "
    "Those cannot test it fairly."
)


class _ConfusionGrid(GridModel):
    def __init__(self, parent: QWidget, look: Look) -> None:
        super().__init__(parent)
        self.result: Evaluation | None = None
        self._look = look

    def cell(self, row: int, column: int, role: int) -> object:
        count = 0 if self.result is None else int(self.result.confusion[row, column])
        if role == BACKGROUND and count:
            return tint(self._look.theme.good if row == column else self._look.theme.wrong, 0.16)
        return f"{count:,}" if role == DISPLAY else None


class TestingTab(BackgroundTab[Evaluation]):
    def __init__(self, session: Session, look: Look, choose_file: QAction) -> None:
        super().__init__(session, look)
        self._choose_file = choose_file
        sources = {
            "train": "the training points",
            "share": "points held out",
            "file": "a test file…",
            "folds": "each fold in turn (cross-validation)",
        }
        self.source = Dropdown("Test points never influence training", self._choose_source, sources)
        self.source.setAccessibleName("Test on")
        self.share = Count("The share of each class to hold out", 1, 90, 20, " %")
        self.share.setAccessibleName("Share to hold out")
        self.share.valueChanged.connect(self.hold_out)
        self.accuracy = label(role="heading", wrap=True)
        self.grid = _ConfusionGrid(self, look)
        self.matrix = table_view("Confusion matrix", self.grid)
        self.matrix.setSelectionMode(self.matrix.SelectionMode.SingleSelection)
        self.matrix.setToolTip(tip("Click a cell to select its points"))
        self.matrix.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.matrix.horizontalHeader().setMinimumSectionSize(64)
        self.matrix.clicked.connect(self._select)
        self.matrix.activated.connect(self._select)
        self.samples = SampleChart(self)
        self.folds = Folds(session)
        picker = row(label("Test on"), self.source, self.share, growing=self.source)
        key = label("Rows are true classes, columns predicted ones.", "muted", wrap=True)
        self._details = holder(column(self.matrix, key, self.samples))
        self._scores = holder(column(self.accuracy, self._details))
        self.afresh = button("Start afresh", "Train anew, to the end", self._start_afresh)
        self.no_figure = holder(column(label(_NO_FIGURE, wrap=True), row(self.afresh, STRETCH)))
        parts = picker, self.no_figure, self._scores, self.folds, STRETCH
        self.setLayout(column(scrolled(column(*parts, margin=8))))
        self.folds.hide()

    def cross_validate(self) -> None:
        self._choose_source("folds")
        self.folds.start()

    def refresh(self) -> None:
        frame, project = self.frame, self.frame.project
        self.no_figure.setVisible(self.folds.isHidden() and project.may_know_test_points)
        self._scores.setVisible(self.folds.isHidden() and not project.may_know_test_points)
        if not self.folds.isHidden():
            self.source.show_value("folds")
            self.share.hide()
            return
        self.source.show_value(
            "file" if project.test_file is not None else "share" if project.test_share else "train"
        )
        self.share.setVisible(bool(project.test_share))
        if project.test_share:
            self.share.show_value(round(100 * project.test_share))
        if trouble := frame.problem or (_DIVERGED if frame.diverged else ""):
            self.job.cancel()
            self.show_problem(trouble)
            return
        model, data = frame.kept, frame.run.test or frame.run.data
        self.compute(lambda _: evaluate(model, data))

    def show_result(self, result: Evaluation) -> None:
        project = self.frame.project
        kind, keep = "test" if self.frame.run.test else "training", project.settings.keep
        tested = counted(result.tested, f"{kind} point")
        text = f"{percent(result.accuracy)} right: {result.right:,} of {tested}"
        if keep != "last":
            text += f", by the {keep} weights"
        if project.test_share and kind == "training":
            text += ". None is held out: add points, then choose again."
        self.accuracy.setText(text if result.tested else "No points to test on yet.")
        self._details.show()
        self.grid.result = result
        names = short_names(result.classes, 12)
        self.grid.reshape(names, names)
        rows = (
            min(len(result.classes), _MOST_ROWS) * self.matrix.verticalHeader().defaultSectionSize()
        )
        bar = 12 if len(result.classes) > 4 else 2
        self.matrix.setFixedHeight(rows + self.matrix.horizontalHeader().sizeHint().height() + bar)
        self.samples.show_classes(names, result.truth, result.guesses)

    def _start_afresh(self) -> None:
        start = self.frame.project.settings.without_given_start().init
        self.session.playback.try_settings({"init": start, "alpha": None})

    def show_problem(self, problem: str) -> None:
        self.accuracy.setText(problem)
        self._details.hide()

    def _select(self, index: QModelIndex) -> None:
        result, split = self.grid.result, self.frame.project.split
        rows = split.test_rows if split.test else split.train_rows
        if result is not None and len(rows) == len(result.truth):
            cell = (result.truth == index.row()) & (result.guesses == index.column())
            self.session.document.select(rows[np.flatnonzero(cell)])

    def _choose_source(self, source: str) -> None:
        self.folds.setVisible(source == "folds")
        if source == "file":
            self._choose_file.trigger()
        elif source != "folds":
            self.hold_out(self.share.value() if source == "share" else 0)
        self.refresh()

    def hold_out(self, percent: int) -> None:
        self.folds.hide()
        playback, project = self.session.playback, self.frame.project
        if percent / 100 == project.test_share and bool(percent) == bool(project.split.test):
            return
        was_trained = bool(self.frame.step and self.frame.snapshot and self.frame.snapshot.finished)
        self.session.document.edit(
            "Choose Test Points", partial(edits.hold_out, share=percent / 100)
        )
        if was_trained:
            playback.to_end()
