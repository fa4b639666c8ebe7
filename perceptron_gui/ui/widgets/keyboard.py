"""The sharing of the plain keys between the run and the widget that has the keyboard."""

from PySide6.QtCore import QEvent, QObject, QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QLineEdit,
    QTabBar,
    QWidget,
)

_FIELDS = (QLineEdit, QAbstractSpinBox)
_Key = Qt.Key
_MOVING = {_Key.Key_Left, _Key.Key_Right, _Key.Key_Home, _Key.Key_End}
PAGING = {_Key.Key_PageUp, _Key.Key_PageDown, _Key.Key_Up, _Key.Key_Down}
_LEAVING = {_Key.Key_Return, _Key.Key_Enter, _Key.Key_Escape}


class Keyboard(QObject):
    """A filter that leaves a focused widget its keys, until Enter, Escape or a click elsewhere.

    Losing the keyboard is what makes a field take up its typed value.
    """

    escaped = Signal()
    """This is emitted when Escape is pressed while the plane has the keyboard already."""
    entered = Signal()
    """This is emitted likewise for Enter."""

    def __init__(self, window: QWidget, plane: QWidget) -> None:
        super().__init__(window)
        self._window, self._plane = window, plane
        window.installEventFilter(self)

    def finish_typing(self) -> None:
        if isinstance(self._window.focusWidget(), _FIELDS):
            self._plane.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show and watched is self._window:
            self._window.windowHandle().installEventFilter(self)  # It sees every click first.
        if event.type() == QEvent.Type.FocusIn and watched is self._window:
            self._plane.setFocus()  # A field that is done hands the keyboard to its window.
        if event.type() == QEvent.Type.MouseButtonPress and isinstance(event, QMouseEvent):
            self._leave_unless_at(event.globalPosition())
        return watched is self._window and isinstance(event, QKeyEvent) and self._takes(event)

    def _leave_unless_at(self, click: QPointF) -> None:
        focus = self._window.focusWidget()
        if focus is not None and not focus.rect().contains(focus.mapFromGlobal(click.toPoint())):
            self._plane.setFocus()

    def _takes(self, event: QKeyEvent) -> bool:
        focus = self._window.focusWidget()
        paging = event.key() in PAGING and focus not in (None, self._plane)
        if event.type() == QEvent.Type.ShortcutOverride and (paging or _needs(focus, event)):
            event.accept()
            return True
        leaves = event.key() == _Key.Key_Escape or isinstance(focus, _FIELDS)
        if event.type() == QEvent.Type.KeyPress and event.key() in _LEAVING:
            if focus is self._plane:
                (self.escaped if leaves else self.entered).emit()
            elif leaves:
                self._plane.setFocus()
        return False


def _needs(widget: QWidget | None, event: QKeyEvent) -> bool:
    key = event.key()
    if isinstance(widget, QAbstractItemView):
        typing = (
            event.text().isprintable()
            and not event.modifiers() & Qt.KeyboardModifier.ControlModifier
        )
        return key in _MOVING or (typing and bool(event.text()))
    if isinstance(widget, QAbstractSlider | QTabBar):
        return key in _MOVING
    return isinstance(widget, QAbstractButton | QComboBox) and key == _Key.Key_Space
