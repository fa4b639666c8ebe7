"""What the mouse does on the plane. A gesture lasts from press to release, and is one undo."""

import cmath
import math
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from perceptron_gui.base.arrays import NO_ROWS, Floats, Indices
from perceptron_gui.data.dataset import sample_of, typical_point
from perceptron_gui.document import edits
from perceptron_gui.document.scene import Show
from perceptron_gui.geometry.regions import monomials
from perceptron_gui.learning.model import learnt_of
from perceptron_gui.plots.paint.theme import pen, tint
from perceptron_gui.plots.paint.viewport import round_to
from perceptron_gui.plots.plane.plane import Plane
from perceptron_gui.plots.plane.weight_marks import weight_arrow
from perceptron_gui.session.document import Document

BRUSH_RADIUS = 26.0
ERASER_RADIUS = 18.0
_GRAB = 6.0
_FINEST_TURN = 400.0
"""The smallest turn of a boundary moves it by one pixel, this many pixels away."""


class Gesture:
    """A press of the mouse. `drag` comes once it has moved, or else `on_click` at release."""

    def __init__(self, plane: Plane, document: Document, start: QPointF) -> None:
        self.plane, self.document, self.start = plane, document, start
        self._first_view, self._last = plane.view, start
        self.on_click: Callable[[], None] = lambda: None
        self.editing = False

    def drag(self, at: QPointF) -> None:
        raise NotImplementedError

    def draw(self, painter: QPainter) -> None:
        """Draw the gesture's own marks. Most gestures show only through what they change."""

    def edit(self, title: str, change: edits.Change) -> None:
        self.editing = True
        self.document.edit(title, change, gesture=self)
        self.editing = False


class Pan(Gesture):
    def drag(self, at: QPointF) -> None:
        view, shift = self._first_view, self.start - at
        left, top = view.to_data(shift.x(), shift.y())
        right, bottom = view.to_data(view.width + shift.x(), view.height + shift.y())
        self.plane.set_bounds((left, right, bottom, top), self.plane.equal_scales)


class MovePoints(Gesture):
    def __init__(self, plane: Plane, document: Document, start: QPointF, rows: Indices) -> None:
        super().__init__(plane, document, start)
        self._rows, self._axes = rows, document.project.plane_columns
        self._from = document.project.data.cells(rows, self._axes)

    def drag(self, at: QPointF) -> None:
        view, shift = self.plane.view, at - self.start
        dx, dy = view.per_pixel
        moved = np.array(view.rounded(shift.x() * dx, shift.y() * dy))[: len(self._axes)]
        places = self._from + moved
        if Show.SNAP in self.plane.picture.shown:
            places = snapped(self.plane, places)
        elif len(places) == 1:
            places[0] = [round_to(*pair) for pair in zip(places[0], (dx, dy), strict=False)]
        self.edit("Move Points", lambda p: edits.set_values(p, self._rows, self._axes, places))


class Spray(Gesture):
    _chance = np.random.default_rng()

    def __init__(self, plane: Plane, document: Document, start: QPointF, other: bool) -> None:
        super().__init__(plane, document, start)
        self._other = other
        self._puff(start, 5)

    def drag(self, at: QPointF) -> None:
        if count := min(int(QLineF(at, self._last).length() / 5), 12):
            self._puff(at, count)

    def _puff(self, at: QPointF, count: int) -> None:
        angles = self._chance.uniform(0, 2 * math.pi, count)
        radii = BRUSH_RADIUS * np.sqrt(self._chance.random(count))
        pixels = [
            self._last + (at - self._last) * (index / count) + QPointF(math.cos(a), math.sin(a)) * r
            for index, (a, r) in enumerate(zip(angles, radii, strict=True), start=1)
        ]
        self._last = at
        self.edit("Spray Points", adding(self.document, places_at(self.plane, pixels), self._other))


class Erase(Gesture):
    def __init__(self, plane: Plane, document: Document, start: QPointF) -> None:
        super().__init__(plane, document, start)
        self.drag(start)

    def drag(self, at: QPointF) -> None:
        # A quick stroke arrives as a few far-apart places, and all between them is erased too.
        rows = self.plane.scatter.rows_along(self._last, at, ERASER_RADIUS)
        self._last = at
        if len(rows := rows[rows < len(self.document.project.data)]):
            self.edit("Erase Points", lambda project: edits.delete_points(project, rows))


class RubberBand(Gesture):
    def __init__(self, plane: Plane, document: Document, start: QPointF, extend: bool) -> None:
        super().__init__(plane, document, start)
        self._kept = document.selection if extend else NO_ROWS
        self._box = QRectF(start, start)

    def drag(self, at: QPointF) -> None:
        self._box = QRectF(self.start, at).normalized()
        rows = self.plane.scatter.rows_in(self._box)
        self.document.select(np.union1d(self._kept, rows) if len(self._kept) else rows)

    def draw(self, painter: QPainter) -> None:
        painter.setPen(pen(self.plane.theme.accent, 1, Qt.PenStyle.DashLine))
        painter.setBrush(tint(self.plane.theme.accent, 0.1))
        painter.drawRect(self._box)


class MoveBoundary(Gesture):
    """A drag that slides the boundary, or turns it about the arrow's foot if it holds the tip.

    Without a bias, one through the origin can only turn about it, and one that a threshold holds
    away from it slides as the weights grow or shrink.
    """

    def __init__(self, plane: Plane, document: Document, start: QPointF, turns: bool) -> None:
        super().__init__(plane, document, start)
        model = plane.picture.frame.model
        self._weights = model.matrix[0]
        self._bias = document.project.settings.bias
        self._score_at_origin = float(self._weights @ np.append(1.0, plane.features.origin))
        slides = self._bias or bool(self._score_at_origin)
        arrow = weight_arrow(plane.pixel_scores(), plane.view)
        self._pivot = arrow[0] if arrow and slides else plane.view.point(0, 0)
        self._turns = turns or not slides

    def drag(self, at: QPointF) -> None:
        view, features = self.plane.view, self.plane.features
        weights, columns = self._weights.copy(), [1 + axis for axis in features.axes]
        per_pixel = np.array(view.per_pixel)[: len(columns)]
        through = at
        if self._turns and len(columns) == 2:
            through = self._pivot
            angle = _angle(at - self._pivot) - _angle(self.start - self._pivot)
            turned = complex(*weights[columns] * per_pixel) * cmath.rect(1, angle)
            slopes = np.array([turned.real, turned.imag]) / per_pixel
            weights[columns] = _rounded(slopes, per_pixel, _FINEST_TURN)
        point = features.point_at(*view.to_data(through.x(), through.y()))
        if self._bias:
            weights[0] = round_to(-weights[1:] @ point, math.hypot(*weights[columns] * per_pixel))
        elif self._score_at_origin:
            place = point[list(features.axes)]
            rise = float(weights[columns] @ place)
            if rise * self._score_at_origin >= 0:
                return  # Past the origin, the two classes would swap sides.
            lever = max(_FINEST_TURN, math.hypot(*place / per_pixel))
            slopes = weights[columns] * (-self._score_at_origin / rise)
            weights[columns] = _rounded(slopes, per_pixel, lever)
        learnt = learnt_of(weights[None], self.document.project.settings)
        self.edit("Move Boundary", lambda project: edits.start_from(project, learnt))


def _rounded(slopes: Floats, per_pixel: Floats, lever: float) -> list[float]:
    """Keep only the digits that move the boundary by a pixel, `lever` pixels away."""
    digits = math.hypot(*slopes * per_pixel) / lever / per_pixel
    return [round_to(*pair) for pair in zip(slopes, digits, strict=True)]


def adding(document: Document, places: Floats, other: bool) -> edits.Change:
    """Return the edit that adds points of the current class or value, or of the `other` one.

    Features and targets that are not on show take their means.
    """
    project = document.project
    label, width = (document.current_class + other) % len(project.styles), len(project.means)
    targets = np.empty(0)
    if project.data.targets:
        targets = typical_point(sample_of(project.data.targets.values))
        targets[project.shown_target] = 0.0 + document.current_value * (-1 if other else 1)
    rows = np.tile(np.append(project.means, targets), (len(places), 1))
    rows[:, list(project.plane_columns)] = places[:, : len(project.plane_columns)]
    return lambda project: edits.add_points(project, rows[:, :width], label, rows[:, width:])


def places_at(plane: Plane, pixels: list[QPointF]) -> Floats:
    view = plane.view
    return np.array([view.rounded(*view.to_data(pixel.x(), pixel.y())) for pixel in pixels])


def clicked_place(plane: Plane, at: QPointF) -> Floats:
    """Return the place of a click as one row, snapped to the grid if that is on."""
    place = places_at(plane, [at])
    return snapped(plane, place) if Show.SNAP in plane.picture.shown else place


def snap_steps(plane: Plane) -> list[float]:
    """Return the grid's spacing along each axis, or 1 where its lines are 2 or 5 apart."""
    return [1.0 if 1 < step <= 5 else step for step in plane.grid_spacing()]


def snapped(plane: Plane, places: Floats) -> Floats:
    columns = zip(places.T, snap_steps(plane)[: places.shape[1]], strict=True)
    rounded = [[round_to(round(v / step) * step, step / 100) for v in c] for c, step in columns]
    return np.array(rounded).T


def row_at(plane: Plane, at: QPointF) -> int | None:
    return None if plane.scatter.is_dense else plane.scatter.row_at(at)


def on_arrow_tip(plane: Plane, at: QPointF) -> bool:
    arrow = weight_arrow(plane.pixel_scores(), plane.view) if _can_move_boundary(plane) else None
    return arrow is not None and QLineF(at, arrow[1]).length() <= 2.5 * _GRAB


def on_boundary(plane: Plane, at: QPointF) -> bool:
    if not _can_move_boundary(plane):
        return False
    line = plane.pixel_scores()[1]
    score = line @ monomials(np.array(at.x()), np.array(at.y()))
    return bool(abs(score) < _GRAB * math.hypot(*line[1:3]))


def _can_move_boundary(plane: Plane) -> bool:
    model = plane.picture.frame.model
    is_one_line = model.is_flat and model.outputs == 1 and not model.targets
    return is_one_line and not plane.picture.decision_view


def _angle(vector: QPointF) -> float:
    return math.atan2(vector.y(), vector.x())
