"""The cursor that places, chooses and moves points by keyboard."""

import math
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QPainter

from perceptron_gui.base.arrays import NO_ROWS, Floats
from perceptron_gui.document import edits
from perceptron_gui.plots.paint.strokes import draw_line
from perceptron_gui.plots.paint.theme import pen
from perceptron_gui.plots.paint.viewport import is_drawable, round_to
from perceptron_gui.plots.plane import tools
from perceptron_gui.plots.plane.plane import Plane
from perceptron_gui.session.options import Tool
from perceptron_gui.session.session import Session
from perceptron_gui.text.numbers import show

_Key, _Modifier = Qt.Key, Qt.KeyboardModifier
_WAYS = {
    _Key.Key_Left: (0, -1),
    _Key.Key_Right: (0, 1),
    _Key.Key_Down: (1, -1),
    _Key.Key_Up: (1, 1),
}
"""The axis and the direction of each arrow."""
_TABS, _ENTERS = (_Key.Key_Tab, _Key.Key_Backtab), (_Key.Key_Return, _Key.Key_Enter)
_KEYS = {*_WAYS, *_TABS, *_ENTERS, _Key.Key_Escape}
_HELP = "The arrows move the cursor, Tab goes to the next point, and Escape ends this."
_ENDED = "The arrows step the run again."
_FINE = 10
_EDGE = 14
"""The pixels that the view keeps between the cursor and its edge."""
_ARM = 13


class KeyCursor(QObject):
    """While it `is_on`, the cursor has the plane's arrows, Tab, Enter and Escape.

    The point under it is the selection, which the usual keys relabel and delete. `catch_up` waits
    until edited points have their places.
    """

    def __init__(self, plane: Plane, session: Session, catch_up: Callable[[], object]) -> None:
        super().__init__(plane)
        self._plane, self._session, self._catch_up = plane, session, catch_up
        self._document = document = session.document
        self.is_on = self._is_acting = False
        self._place = np.zeros(2)
        self._carrying: object = None
        """The token that makes one undo of a point's moves, until it is put down."""
        self._last_row = -1
        self._said = session.notices.latest
        self._data = document.project.data
        document.opened.connect(self.stop)
        document.changed.connect(self._follow_points)
        document.class_chosen.connect(self._follow_class)

    @property
    def row(self) -> int | None:
        """The point that the cursor is on."""
        rows = self._document.editable_selection
        return int(rows[0]) if len(rows) == 1 else None

    @property
    def place(self) -> Floats:
        """Where the cursor is, in the units of the axes."""
        (x, y), row = self._plane.projection.places, self.row
        has_place = row is not None and row < len(x) and not math.isnan(x[row] + y[row])
        return np.array([x[row], y[row]]) if has_place else self._place

    def toggle(self) -> None:
        if self.is_on:
            self.stop()
            return
        self._catch_up()
        self.is_on, self._last_row, self._data = True, -1, self._document.project.data
        self._plane.installEventFilter(self)
        self._plane.setFocus()
        self._place = self._middle()
        if self.row is None:
            self._choose(self._row_at(self._place))
        self._show(f"{_HELP} ")

    def stop(self) -> None:
        if self.is_on:
            self.is_on, self._carrying = False, None
            self._plane.removeEventFilter(self)
            self._plane.refresh()
            self._session.notices.say(_ENDED)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.key() not in _KEYS:
            return False
        # The arrows of macOS count as keys of the keypad.
        if event.modifiers() & ~(_Modifier.ShiftModifier | _Modifier.KeypadModifier):
            return False
        event.accept()  # This keeps the key from the menus' shortcuts.
        if event.type() == QEvent.Type.KeyPress:
            self._is_acting = True
            try:
                self._act(event)
            finally:
                self._is_acting = False
        return True

    def draw(self, painter: QPainter) -> None:
        """Draw a cross whose middle is left open. Its arms are heavier while it carries a point."""
        if not self.is_on:
            return
        plane, theme = self._plane, self._plane.theme
        at, width = plane.view.point(*self.place), 4 if self._carrying else 2
        gap = 4 if self.row is None else plane.scatter.ring_radius + 5
        for stroke in (pen(theme.paper, width + 3), pen(theme.ink, width)):
            for way in (QPointF(1, 0), QPointF(-1, 0), QPointF(0, 1), QPointF(0, -1)):
                draw_line(painter, at + way * gap, at + way * (gap + _ARM), stroke)

    def _act(self, event: QKeyEvent) -> None:
        key, shifted = _Key(event.key()), bool(event.modifiers() & _Modifier.ShiftModifier)
        if event.isAutoRepeat() and key not in (*_WAYS, *_TABS):
            return
        if key == _Key.Key_Escape and not self._carrying:
            self.stop()
            return
        self._catch_up()
        self._said = self._session.notices.latest
        if key in _WAYS:
            self._move(*_WAYS[key], is_fine=shifted)
        elif key in _TABS:
            self._turn_to(-1 if shifted or key == _Key.Key_Backtab else 1)
        elif self._carrying:
            self._carrying = None
        else:
            self._enter(other=shifted)
        self._catch_up()
        self._show()

    def _move(self, axis: int, way: int, is_fine: bool) -> None:
        """Go to the next line of the grid, or to the next tenth of the way there."""
        plane, row, columns = self._plane, self.row, self._document.project.plane_columns
        if axis >= len(columns) and not plane.picture.decision_view:
            return
        place = self.place.copy()
        if row is None and not plane.view.rect.contains(plane.view.point(*place)):
            place = self._middle()  # The view has been zoomed or fitted away from the cursor.
        step = tools.snap_steps(plane)[axis] / (_FINE if is_fine else 1)
        lines = math.floor(way * place[axis] / step + 1e-6) + 1
        place[axis] = round_to(way * lines * step, step / 100)
        if self._carrying and row is not None and not plane.picture.decision_view:
            rows, moved = np.array([row]), place[None, [axis]]
            self._document.edit(
                "Move Points",
                lambda project: edits.set_values(project, rows, [columns[axis]], moved),
                self._carrying,
            )
            return
        under = self._row_at(place)
        self._place, self._carrying = place, None
        # The cursor would be drawn back to a point that it is leaving, or could never get close.
        passes = (under == row or is_fine) and not self._is_at(under, place)
        self._choose(None if passes else under)

    def _turn_to(self, by: int) -> None:
        """Choose the next or the previous row that has a place."""
        self._carrying, last = None, self._last_row if self.row is None else self.row
        rows = np.flatnonzero(self._document.project.split.shown.complete_rows())
        if len(rows := rows[rows < len(self._document.project.data)]):
            index = (
                np.searchsorted(rows, last, "right") if by > 0 else np.searchsorted(rows, last) - 1
            )
            self._choose(int(rows[index % len(rows)]))

    def _enter(self, other: bool) -> None:
        document, row = self._document, self.row
        if row is not None and self._session.options.tool == Tool.PICK:
            self._session.playback.pick(row)
        elif self._plane.picture.decision_view:
            self._session.notices.say("To add or move points, leave this view: press D.")
        elif row is not None and not other:
            self._carrying = object()
        elif document.edit("Add Point", tools.adding(document, self.place[None], other)):
            self._choose(len(document.project.data) - 1)

    def _middle(self) -> Floats:
        """Return the crossing of the grid that is nearest to the middle of the view."""
        view = self._plane.view
        middle = np.array([view.to_data(view.width / 2, view.height / 2)])
        place = tools.snapped(self._plane, middle)[0]
        is_a_line = len(self._document.project.plane_columns) == 1
        return np.array([place[0], 0.0]) if is_a_line else place

    def _row_at(self, place: Floats) -> int | None:
        row = tools.row_at(self._plane, self._plane.view.point(*place))
        return row if row is not None and row < len(self._document.project.data) else None

    def _is_at(self, row: int | None, place: Floats) -> bool:
        places = self._plane.projection.places
        return row is not None and [side[row] for side in places] == place.tolist()

    def _choose(self, row: int | None) -> None:
        self._document.select(NO_ROWS if row is None else np.array([row]))

    def _follow_points(self) -> None:
        """Tell of an undo, or of another key's edit, since it may have changed the point."""
        before, self._data = self._data, self._document.project.data
        if self.is_on and not self._is_acting and before is not self._data:
            self._carrying = None
            self._catch_up()
            if len(before) != len(self._data):
                self._last_row -= 1  # The next row has moved up to where this one was.
                self._choose(self._row_at(self._place))
            self._show()

    def _follow_class(self) -> None:
        if self.is_on:
            name = self._document.project.data.classes[self._document.current_class]
            self._session.notices.say(
                f"New points get class {name}, and L gives it to a chosen one."
            )

    def _show(self, opening: str = "") -> None:
        """Bring the cursor into view, and say where it is after anything that an edit has said."""
        notices, self._place = self._session.notices, self.place
        self._last_row = self._last_row if self.row is None else self.row
        self._keep_in_view()
        self._plane.refresh()
        if self._is_acting and notices.latest is not self._said:
            if notices.latest.is_problem:
                return
            opening = f"{notices.latest.text} "
        notices.say(opening + self._in_words())

    def _keep_in_view(self) -> None:
        view = self._plane.view
        at = np.array(view.to_pixels(*self._place.tolist()))
        beyond = at - at.clip(_EDGE, (view.width - _EDGE, view.height - _EDGE))
        dx, dy = (beyond * view.per_pixel).tolist()
        bounds = view.left + dx, view.right + dx, view.bottom + dy, view.top + dy
        if beyond.any() and is_drawable(*bounds[:2]) and is_drawable(*bounds[2:]):
            self._plane.set_bounds(bounds, self._plane.equal_scales)

    def _in_words(self) -> str:
        project, row, plane = self._document.project, self.row, self._plane
        data, is_editable = project.data, not plane.picture.decision_view
        named = zip(
            plane.features.axis_names, self._place[: len(project.plane_columns)], strict=False
        )
        where = " at " + ", ".join(f"{name} = {show(value, 10)}" for name, value in named)
        if row is None and not is_editable:
            return "No point is chosen."
        if row is None:
            kind = "" if data.targets else f" of class {data.classes[self._document.current_class]}"
            return f"Cursor{where}. Enter adds a point{kind}."
        kind = f"class {data.classes[data.labels[row]]}"
        if data.targets:
            kind = f"target {show(data.targets.values[row, project.shown_target])}"
        point = f"Row {row + 1:,} of {len(data):,}, {kind}"
        if self._session.options.tool == Tool.PICK and not self._carrying:
            return f"{point}{f',{where}' * is_editable}. Enter makes it the next step."
        if not is_editable:
            return f"{point}."
        return f"{point},{where}. Enter {'puts it down' if self._carrying else 'picks it up'}."
