"""The 3-D companion: points in a box that is turned by dragging, and the plane between them."""

import math
from contextlib import suppress

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QMouseEvent, QPainter, QPainterStateGuard
from PySide6.QtWidgets import QWidget

from perceptron_gui.base.arrays import Floats, Indices
from perceptron_gui.base.errors import InputError
from perceptron_gui.geometry.cube import Camera, regions_of
from perceptron_gui.plots.charts.panes import PaintedPane
from perceptron_gui.plots.charts.scene_3d import TOO_LARGE, Scene3D, scene_obstacle
from perceptron_gui.plots.paint.markers import class_marker, ring, stamp, wrong_ring
from perceptron_gui.plots.paint.strokes import (
    draw_legend,
    draw_segments,
    draw_sentence,
    draw_text,
    legend_layout,
    polygon,
)
from perceptron_gui.plots.paint.theme import Theme, pen, tint
from perceptron_gui.plots.paint.viewport import multiples, round_number
from perceptron_gui.session.session import Session
from perceptron_gui.text.numbers import show

_LABEL_ROOM = 44.0
_LEFT_ROOM = 56.0
_DEPTH_BANDS = 8
_MOST_STALKS = 40
_SQUARE = np.array([[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]])
_RADIANS_PER_PIXEL = 0.01


class Painting3D:
    """A scene as a camera sees it, painted from the far walls to the nearest points."""

    def __init__(self, scene: Scene3D, camera: Camera, room: QRectF, theme: Theme) -> None:
        self._scene, self._camera, self._theme = scene, camera, theme
        # The size allows for the cube's largest extent at this tilt, so turning does not change it.
        tall = math.cos(camera.tilt) + math.sqrt(2) * abs(math.sin(camera.tilt))
        wide = (room.width() - _LEFT_ROOM - 12) / math.sqrt(2)
        self._size = max(min(wide, (room.height() - _LABEL_ROOM) / tall) / 2, 10.0)
        below = _LABEL_ROOM / 2 - 6 if camera.tilt >= 0 else 6 - _LABEL_ROOM / 2
        self._middle = np.array(room.center().toTuple()) + np.array([_LEFT_ROOM / 2 - 6, -below])
        self._far = np.where(camera.eye < 0, 1.0, -1.0)
        self._radius = float(np.interp(len(scene.rows), [8, 40, 300, 1000], [6.5, 5, 3.6, 2.6]))

    def pixels(self, places: Floats) -> Floats:
        return np.asarray(self._middle + self._camera.seen(places)[..., :2] * (1, -1) * self._size)

    def draw(self, painter: QPainter) -> None:
        scene, theme, styles = self._scene, self._theme, self._scene.styles
        for axis in range(3):
            self._draw_wall(painter, axis)
        for axis in range(3):
            self._label_axis(painter, axis)
        if len(scene.rows) <= _MOST_STALKS:
            self._draw_stalks(painter)
        regions = regions_of(scene.places, scene.scores)
        mesh_regions = regions_of(scene.mesh.mean(axis=1), scene.scores)
        order = self._camera.far_to_near(scene.scores)
        for region in order:
            # Each part of the surface has the colour of the class that it would be given.
            colour = theme.class_colour(styles[region]) if len(order) > 1 else theme.muted
            mesh = self.pixels(scene.mesh[mesh_regions == region]).reshape(-1, 4)
            draw_segments(painter, mesh, pen(colour, 1, opacity=0.4))
            self._draw_points(painter, np.flatnonzero(regions == region))
            for border in scene.borders:
                if min(border.between, key=order.index) == region:
                    painter.setPen(pen(theme.ink, 1.3, opacity=0.8))
                    painter.setBrush(tint(theme.muted, 0.28))
                    painter.drawPolygon(polygon(self.pixels(border.corners)))
        if scene.current is not None:
            at = self.pixels(scene.places[[scene.current]])
            style = styles[scene.labels[scene.current]]
            stamp(painter, class_marker(style, theme, self._radius), at)
            stamp(painter, ring(theme.ink, self._radius * 1.45 + 5, 2), at)

    def _draw_wall(self, painter: QPainter, axis: int) -> None:
        """Draw the farther of the two walls across an axis."""
        theme, wall = self._theme, np.insert(_SQUARE, axis, self._far[axis], axis=1)
        painter.setPen(pen(theme.line))
        painter.setBrush(tint(theme.grid, 0.75 if axis == 2 else 0.35))
        painter.drawPolygon(polygon(self.pixels(wall)))
        for along in {0, 1, 2} - {axis}:
            ticks = [place for place, _ in self._ticks(along)]
            lines = np.tile(wall[[0, 2]], (len(ticks), 1, 1))
            lines[:, :, along] = np.reshape(ticks, (-1, 1))
            draw_segments(painter, self.pixels(lines).reshape(-1, 4), pen(theme.line, opacity=0.6))

    def _ticks(self, axis: int) -> list[tuple[float, str]]:
        low, high = float(self._scene.low[axis]), float(self._scene.high[axis])
        step = round_number((high - low) / 5.5)
        values = multiples(step, low, high)
        digits = 2 + int(math.log10(max(abs(low), abs(high), step) / step))
        return [(2 * (value - low) / (high - low) - 1, show(value, digits)) for value in values]

    def _label_axis(self, painter: QPainter, axis: int) -> None:
        """Label an axis along the leftmost upright of the cube, or a near edge of its floor."""
        edge = self._far * (-1, -1, 1)
        if axis == 2:
            uprights = np.insert(_SQUARE, 2, 0.0, axis=1)
            edge = uprights[self.pixels(uprights)[:, 0].argmin()]
        edge[axis], along = 0.0, np.eye(3)[axis]
        middle = self.pixels(edge)
        half = self.pixels(edge + along) - middle
        if (length := float(np.hypot(*half))) < 12:
            return  # It points at the eye.
        outwards = np.array([-half[1], half[0]]) / length
        outwards *= 1 if outwards @ (middle - self._middle) > 0 else -1
        metrics, furthest = QFontMetricsF(painter.font()), 0.0
        taken = QRectF()
        painter.setPen(pen(self._theme.muted))
        for place, text in self._ticks(axis):
            box = QRectF(QPointF(), metrics.size(0, text))
            depth = float(np.abs(outwards) @ (box.width(), box.height()))
            box.moveCenter(QPointF(*(middle + place * half + outwards * (3 + depth / 2))))
            if not box.intersects(taken):
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)
                taken, furthest = box.adjusted(-3, 0, 3, 0), max(furthest, depth)
        room = max(2 * length, 90.0)
        name = metrics.elidedText(self._scene.names[axis], Qt.TextElideMode.ElideRight, room)
        angle = -90 if axis == 2 else (math.degrees(math.atan2(half[1], half[0])) + 90) % 180 - 90
        with QPainterStateGuard(painter):
            painter.translate(*(middle + outwards * (min(furthest, 38) + 5 + metrics.height() / 2)))
            painter.rotate(angle if len(name) > 2 else 0)
            draw_text(painter, QRectF(-room, -20, 2 * room, 40), name, self._theme.ink)

    def _draw_stalks(self, painter: QPainter) -> None:
        """Draw a line from each point to the floor, which tells a high point from a far one."""
        places = self._scene.places
        feet = self.pixels(places * (1, 1, 0) - (0, 0, 1))
        stroke = pen(self._theme.muted, opacity=0.3)
        draw_segments(painter, np.hstack([self.pixels(places), feet]), stroke)
        stamp(painter, ring(self._theme.muted, 0.6, 1), feet)

    def _draw_points(self, painter: QPainter, shown: Indices) -> None:
        """Draw far points first, smaller and paler. Bands of depth let many be stamped at once."""
        scene = self._scene
        nearness = scene.places[shown] @ self._camera.eye / np.abs(self._camera.eye).sum()
        bands = np.rint((nearness + 1) / 2 * _DEPTH_BANDS)
        for band in np.unique(bands).tolist():
            alike, share = shown[bands == band], band / _DEPTH_BANDS
            pixels, labels = self.pixels(scene.places[alike]), scene.labels[alike]
            radius = round(self._radius * (0.72 + 0.5 * share), 1)
            painter.setOpacity(min(0.55 + 0.75 * share, 1))
            for label in np.unique(labels).tolist():
                marker = class_marker(scene.styles[label], self._theme, radius)
                stamp(painter, marker, pixels[labels == label])
            wrong = wrong_ring(self._theme, radius * 1.45 + 1.2, min(2, radius / 2.5))
            stamp(painter, wrong, pixels[scene.wrong[alike]])
        painter.setOpacity(1)


class Space3D(PaintedPane):
    """The 3-D pane. Until turned by hand, it picks a view for new axes and when a run settles.

    Following every update instead would make the points jump about.
    """

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "The points in 3-D")
        self.camera = Camera()
        self.scene: Scene3D | None = None
        """The scene that was last painted."""
        self._playback, self._options = session.playback, session.options
        self._stale = True
        self._aimed_for: tuple[str, ...] = ()
        self._grip: QPointF | None = None
        self.setToolTip("Drag to turn the box. Double-click to look along the plane.")
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setMinimumSize(200, 180)
        session.playback.frame_changed.connect(self._follow)
        session.document.opened.connect(self._forget_view)

    @property
    def sentence(self) -> str:
        """The sentence that stands in place of the picture, if there is no picture."""
        return "" if self.scene else scene_obstacle(self._playback.frame) or TOO_LARGE

    def painting(self, scene: Scene3D) -> Painting3D:
        room = self.room
        if placed := legend_layout(QFontMetricsF(self.font()), scene.keys, room.width()):
            room.setTop(placed[-1][2].bottom())
        return Painting3D(scene, self.camera, room, self.theme)

    def draw(self, painter: QPainter) -> None:
        # Only a pane in sight is painted, so only such a pane works out its scene.
        if self._stale:
            self._catch_up()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self.scene:
            self.painting(self.scene).draw(painter)
            draw_legend(painter, self.scene.keys, self.room.width(), self.theme)
        else:
            box = self.room.adjusted(16, 0, -16, 0)
            draw_sentence(painter, box, self.sentence, self.theme.muted)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._grip = event.position()
            self.setCursor(Qt.CursorShape.ClosedHandCursor)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip is not None:
            moved = (event.position() - self._grip) * (_RADIANS_PER_PIXEL / self.scale)
            self._grip = event.position()
            self.camera = self.camera.turned(-moved.x(), moved.y())
            self._options.turn_to((self.camera.turn, self.camera.tilt))
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._grip = None
        self.setCursor(Qt.CursorShape.OpenHandCursor)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if scene := self.scene:
            self.camera = Camera.along(scene.borders or scene.likely_borders(), scene.gap)
            self._options.turn_to(None)
            self.update()

    def _follow(self) -> None:
        self._stale = True
        self.update()

    def _forget_view(self) -> None:
        self._aimed_for = ()
        self._follow()

    def _catch_up(self) -> None:
        frame, self.scene, self._stale = self._playback.frame, None, False
        if not scene_obstacle(frame):
            with suppress(InputError):
                self.scene = Scene3D(frame, marks_the_step=not self._playback.too_fast)
        if by_hand := self._options.camera:
            self.camera = Camera(*by_hand)
        if not (scene := self.scene) or by_hand:
            return
        if scene.names != self._aimed_for:
            self.camera, self._aimed_for = Camera.along(scene.likely_borders()), scene.names
        settled = (frame.snapshot and frame.snapshot.finished) or math.isfinite(scene.gap)
        if settled and not self.camera.looks_along(scene.borders, scene.gap):
            self.camera = Camera.along(scene.borders, scene.gap)
