"""The plane in the window: it follows the session and takes the mouse and the keys."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QNativeGestureEvent, QPainter, QWheelEvent
from PySide6.QtWidgets import QWidget

from perceptron_gui.base.arrays import NO_ROWS
from perceptron_gui.document.scene import Bounds, Scene, Show, View
from perceptron_gui.geometry.blend import alike
from perceptron_gui.learning.model import Model
from perceptron_gui.plots.glide import Glide
from perceptron_gui.plots.kinds import drawing_for
from perceptron_gui.plots.paint.markers import ring, stamp_one
from perceptron_gui.plots.paint.tiles import Tile
from perceptron_gui.plots.paint.viewport import Viewport, is_drawable
from perceptron_gui.plots.picture import Picture
from perceptron_gui.plots.plane import tools
from perceptron_gui.plots.plane.key_cursor import KeyCursor
from perceptron_gui.plots.plane.placement import Placement
from perceptron_gui.plots.plane.plane import Plane
from perceptron_gui.plots.plane.probe import draw_peek, draw_probe, probe_text, tile_at
from perceptron_gui.session.job import Job
from perceptron_gui.session.options import Tool
from perceptron_gui.session.session import Session

_CLICK_SLACK = 4
_REACH = {Tool.BRUSH: tools.BRUSH_RADIUS, Tool.ERASE: tools.ERASER_RADIUS}
_Cursor = Qt.CursorShape


class LivePlane(Plane):
    """The window's plane. While `job` projects a large set, it keeps the last picture."""

    menu_wanted = Signal(QPoint)
    """The request for the selection's menu, at a place on the screen."""
    ranges_wanted = Signal()
    moved = Signal()

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, Picture.of(session))
        self._session = session
        self._gesture: tools.Gesture | None = None
        self._sizes_unasked = self._sized_before = False
        self._dragged = False
        self._pointer: QPointF | None = None
        self.job = Job(self)
        self._followed = self.picture.frame
        self.due_view: View | None = None
        """The view of the picture that is on its way, if it differs from the one on screen."""
        self._glide = Glide(self, session.playback)
        self._glide.valueChanged.connect(self.refresh)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setMinimumSize(280, 200)
        self.key_cursor = KeyCursor(self, session, self._catch_up)
        session.view = lambda: self.due_view or self.saved_view
        session.picture_changed.connect(self._follow)
        session.document.opened.connect(self._open)

    @property
    def probed(self) -> str:
        """What the probe says beside the pointer."""
        probing = self._session.options.tool == Tool.PROBE
        return probe_text(self, self._pointer) if probing and self._pointer is not None else ""

    @property
    def peeked(self) -> Tile | None:
        """The picture of the point under a pointer that is not dragging."""
        return None if self._pointer is None or self._gesture else tile_at(self, self._pointer)

    def drawn_model(self) -> Model:
        return self._glide.towards(self.picture.frame.model)

    def reveal(self, row: int) -> None:
        """Fit the view to the points if this row has a place that is out of view."""
        self._catch_up()
        x, y = (float(side[row]) for side in self.projection.places)
        if not math.isnan(x + y) and not self.view.rect.contains(self.view.point(x, y)):
            self.fit()

    def set_bounds(self, bounds: Bounds, equal_scales: bool = False) -> None:
        super().set_bounds(bounds, equal_scales)
        self.moved.emit()

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        view = self.view
        about = view.rect.center() if about is None else about
        x, y = view.to_data(about.x(), about.y())
        left, right = (x + (edge - x) / factor for edge in (view.left, view.right))
        bottom, top = (y + (edge - y) / factor for edge in (view.bottom, view.top))
        if is_drawable(left, right) and is_drawable(bottom, top):
            self.set_bounds((left, right, bottom, top), self.equal_scales)

    def draw(self, painter: QPainter, view: Viewport) -> None:
        super().draw(painter, view)
        if self._gesture is not None:
            self._gesture.draw(painter)
        self.key_cursor.draw(painter)
        tool = self._session.options.tool
        if self._pointer is None:
            return
        if tool in _REACH:
            stamp_one(painter, ring(self.theme.muted, _REACH[tool], 1), self._pointer)
        elif text := self.probed:
            draw_probe(painter, self, self._pointer, text)
        if tile := self.peeked:
            draw_peek(painter, self, self._pointer, tile)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.key_cursor.stop()
        if event.button() != Qt.MouseButton.MiddleButton and not self._catch_up():
            return
        at = self.to_canvas(event.position())
        if self._gesture is None and self.view.rect.contains(at):
            self._dragged = False
            self._gesture = self._gesture_for(event, at)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        on_axis = any(
            axis.geometry().contains(event.position()) for axis in (self.x_axis, self.y_axis)
        )
        if on_axis and self.x_axis.ticked and event.button() == Qt.MouseButton.LeftButton:
            self.ranges_wanted.emit()
        else:
            super().mouseDoubleClickEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not event.buttons():
            self._gesture = None  # A dialog has taken the release.
        if self._gesture is not None and not isinstance(self._gesture, tools.Pan):
            self._catch_up()
        at = self.to_canvas(event.position())
        self._pointer = at if self.view.rect.contains(at) else None
        if self._gesture is not None:
            self._dragged |= (at - self._gesture.start).manhattanLength() > _CLICK_SLACK
            if self._dragged:
                self._gesture.drag(at)
        else:
            self.viewport().setCursor(self._cursor_at(at))
        follows = self._session.options.tool in (*_REACH, Tool.PROBE)
        if self._gesture is not None or follows or self.picture.frame.project.data.image:
            self.refresh()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        gesture, self._gesture = self._gesture, None
        if gesture is not None and not self._dragged:
            gesture.on_click()
        self.refresh()

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        self.refresh()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self._gesture is not None:
            return
        # Only fingers on a trackpad have a beginning and an end.
        if event.phase() != Qt.ScrollPhase.NoScrollPhase and not event.modifiers():
            pan = tools.Pan(self, self._session.document, QPointF())
            pan.drag(QPointF(event.pixelDelta()) / self.magnification)
        else:
            self.zoom(1.0015 ** event.angleDelta().y(), self.to_canvas(event.position()))

    def viewportEvent(self, event: QEvent) -> bool:
        pinch = Qt.NativeGestureType.ZoomNativeGesture
        if not isinstance(event, QNativeGestureEvent) or event.gestureType() != pinch:
            return bool(super().viewportEvent(event))
        if self._gesture is None:
            self.zoom(max(1 + event.value(), 0.1), self.to_canvas(event.position()))
        return True

    def _open(self, scene: Scene) -> None:
        self._gesture = None
        if self.job.busy:
            self.due_view = scene.view
        else:
            self.restore(scene.view)

    def _follow(self) -> None:
        self._follow_sizing()
        picture, playback = Picture.of(self._session), self._session.playback
        before, after = self._followed, picture.frame
        picked = before.run is playback.picked_from
        if picked and after.snapshot is None and playback.busy:
            return  # The steps so far are being replayed, and the boundary should not jump back.
        if after is not before:
            same_run, shown = picked or after.run is before.run, self.drawn_model()
            if not (same_run and alike(before.model, after.model)):
                self._glide.stop()
                one_update = same_run and abs(after.updates - before.updates) == 1
                if one_update and self.picture.frame is before:
                    self._glide.start_from(shown)
        if self._gesture and not self._gesture.editing and after.project is not before.project:
            self._gesture = None  # An undo or a key has changed the rows it was holding.
        self._followed, placement = after, self.placement
        if not placement.is_slow_to_follow(picture):
            self.job.cancel()
            self._take(placement.following(picture))
        elif not self.job.busy or after.run is not before.run:
            if not self.picture.decision_view:
                self.due_view = self.due_view or View()
            report = self._session.notices.report
            self.job.start(lambda _: placement.following(picture), self._arrive, report)

    def _follow_sizing(self) -> None:
        """Work the user's own toggle, so that the menu tells the truth, and put it back after."""
        options = self._session.options
        unasked = drawing_for(self._session.playback.frame.model).sizes_points
        if unasked != self._sizes_unasked:
            self._sizes_unasked, is_on = unasked, Show.COUNTS in options.shown
            if unasked:
                self._sized_before = is_on
            options.show(Show.COUNTS, unasked or (is_on and self._sized_before))

    def _take(self, placement: Placement) -> None:
        if placement.picture.decision_view != self.picture.decision_view:
            self._gesture = None  # It was made in other coordinates.
        self.show_placed(placement)
        due, self.due_view = self.due_view, None
        if due and self.picture.decision_view:
            self.restore(due)
        elif due:  # The user has left the decision view before it came.
            self.fit()

    def _arrive(self, placement: Placement) -> None:
        self._take(placement)
        self._follow()

    def _catch_up(self) -> bool:
        """Wait until the edited points have their places, as a gesture that names rows must.

        Return False if the points have moved meanwhile, so that the pointer was aimed at others.
        """
        seen, same_view = self.picture.frame, self.due_view is None
        while self.job.busy and self.picture.frame.project is not self._followed.project:
            self.job.wait(1.0)
        now = self.picture.frame
        return now is seen or (same_view and alike(seen.model, now.model))

    def _gesture_for(self, event: QMouseEvent, at: QPointF) -> tools.Gesture:
        document, tool = self._session.document, self._session.options.tool
        parts = self, document, at
        other = event.button() == Qt.MouseButton.RightButton
        if tool == Tool.PROBE or event.button() == Qt.MouseButton.MiddleButton:
            return tools.Pan(*parts)
        if tool == Tool.ERASE:
            return tools.Erase(*parts)
        if tool == Tool.BRUSH and not self.picture.decision_view:
            return tools.Spray(*parts, other)

        row = tools.row_at(self, at)
        gesture: tools.Gesture
        if tool == Tool.PICK:
            gesture = tools.Pan(*parts)
            if not other:
                gesture.on_click = partial(self._pick, row)
            return gesture
        extend = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        if other:
            gesture = tools.Pan(*parts)
        elif row is not None or (tool == Tool.SELECT and self._on_selection(at)):
            if row is not None and row not in document.selection:
                document.select(np.union1d(document.selection if extend else NO_ROWS, [row]))
            if len(document.editable_selection) and not self.picture.decision_view:
                return tools.MovePoints(*parts, document.editable_selection)
            return tools.Pan(*parts)
        elif tool == Tool.SELECT:
            gesture = tools.RubberBand(*parts, extend)
        elif (turns := tools.on_arrow_tip(self, at)) or tools.on_boundary(self, at):
            gesture = tools.MoveBoundary(*parts, turns)
        else:
            gesture = tools.Pan(*parts)

        if tool != Tool.SELECT:
            gesture.on_click = partial(self._add_point, at, other)
        elif other:
            gesture.on_click = partial(self._offer_menu, row, event.globalPosition().toPoint())
        elif not extend:
            gesture.on_click = partial(document.select, NO_ROWS)
        return gesture

    def _on_selection(self, at: QPointF) -> bool:
        near = self.scatter.rows_along(at, at, _CLICK_SLACK)
        return bool(np.isin(near, self._session.document.selection).any())

    def _add_point(self, at: QPointF, other: bool) -> None:
        if self.picture.decision_view:
            view = "this view" if self.features.data.targets else "the decision view"
            self._session.notices.say(f"To add points, leave {view}: press D.")
            return
        document = self._session.document
        document.edit("Add Point", tools.adding(document, tools.clicked_place(self, at), other))

    def _pick(self, row: int | None) -> None:
        if row is not None:
            self._session.playback.pick(row)
        elif self.scatter.is_dense:
            self._session.notices.say("Zoom in until single points show, then click one.")
        else:
            hint = "Click a point to make it the next step. To add one, press A."
            self._session.notices.say(hint)

    def _offer_menu(self, row: int | None, where: QPoint) -> None:
        document = self._session.document
        if row is not None and row not in document.selection:
            document.select(np.array([row]))
        if len(document.editable_selection):
            self.menu_wanted.emit(where)

    def _cursor_at(self, at: QPointF) -> Qt.CursorShape:
        tool = self._session.options.tool
        if tool in (Tool.ADD, Tool.SELECT) and tools.row_at(self, at) is not None:
            return _Cursor.OpenHandCursor
        if tool == Tool.PICK:
            on_point = tools.row_at(self, at) is not None
            return _Cursor.PointingHandCursor if on_point else _Cursor.ArrowCursor
        if tool == Tool.ADD and (tools.on_arrow_tip(self, at) or tools.on_boundary(self, at)):
            return _Cursor.SizeAllCursor
        return _Cursor.ArrowCursor if tool == Tool.SELECT else _Cursor.CrossCursor
