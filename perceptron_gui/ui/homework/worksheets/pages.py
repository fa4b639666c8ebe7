"""Where things go on a sheet and on its key, as a PDF or a preview."""

import math
from collections.abc import Iterator

from PySide6.QtCore import QBuffer, QLineF, QMarginsF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter

from perceptron_gui.explain.step_table import Cell
from perceptron_gui.homework.worksheets.forms import Form, SmallTable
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
_CAPTION, _FORM_ROW, _FORM_COLUMN = 15.0, 18.0, 64.0
_MOST_LONG_NUMBERS = 16
"""A table with more columns than this has no room for numbers of six digits."""
_MOST_IN_A_PART, _ROWS_IN_A_PART = 10, 9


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
    if sheet.start:
        forms = [sheet.start, *(form if key else form.blank() for form in sheet.forms)]
        yield from _draw_forms(pen, sheet, page, top, forms, key)
        return
    rows = sheet.worked if key else sheet.blank
    header = ["step", *sheet.header] + ["mistake"] * sheet.marks_mistakes
    cells = [[row.number, *row.cells, "yes" * row.mistaken][: len(header)] for row in rows]
    if sheet.model.settings.named_rule.has_loss and len(header) > _MOST_LONG_NUMBERS:
        yield from _draw_forms(pen, sheet, page, top, _in_parts(header, cells), key)
        return
    while True:
        room = page.bottom() - top
        count = min(len(rows), max(0, int(room / _LOWEST_ROW) - 1))
        if count < len(rows):  # It takes another page anyway, so there is no need to squeeze.
            count = max(0, int(room / (_LOWEST_ROW + 2)) - 1)
        if count:
            box = QRectF(page.left(), top, page.width(), min(room, (count + 1) * _HIGHEST_ROW))
            marked = [index for index, row in enumerate(rows[:count]) if row.mistaken]
            draw_table(pen, box, header, cells[:count], marked)
        rows, cells = rows[count:], cells[count:]
        if not rows:
            return
        yield
        top = _draw_heading(pen, sheet, page, key)


def _in_parts(header: list[str], rows: list[list[Cell]]) -> list[Form]:
    """Cut a table that is too wide for its numbers into parts, one under the other."""
    parts = math.ceil((len(header) - 1) / _MOST_IN_A_PART)
    across = math.ceil((len(header) - 1) / parts)
    cuts = [slice(first, first + across) for first in range(1, len(header), across)]
    forms = []
    for first in range(0, len(rows), _ROWS_IN_A_PART):
        own = rows[first : first + _ROWS_IN_A_PART]
        tables = (
            SmallTable([header[0], *header[cut]], [[row[0], *row[cut]] for row in own])
            for cut in cuts
        )
        forms.append(Form("Each row goes on in the table below", [[table] for table in tables]))
    return forms


def _draw_forms(
    pen: Pen, sheet: Sheet, page: QRectF, top: float, forms: list[Form], key: bool
) -> Iterator[None]:
    """Draw each form on one page if it fits one, and yield whenever another page is needed."""
    for form in forms:
        heights = [(1 + max(len(table.rows) for table in band)) * _FORM_ROW for band in form.bands]
        whole = _CAPTION + sum(heights) + _GAP * (len(heights) - 1)
        for index, (band, height) in enumerate(zip(form.bands, heights, strict=True)):
            needed = whole if not index and whole < page.height() - 20 - _GAP else _CAPTION + height
            is_new_page = top + needed > page.bottom() + _CAPTION * bool(index)
            if is_new_page:
                yield
                top = _draw_heading(pen, sheet, page, key)
            if is_new_page or not index:
                caption = form.caption + ", continued" * bool(index)
                pen.write(caption, QRectF(page.left(), top, page.width(), 12), 9.5, True, align=0)
                top += _CAPTION
            _draw_band(pen, band, QPointF(page.left(), top), page.width())
            top += height + _GAP
        top += _GAP / 2


def _draw_band(pen: Pen, band: list[SmallTable], at: QPointF, width: float) -> None:
    columns = sum(len(table.header) for table in band)
    each = min(_FORM_COLUMN, (width - _GAP * (len(band) - 1)) / columns)
    for table in band:
        size = QSizeF(each * len(table.header), (len(table.rows) + 1) * _FORM_ROW)
        draw_table(pen, QRectF(at, size), table.header, table.rows, is_even=True)
        at = at + QPointF(size.width() + _GAP, 0)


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
    if sheet.has_grid:
        draw_grid(pen, QRectF(page.right() - _GRID, top, _GRID, _GRID), sheet, key)
        width, bottom = width - _GRID - _GAP, top + _GRID + 8
    indent = max(_TOPICS, *(pen.width(topic, _TEXT, True) + 7 for topic in sheet.statement))
    for topic, text in sheet.statement.items():
        pen.paragraph(topic, QPointF(page.left(), top), indent, _TEXT, bold=True)
        top += pen.paragraph(text, QPointF(page.left() + indent, top), width - indent, _TEXT) + 2
    top = max(bottom, _draw_points(pen, sheet, QRectF(page.left(), top + 6, width, 0))) + _GAP
    if key:
        answer = f"Answer: {sheet.answer}"
        height = pen.paragraph(answer, QPointF(page.left(), top), page.width(), 9.5, bold=True)
        return top + height + _GAP
    if sheet.forms:
        return top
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
