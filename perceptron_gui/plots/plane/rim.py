"""The rim and hub of the wheel, and the names around it."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath

from perceptron_gui.document.scene import Bounds
from perceptron_gui.geometry.wheel import HUB, sector_angle
from perceptron_gui.plots.paint.strokes import draw_polyline, text_size
from perceptron_gui.plots.paint.theme import Theme, pen, tint
from perceptron_gui.plots.paint.viewport import Viewport
from perceptron_gui.text.names import short_names

_RIM = 1.04
"""The radius of the rim, which clears the markers of the outermost points."""

_MOST_LEVEL_NAMES = 16
_MOST_LETTERS = 12
_RIM_CORNERS = 128


def wheel_bounds(classes: tuple[str, ...]) -> Bounds:
    """Return ranges that hold the wheel and the names around it."""
    letters = max(map(len, short_names(classes, _MOST_LETTERS)))
    across = _RIM + 0.08 + 0.045 * letters
    down = across if len(classes) > _MOST_LEVEL_NAMES else _RIM + 0.12
    return -across, across, -down, down


def draw_rim(
    painter: QPainter,
    view: Viewport,
    classes: tuple[str, ...],
    colours: Sequence[str],
    theme: Theme,
) -> None:
    """Draw the rim and the hub over the sectors, leaving a ring of them in sight."""
    centre, paper = view.point(0, 0), QPainterPath()
    paper.addRect(view.rect.adjusted(-2, -2, 2, 2))
    for radius in (_RIM, HUB / 2):
        paper.addEllipse(QRectF(view.point(-radius, radius), view.point(radius, -radius)))
    painter.fillPath(paper, tint(theme.paper))
    corners = 2 * math.ceil(_RIM_CORNERS / len(classes) / 2)
    places = np.arange(len(classes))[:, None] + np.linspace(-0.5, 0.5, corners + 1)
    angles = sector_angle(places.ravel(), len(classes))
    arcs = view.pixels(_RIM * np.cos(angles), _RIM * np.sin(angles)).reshape(*places.shape, 2)
    for name, colour, arc in zip(short_names(classes, _MOST_LETTERS), colours, arcs, strict=True):
        draw_polyline(painter, arc, pen(colour, 3))
        middle = QPointF(*arc[corners // 2])
        outward = math.atan2((middle - centre).y(), (middle - centre).x())
        _draw_name(painter, name, middle, outward, len(classes) > _MOST_LEVEL_NAMES, theme)


def _draw_name(
    painter: QPainter, name: str, at: QPointF, outward: float, as_spoke: bool, theme: Theme
) -> None:
    half, (x, y) = text_size(painter, name) / 2, (math.cos(outward), math.sin(outward))
    painter.save()
    painter.translate(at)
    if as_spoke:  # Those on the left turn over, so that none is upside down.
        painter.rotate(math.degrees(outward) + (180 if x < 0 else 0))
        x, y = math.copysign(1, x), 0.0
    x, y = (min(max(2 * way, -1), 1) for way in (x, y))
    beside = QPointF(x * (half.width() + 3), y * (half.height() + 3))
    painter.setPen(pen(theme.ink))
    box = QRectF(beside - QPointF(half.width(), half.height()), half * 2)
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, name)
    painter.restore()
