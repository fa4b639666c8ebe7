"""The parts that the diagrams of the neuron and of the network share."""

from PySide6.QtCore import QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPen

from perceptron_gui.plots.paint.markers import Marker, stamp_one
from perceptron_gui.plots.paint.strokes import draw_label
from perceptron_gui.plots.paint.theme import Theme, pen
from perceptron_gui.text.numbers import show

_Align = Qt.AlignmentFlag
_REMARK_FLAGS = _Align.AlignBottom | Qt.TextFlag.TextWordWrap
_AROUND_REMARKS = QMarginsF(6, 4, 6, 3)


def weight_pen(weight: float, largest: float, theme: Theme, opacity: float) -> QPen:
    """Return a pen whose colour shows a weight's sign, and whose width shows its size."""
    colour = theme.wrong if weight < 0 else theme.accent if weight else theme.line
    return pen(colour, round(1 + 3.5 * abs(weight) / (largest or 1.0), 1), opacity=opacity)


def spaced(x: float, box: QRectF, count: int, widest: float) -> list[QPointF]:
    """Return `count` places down a column, about the middle of `box`."""
    gap = min(widest, box.height() / max(count, 1))
    return [QPointF(x, box.center().y() + gap * (i - (count - 1) / 2)) for i in range(count)]


def draw_input(
    painter: QPainter, at: QPointF, name: str, value: float | None, theme: Theme
) -> None:
    stamp_one(painter, Marker(0, 5, theme.paper, theme.ink, 1.5), at)
    metrics = QFontMetricsF(painter.font())
    text = metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, at.x() - 12)
    if value is not None:
        text += f"\n{show(value, 3)}"
    painter.setPen(pen(theme.ink))
    box = QRectF(0, at.y() - 30, at.x() - 10, 60)
    painter.drawText(box, _Align.AlignRight | _Align.AlignVCenter, text)


def draw_verdict(painter: QPainter, at: QPointF, mistake: bool, theme: Theme) -> None:
    verdict = ("mistake", theme.wrong) if mistake else ("right", theme.good)
    draw_label(painter, at, *verdict, theme)


def above_remarks(painter: QPainter, box: QRectF, text: str) -> QRectF:
    """Return what the remarks leave of `box`.

    Up to two lines take the same room, to keep it still.
    """
    metrics = QFontMetricsF(painter.font())
    height = metrics.boundingRect(box - _AROUND_REMARKS, _REMARK_FLAGS, text).height()
    return box.adjusted(0, 4, 0, -max(height, 2 * metrics.lineSpacing()) - 6)


def draw_remarks(painter: QPainter, box: QRectF, text: str, theme: Theme) -> None:
    painter.setPen(pen(theme.muted))
    painter.drawText(box - _AROUND_REMARKS, _REMARK_FLAGS, text)
