"""A tool window that opens over the side column, which leaves the plane in sight."""

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QMainWindow

from perceptron_gui.ui.widgets.keyboard import PAGING

_WIDTH, _HEIGHT = 400, 720


class SideWindow(QDialog):
    def __init__(self, window: QMainWindow, title: str) -> None:
        super().__init__(window, Qt.WindowType.Tool)
        self.setWindowTitle(title)
        self._window, self._is_placed = window, False

    def event(self, event: QEvent) -> bool:
        # A tool window shares the main one's shortcuts, which would take these from its lists.
        if (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.ShortcutOverride
            and event.key() in PAGING
        ):
            event.accept()
            return True
        return super().event(event)

    def bring_up(self) -> None:
        if not self._is_placed:
            self._is_placed, room = True, self._window
            width = min(_WIDTH, room.width() * 40 // 100)
            # `move` would place the title bar there, and push the rest over the transport.
            corner = room.mapToGlobal(QPoint(room.width() - width - 8, 88))
            self.setGeometry(corner.x(), corner.y(), width, min(_HEIGHT, room.height() - 158))
        self.show()
        self.activateWindow()
