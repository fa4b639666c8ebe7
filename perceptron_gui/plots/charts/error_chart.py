"""The chart of errors and losses per epoch: its axes, its cursor, and clicks on it."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QWidget

from perceptron_gui.explain.advice.overfitting import turning_epoch
from perceptron_gui.plots.charts.count_curves import CountCurves
from perceptron_gui.plots.charts.curves import Envelopes
from perceptron_gui.plots.charts.loss_curves import LossAxis, LossCurves
from perceptron_gui.plots.charts.panes import FittingChart
from perceptron_gui.plots.paint.strokes import Key, draw_line, draw_sentence
from perceptron_gui.plots.paint.theme import Theme, pen
from perceptron_gui.plots.paint.viewport import Viewport, round_number
from perceptron_gui.plots.picture import Picture

_LEAPS = 1, 1.5, 2, 3, 4, 5, 6, 8, 10
_PIXELS_PER_LOSS_TICK = 17


class ErrorChart(FittingChart):
    least_height = 130
    step_chosen = Signal(object)

    def __init__(self, parent: QWidget | None, picture: Picture, standalone: bool = False) -> None:
        self._standalone = standalone
        """Whether the chart has no title, and so names its axes."""
        self.lowest_epoch = 0
        """The epoch whose test loss is marked as the lowest, or else 0."""
        self.loss_axis = LossAxis()
        self._turning = 0
        self._picture = picture
        self._envelopes = Envelopes()
        self._drawn: object = None
        self._cursor_drawn: object = None
        super().__init__(parent, "Errors per epoch")
        self.x_axis.whole = True
        self.x_axis.gap, self.y_axis.gap = 45, 24
        self.ci.addItem(self.loss_axis, 0, 2)
        self.setMinimumHeight(110)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.show_picture(picture)

    def show_picture(self, picture: Picture) -> None:
        self._picture, frame, snapshot = picture, picture.frame, picture.frame.snapshot
        self._envelopes = Envelopes(self._envelopes)
        self.counts = counts = CountCurves(picture, self.theme, self._envelopes)
        self.losses = LossCurves(picture, self.theme, self._envelopes)
        self.y_axis.suffix = "" if frame.run.test is None else "%"
        epochs, kept = (snapshot.history.epochs, snapshot.best_epoch) if snapshot else (0, 0)
        # Most frames move the cursor by less than a pixel, and finish no epoch.
        drawn = frame.run, epochs, picture.pinned, frame.diverged, self._extent()
        if drawn != self._drawn:
            self._turning = turning_epoch(snapshot, epochs) if snapshot else 0
            self.fit()
        self.lowest_epoch = self._turning or kept
        cursor = self._cursor_pixel(), counts.mistakes_so_far, len(counts.pocket_stairs), kept
        if (drawn, cursor) != (self._drawn, self._cursor_drawn):
            self._drawn, self._cursor_drawn = drawn, cursor
            self.refresh()

    @property
    def remark(self) -> str:
        """Why there is no curve, although the run is over."""
        snapshot = self._picture.frame.snapshot
        if snapshot and snapshot.divergence and not snapshot.history.epochs:
            return f"{snapshot.ending}, before the first epoch was over."
        return ""

    def _cursor_pixel(self) -> int | None:
        if (snapshot := self._picture.frame.snapshot) and snapshot.step:
            return round(self.view.point(snapshot.step / snapshot.epoch_steps, 0).x())
        return None

    def _extent(self) -> tuple[float, float]:
        """Return the epochs and height to show. They grow by leaps, as a change redraws axes."""
        snapshot = self._picture.frame.snapshot
        begun = math.ceil(snapshot.step / snapshot.epoch_steps) if snapshot else 0
        return (
            round_number(max(5, begun, self._envelopes.epochs), _LEAPS),
            round_number(math.ceil(self.counts.highest - 1e-9), _LEAPS),
        )

    def fit(self) -> None:
        (epochs, highest), scale, name = self._extent(), self.losses.scale(), ""
        # With no wrong points to count, the loss has the chart to itself.
        if is_numeric := bool(self._picture.frame.run.data.targets):
            highest = scale.high - scale.low
            name = self.losses.curves[0].unit.name + " (log)" * scale.logarithmic
        self.y_axis.whole = scale.logarithmic or not is_numeric
        names = scale.decades() if is_numeric else ()
        if names != self.y_axis.names:
            self.y_axis.names = names
            self.size_axes()
        if self._standalone and not is_numeric:
            name = "points" if self._picture.frame.run.test is None else "share of points"
        self.name_axes("epoch" * self._standalone, name)
        self.loss_axis.loss_scale, self.loss_axis.highest = scale, highest
        self._label_loss_axis(is_shown=bool(self.losses.curves) and not is_numeric)
        below = 0.02 if is_numeric else 0.06
        self.set_bounds((0.0, epochs * 1.03, -below * highest, 1.08 * highest))
        self.loss_axis.setRange(self.view.bottom, self.view.top)

    def _label_loss_axis(self, is_shown: bool) -> None:
        gaps = min(self.view.height / _PIXELS_PER_LOSS_TICK, 8)
        if self.loss_axis.relabel(is_shown, gaps, self.theme, self._axis_font()):
            self.ci.setContentsMargins(4, 8, 2 if is_shown else 10, 4)
            self.ci.layout.activate()  # The legend wraps to the width that is left.

    def set_look(self, theme: Theme, magnification: float = 1.0) -> None:
        super().set_look(theme, magnification)
        self._drawn = None
        self.show_picture(self._picture)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self._drawn:
            self.fit()

    def legend(self) -> list[Key]:
        return self.counts.keys() + self.losses.keys()

    def draw(self, painter: QPainter, view: Viewport) -> None:
        if (x := self._cursor_pixel()) is not None:
            stroke = pen(self.theme.ink, 1.2, opacity=0.6)
            draw_line(painter, QPointF(x, 0), QPointF(x, view.height), stroke)
        self.counts.draw(painter, view)
        self.losses.draw(painter, view, self.loss_axis)
        if self.lowest_epoch:
            self.losses.mark_lowest(painter, view, self.loss_axis, self.lowest_epoch)
        if self.remark:
            box = QRectF(view.width / 5, 0, view.width * 3 / 4, view.height)
            draw_sentence(painter, box, self.remark, self.theme.ink)
        else:
            self.counts.draw_epoch_so_far(painter, view)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if snapshot := self._picture.frame.snapshot:
            epoch, _ = self.view.to_data(self.to_canvas(event.position()).x(), 0)
            nearest = min(max(round(epoch), 0), snapshot.history.epochs)
            self.step_chosen.emit(nearest * snapshot.epoch_steps)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons():
            self.mousePressEvent(event)
