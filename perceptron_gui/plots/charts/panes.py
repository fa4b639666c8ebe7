"""What the panes beside the plane have in common."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QVBoxLayout, QWidget

from perceptron_gui.learning.step import Visit
from perceptron_gui.plots.paint.chart import Chart
from perceptron_gui.plots.paint.theme import LIGHT, Theme, tint
from perceptron_gui.session.frame import Frame

_LEAST_SIDE = 330
"""The pixels that a companion needs each way, before they are magnified."""


def fitting_scale(pane: QWidget, magnification: float, least_height: int = _LEAST_SIDE) -> float:
    """Return as much of the magnification as leaves room for the picture."""
    room = min(pane.width() / _LEAST_SIDE, pane.height() / least_height)
    return min(magnification, max(1.0, room))


class FittingChart(Chart):
    """A chart that is magnified no further than leaves room for what it draws."""

    least_height = _LEAST_SIDE
    _wanted_scale = 1.0

    def set_look(self, theme: Theme, magnification: float = 1.0) -> None:
        self._wanted_scale = magnification
        super().set_look(theme, fitting_scale(self, magnification, self.least_height))

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        # pyqtgraph sends None while the chart is still being built.
        wanted = self._wanted_scale
        if event and fitting_scale(self, wanted, self.least_height) != self.magnification:
            self.set_look(self.theme, wanted)


class PaintedPane(QWidget):
    """A pane without axes, which `draw` paints at a magnification that fits."""

    shows_hints = True

    def __init__(self, parent: QWidget, name: str) -> None:
        super().__init__(parent)
        self.theme, self._magnification = LIGHT, 1.0
        self.setAccessibleName(name)

    @property
    def scale(self) -> float:
        return fitting_scale(self, self._magnification)

    @property
    def room(self) -> QRectF:
        """All of the pane, in the pixels that `draw` uses."""
        return QRectF(0, 0, self.width() / self.scale, self.height() / self.scale)

    def draw(self, painter: QPainter) -> None:
        raise NotImplementedError

    def set_look(self, theme: Theme, magnification: float) -> None:
        self.theme, self._magnification = theme, magnification
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), tint(self.theme.paper))
            painter.scale(self.scale, self.scale)
            self.draw(painter)


def shown_visit(frame: Frame) -> Visit | None:
    """Return the visit of the step that is shown beat by beat, or else that of the last step."""
    return frame.shown_step.visit if frame.shown_step else None


class Captioned(QWidget):
    """Charts over a sentence that says what they show, or why they are not there."""

    shows_hints = True

    def __init__(self, parent: QWidget | None, *charts: Chart) -> None:
        super().__init__(parent)
        self._charts, self._theme, self._magnification = charts, LIGHT, 1.0
        self.caption = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.caption.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.caption.setContentsMargins(6, 0, 6, 2)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        for chart in charts:  # The last chart is the main one.
            chart.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            layout.addWidget(chart, 5 if chart is charts[-1] else 3)
        layout.addWidget(self.caption)

    def set_look(self, theme: Theme, magnification: float) -> None:
        self._theme, self._magnification = theme, magnification
        # It has its own colours, since an export's theme need not be the window's.
        self.caption.setStyleSheet(f"color: {theme.muted}; background: {theme.paper}")
        self._magnify()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if fitting_scale(self, self._magnification) != self._charts[0].magnification:
            self._magnify()

    def _magnify(self) -> None:
        scale, font = fitting_scale(self, self._magnification), QFont(self.font())
        for chart in self._charts:
            chart.set_look(self._theme, scale)
        font.setPointSizeF(font.pointSizeF() * scale)
        self.caption.setFont(font)
        # Room for two lines keeps the chart still while the sentence changes.
        self.caption.setMinimumHeight(2 * self.caption.fontMetrics().lineSpacing() + 4)
