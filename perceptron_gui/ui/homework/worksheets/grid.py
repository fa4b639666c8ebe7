"""Squared paper and, on a key, the points and the final boundary."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor, QPen, QPolygonF

from perceptron_gui.base.arrays import Floats
from perceptron_gui.geometry.regions import places_along
from perceptron_gui.homework.worksheets.sheet import Sheet
from perceptron_gui.homework.worksheets.squares import Squares
from perceptron_gui.text.numbers import show
from perceptron_gui.ui.homework.worksheets.pen import BLACK, GREY, Pen, text_of

_MARGIN = 22.0
"""The room for the numbers and names beside the squares."""
_RADIUS = 3.2


def draw_grid(
    pen: Pen, box: QRectF, sheet: Sheet, weights: Floats | None, has_points: bool
) -> None:
    """Draw the grid in a square box. With the points come a legend and any boundary."""
    area = box.adjusted(_MARGIN, 12, -4, 0)
    area.setHeight(area.width())
    squares = Squares(sheet, area.width())
    xs, ys = squares.xs, squares.ys

    def place(x: float, y: float) -> QPointF:
        return area.topLeft() + QPointF(*squares.place(x, y))

    down = {x: QLineF(place(x, ys[0]), place(x, ys[-1])) for x in xs}
    across = {y: QLineF(place(xs[0], y), place(xs[-1], y)) for y in ys}
    pen.lines([*down.values(), *across.values()], 0.3, GREY)
    pen.lines([lines[0] for lines in (down, across) if 0 in lines])
    room = area.width() / (len(xs) - 1) - 1
    for x, line in down.items():
        pen.write(show(x), QRectF(line.x1() - room / 2, area.bottom() + 1, room, 9), 6.5)
    for y, line in across.items():
        pen.write(show(y), QRectF(box.left(), line.y1() - 5, _MARGIN - 3, 10), 6.5, align=1)
    x_name, y_name = map(text_of, sheet.point_header[1:3])
    below = QRectF(area.left(), area.bottom() + 10, area.width(), 11)
    pen.write(x_name, below.adjusted(area.width() * 0.65, 0, 0, 0), 8.5, align=1)
    pen.write(y_name, QRectF(box.left() + 10, box.top() - 4, area.width(), 11), 8.5, align=0)
    if not has_points:
        return
    borders = np.empty((0, 4)) if weights is None else squares.borders(weights)
    pen.lines([QLineF(*border).translated(area.topLeft()) for border in borders.tolist()], 1.6)
    taken = [area.topLeft() + QPointF(*at) for at in places_along(borders, 60).tolist()]
    taken += [place(*point) for point in sheet.run.data.points.tolist()]
    truths = {}
    for (number, *_, truth), point, label in zip(
        sheet.points, sheet.run.data.points.tolist(), sheet.run.data.labels.tolist(), strict=True
    ):
        truths[label], at = text_of(truth), place(*point)
        _draw_marker(pen, at, label)
        beside = _clear_corner(at, taken)
        pen.write(str(number), QRectF(beside - QPointF(6, 5), QSizeF(12, 10)), 7, bold=True)
        taken.append(beside)
    slot = min(40.0, area.width() * 0.65 / len(truths))
    for index, label in enumerate(sorted(truths, reverse=True)):
        left = below.left() + index * slot
        _draw_marker(pen, QPointF(left + _RADIUS, below.center().y()), label)
        pen.write(truths[label], QRectF(left + 10, below.top(), slot - 13, 11), 8, align=0)


def _clear_corner(at: QPointF, taken: list[QPointF]) -> QPointF:
    """Place a point's number up and to the right of it, unless something is there."""

    def clearance(corner: QPointF) -> float:
        return min(8.0, *(QLineF(corner, other).length() for other in taken))

    return max((at + QPointF(x, y) for y in (-6.5, 6.5) for x in (6.5, -6.5)), key=clearance)


def _draw_marker(pen: Pen, at: QPointF, label: int) -> None:
    """Draw a point. Classes differ by fill and shape, which a photocopy keeps."""
    painter = pen.painter
    painter.setPen(QPen(BLACK, 0.9))
    painter.setBrush(BLACK if label % 2 else QColor("white"))
    if label < 2:
        painter.drawEllipse(at, _RADIUS, _RADIUS)
        return
    angles = np.linspace(0, 2 * np.pi, 2 + label // 2, endpoint=False)
    corners = [at + QPointF(math.sin(a), -math.cos(a)) * 1.3 * _RADIUS for a in angles]
    painter.drawPolygon(QPolygonF(corners))
