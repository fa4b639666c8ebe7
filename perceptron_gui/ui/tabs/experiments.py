"""The experiments that make many runs, and sum them up in a sentence and a histogram."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QScrollArea, QWidget

from perceptron_gui.base.arrays import Floats
from perceptron_gui.base.errors import Progress
from perceptron_gui.document.project import Project
from perceptron_gui.document.scene import Show
from perceptron_gui.learning.evaluation import fit_in_words
from perceptron_gui.plots.charts.small_charts import Histogram
from perceptron_gui.runs import seeds
from perceptron_gui.runs.cross_validation import (
    FOLDS_KEEP_THE_LAST,
    MAX_TRAININGS,
    cross_fit,
    cross_validate,
)
from perceptron_gui.runs.run import Run
from perceptron_gui.session.job import Latest
from perceptron_gui.session.session import Session
from perceptron_gui.text.numbers import percent, show
from perceptron_gui.ui.widgets.controls import Count, JobBar, button, check_box
from perceptron_gui.ui.widgets.layouts import STRETCH, column, label, row

Summary = tuple[str, Floats]
Work = Callable[[Project, Progress], Summary]


class Experiment(QWidget):
    """An experiment's controls and outcome. The outcome goes when the project changes."""

    measures: tuple[tuple[str, str], tuple[str, str]]
    """The chart's name and that of its axis: for classes, and for numeric targets."""

    def __init__(self, session: Session, title: str, counted: str, *counts: Count) -> None:
        super().__init__()
        self.job, self.chart = Latest[Summary](self), (chart := Histogram(counted))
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
            is_numeric = self._document.project.data.targets is not None
            self.chart.show_values(values, *self.measures[is_numeric], whole=not is_numeric)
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


class Folds(Experiment):
    """Cross-validation of the training points."""

    measures = ("Accuracy of each fold", "accuracy, %"), ("RMSE of each fold", "RMSE")

    def __init__(self, session: Session) -> None:
        self.folds = Count(
            "Each fold of the training points is tested once", 2, MAX_TRAININGS, 5, " folds"
        )
        self.repeats = Count("Each repeat deals the folds anew", 1, 10_000, 10, " times")
        self.folds.setAccessibleName("Folds")
        self.repeats.setAccessibleName("Repeats")
        super().__init__(session, "Cross-validation", "folds", self.folds, self.repeats)

    def work(self) -> Work:
        folds, repeats = self.folds.value(), self.repeats.value()

        def validate(project: Project, progress: Progress) -> Summary:
            data, settings = project.split.train, project.settings
            afresh = settings.without_given_start()
            task = data, afresh, folds, repeats, progress, project.automatic
            if data.targets:
                fit = cross_fit(*task)
                values, pooled = fit.scores, f" All together: {fit_in_words(fit.rmse, fit.r2)}."
                mean, spread = f"RMSE {show(fit.mean, 4)}", show(fit.spread, 3)
            else:
                result = cross_validate(*task)
                values, pooled = 100 * result.scores, ""
                mean, spread = f"accuracy {percent(result.mean)}", f"{result.spread:.1%}"
            sentence = (
                f"Mean {mean}, standard deviation {spread}, over {len(values):,} folds.{pooled}"
            )
            if settings.keep == "best-test":
                sentence += f" {FOLDS_KEEP_THE_LAST}"
            if settings.has_given_start:
                sentence += " Each started afresh, as the given weights may know the answers."
            return sentence, values

        return validate


class Seeds(Experiment):
    """The same run, repeated over many seeds."""

    measures = (
        ("Updates of each run, over the seeds", "updates"),
        ("Training RMSE of each run, over the seeds", "training RMSE"),
    )

    def __init__(self, session: Session) -> None:
        hint = "How many seeds, counting up from the current one"
        self.seeds = Count(hint, 2, seeds.MAX_SEEDS, seeds.USUAL_SEEDS, " seeds")
        self.seeds.setAccessibleName("Seeds")
        super().__init__(session, "Repeat over seeds", "runs", self.seeds)
        self.new_points = check_box(
            "New points for each seed",
            "Each run generates its own points, and is tested on more from the same target",
            lambda _: self._forget(),
        )
        self._options = session.options
        self.fan = check_box(
            "",
            "Of the first seeds, on the points that are on the plane",
            partial(self._options.show, Show.FAN),
        )
        self._rows.insertWidget(2, self.new_points)
        self._rows.insertWidget(3, self.fan)
        self._options.changed.connect(self._follow)
        self._document.changed.connect(self._follow)
        self._follow()

    def start(self) -> None:
        super().start()
        if not (self.new_points.isChecked() and self._document.project.generation):
            self._options.show(Show.FAN, True)

    def work(self) -> Work:
        count, new_points = self.seeds.value(), self.new_points.isChecked()

        def repeat(project: Project, progress: Progress) -> Summary:
            if new_points and project.generation is not None:
                runs = seeds.repeat_on_new_points(project, count, progress)
                sentences = [*runs.sentences(), seeds.new_points_sentence(project)]
            else:
                runs = seeds.repeat_run(Run.of(project), count, progress)
                sentences = runs.sentences()
                if project.may_know_test_points:
                    sentences.append(
                        "There is no test error, as the given weights may know the held-out points."
                    )
            values = runs.training_errors if project.data.targets else runs.updates.astype(float)
            return " ".join(sentences), np.empty(0) if values is None or runs.identical else values

        return repeat

    def _follow(self) -> None:
        drawn = "fits" if self._document.project.data.targets else "boundaries"
        self.fan.setText(f"Draw a fan of final {drawn}")
        self.fan.setChecked(Show.FAN in self._options.shown)
        self.new_points.setVisible(self._document.project.generation is not None)
