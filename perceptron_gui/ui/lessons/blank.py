"""The black screen that a clicker's third button asks for."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QWidget

from perceptron_gui.ui.widgets.controls import described


class BlankScreen(QWidget):
    """A cover over the whole window. Any key or click lifts it, and does nothing else."""

    def __init__(self, window: QWidget, plane: QWidget) -> None:
        super().__init__(window)
        self._plane = plane
        described(self, "Blank screen. Press any key to go on")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setStyleSheet("background: black")
        self.setCursor(Qt.CursorShape.BlankCursor)
        window.installEventFilter(self)
        self.hide()

    def cover(self) -> None:
        self.setGeometry(self.window().rect())
        self.show()
        self.raise_()
        self.setFocus()

    def lift(self) -> None:
        if self.isVisible():
            self._plane.setFocus()
            self.hide()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.setGeometry(self.window().rect())
        return False

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.KeyPress, QEvent.Type.MouseButtonRelease):
            self.lift()
        elif event.type() not in (QEvent.Type.ShortcutOverride, QEvent.Type.MouseButtonPress):
            return super().event(event)
        event.accept()
        return True
