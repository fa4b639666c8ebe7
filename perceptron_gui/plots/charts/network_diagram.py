"""The diagram of a network, in which each unit is a small map of its output."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QImage, QPainter

from perceptron_gui.base.arrays import Floats
from perceptron_gui.plots.charts.network_flow import Unit, network_flow, plane_places
from perceptron_gui.plots.charts.panes import has_reached
from perceptron_gui.plots.charts.wiring import (
    above_remarks,
    draw_input,
    draw_remarks,
    draw_verdict,
    spaced,
    weight_pen,
)
from perceptron_gui.plots.paint.markers import class_marker, ring, stamp
from perceptron_gui.plots.paint.strokes import Key, draw_label, draw_legend
from perceptron_gui.plots.paint.theme import Theme, pen, tint
from perceptron_gui.session.frame import Beat, Frame
from perceptron_gui.text.names import short_names, shortened
from perceptron_gui.text.numbers import show

_MOST_UNITS = 12
_LEAST_ROW = 31
_LARGEST_MAP = 96
_LEAST_MAP_WITH_POINTS = 44
_MOST_POINTS = 8
_MOST_LABELLED_EDGES = 4
_NUMBERS_WIDTH = 84
_KEYS_HEIGHT = 20
_Align = Qt.AlignmentFlag


class NetworkDiagram:
    """The diagram of one frame, laid out within `box`."""

    def __init__(self, frame: Frame, box: QRectF, theme: Theme, too_fast: bool) -> None:
        self._frame, self._model, self._box, self._theme = frame, frame.model, box, theme
        room = int(box.height() - 76) // _LEAST_ROW
        self.flow = network_flow(frame, min(max(room, 2), _MOST_UNITS), too_fast)

    def draw(self, painter: QPainter) -> None:
        flow, theme, model = self.flow, self._theme, self._model
        line = QFontMetricsF(painter.font()).lineSpacing()
        draw_legend(painter, self._keys(), self._box.width(), theme)
        draw_remarks(painter, self._box, caption := self._caption(), theme)
        box = above_remarks(painter, self._box, caption)
        box.setTop(box.top() + _KEYS_HEIGHT)
        # Two units have room for their numbers over and under them; more have them beside.
        *hidden, outputs = flow.layers
        roomy = max(map(len, hidden)) <= 2
        named = max(len(model.features[feature]) for feature in flow.inputs) > 4
        left, right = 84 if named else 54, box.width() - 48
        inputs = dict(zip(flow.inputs, spaced(left, box, len(flow.inputs), 130), strict=True))
        senders = inputs
        placed: list[tuple[Unit, QRectF]] = []
        for depth, units in enumerate(hidden, start=1):
            x = left + (right - left) * depth / len(flow.layers)
            x -= 8 if roomy else 12 + _NUMBERS_WIDTH / 2
            squares = _squares(x, box, len(units), 3 * line + 14 if roomy else 3, roomy)
            self._draw_edges(painter, senders, units, squares, roomy)
            placed += zip(units, squares, strict=True)
            senders = {
                unit.index: QPointF(
                    square.right() + _NUMBERS_WIDTH * (not roomy), square.center().y()
                )
                for unit, square in placed[-len(units) :]
            }
        squares = _squares(right, box.adjusted(0, 0, 0, -line), len(outputs), 3 * line + 8, False)
        self._draw_edges(painter, senders, outputs, squares, roomy and len(outputs) == 1)
        for feature, at in inputs.items():
            name = model.settings.symbols.feature(model.features[feature])
            draw_input(painter, at, name, flow.inputs[feature], theme)
        for unit, square in placed:
            self._draw_hidden(painter, unit, square, roomy)
        for unit, square in zip(outputs, squares, strict=True):
            self._draw_output(painter, unit, square, roomy)

    def _keys(self) -> list[Key]:
        theme, visit = self._theme, self.flow.visit
        keys = [Key("weight > 0", pen(theme.accent, 3)), Key("< 0", pen(theme.wrong, 3))]
        if visit:
            row = self._frame.run.row_numbers[visit.point]
            when = "" if self._frame.beat else ", before update"
            keys.append(Key(f"row {row:,}{when}", ring(theme.ink, 4, 1.5)))
        return keys

    def _caption(self) -> str:
        model = self._model
        axes = " and ".join(
            shortened(model.settings.symbols.feature(model.features[axis]), 12)
            for axis in self._frame.project.shown_axes
        )
        maps = f"Each square maps a unit’s output over {axes}"
        if self.flow.remarks:
            return " · ".join([maps, *self.flow.remarks])
        return f"{maps}.\nMore purple means a higher h."

    def _draw_edges(
        self,
        painter: QPainter,
        starts: dict[int, QPointF],
        units: list[Unit],
        squares: list[QRectF],
        labelled: bool,
    ) -> None:
        edges = [
            (start, QPointF(square.left(), square.center().y()), float(unit.weights[1 + source]))
            for unit, square in zip(units, squares, strict=True)
            for source, start in starts.items()
        ]
        largest, few = max(abs(edge[2]) for edge in edges), len(edges) <= _MOST_LABELLED_EDGES
        for start, end, weight in edges:
            painter.setPen(weight_pen(weight, largest, self._theme, 0.85 if few else 0.55))
            painter.drawLine(start, end)
        if labelled and few:
            along = 0.42 if len(units) == 1 else 0.66  # The edges to two units cross halfway.
            for start, end, weight in edges:
                at = start + (end - start) * along
                draw_label(painter, at, show(weight, 3), self._theme.ink, self._theme)

    def _draw_hidden(self, painter: QPainter, unit: Unit, square: QRectF, roomy: bool) -> None:
        theme, activation = self._theme, self._model.settings.activation
        shares = (unit.response + 1) / 2 if activation == "tanh" else unit.response
        if activation == "relu":
            shares = shares / (shares.max() or 1.0)
        numbers = _numbers(unit)
        if roomy:
            self._draw_around(painter, square, f"bias {show(unit.weights[0], 3)}", numbers)
        else:
            card = square.adjusted(0, 0, _NUMBERS_WIDTH, 0)
            painter.setPen(pen(theme.line))
            painter.setBrush(tint(theme.paper))
            painter.drawRect(card)
            painter.setPen(pen(theme.ink))
            beside = card.adjusted(square.width() + 4, -9, 20, 9)
            painter.drawText(beside, _Align.AlignVCenter, numbers)
        self._draw_map(painter, square, _blend(shares, theme.paper, theme.pins[0], theme))

    def _draw_output(self, painter: QPainter, unit: Unit, square: QRectF, roomy: bool) -> None:
        theme, visit, model = self._theme, self.flow.visit, self._model
        colours = [theme.class_colour(style) for style in self._frame.project.styles]
        classes, numbers = short_names(model.classes, 10), _numbers(unit)
        if model.outputs > 1:
            low, high, title = theme.paper, colours[unit.index], classes[unit.index]
        else:
            low, high = colours
            title = f"bias {show(unit.weights[0], 3)}" if roomy else "output"
        self._draw_around(painter, square, title, numbers)
        self._draw_map(painter, square, _blend(unit.response, low, high, theme))
        if visit and model.outputs == 1 and has_reached(self._frame, Beat.SCORE):
            line = QFontMetricsF(painter.font()).lineSpacing()
            at = QPointF(square.center().x(), square.bottom() + 3 * line + 2)
            draw_label(painter, at, f"class {shortened(classes[visit.guess], 7)}", theme.ink, theme)
            if has_reached(self._frame, Beat.VERDICT):
                draw_verdict(painter, at + QPointF(0, line + 2), visit.guess != visit.truth, theme)

    def _draw_around(self, painter: QPainter, square: QRectF, over: str, under: str) -> None:
        theme, x = self._theme, square.center().x()
        line = QFontMetricsF(painter.font()).lineSpacing()
        draw_label(painter, QPointF(x, square.top() - line / 2 - 2), over, theme.muted, theme)
        below = square.bottom() + line * len(under.splitlines()) / 2 + 3
        draw_label(painter, QPointF(x, below), under, theme.ink, theme)

    def _draw_map(self, painter: QPainter, square: QRectF, image: QImage) -> None:
        frame, theme, data = self._frame, self._theme, self._frame.run.data
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(square, image)
        painter.setPen(pen(theme.muted))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(square)
        view = replace(self.flow.view, width=square.width(), height=square.height())

        def pixels(points: Floats) -> Floats:
            inside = view.pixels(*plane_places(frame, points)).clip(0, square.width())
            return np.asarray(inside + np.array([square.left(), square.top()]))

        marked = len(data) <= _MOST_POINTS and square.width() >= _LEAST_MAP_WITH_POINTS
        for label, style in enumerate(frame.project.styles if marked else ()):
            marker = replace(class_marker(style, theme, 3.6), outline_width=1)
            stamp(painter, marker, pixels(data.points[data.labels == label]))
        if visit := self.flow.visit:
            current = ring(theme.ink, 7 if marked else 3, 1.3)
            stamp(painter, current, pixels(data.points[[visit.point]]))


def _squares(x: float, box: QRectF, count: int, gap: float, large: bool) -> list[QRectF]:
    side = max(min(box.height() / count - gap, box.width() / 5 if large else 60, _LARGEST_MAP), 12)
    corner = QPointF(side, side) / 2
    return [QRectF(at - corner, at + corner) for at in spaced(x, box, count, side + gap + 20)]


def _numbers(unit: Unit) -> str:
    if unit.value is None:
        return unit.name
    value = f"{unit.name} = {_brief(unit.value)}"
    return value if unit.delta is None else f"{value}\nδ = {_brief(unit.delta)}"


def _brief(value: float) -> str:
    """Write three digits, or fewer where zeros or an exponent take up the room."""
    texts = [show(value, digits) for digits in (3, 2, 1)]
    return next((text for text in texts if len(text) <= 7), texts[-1])


def _blend(shares: Floats, low: str, high: str, theme: Theme) -> QImage:
    pixels = _ramp(low, high, theme.paper)[(255 * shares.clip(0, 1)).astype(np.uint8, order="C")]
    rows, columns = shares.shape
    return QImage(pixels.data, columns, rows, QImage.Format.Format_RGBA8888).copy()


@lru_cache(maxsize=32)
def _ramp(low: str, high: str, paper: str) -> NDArray[np.uint8]:
    """Return 256 colours from `low` to `high`. Between two classes they pass through `paper`."""
    first, last, blank = (np.array(tint(name).getRgb()) for name in (low, high, paper))
    middle = (first + last) / 2 if low == paper else blank
    stops = blank + 0.7 * (np.array([first, middle, last]) - blank)
    channels = [np.interp(np.arange(256), (0, 127.5, 255), channel) for channel in stops.T]
    return np.stack(channels, axis=-1).astype(np.uint8)
