"""The 3-D companion: points in a box that is turned by dragging, and the plane between them."""

import math
from contextlib import suppress

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QFontMetricsF, QMouseEvent, QPainter
from PySide6.QtWidgets import QWidget

from perceptron_gui.base.errors import InputError
from perceptron_gui.geometry.cube import Camera
from perceptron_gui.plots.charts.painting_3d import Painting3D
from perceptron_gui.plots.charts.panes import PaintedPane
from perceptron_gui.plots.charts.scene_3d import TOO_LARGE, Scene3D, scene_obstacle, scene_of
from perceptron_gui.plots.paint.strokes import Key, draw_legend, draw_sentence, legend_layout
from perceptron_gui.session.session import Session

_RADIANS_PER_PIXEL = 0.01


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
        if placed := legend_layout(QFontMetricsF(self.font()), _keys(scene), room.width()):
            room.setTop(placed[-1][2].bottom())
        return Painting3D(scene, self.camera, room, self.theme)

    def draw(self, painter: QPainter) -> None:
        # Only a pane in sight is painted, so only such a pane works out its scene.
        if self._stale:
            self._catch_up()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self.scene:
            self.painting(self.scene).draw(painter, self._playback.frame.project.styles)
            draw_legend(painter, _keys(self.scene), self.room.width(), self.theme)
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
        if self.scene:
            self.camera = Camera.along(
                self.scene.borders or self.scene.likely_borders(), self.scene.gap
            )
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
                self.scene = scene_of(frame, marks_the_step=not self._playback.too_fast)
        if by_hand := self._options.camera:
            self.camera = Camera(*by_hand)
        if not (scene := self.scene) or by_hand:
            return
        if scene.box.names != self._aimed_for:
            self.camera, self._aimed_for = Camera.along(scene.likely_borders()), scene.box.names
        settled = (frame.snapshot and frame.snapshot.finished) or math.isfinite(scene.gap)
        if settled and not self.camera.looks_along(scene.borders, scene.gap):
            self.camera = Camera.along(scene.borders, scene.gap)


def _keys(scene: Scene3D) -> list[Key]:
    return [Key(note) for note in scene.notes]
