"""What the diagrams of the neuron and of the network share."""

from typing import NamedTuple

from PySide6.QtCore import QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from perceptron_gui.explain.step_parts import WeightPlace
from perceptron_gui.plots.charts.panes import shown_visit
from perceptron_gui.plots.paint.markers import Marker, stamp_one
from perceptron_gui.plots.paint.strokes import draw_label, draw_line, draw_text
from perceptron_gui.plots.paint.theme import Theme, pen
from perceptron_gui.session.frame import Frame
from perceptron_gui.text.numbers import show

_Align = Qt.AlignmentFlag
_MOST_OUTPUTS = 3
_REMARK_FLAGS = _Align.AlignBottom | Qt.TextFlag.TextWordWrap
_AROUND_REMARKS = QMarginsF(6, 4, 6, 3)


class Focus(NamedTuple):
    """What the user has chosen to look at: a weight, which may be being typed, and a row."""

    weight: WeightPlace | None = None
    is_typing: bool = False
    row: int | None = None
    shows_hints: bool = False


class Diagram:
    """The diagram of one frame, laid out within `box`. Steps may be `too_fast` to read."""

    def __init__(
        self, frame: Frame, box: QRectF, theme: Theme, too_fast: bool, focus: Focus
    ) -> None:
        self._frame, self._model, self._box, self._theme = frame, frame.model, box, theme
        self._too_fast, self._focus = too_fast, focus
        self.visit = shown_visit(frame)
        self.remarks: list[str] = []
        self._gather()

    def draw(self, painter: QPainter) -> None:
        self._painter, self._metrics = painter, QFontMetricsF(painter.font())
        self._draw()

    def _gather(self) -> None:
        """Choose the parts that there is room for, and work out their numbers."""
        raise NotImplementedError

    def _draw(self) -> None:
        raise NotImplementedError

    def _shown_outputs(self) -> tuple[int, ...]:
        """Choose the outputs that there is room for: of many, those that matter in this step."""
        if self.visit and self._model.outputs > _MOST_OUTPUTS and not self._model.targets:
            return tuple(self.visit.contenders(_MOST_OUTPUTS))
        return tuple(range(min(self._model.outputs, _MOST_OUTPUTS)))

    def _label(self, at: QPointF, text: str, colour: str = "") -> None:
        draw_label(self._painter, at, text, colour or self._theme.ink, self._theme)

    def _draw_edge(self, start: QPointF, end: QPointF, share: float, opacity: float) -> None:
        """Draw a weight, given as a `share` of the largest. A negative one is dashed."""
        theme, width = self._theme, round(1 + 3.5 * abs(share), 1)
        colour = theme.wrong if share < 0 else theme.accent if share else theme.line
        style = Qt.PenStyle.DashLine if share < 0 else Qt.PenStyle.SolidLine
        draw_line(self._painter, start, end, pen(colour, width, style, opacity))

    def _draw_input(self, at: QPointF, name: str, value: float | None) -> None:
        stamp_one(self._painter, Marker(0, 5, self._theme.paper, self._theme.ink, 1.5), at)
        text = self._metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, at.x() - 12)
        if value is not None:
            text += f"\n{brief(value, int(at.x() - 8) // 7, digits=3)}"
        box = QRectF(0, at.y() - 30, at.x() - 10, 60)
        flags = _Align.AlignRight | _Align.AlignVCenter
        draw_text(self._painter, box, text, self._theme.ink, flags)

    def _draw_verdict(self, at: QPointF, mistake: bool) -> None:
        verdict = ("mistake", self._theme.wrong) if mistake else ("right", self._theme.good)
        self._label(at, *verdict)

    def _draw_remarks(self, text: str) -> None:
        box = self._box - _AROUND_REMARKS
        draw_text(self._painter, box, text, self._theme.muted, _REMARK_FLAGS)

    def _room_above(self, remarks: str) -> QRectF:
        """Return what the remarks leave of the box. One line takes the room of two."""
        taken = self._metrics.boundingRect(self._box - _AROUND_REMARKS, _REMARK_FLAGS, remarks)
        height = max(taken.height(), 2 * self._metrics.lineSpacing())
        return self._box.adjusted(0, 4, 0, -height - 6)


def brief(value: float, room: int = 6, digits: int = 4) -> str:
    """Write so many digits, or fewer where zeros or an exponent fill the `room` for characters."""
    texts = (show(value, fewer) for fewer in range(digits, 1, -1))
    return next((text for text in texts if len(text) <= room), "") or show(value, 1)


def spaced(x: float, box: QRectF, count: int, widest: float) -> list[QPointF]:
    """Return `count` places down a column, about the middle of `box`."""
    gap = min(widest, box.height() / max(count, 1))
    return [QPointF(x, box.center().y() + gap * (i - (count - 1) / 2)) for i in range(count)]
