"""Ruled tables."""

from collections.abc import Collection, Sequence
from itertools import accumulate

from PySide6.QtCore import QLineF, QRectF

from perceptron_gui.engine.step_table import Cell
from perceptron_gui.plots.worksheets.pen import GREY, PALE, Pen
from perceptron_gui.text.numbers import show

_SIZE = 8.5
_NARROWEST, _WIDEST, _PADDING = 30.0, 70.0, 2.0
_LONGEST_NAME = 26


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
) -> None:
    """Fills the box, with rows of one height. The `marked` ones are shaded, and bold at first."""
    texts = [[*map(text_of, row)] for row in (header, *rows)]
    wanted = [
        min(max(pen.width(max(column, key=len), _SIZE, bold=True) + 6, _NARROWEST), _WIDEST)
        for column in zip(*texts, strict=True)
    ]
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
    for index, row in enumerate(texts):
        for place, text in enumerate(row):
            if text:
                width = edges[place + 1] - edges[place] - 2 * _PADDING
                cell = QRectF(edges[place] + _PADDING, tops[index], width, height)
                pen.write(text, cell, size, index == 0 or (place == 0 and index - 1 in marked))
