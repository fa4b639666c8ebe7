"""Where things go on a sheet and on its key, as a PDF or a preview."""

import math
from collections.abc import Iterator

from PySide6.QtCore import QBuffer, QLineF, QMarginsF, QPointF, QRectF
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter

from perceptron_gui.homework.worksheets.sheet import Sheet
from perceptron_gui.ui.exports.gui_task import GuiTask
from perceptron_gui.ui.homework.worksheets.grid import draw_grid
from perceptron_gui.ui.homework.worksheets.pen import Pen, draw_table

_PAPERS = {"a4": QPageSize.PageSizeId.A4, "letter": QPageSize.PageSizeId.Letter}

_MARGIN, _GAP = 36.0, 9.0
_TEXT = 8.5
_GRID = 196.0
_TOPICS = 44.0
_POINT_ROW = 12.5
_LOWEST_ROW, _HIGHEST_ROW = 13.0, 19.0
_ANSWER = 26.0


def booklet(
    sheets: list[Sheet], paper: str, key: bool, start: float = 0.0, end: float = 1.0
) -> GuiTask[bytes]:
    """Draw the sheets or their keys as one PDF, while the progress goes from `start` to `end`."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle("Answer keys" if key else "Worksheets")
    writer.setCreator("Perceptron GUI")
    writer.setPageSize(QPageSize(_PAPERS[paper]))
    writer.setPageMargins(QMarginsF())
    writer.setResolution(72)
    with QPainter(writer) as painter:
        pen = Pen(painter)
        for done, sheet in enumerate(sheets):
            yield start + (end - start) * done / len(sheets)
            if done:
                writer.newPage()
            for _ in _pages(pen, sheet, paper, key):
                writer.newPage()
    return bytes(buffer.data().data())


def _pages(pen: Pen, sheet: Sheet, paper: str, key: bool) -> Iterator[None]:
    """Draw a sheet or its key, and yield whenever another page is needed."""
    page = QPageSize(_PAPERS[paper]).rect(QPageSize.Unit.Point)
    page.adjust(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
    top = _draw_task(pen, sheet, page, _draw_heading(pen, sheet, page, key), key)
    rows = sheet.worked if key else sheet.blank
    # A batch has a column that counts its mistakes.
    header = ["step", *sheet.header] + ["mistake"] * (not sheet.model.settings.named_rule.batch)
    while True:
        room = page.bottom() - top
        count = min(len(rows), max(0, int(room / _LOWEST_ROW) - 1))
        if count < len(rows):  # It takes another page anyway, so there is no need to squeeze.
            count = max(0, int(room / (_LOWEST_ROW + 2)) - 1)
        shown, rows = rows[:count], rows[count:]
        if shown:
            height = min(room, (count + 1) * _HIGHEST_ROW)
            draw_table(
                pen,
                QRectF(page.left(), top, page.width(), height),
                header,
                [[row.number, *row.cells, "yes" * row.mistaken][: len(header)] for row in shown],
                [index for index, row in enumerate(shown) if row.mistaken],
            )
        if not rows:
            return
        yield
        top = _draw_heading(pen, sheet, page, key)


def first_page(sheet: Sheet, paper: str, key: bool, height: int) -> QImage:
    size = QPageSize(_PAPERS[paper]).size(QPageSize.Unit.Point)
    scale = height / size.height()
    image = QImage(round(size.width() * scale), height, QImage.Format.Format_RGB32)
    image.fill("white")
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(scale, scale)
        next(_pages(Pen(painter), sheet, paper, key), None)
    return image


def _draw_heading(pen: Pen, sheet: Sheet, page: QRectF, key: bool) -> float:
    """Draw the heading. Like the other parts of a page, return where the next one starts."""
    line = QRectF(page.left(), page.top(), page.width() / 2, 20)
    title = "Answer key" if key else "Worksheet"
    variant = "" if sheet.number is None else f": variant {sheet.number}"
    pen.write(title + variant, line, 14, True, align=0)
    if not key:
        line.translate(line.width(), 2)
        pen.write("Name", line, 10, align=0)
        start, base = line.left() + pen.width("Name ", 10), line.bottom() - 5
        pen.lines([QLineF(start, base, page.right(), base)], 0.5)
    return page.top() + 20 + _GAP


def _draw_task(pen: Pen, sheet: Sheet, page: QRectF, top: float, key: bool) -> float:
    if not key:
        top += pen.paragraph(sheet.task, QPointF(page.left(), top), page.width(), _TEXT) + _GAP
    width, bottom = page.width(), top
    if len(sheet.run.data.features) == 2:
        draw_grid(pen, QRectF(page.right() - _GRID, top, _GRID, _GRID), sheet, key)
        width, bottom = width - _GRID - _GAP, top + _GRID + 8
    for topic, text in sheet.statement.items():
        pen.paragraph(topic, QPointF(page.left(), top), _TOPICS, _TEXT, bold=True)
        top += pen.paragraph(text, QPointF(page.left() + _TOPICS, top), width - _TOPICS, _TEXT) + 2
    top = max(bottom, _draw_points(pen, sheet, QRectF(page.left(), top + 6, width, 0))) + _GAP
    if key:
        answer = f"Answer: {sheet.answer}"
        height = pen.paragraph(answer, QPointF(page.left(), top), page.width(), 9.5, bold=True)
        return top + height + _GAP
    line = QRectF(page.left(), top, page.width() * 0.68, 14)
    for name, part in (("Final weights", line), ("Updates", line.translated(line.width() + 14, 0))):
        pen.write(name, part, 9.5, True, align=0)
        start, end = part.left() + pen.width(f"{name} ", 9.5, True), min(part.right(), page.right())
        pen.lines([QLineF(start, line.bottom() - 2, end, line.bottom() - 2)], 0.5)
    return top + _ANSWER - 4


def _draw_points(pen: Pen, sheet: Sheet, box: QRectF) -> float:
    """List the points in tables side by side, so that a long list leaves room for the steps."""
    points, wanted = sheet.points, 36.0 * len(sheet.point_header)
    tables = max(1, min(int((box.width() + _GAP) / (wanted + _GAP)), math.ceil(len(points) / 6)))
    tables = max(tables, math.ceil(len(points) / 20))
    length, width = math.ceil(len(points) / tables), min(wanted * 1.3, box.width())
    width = min(width, (box.width() + _GAP) / tables - _GAP)
    for index, first in enumerate(range(0, len(points), length)):
        rows = points[first : first + length]
        left, height = box.left() + index * (width + _GAP), (len(rows) + 1) * _POINT_ROW
        draw_table(pen, QRectF(left, box.top(), width, height), sheet.point_header, rows)
    return box.top() + (length + 1) * _POINT_ROW
