"""One run repeated over many seeds."""

from functools import partial

import numpy as np

from perceptron_gui.base.errors import Progress
from perceptron_gui.document.project import Project
from perceptron_gui.document.scene import Show
from perceptron_gui.plots.charts.small_charts import Histogram
from perceptron_gui.runs import seeds
from perceptron_gui.runs.run import Run
from perceptron_gui.session.session import Session
from perceptron_gui.ui.tabs.experiment import Experiment, Outcome, Work
from perceptron_gui.ui.widgets.controls import Count, check_box


class Seeds(Experiment):
    def __init__(self, session: Session) -> None:
        hint = "How many seeds, counting up from the current one"
        self.seeds = Count(hint, 2, seeds.MAX_SEEDS, seeds.USUAL_SEEDS, " seeds")
        self.seeds.setAccessibleName("Seeds")
        chart = Histogram("Updates of each run, over the seeds", "updates", "runs")
        super().__init__(session, "Repeat over seeds", chart, self.seeds)
        self.new_points = check_box(
            "New points for each seed",
            "Each run generates its own points, and is tested on more from the same target",
            lambda _: self._forget(),
        )
        self._options = session.options
        self.fan = check_box(
            "Draw a fan of final boundaries",
            "Of the first seeds, on the points that are on the plane",
            partial(self._options.show, Show.FAN),
        )
        self._rows.insertWidget(2, self.new_points)
        self._rows.insertWidget(3, self.fan)
        self._options.changed.connect(self._tick_fan)
        self._document.changed.connect(self._offer_new_points)
        self._offer_new_points()

    def start(self) -> None:
        super().start()
        if not (self.new_points.isChecked() and self._document.project.generation):
            self._options.show(Show.FAN, True)

    def work(self) -> Work:
        count, new_points = self.seeds.value(), self.new_points.isChecked()

        def repeat(project: Project, progress: Progress) -> Outcome:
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
            updates = np.empty(0) if runs.identical else runs.updates.astype(np.float64)
            return " ".join(sentences), updates

        return repeat

    def _tick_fan(self) -> None:
        self.fan.setChecked(Show.FAN in self._options.shown)

    def _offer_new_points(self) -> None:
        self.new_points.setVisible(self._document.project.generation is not None)
