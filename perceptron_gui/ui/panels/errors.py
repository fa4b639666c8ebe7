"""The errors of each epoch, under their title."""

from perceptron_gui.plots.charts.error_chart import ErrorChart
from perceptron_gui.plots.picture import Picture
from perceptron_gui.runs.run import Run
from perceptron_gui.session.session import Session
from perceptron_gui.ui.tabs.tab import Tab
from perceptron_gui.ui.widgets.controls import scale_font, tip
from perceptron_gui.ui.widgets.layouts import column, label
from perceptron_gui.ui.widgets.look import Look

_OF_CLASSES = (
    "Mistakes during the epoch are points that triggered the rule while the weights were moving. "
    "Wrong after the epoch are points that its final weights misclassify. "
    "With test points, each curve is a share of its own set. "
)
_OF_SQUARES = "The loss is a point’s Σ(t − o)², with no ½, as the mean over the points. "
_OF_CHANCES = "The loss is a point’s cross-entropy, as the mean over the points. "
_OF_NUMBERS = "The loss is shown as the RMSE: the root of the mean of (t − o)² after each epoch. "


def _hint(run: Run) -> str:
    settings, loss = run.settings, ""
    if settings.has_squared_loss:
        loss = _OF_NUMBERS if settings.targets else _OF_SQUARES
    elif settings.rule_for(len(run.data.classes)).has_loss:
        loss = _OF_CHANCES
    decay = "Weight decay is not counted in it. " if loss and settings.l2 else ""
    return f"{'' if settings.targets else _OF_CLASSES}{loss}{decay}Click to go to an epoch."


class ErrorsPanel(Tab):
    def __init__(self, session: Session, look: Look) -> None:
        super().__init__(session, look, session.picture_changed)
        self.chart = ErrorChart(self, Picture.of(session))
        self._named_for: Run | None = None
        self.chart.step_chosen.connect(session.playback.seek)
        self._title = label("Errors per epoch", "heading")
        self._title.setContentsMargins(5, 4, 0, 0)
        self.setLayout(column(self._title, self.chart, spacing=0, margin=3))
        look.changed.connect(self._restyle)
        self._restyle()

    def magnify(self, factor: float) -> None:
        scale_font(self._title, factor)
        self.chart.set_look(self.look.theme, factor)

    def _restyle(self) -> None:
        self.magnify(self.chart.magnification)

    def refresh(self) -> None:
        if (run := self.frame.run) is not self._named_for:
            self._named_for = run
            self._title.setText("Loss per epoch" if run.data.targets else "Errors per epoch")
            self.chart.setToolTip(tip(_hint(run)))
        self.chart.show_picture(Picture.of(self.session))
