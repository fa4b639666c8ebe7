"""Sharing the plain keys between the run and the widget that has the keyboard."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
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

_Key = Qt.Key
_MOVING = {_Key.Key_Left, _Key.Key_Right, _Key.Key_Home, _Key.Key_End}
_LEAVING = {_Key.Key_Return, _Key.Key_Enter, _Key.Key_Escape}


class Keyboard(QObject):
    """A focused widget keeps the keys it needs. Enter or Escape hands them back to the plane."""

    escaped = Signal()
    """Escape was pressed while the plane had the keys already."""

    def __init__(self, window: QWidget, plane: QWidget) -> None:
        super().__init__(window)
        self._plane = plane
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QKeyEvent) and isinstance(watched, QWidget)):
            return False
        focus = watched.focusWidget()
        if event.type() == QEvent.Type.ShortcutOverride and _needs(focus, event):
            event.accept()
            return True
        leaves = event.key() == _Key.Key_Escape or isinstance(focus, QLineEdit | QAbstractSpinBox)
        if event.type() == QEvent.Type.KeyPress and event.key() in _LEAVING and leaves:
            if focus is self._plane:
                self.escaped.emit()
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
