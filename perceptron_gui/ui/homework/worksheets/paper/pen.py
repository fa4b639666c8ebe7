"""A pen for text and lines on paper, which measures in printer's points."""

from collections.abc import Sequence

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen

from perceptron_gui.text.markup import one_line

BLACK, GREY, PALE = QColor(0, 0, 0), QColor(150, 150, 150), QColor(228, 228, 228)

_FINE = 10
"""Fonts come in whole pixels, so text is set this much larger, and scaled down."""
_WRAPPED = Qt.TextFlag.TextWordWrap.value


class Pen:
    def __init__(self, painter: QPainter) -> None:
        self.painter = painter
        self._fonts: dict[tuple[float, bool], tuple[QFont, QFontMetricsF]] = {}

    def width(self, text: str, size: float, bold: bool = False) -> float:
        return self._font(size, bold)[1].horizontalAdvance(text) / _FINE

    def write(
        self, text: str, box: QRectF, size: float, bold: bool = False, align: float = 0.5
    ) -> None:
        """Write one line, shrunk if need be. `align` goes from 0, the left of the box, to 1."""
        text = one_line(text)
        font, metrics = self._font(size, bold)
        width = metrics.horizontalAdvance(text) / _FINE
        if not width:
            return
        shrink = min(1.0, box.width() / width)
        left = box.left() + align * (box.width() - width * shrink)
        self._begin(QPointF(left, box.center().y() + 0.35 * size * shrink), shrink, font)
        self.painter.drawText(QPointF(), text)
        self.painter.restore()

    def paragraph(
        self, text: str, at: QPointF, width: float, size: float, bold: bool = False
    ) -> float:
        """Write wrapped text, and return the height that it took."""
        font, metrics = self._font(size, bold)
        box = QRectF(0, 0, width * _FINE, 1e5)
        self._begin(at, 1.0, font)
        self.painter.drawText(box, _WRAPPED, text)
        self.painter.restore()
        return metrics.boundingRect(box, _WRAPPED, text).height() / _FINE

    def lines(self, lines: Sequence[QLineF], width: float = 0.7, colour: QColor = BLACK) -> None:
        self.painter.setPen(QPen(colour, width))
        self.painter.drawLines(lines)

    def _begin(self, at: QPointF, scale: float, font: QFont) -> None:
        self.painter.save()
        self.painter.translate(at)
        self.painter.scale(scale / _FINE, scale / _FINE)
        self.painter.setFont(font)
        self.painter.setPen(BLACK)

    def _font(self, size: float, bold: bool) -> tuple[QFont, QFontMetricsF]:
        if (size, bold) not in self._fonts:
            font = QFont()
            font.setPixelSize(round(size * _FINE))
            font.setBold(bold)
            font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
            self._fonts[size, bold] = font, QFontMetricsF(font, self.painter.device())
        return self._fonts[size, bold]
