"""The strip above a chart that holds its legend."""

from collections.abc import Callable, Sequence

from PySide6.QtGui import QFontMetricsF, QPainter, QPainterStateGuard
from PySide6.QtWidgets import QGraphicsWidget

from perceptron_gui.plots.paint.strokes import Key, legend_layout

_USUAL_SHARE, _LARGEST_SHARE = 0.2, 0.4
"""The shares of the chart's height that the strip may take. Magnified text shrinks to the first."""


class LegendStrip(QGraphicsWidget):
    def __init__(self, chart: QGraphicsWidget, draw: Callable[[QPainter], None]) -> None:
        super().__init__(chart)
        self.magnification = 1.0
        self._chart, self._draw = chart, draw
        self.setZValue(1)  # Some keys are known only once the canvas has been painted.
        self.resize(0, 0)

    def make_room(self, keys: Sequence[Key], magnification: float, may_shrink: bool) -> bool:
        """Resize the strip to hold the keys, and return whether it had to change."""
        size, scale = self._chart.size(), magnification if may_shrink else self.magnification
        while scale > 1 and self._height_of(keys, scale) > _USUAL_SHARE * size.height():
            scale = max(1.0, scale * 0.93)
        height = self._allowed_height(keys, scale)
        height = height if may_shrink else max(height, round(self.size().height()))
        if (scale, size.width(), height) == (self.magnification, *self.size().toTuple()):
            return False
        self.magnification = scale
        self.resize(size.width(), height)
        # pyqtgraph's method of this name sets the margins of the layout within these.
        QGraphicsWidget.setContentsMargins(self._chart, 0, height, 0, 0)
        return True

    def must_grow_for(self, keys: Sequence[Key]) -> bool:
        return self._allowed_height(keys, self.magnification) > round(self.size().height())

    def paint(self, painter: QPainter, *_: object) -> None:
        with QPainterStateGuard(painter):
            painter.scale(self.magnification, self.magnification)
            painter.setFont(self.font())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._draw(painter)

    def _allowed_height(self, keys: Sequence[Key], scale: float) -> int:
        most = _LARGEST_SHARE * self._chart.size().height()
        return round(min(self._height_of(keys, scale), most))

    def _height_of(self, keys: Sequence[Key], scale: float) -> float:
        width = self._chart.size().width() / scale
        placed = legend_layout(QFontMetricsF(self.font()), keys, width)
        return placed[-1][2].bottom() * scale if placed else 0.0
