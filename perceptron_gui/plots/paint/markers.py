"""The shapes that stand for points."""

import math
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import (
    QIcon,
    QPaintEngine,
    QPainter,
    QPainterPath,
    QPainterStateGuard,
    QPen,
    QPixmap,
    QPolygonF,
)

from perceptron_gui.base.arrays import Floats
from perceptron_gui.document.project import ClassStyle
from perceptron_gui.plots.paint.theme import Theme, pen, tint

# Each shape has its corners, the first one's angle in degrees, and radii that even out the sizes.
_POLYGONS = (
    (4, 45, (1.24,)),
    (3, 90, (1.38,)),
    (4, 90, (1.28,)),
    (3, 270, (1.38,)),
    (10, 90, (1.45, 0.72)),
    (5, 90, (1.15,)),
    (8, 45, (1.5, 0.62)),
    (3, 0, (1.38,)),
    (3, 180, (1.38,)),
)

_SPACING = 56
"""The pixels between the markers that tell one long line from another."""

_fragments = PrimitiveArray(QPainter.PixmapFragment, 10)


class Shape(IntEnum):
    """The circle, and the first of the polygons."""

    CIRCLE = 0
    SQUARE = 1
    TRIANGLE = 2
    DIAMOND = 3
    WEDGE = 4
    STAR = 5
    PENTAGON = 6
    CROSS = 7


PIN_SHAPES = {Shape.WEDGE: "▽", Shape.DIAMOND: "◇", Shape.SQUARE: "□"}
"""The shape of each pinned run, and the character that stands for it in a sentence."""


@dataclass(frozen=True, slots=True)
class Marker:
    """The look of a point.

    Shape 0 is a circle. Without a `fill`, what lies beneath shows through.
    """

    shape: int
    radius: float
    fill: str | None
    outline: str
    outline_width: float
    opacity: float = 1.0
    backing: str | None = None
    """The colour beneath a fill with an `opacity`. A web page could not recolour their mix."""
    is_dashed: bool = False


def class_marker(style: ClassStyle, theme: Theme, radius: float, hollow: bool = False) -> Marker:
    colour, shape = theme.class_colour(style), style.slot % (len(_POLYGONS) + 1)
    if hollow:
        return Marker(shape, radius - 0.8, theme.paper, colour, min(1.8, radius / 2.5))
    return Marker(shape, radius, colour, theme.paper, min(1.0, radius / 6))


def ring(colour: str, radius: float, width: float) -> Marker:
    return Marker(0, radius, None, colour, width)


def wrong_ring(theme: Theme, radius: float, width: float) -> Marker:
    """Return the ring of a wrong point. No other ring is dashed."""
    return Marker(Shape.CIRCLE, radius, None, theme.wrong, width, is_dashed=True)


def dot(shape: Shape, colour: str, radius: float) -> Marker:
    return Marker(shape, radius, colour, colour, 1)


def pin_marker(index: int, theme: Theme) -> Marker:
    index %= len(PIN_SHAPES)
    return Marker([*PIN_SHAPES][index], 4, theme.paper, theme.pins[index], 1.5)


def spaced(pixels: Floats, lead: float = 0.0) -> Floats:
    """Choose a few of a curve's pixels, from left to right. Curves take turns by their `lead`."""
    stretches = (pixels[:, 0] - pixels[0, 0]) / _SPACING - lead
    chosen = pixels[np.diff(np.floor(stretches), prepend=-1) > 0]
    return chosen if len(chosen) else pixels[-1:]


def is_vector(painter: QPainter) -> bool:
    return painter.paintEngine().type() in (QPaintEngine.Type.SVG, QPaintEngine.Type.Pdf)


def stamp(painter: QPainter, marker: Marker, pixels: Floats) -> None:
    """Draw a marker at each row of `pixels`."""
    if len(pixels) <= 8 or is_vector(painter):
        _draw(painter, marker, pixels)
        return
    scale = painter.deviceTransform().m11()
    sprite = _sprite(marker, scale)
    _fragments.resize(len(pixels))
    table = _fragments.ndarray()
    table[:, :2] = pixels
    table[:, 2:] = 0, 0, sprite.width(), sprite.height(), 1 / scale, 1 / scale, 0, 1
    fragments, count = _fragments.drawargs()
    with QPainterStateGuard(painter):
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.drawPixmapFragments(fragments, count, sprite)


def stamp_one(painter: QPainter, marker: Marker, at: QPointF) -> None:
    _draw(painter, marker, np.array([[at.x(), at.y()]]))


def class_icon(style: ClassStyle, theme: Theme) -> QIcon:
    return QIcon(_sprite(class_marker(style, theme, 7), 3.0))


def _draw(painter: QPainter, marker: Marker, pixels: Floats) -> None:
    outline = _outline(marker.shape, marker.radius)
    painter.setPen(
        _dashes(marker) if marker.is_dashed else pen(marker.outline, marker.outline_width)
    )
    painter.setBrush(tint(marker.fill, marker.opacity) if marker.fill else Qt.BrushStyle.NoBrush)
    for x, y in pixels.tolist():
        if marker.backing:
            painter.fillPath(outline.translated(x, y), tint(marker.backing))
        painter.drawPath(outline.translated(x, y))


@lru_cache(maxsize=512)
def _dashes(marker: Marker) -> QPen:
    """Return a pen whose dashes go a whole number of times round a ring."""
    stroke = QPen(pen(marker.outline, marker.outline_width, Qt.PenStyle.DashLine))
    period = 2 * math.pi * marker.radius / (8 if marker.radius > 7 else 6) / marker.outline_width
    stroke.setDashPattern([0.64 * period, 0.36 * period])
    return stroke


@lru_cache(maxsize=512)
def _sprite(marker: Marker, scale: float) -> QPixmap:
    half = math.ceil(
        (marker.radius * (1.5 if marker.fill or marker.shape else 1) + marker.outline_width) * scale
    )
    sprite = QPixmap(2 * half, 2 * half)
    sprite.fill(Qt.GlobalColor.transparent)
    with QPainter(sprite) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(half, half)
        painter.scale(scale, scale)
        _draw(painter, marker, np.zeros((1, 2)))
    return sprite


@lru_cache(maxsize=512)
def _outline(shape: int, radius: float) -> QPainterPath:
    path = QPainterPath()
    if shape == 0:
        path.addEllipse(QPointF(), radius, radius)
        return path
    corners, first, radii = _POLYGONS[shape - 1]
    angles = np.radians(first + 360 * np.arange(corners) / corners)
    reach = radius * np.resize(radii, corners)
    xs, ys = reach * np.cos(angles), -reach * np.sin(angles)
    path.addPolygon(QPolygonF(list(map(QPointF, xs, ys))))
    path.closeSubpath()
    return path
