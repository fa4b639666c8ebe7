"""A pen for text, lines and ruled tables on paper, which measures in printer's points."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import accumulate

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen

from perceptron_gui.explain.step_table import Cell
from perceptron_gui.text.markup import one_line
from perceptron_gui.text.numbers import show

BLACK, GREY, PALE = QColor(0, 0, 0), QColor(150, 150, 150), QColor(228, 228, 228)

_FINE = 10
"""Fonts come in whole pixels, so text is set this much larger, and scaled down."""
_WRAPPED = Qt.TextFlag.TextWordWrap.value
_SIZE = 8.5
_NARROWEST, _WIDEST, _PADDING = 30.0, 70.0, 2.0
_LONGEST_NAME = 26
_LONGEST_REMEMBERED = 3
_widths: dict[tuple[str, float, bool], float] = {}
"""The widths of the short numbers that fill the sheets of a class."""


class Pen:
    def __init__(self, painter: QPainter) -> None:
        self.painter = painter
        self._fonts: dict[tuple[float, bool], tuple[QFont, QFontMetricsF]] = {}

    def width(self, text: str, size: float, bold: bool = False) -> float:
        if (width := _widths.get((text, size, bold))) is None:
            width = self._font(size, bold)[1].horizontalAdvance(one_line(text)) / _FINE
            if len(text) <= _LONGEST_REMEMBERED:
                _widths[text, size, bold] = width
        return width

    def write(
        self, text: str, box: QRectF, size: float, bold: bool = False, align: float = 0.5
    ) -> None:
        """Write one line, shrunk if need be. `align` goes from 0, the left of the box, to 1."""
        if not (width := self.width(text, size, bold)):
            return
        shrink = min(1.0, box.width() / width)
        left = box.left() + align * (box.width() - width * shrink)
        at = QPointF(left, box.center().y() + 0.35 * size * shrink)
        self._begin(at, shrink, self._font(size, bold)[0])
        self.painter.drawText(0, 0, text if text.isprintable() else one_line(text))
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


@lru_cache(maxsize=1024, typed=True)
def text_of(cell: Cell) -> str:
    text = show(cell) if isinstance(cell, float) else "−1" if cell == "-1" else str(cell)
    half = _LONGEST_NAME // 2
    return text if len(text) <= _LONGEST_NAME else f"{text[:half]}…{text[1 - half :]}"


def draw_table(
    pen: Pen,
    box: QRectF,
    header: Sequence[str],
    rows: Sequence[Sequence[Cell]],
    marked: Collection[int] = (),
    is_even: bool = False,
) -> None:
    """Fill the box with rows of one height. The `marked` rows are shaded, with a bold number."""
    texts = [[*map(text_of, row)] for row in (header, *rows)]
    headings = [*map(_heading_lines, texts[0])]
    longest = (
        max(*lines, *cells, "", key=len)
        for lines, (_, *cells) in zip(headings, zip(*texts, strict=True), strict=True)
    )
    wanted = [
        min(max(pen.width(text, _SIZE, bold=True) + 6, _NARROWEST), _WIDEST) for text in longest
    ]
    if is_even:  # Empty cells then have as much room as a key's numbers take.
        wanted = [max(box.width() / len(header), 1.5 * _NARROWEST)] * len(header)
    share, height = box.width() / sum(wanted), box.height() / len(texts)
    edges = list(accumulate((width * share for width in wanted), initial=box.left()))
    size = round(_SIZE * min(1.0, max(share, 0.7)), 1)
    tops = [box.top() + index * height for index in range(len(texts) + 1)]
    for index in marked:
        pen.painter.fillRect(QRectF(box.left(), tops[index + 1], box.width(), height), PALE)
    across = [QLineF(box.left(), top, box.right(), top) for top in tops]
    down = [QLineF(edge, box.top(), edge, box.bottom()) for edge in edges]
    pen.lines(across + down, 0.4, GREY)
    pen.lines([*across[:2], across[-1], down[0], down[-1]])
    for place, lines in enumerate(headings):
        left, width = edges[place] + _PADDING, edges[place + 1] - edges[place] - 2 * _PADDING
        each = height / len(lines)
        for index, line in enumerate(lines):
            cell = QRectF(left, box.top() + index * each, width, each)
            pen.write(line, cell, min(size, round(0.85 * each, 1)), bold=True)
        for index, row in enumerate(texts[1:]):
            if row[place]:
                cell = QRectF(left, tops[index + 1], width, height)
                pen.write(row[place], cell, size, bold=place == 0 and index in marked)


def _heading_lines(name: str) -> list[str]:
    """Break a long heading before a bracket, or else at a space."""
    cut = name.find("(") if "(" in name else name.find(" ", len(name) // 3)
    return [name[:cut].strip(), name[cut:].strip()] if cut > 0 and len(name) > 8 else [name]
