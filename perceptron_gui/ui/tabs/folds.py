"""Cross-validation."""

from perceptron_gui.base.errors import Progress
from perceptron_gui.document.project import Project
from perceptron_gui.plots.charts.small_charts import Histogram
from perceptron_gui.runs.cross_validation import MAX_TRAININGS, cross_validate
from perceptron_gui.session.session import Session
from perceptron_gui.text.numbers import percent
from perceptron_gui.ui.tabs.experiment import Experiment, Outcome, Work
from perceptron_gui.ui.widgets.controls import Count


class Folds(Experiment):
    def __init__(self, session: Session) -> None:
        self.folds = Count(
            "Each fold of the training points is tested once", 2, MAX_TRAININGS, 5, " folds"
        )
        self.repeats = Count("Each repeat deals the folds anew", 1, 10_000, 10, " times")
        self.folds.setAccessibleName("Folds")
        self.repeats.setAccessibleName("Repeats")
        chart = Histogram("Accuracy of each fold", "accuracy, %", "folds")
        super().__init__(session, "Cross-validation", chart, self.folds, self.repeats)

    def work(self) -> Work:
        folds, repeats = self.folds.value(), self.repeats.value()

        def validate(project: Project, progress: Progress) -> Outcome:
            data, settings = project.split.train, project.settings
            afresh = settings.without_given_start()
            result = cross_validate(data, afresh, folds, repeats, progress, project.automatic)
            sentence = (
                f"Mean accuracy {percent(result.mean)}, standard deviation {result.spread:.1%}, "
                f"over {len(result.scores):,} folds."
            )
            if settings.has_given_start:
                sentence += " Each started afresh, as the given weights may know the answers."
            return sentence, 100 * result.scores

        return validate
