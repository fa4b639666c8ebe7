"""A pair of axes around a canvas that subclasses paint."""

import html
from collections.abc import Callable, Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import (
    QFont,
    QFontMetricsF,
    QImage,
    QMouseEvent,
    QPainter,
    QPainterStateGuard,
    QWheelEvent,
)
from PySide6.QtWidgets import QFrame, QGraphicsWidget, QWidget

from perceptron_gui.document.scene import Bounds
from perceptron_gui.plots.paint.strokes import Key, draw_legend, draw_line, legend_layout
from perceptron_gui.plots.paint.theme import LIGHT, Theme, pen
from perceptron_gui.plots.paint.viewport import Viewport, multiples, round_number
from perceptron_gui.text.numbers import show

_USUAL_SHARE, _LARGEST_SHARE = 0.2, 0.4
"""The shares of the chart's height that the strip may take. Magnified text shrinks to the first."""
_MOST_TICKS = 10


class LegendStrip(QGraphicsWidget):
    """The strip above a chart that holds its legend."""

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


class _Axis(pg.AxisItem):
    def __init__(self, side: str) -> None:
        super().__init__(side, maxTickLength=3)
        self.whole = False
        self.suffix = ""
        """The text that follows each whole number."""
        self.ticked = True
        self.gap = 60.0
        self.magnification = 1.0
        self.names: tuple[str, ...] = ()
        """The names that are shown in place of 0, 1, 2 and so on."""
        self.enableAutoSIPrefix(False)
        self.setStyle(hideOverlappingLabels=True if side == "bottom" else 8, tickTextOffset=4)

    def tickSpacing(self, low: float, high: float, size: float) -> list[tuple[float, float]]:
        least = size / _MOST_TICKS if self.whole and not self.names else 0
        gap = max(self.gap * self.magnification, least)
        spacing = round_number(abs(high - low) * gap / max(size, gap))
        return [(max(spacing, 1) if self.whole else spacing, 0)]

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        return list(super().tickValues(low, high, size)) if self.ticked else []

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        if self.names:
            names = dict(enumerate(self.names))
            return [names.get(round(value), "") for value in values]
        if self.whole:
            return [_short_count(value) + self.suffix for value in values]
        return [show(round(value / spacing) * spacing, 12) for value in values]


class _Canvas(pg.ViewBox):
    def __init__(self, draw: Callable[[QPainter], None]) -> None:
        super().__init__(enableMouse=False, enableMenu=False, defaultPadding=0)
        self._draw = draw
        self.disableAutoRange()

    def paint(self, painter: QPainter, *_: object) -> None:
        with QPainterStateGuard(painter):
            self._draw(painter)


class Chart(pg.GraphicsLayoutWidget):
    """A chart whose ranges and axes pyqtgraph keeps, and whose `draw` paints all within them.

    `magnification` enlarges all that is drawn, so subclasses keep to one set of sizes.
    The legend has a strip above, which shrinks only when the ranges, size or subject change.
    """

    shows_hints = True

    def __init__(self, parent: QWidget | None, name: str) -> None:
        super().__init__(parent)
        self.theme = LIGHT
        self.magnification = 1.0
        self._names = ("", "")
        self._canvas = _Canvas(self._paint_canvas)
        self.strip = LegendStrip(self.ci, self._paint_legend)
        self._subject: object = object()
        self._framed: object = None
        self._roomed: list[Key] = []
        self.scene().sigPrepareForPaint.connect(self._fit_strip)
        self.x_axis, self.y_axis = _Axis("bottom"), _Axis("left")
        self.ci.addItem(self.y_axis, 0, 0)
        self.ci.addItem(self._canvas, 0, 1)
        self.ci.addItem(self.x_axis, 1, 1)
        self.ci.setContentsMargins(4, 8, 10, 4)
        self.ci.setSpacing(0)
        for axis in (self.x_axis, self.y_axis):
            axis.linkToView(self._canvas)
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)  # Dropped files are for the window.
        self.viewport().setAcceptDrops(False)
        Chart.set_look(self, LIGHT)

    def draw(self, painter: QPainter, view: Viewport) -> None:
        raise NotImplementedError

    def legend(self) -> list[Key]:
        return []

    def legend_room(self) -> list[Key]:
        """Return the keys to keep room for, so that the canvas stays still as they come and go."""
        return self.legend()

    def legend_subject(self) -> object:
        """Return a value that changes whenever all the keys may have."""
        return None

    @property
    def view(self) -> Viewport:
        (left, right), (bottom, top) = self._canvas.viewRange()
        size = self._canvas.size() / self.magnification
        return Viewport(left, right, bottom, top, max(size.width(), 1.0), max(size.height(), 1.0))

    @property
    def wanted_bounds(self) -> Bounds:
        """The ranges that were asked for. Equal scales may show more."""
        (left, right), (bottom, top) = self._canvas.targetRange()
        return float(left), float(right), float(bottom), float(top)

    @property
    def equal_scales(self) -> bool:
        return bool(self._canvas.state["aspectLocked"])

    def set_look(self, theme: Theme, magnification: float = 1.0) -> None:
        self.theme, self.magnification = theme, magnification
        self.setBackground(theme.paper)
        for axis in (self.x_axis, self.y_axis):
            axis.magnification = magnification
            axis.setTextPen(theme.muted)
            axis.setTickFont(self._axis_font())
            axis.label.setFont(self._axis_font())
        self._label_axes()
        self.refresh()

    def name_axes(self, x: str, y: str, ticked: bool = True) -> None:
        """Name the axes. Unless they are `ticked`, they have no lines, ticks or grid."""
        if (x, y, ticked) != (*self._names, self.x_axis.ticked):
            self._names = x, y
            self.x_axis.ticked = self.y_axis.ticked = ticked
            self._label_axes()

    def set_bounds(self, bounds: Bounds, equal_scales: bool = False) -> None:
        if bounds != self.wanted_bounds or equal_scales != self.equal_scales:
            self._canvas.setAspectLocked(equal_scales)
            self._canvas.setRange(xRange=bounds[:2], yRange=bounds[2:], padding=0)
            self.size_axes()
            self.refresh()

    def grid_spacing(self) -> tuple[float, float]:
        view, scale = self.view, self.magnification
        [(across, _)] = self.x_axis.tickSpacing(view.left, view.right, view.width * scale)
        [(up, _)] = self.y_axis.tickSpacing(view.bottom, view.top, view.height * scale)
        return across, up

    def refresh(self, *_: object) -> None:
        self._canvas.update()
        self.strip.update()

    def to_canvas(self, position: QPointF) -> QPointF:
        """Convert a position in the widget to the coordinates that `draw` uses."""
        return QPointF(position - self._canvas.scenePos()) / self.magnification

    # pyqtgraph's own mouse handling would pan, zoom and open menus.
    def mousePressEvent(self, event: QMouseEvent) -> None:
        event.ignore()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        event.ignore()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        event.ignore()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def _axis_font(self) -> QFont:
        font = QFont(self.font())
        font.setPointSizeF(font.pointSizeF() * self.magnification)
        return font

    def _label_axes(self) -> None:
        for axis, name in zip((self.x_axis, self.y_axis), self._names, strict=True):
            axis.setPen(self.theme.line if axis.ticked else self.theme.paper)
            short = name if len(name) <= 50 else name[:49] + "…"
            axis.setLabel(html.escape(short), color=self.theme.ink)
            axis.resizeEvent()  # Only this centres the new name.
        self.size_axes()

    def size_axes(self) -> None:
        """Give the axes room to spare, which keeps the canvas still as tick labels come and go."""
        metrics, view = QFontMetricsF(self._axis_font()), self.view
        line, digit = metrics.height(), metrics.horizontalAdvance("0")
        spacing = self.grid_spacing()[1]
        values = multiples(spacing, view.bottom, view.top)
        widths = map(metrics.horizontalAdvance, self.y_axis.tickStrings(values, 1, spacing))
        self.y_axis.picture = None
        x_name, y_name = (line + 2 if name else 0 for name in self._names)
        self.y_axis.setWidth(9 + y_name + (max(4 * digit, *widths, 0) if self.y_axis.ticked else 0))
        self.x_axis.setHeight(8 + x_name + (line if self.x_axis.ticked else 0))

    def _paint(self, painter: QPainter) -> None:
        view, scale = self.view, self.magnification
        painter.scale(scale, scale)
        painter.setClipRect(view.rect, Qt.ClipOperation.IntersectClip)
        painter.setFont(self.font())
        if self.x_axis.ticked:
            (across, up), stroke = self.grid_spacing(), pen(self.theme.grid)
            xs, ys = multiples(across, view.left, view.right), multiples(up, view.bottom, view.top)
            columns, rows = view.to_pixels(np.array(xs), np.array(ys))
            for x in columns.tolist():
                draw_line(painter, QPointF(x, 0), QPointF(x, view.height), stroke)
            for y in rows.tolist():
                draw_line(painter, QPointF(0, y), QPointF(view.width, y), stroke)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.draw(painter, view)

    def _paint_legend(self, painter: QPainter) -> None:
        """Draw the keys that the strip has room for."""
        strip, width = self.strip, self.ci.size().width() / self.strip.magnification
        lowest = (strip.size().height() + 1) / strip.magnification
        placed = legend_layout(QFontMetricsF(strip.font()), self.legend(), width)
        keys = [key for key, _, box in placed if box.bottom() <= lowest]
        draw_legend(painter, keys, width, self.theme)

    def _fit_strip(self) -> None:
        """Size the legend's strip. This runs just before each painting, on screen or off."""
        subject = self.legend_subject()
        if subject != self._subject:
            self._subject, self._framed = subject, None
            # Some keys are known only by drawing, and an export is painted just once.
            nowhere = QImage(1, 1, QImage.Format.Format_RGB32)
            with QPainter(nowhere) as painter:
                self._paint(painter)
        framed = self.wanted_bounds, self.size(), self.magnification, self.font()
        anew, self._framed = framed != self._framed, framed
        keys, before = self.legend_room(), self._roomed
        if anew or keys != before:
            self._roomed = list(keys)
            self.strip.setFont(self.font())
            if self.strip.make_room(keys, self.magnification, may_shrink=anew):
                self.ci.layout.activate()

    def _paint_canvas(self, painter: QPainter) -> None:
        self._paint(painter)
        if (keys := self.legend_room()) != self._roomed and self.strip.must_grow_for(keys):
            self.refresh()


def _short_count(value: float) -> str:
    for least, unit, suffix in ((1e9, 1e9, "G"), (1e6, 1e6, "M"), (1e4, 1e3, "k")):
        if value >= least:
            return show(value / unit, 4) + suffix
    return show(value)
