"""Text that is as large as its room allows."""

from collections.abc import Callable

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from perceptron_gui.ui.widgets.controls import scale_font

_NOTCH = 0.94


def shrink_to_fit(widget: QWidget, factor: float, fits: Callable[[], bool]) -> float:
    """Shrink the font from `factor` until it fits or is of the usual size. Return the factor."""
    scale_font(widget, factor)
    while factor > 1 and not fits():
        factor = max(1.0, factor * _NOTCH)
        scale_font(widget, factor)
    return factor


class FittedLabel(QLabel):
    """A label that only shrinks until it is next magnified, so that changing numbers keep still."""

    def __init__(self, name: str, role: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setAccessibleName(name)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._largest = self._factor = 1.0

    def magnify(self, factor: float, *longest: str) -> None:
        """Set the largest size, and make room for the tallest of these texts, or for one line."""
        self._largest = self._factor = factor
        scale_font(self, factor)
        tallest = max((self._height_of(text) for text in longest), default=0)
        self.setFixedHeight(max(tallest, self.fontMetrics().height()) + 2)
        self._fit()

    def show_text(self, text: str) -> None:
        if text != self.text():
            self.setText(text)
            self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._factor = self._largest
        self._fit()

    def _fit(self) -> None:
        self._factor = shrink_to_fit(
            self, self._factor, lambda: self._height_of(self.text()) <= self.height()
        )

    def _height_of(self, text: str) -> int:
        room = QRect(0, 0, self.contentsRect().width() - 2, 0)
        return self.fontMetrics().boundingRect(room, Qt.TextFlag.TextWordWrap, text).height()
