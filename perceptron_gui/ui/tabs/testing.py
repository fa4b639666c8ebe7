"""The Test tab, which shows how the weights on screen do on points that they have not seen."""

from functools import partial

import numpy as np
from PySide6.QtCore import QModelIndex
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHeaderView, QWidget

from perceptron_gui.document import edits
from perceptron_gui.learning.evaluation import (
    OPTIMISTIC,
    Evaluation,
    Fit,
    evaluate,
    fit_in_words,
    fit_of,
)
from perceptron_gui.plots.charts.small_charts import SampleChart
from perceptron_gui.plots.paint.theme import tint
from perceptron_gui.session.session import Session
from perceptron_gui.text.names import short_names, shortened
from perceptron_gui.text.numbers import counted, percent
from perceptron_gui.ui.tabs.experiments import Folds
from perceptron_gui.ui.tabs.tab import BackgroundTab
from perceptron_gui.ui.widgets.controls import Count, Dropdown, button, table_view, tip
from perceptron_gui.ui.widgets.grid_model import BACKGROUND, DISPLAY, GridModel
from perceptron_gui.ui.widgets.layouts import STRETCH, column, holder, label, row, scrolled
from perceptron_gui.ui.widgets.look import Look

_MOST_ROWS = 8
_DIVERGED = "The run has diverged, so there are no weights to test."
_ABOUT_RMSE = "RMSE, the root mean squared error, is a typical miss in the targets’ own units."
_ABOUT_R2 = "R² is 1 for a perfect fit, and 0 for always answering these points’ mean."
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


class TestingTab(BackgroundTab[Evaluation | Fit]):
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
        self.share = Count("The share of the points to hold out", 1, 90, 20, " %")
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
        self.caveat, self.fit_details = label(wrap=True), label(role="muted", wrap=True)
        self._scores = holder(column(self.accuracy, self.caveat, self.fit_details, self._details))
        self.afresh = button("Start afresh", "Train anew, to the end", self._start_afresh)
        self.no_figure = holder(column(label(_NO_FIGURE, wrap=True), row(self.afresh, STRETCH)))
        parts = picker, self.no_figure, self._scores, self.folds, STRETCH
        self.setLayout(column(scrolled(column(*parts, margin=8))))
        self.folds.hide()
        self.show_problem("")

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
        self.compute(lambda _: fit_of(model, data) if data.targets else evaluate(model, data))

    def show_result(self, result: Evaluation | Fit) -> None:
        frame, kind = self.frame, "test" if self.frame.run.test else "training"
        tested = counted(result.tested, f"{kind} point")
        if isinstance(result, Evaluation):
            text = f"{percent(result.accuracy)} right: {result.right:,} of {tested}"
            self._show_confusion(result)
        else:
            text = f"{fit_in_words(result.rmse, result.r2)} on {tested}" if result.tested else ""
            self.fit_details.setText(_details_of(result, frame.run.data.target_names))
        if frame.keep != "last":
            text += f", by the {frame.kept_name}"
        if frame.project.test_share and kind == "training":
            text += ". None is held out: add points, then choose again."
        self.accuracy.setText(text if result.tested else "No points to test on yet.")
        best_epoch = frame.snapshot.best_epoch if frame.snapshot else 0
        self.caveat.setText(f"They are those of epoch {best_epoch:,}. {OPTIMISTIC}")
        self.caveat.setVisible(frame.keep == "best-test")
        self._details.setVisible(isinstance(result, Evaluation))
        self.fit_details.setVisible(isinstance(result, Fit))

    def _show_confusion(self, result: Evaluation) -> None:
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
        for part in (self.caveat, self.fit_details, self._details):
            part.hide()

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


def _details_of(fit: Fit, names: tuple[str, ...]) -> str:
    """Give each of several targets' figures, and say what the figures mean."""
    if not fit.tested:
        return ""
    own = [(name, fit.of_target(index)) for index, name in enumerate(names)] if names[1:] else []
    lines = [f"{shortened(n, 24)}: {fit_in_words(f.rmse, f.r2)}" for n, f in own]
    about_r2 = "There is no R², as the targets do not vary." if fit.r2 is None else _ABOUT_R2
    return "\n".join([*lines, f"{_ABOUT_RMSE} {about_r2}"])
