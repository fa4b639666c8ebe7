"""Hidden space: the hidden units move the points until the output's straight line fits."""

from itertools import combinations

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QHideEvent, QPainter, QShowEvent
from PySide6.QtWidgets import QWidget

from perceptron_gui.base.arrays import NO_ROWS, Floats
from perceptron_gui.geometry.regions import partition
from perceptron_gui.geometry.sample import sample_rows
from perceptron_gui.learning.model import Model
from perceptron_gui.plots.charts.hidden_view import HiddenView, hidden_view
from perceptron_gui.plots.charts.panes import Captioned, shown_visit
from perceptron_gui.plots.glide import Glide
from perceptron_gui.plots.paint.chart import Chart
from perceptron_gui.plots.paint.markers import Marker, class_marker, ring, stamp, wrong_ring
from perceptron_gui.plots.paint.strokes import (
    draw_edges,
    draw_segments,
    draw_text,
    fill_rings,
    text_size,
)
from perceptron_gui.plots.paint.theme import pen
from perceptron_gui.plots.paint.viewport import Viewport
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.session import Session
from perceptron_gui.text.numbers import counted, show

_MOST_POINTS = 2000
_MOST_NAMED = 10
_NO_NETWORK = "Only hidden units make a hidden space: the points as a network’s output sees them."
_HOW_TO_GET_HERE = " To see it, set Rule to “Network”, best with 2 hidden units."
_ROUNDS = 30
_SIDES = (0, -1), (0, 1), (1, 0), (-1, 0), (1, -1), (-1, -1), (1, 1), (-1, 1)


class HiddenChart(Chart):
    """The points in hidden space. `wrong` and `current` index `rows`, which index the data."""

    def __init__(self) -> None:
        super().__init__(None, "Hidden space")
        self.seen: HiddenView | None = None
        self.rows = self.wrong = self.current = NO_ROWS
        self.names: list[str] = []
        self.y_axis.gap = self.x_axis.gap = 50

    def show_network(self, frame: Frame, model: Model, too_fast: bool) -> None:
        """Show the frame's points as `model` sees them, which may be gliding to the frame's own."""
        data, snapshot, self._frame = frame.run.data, frame.snapshot, frame
        visit = shown_visit(frame)
        visited = [visit.point] if visit and frame.rests_on_a_step and not too_fast else []
        sample = sample_rows(len(data), _MOST_POINTS)
        self.rows = rows = np.union1d(sample, np.array(visited, np.intp))
        self.current = np.searchsorted(rows, visited)
        self.wrong = np.flatnonzero(np.isin(rows, snapshot.wrong_rows)) if snapshot else NO_ROWS
        self.names = _names(frame) if len(data) <= _MOST_NAMED else []
        with np.errstate(all="ignore"):
            self.seen = seen = hidden_view(
                model, data.points[rows], data.labels[rows], frame.run.row_numbers[rows]
            )
            bounds = seen.bounds(0.24 if self.names else 0.07)
        self.y_axis.whole = seen.y_is_row
        self.name_axes(*seen.axis_names)
        self.set_bounds(bounds)
        self.refresh()

    def marker_pixels(self, seen: HiddenView) -> Floats:
        """Place the markers. A few that overlap slide along the boundary, keeping their side."""
        view = self.view
        pixels = view.pixels(seen.x, seen.y)
        if not self.names:
            return pixels
        _, per_x, per_y = np.diff(view.scores(seen.scores)[:2, :3], axis=0)[0]
        size = np.hypot(per_x, per_y)
        way = np.array([per_y, -per_x]) / size if size else np.array([1.0, 0.0])
        return side_by_side(pixels, way, 27, view.rect.adjusted(14, 14, -14, -14))

    def draw(self, painter: QPainter, view: Viewport) -> None:
        if (seen := self.seen) is None:
            return
        theme, styles = self.theme, self._frame.project.styles
        parts = partition(view.scores(seen.scores), view.width, view.height)
        if seen.regions_are_classes:
            for style, rings in zip(styles, parts.regions, strict=True):
                fill_rings(painter, rings, theme.class_colour(style), 0.13)
        if seen.limits and not seen.y_is_row:
            low, high = seen.limits
            painter.setPen(pen(theme.muted, 1, Qt.PenStyle.DotLine, 0.5))
            painter.drawRect(QRectF(view.point(low, high), view.point(high, low)))
        draw_edges(painter, parts.borders, pen(theme.ink, 2.2))
        pixels = self.marker_pixels(seen)
        if self.names:
            self._draw_names(painter, pixels, parts.borders)
            places = view.pixels(seen.x, seen.y)
            aside = np.hypot(*(pixels - places).T) > 1
            draw_segments(painter, np.hstack([places, pixels])[aside], pen(theme.muted, 1))
            stamp(painter, Marker(0, 1.5, theme.ink, theme.ink, 0.5), places[aside])
        self._draw_points(painter, pixels)

    def _draw_points(self, painter: QPainter, pixels: Floats) -> None:
        theme, labels = self.theme, self._frame.run.data.labels[self.rows]
        radius = float(np.interp(len(pixels), [8, 40, 300, 1500], [7.5, 5.5, 3.8, 2.6]))
        # Wrong points come last, so that none hides under the class that it is taken for.
        for some in (np.delete(np.arange(len(pixels)), self.wrong), self.wrong):
            for label in np.unique(labels[some]).tolist():
                marker = class_marker(self._frame.project.styles[label], theme, radius)
                stamp(painter, marker, pixels[some[labels[some] == label]])
        around = 1.45 * radius
        stamp(painter, wrong_ring(theme, around + 1.3, min(2.2, radius / 2.5)), pixels[self.wrong])
        stamp(painter, ring(theme.ink, around + 5, 2.4), pixels[self.current])

    def _draw_names(self, painter: QPainter, pixels: Floats, borders: Floats) -> None:
        sizes = [text_size(painter, name) for name in self.names]
        line = np.linspace(borders[:, :2], borders[:, 2:], 60).reshape(-1, 2)
        boxes = label_boxes(pixels, sizes, 17, self.view.rect, line)
        for name, box in zip(self.names, boxes, strict=True):
            draw_text(painter, box, name, self.theme.ink)


class HiddenSpace(Captioned):
    def __init__(self, parent: QWidget | None, session: Session) -> None:
        self.chart = HiddenChart()
        super().__init__(parent, self.chart)
        self._playback = session.playback
        self._frame: Frame | None = None
        self._drawn: Model | None = None
        self.glide = Glide(self, session.playback)
        self.glide.valueChanged.connect(self._show_model)
        session.playback.frame_changed.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def hideEvent(self, event: QHideEvent) -> None:
        self.glide.stop()
        self._frame = self._drawn = None

    def _follow(self) -> None:
        if not self.isVisible():
            return
        before, self._frame = self._frame, (frame := self._playback.frame)
        self.glide.stop()
        has_space = frame.model.hidden_layers and not frame.model.targets
        self.chart.setVisible(bool(has_space) and not frame.problem)
        if self.chart.isHidden():
            self.caption.setText(frame.problem or _NO_NETWORK + _HOW_TO_GET_HERE * self.shows_hints)
            self._drawn = None
            return
        one_step = before and before.run is frame.run and abs(frame.step - before.step) == 1
        if one_step and self._drawn:
            self.glide.start_from(self._drawn)
        self._show_model()
        self.caption.setText(_caption(frame, self.chart))

    def _show_model(self, *_: object) -> None:
        if (frame := self._frame) and not self.chart.isHidden():
            self._drawn = self.glide.towards(frame.model)
            self.chart.show_network(frame, self._drawn, self._playback.too_fast)


def _names(frame: Frame) -> list[str]:
    """Name each point by its coordinates if they are short, and otherwise by its row."""
    points = frame.run.data.points
    places = [f"({', '.join(show(value, 3) for value in point[:4])})" for point in points]
    if points.shape[1] <= 3 and all(len(place) <= 12 for place in places):
        return places
    return [f"row {row}" for row in frame.run.row_numbers.tolist()]


def _caption(frame: Frame, chart: HiddenChart) -> str:
    count, snapshot = len(frame.run.data), frame.snapshot
    lines = "straight lines" if len(frame.model.classes) > 2 else "one straight line"
    if chart.seen and chart.seen.note:
        text = chart.seen.note
    elif snapshot and count and not len(snapshot.wrong_rows):
        text = f"The hidden units have moved the points: the output now parts them with {lines}."
    elif snapshot and snapshot.finished:
        wrong = counted(len(snapshot.wrong_rows), "point")
        text = f"The run is over. With {lines}, the output still gets {wrong} wrong."
        if frame.model.settings.why_untrainable:
            text = f"With {lines}, the output gets {wrong} wrong."
    else:
        text = f"Training moves the points about, so that the output may part them with {lines}."
    if count > _MOST_POINTS:
        text += f" A sample of {counted(count, 'point')}."
    return text


def side_by_side(pixels: Floats, way: Floats, gap: float, room: QRectF) -> Floats:
    """Slide markers that overlap apart, only along `way`, a unit vector. Lengths are pixels."""
    along, across = pixels @ way, pixels @ np.array([-way[1], way[0]])
    with np.errstate(all="ignore"):
        walls = np.array([[room.left(), room.top()], [room.right(), room.bottom()]])
        shifts = np.sort((walls[:, None] - pixels) / np.where(way == 0, 1e-12, way), axis=0)
    lowest, highest = np.minimum(shifts[0].max(axis=1), 0), np.maximum(shifts[1].min(axis=1), 0)
    moved = along.copy()
    pairs = [
        (first, second, (gap**2 - apart**2) ** 0.5)
        for first, second in combinations(np.argsort(along.round(), kind="stable"), 2)
        if (apart := abs(across[first] - across[second])) < gap
    ]
    for _ in range(_ROUNDS):
        for first, second, needed in pairs:
            if (overlap := needed - (moved[second] - moved[first])) > 0:
                moved[first] -= overlap / 2
                moved[second] += overlap / 2
        moved = moved.clip(along + lowest, along + highest)
    return pixels + np.outer(moved - along, way)


def label_boxes(
    pixels: Floats, sizes: list[QSizeF], reach: float, room: QRectF, line: Floats
) -> list[QRectF]:
    """Place each marker's label where it covers least of the others and of a `line` of dots."""
    corner = QPointF(reach, reach) * 0.8
    markers = [QPointF(*pixel) for pixel in pixels.tolist()]
    taken = [QRectF(at - corner, at + corner) for at in markers]

    def cost(box: QRectF) -> float:
        across = (line[:, 0] > box.left()) & (line[:, 0] < box.right())
        crossed = (across & (line[:, 1] > box.top()) & (line[:, 1] < box.bottom())).any()
        hidden = _area(box) - _area(box & room) + sum(_area(box & other) for other in taken)
        return round(hidden) + 40.0 * crossed

    for at, size in zip(markers, sizes, strict=True):
        boxes = [QRectF(QPointF(), size) for _ in _SIDES]
        for box, (x, y) in zip(boxes, _SIDES, strict=True):
            near = reach * (0.8 if x and y else 1.0)
            across, down = near + size.width() / 2, near + size.height() / 2
            box.moveCenter(at + QPointF(x * across, y * down))
        taken.append(min(boxes, key=cost))
    return taken[len(markers) :]


def _area(box: QRectF) -> float:
    return box.width() * box.height()
