"""Lines, arrows and labels, in pixels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QFontMetricsF,
    QLinearGradient,
    QPainter,
    QPainterPath,
    QPen,
    QPolygonF,
)

from perceptron_gui.base.arrays import Floats
from perceptron_gui.geometry.regions import thinned
from perceptron_gui.plots.paint.markers import Marker, stamp_one
from perceptron_gui.plots.paint.theme import Theme, pen, tint

_SWATCH = 20.0
_GAP = 12.0
_INSET = 5.0
_CENTRE = Qt.AlignmentFlag.AlignCenter


@dataclass(frozen=True, slots=True)
class Key:
    """An entry of a legend. A swatch of several colours fades from one to the next."""

    text: str
    swatch: QPen | Marker | tuple[str, ...] | None = None
    marker: Marker | None = None
    """The shape that lies on the line of the swatch."""


def polygon(corners: Floats) -> QPolygonF:
    if not len(corners):  # pyqtgraph cannot fill an empty buffer.
        return QPolygonF()
    shape: QPolygonF = pg.functions.arrayToQPolygonF(corners[:, 0], corners[:, 1])
    return shape


def fill_rings(painter: QPainter, rings: Sequence[Floats], colour: str, opacity: float) -> None:
    path = QPainterPath()
    for corners in rings:
        path.addPolygon(polygon(corners))
        path.closeSubpath()
    # A line covers the edge, so smoothing it would only cost time.
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.fillPath(path, tint(colour, opacity))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, True)


def draw_edges(painter: QPainter, edges: Floats, stroke: QPen) -> None:
    """Draw rows of (x₁, y₁, x₂, y₂). Edges that meet are joined, so that dashes run on."""
    breaks = np.flatnonzero((edges[1:, :2] != edges[:-1, 2:]).any(axis=1)) + 1
    for chain in np.split(edges, breaks) if len(edges) else ():
        draw_polyline(painter, thinned(np.vstack([chain[:, :2], chain[-1:, 2:]])), stroke)


def draw_line(painter: QPainter, start: QPointF, end: QPointF, stroke: QPen) -> None:
    painter.setPen(stroke)
    painter.drawLine(start, end)


def draw_polyline(painter: QPainter, places: Floats, stroke: QPen) -> None:
    painter.setPen(stroke)
    painter.drawPolyline(polygon(places))


def draw_segments(painter: QPainter, edges: Floats, stroke: QPen) -> None:
    """Draw edges unjoined, which Qt does far faster than a jagged line of the same width."""
    painter.setPen(stroke)
    painter.drawLines([QLineF(*edge) for edge in edges.tolist()])


def draw_path(painter: QPainter, places: Floats, stroke: QPen) -> None:
    """Draw an unjoined segment from each place to the next."""
    draw_segments(painter, np.hstack([places[:-1], places[1:]]), stroke)


def hairline(painter: QPainter) -> float:
    """Return the width of one pixel of the device. Any wider line is slow to draw."""
    return 1 / painter.deviceTransform().m11()


def draw_arrow(
    painter: QPainter, start: QPointF, tip: QPointF, stroke: QPen, head: float = 11.0
) -> None:
    length = QLineF(start, tip).length()
    if length < 1:
        return
    back = (start - tip) * (min(head, length) / length)
    side = QPointF(-back.y(), back.x()) * 0.42
    draw_line(painter, start, tip + back, stroke)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(stroke.color())
    painter.drawPolygon(QPolygonF([tip, tip + back + side, tip + back - side]))


def draw_label(painter: QPainter, centre: QPointF, text: str, colour: str, theme: Theme) -> None:
    """Draw plain text on a patch of paper."""
    box = QRectF(QPointF(), text_size(painter, text))
    box.moveCenter(centre)
    _patch(painter, box, theme)
    draw_text(painter, box, text, colour)


def draw_text(painter: QPainter, box: QRectF, text: str, colour: str, flags: int = _CENTRE) -> None:
    painter.setPen(pen(colour))
    painter.drawText(box, flags, text)


def draw_sentence(painter: QPainter, box: QRectF, text: str, colour: str) -> None:
    """Draw text centred and wrapped, in place of a picture."""
    draw_text(painter, box, text, colour, _CENTRE | Qt.TextFlag.TextWordWrap)


def text_size(painter: QPainter, text: str) -> QSizeF:
    return QFontMetricsF(painter.font()).size(0, text) + QSizeF(8, 3)


def legend_layout(
    metrics: QFontMetricsF, keys: Sequence[Key], width: float
) -> list[tuple[Key, str, QRectF]]:
    """Flow the keys in rows from the top left. Return each with its shortened text and its box."""
    placed: list[tuple[Key, str, QRectF]] = []
    x, y, height = _INSET, _INSET, metrics.height() + 2
    for key in keys:
        indent = _SWATCH + 2 if key.swatch else 4
        text, room, advance = key.text, width - indent - 16, metrics.horizontalAdvance(key.text)
        if advance > room and key.swatch:
            text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, room)
        elif advance > room:
            text = _in_two_lines(metrics, text, room)
        wide = indent + min(advance, room) + _GAP / 2
        if x > _INSET and x + wide > width:
            x, y = _INSET, placed[-1][2].bottom()
        placed.append((key, text, QRectF(x, y, wide, height * (1 + ("\n" in text)))))
        x += wide + _GAP / 2
    return placed


def _in_two_lines(metrics: QFontMetricsF, text: str, room: float) -> str:
    """Break a sentence after its last word that fits, and shorten the rest if need be."""
    elided = metrics.elidedText(text, Qt.TextElideMode.ElideRight, room)
    if not (first := elided.rpartition(" ")[0]):
        return elided
    return (
        f"{first}\n{metrics.elidedText(text[len(first) + 1 :], Qt.TextElideMode.ElideRight, room)}"
    )


def draw_legend(painter: QPainter, keys: Sequence[Key], width: float, theme: Theme) -> None:
    for key, text, box in legend_layout(QFontMetricsF(painter.font()), keys, width):
        _patch(painter, box, theme)
        middle = QPointF(box.left() + _SWATCH / 2 + 1, box.center().y())
        if isinstance(key.swatch, Marker):
            stamp_one(painter, key.swatch, middle)
        elif isinstance(key.swatch, tuple):
            patch = QRectF(middle - QPointF(8, 5), QSizeF(15, 10))
            fade = QLinearGradient(patch.topLeft(), patch.topRight())
            for index, colour in enumerate(key.swatch):
                fade.setColorAt(index / (len(key.swatch) - 1), tint(colour, 0.6))
            painter.fillRect(patch, fade)
        elif key.swatch is not None:
            reach = QPointF(7.5 if key.marker and key.swatch.widthF() < 3 else 6.5, 0)
            draw_line(painter, middle - reach, middle + reach, key.swatch)
        if key.marker:
            stamp_one(painter, key.marker, middle)
        painter.setPen(pen(theme.ink if key.swatch is None else theme.muted))
        indented = box.adjusted(_SWATCH + 2 if key.swatch else 4, 0, 20, 0)
        painter.drawText(indented, Qt.AlignmentFlag.AlignVCenter, text)


def _patch(painter: QPainter, box: QRectF, theme: Theme) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(tint(theme.paper, 0.85))
    painter.drawRoundedRect(box, 4, 4)
