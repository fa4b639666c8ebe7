"""Where things go on a sheet and on its key, as a PDF or a preview."""

import math
from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPainter

from perceptron_gui.explain.step_table import Cell
from perceptron_gui.homework.worksheets.forms import Form, SmallTable
from perceptron_gui.homework.worksheets.sheet import Sheet
from perceptron_gui.text.markup import one_line
from perceptron_gui.ui.homework.worksheets.grid import draw_grid
from perceptron_gui.ui.homework.worksheets.pen import Pen, draw_table

PAPERS = {"a4": QPageSize.PageSizeId.A4, "letter": QPageSize.PageSizeId.Letter}

_MARGIN, _GAP = 36.0, 9.0
_TEXT = 8.5
GRID = 196.0
_TOPICS = 44.0
_POINT_ROW = 12.5
_LOWEST_ROW, _HIGHEST_ROW = 13.0, 19.0
_ANSWER = 22.0
_CAPTION, _FORM_ROW, _FORM_COLUMN = 15.0, 18.0, 64.0
_MOST_LONG_NUMBERS = 16
"""A table with more columns than this has no room for numbers of six digits."""
_MOST_IN_A_PART, _ROWS_IN_A_PART = 10, 9


_Heading = Callable[[], float]
"""A function that draws a page's heading. Like each part, it returns where the next one starts."""


def sheet_pages(pen: Pen, sheet: Sheet, paper: str, key: bool) -> Iterator[None]:
    """Draw a sheet or its key, and yield whenever another page is needed."""
    page = QPageSize(PAPERS[paper]).rect(QPageSize.Unit.Point)
    page.adjust(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
    heading = partial(_draw_heading, pen, sheet, page, key)
    yield from _draw_work(
        pen, sheet, page, _draw_task(pen, sheet, page, heading(), key), key, heading
    )


def _draw_work(
    pen: Pen, sheet: Sheet, page: QRectF, top: float, key: bool, heading: _Heading
) -> Iterator[None]:
    """Draw the steps, blank or worked, and yield whenever another page is needed."""
    if sheet.start:
        forms = [sheet.start, *(form if key else form.blank() for form in sheet.forms)]
        yield from _draw_forms(pen, page, top, forms, heading)
        return
    rows = sheet.worked if key else sheet.blank
    header = ["step", *sheet.header] + ["mistake"] * sheet.marks_mistakes
    cells = [[row.number, *row.cells, "yes" * row.mistaken][: len(header)] for row in rows]
    if sheet.table.rule.has_loss and len(header) > _MOST_LONG_NUMBERS:
        yield from _draw_forms(pen, page, top, _in_parts(header, cells), heading)
        return
    while rows:
        room = page.bottom() - top
        count = min(len(rows), max(0, int(room / _LOWEST_ROW) - 1))
        if count < len(rows):  # It takes another page anyway, so there is no need to squeeze.
            count = max(0, int(room / (_LOWEST_ROW + 2)) - 1)
        if count:
            box = QRectF(page.left(), top, page.width(), min(room, (count + 1) * _HIGHEST_ROW))
            marked = [index for index, row in enumerate(rows[:count]) if row.mistaken]
            draw_table(pen, box, header, cells[:count], marked)
        rows, cells = rows[count:], cells[count:]
        if rows:
            yield
            top = heading()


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
    pen: Pen, page: QRectF, top: float, forms: list[Form], heading: _Heading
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
                top = heading()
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
    size = QPageSize(PAPERS[paper]).size(QPageSize.Unit.Point)
    scale = height / size.height()
    image = QImage(round(size.width() * scale), height, QImage.Format.Format_RGB32)
    image.fill("white")
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(scale, scale)
        next(sheet_pages(Pen(painter), sheet, paper, key), None)
    return image


def _draw_heading(pen: Pen, sheet: Sheet, page: QRectF, key: bool) -> float:
    title, student = sheet.assignment.title or "Worksheet", sheet.variant.student
    if key:
        title = f"{title}, answer key" if sheet.assignment.title else "Answer key"
    title += f": variant {sheet.variant.number}" * sheet.is_numbered
    width = min(max(pen.width(title, 14, True), page.width() * 0.45), page.width() * 0.62)
    line = QRectF(page.left(), page.top(), width, 20)
    pen.write(title, line, 14, True, align=0)
    rest = QRectF(line.right() + 2 * _GAP, line.top() + 1, page.width() - width - 2 * _GAP, 20)
    if student:
        pen.write(student.label, rest, 11, align=1)
    elif not key:
        _draw_blank(pen, "Name", rest, bold=False)
    return page.top() + 20 + _GAP


def _draw_blank(pen: Pen, caption: str, box: QRectF, bold: bool = True) -> None:
    pen.write(caption, box, 9.5, bold, align=0)
    start, base = box.left() + pen.width(f"{caption} ", 9.5, bold), box.center().y() + 5
    pen.lines([QLineF(start, base, box.right(), base)], 0.5)


def _draw_task(pen: Pen, sheet: Sheet, page: QRectF, top: float, key: bool) -> float:
    def say(text: str, size: float = _TEXT, bold: bool = False) -> float:
        at = QPointF(page.left(), top)
        return top + pen.paragraph(text, at, page.width(), size, bold) + _GAP / 1.5 if text else top

    if not key:
        top = say(one_line(sheet.assignment.instructions), 9.5, bold=True)
        top = say(sheet.task)
    elif request := sheet.assignment.request:
        top = say(f"For the teacher only. Anyone with the seed {request.seed} can print the keys.")
    width, bottom = page.width(), top
    if sheet.has_grid:
        box = QRectF(page.right() - GRID, top + 3, GRID, GRID)
        draw_grid(pen, box, sheet, sheet.boundary, has_points=key)
        width, bottom = width - GRID - _GAP, top + GRID + 11
    top = _draw_topics(pen, [*sheet.statement.items()], QRectF(page.left(), top + 3, width, 0))
    below = QRectF(page.left(), top + 6, width, 0)
    if sheet.has_grid and top > bottom:  # The points go under the shorter of the two columns.
        below, bottom = QRectF(page.right() - GRID + 22, bottom, GRID - 22, 0), top
    top = max(bottom, draw_points(pen, sheet, below)) + _GAP
    if key:
        return say(f"Answer: {sheet.answer}", 9.5, bold=True)
    line = QRectF(page.left(), top, page.width() * 0.68, 14)
    rest = QRectF(line.right() + 14, top, page.width() * 0.32 - 14, 14)
    for caption, box in zip(sheet.answer_lines, (line, rest), strict=False):
        _draw_blank(pen, caption, box)
    return top + _ANSWER * bool(sheet.answer_lines)


def _draw_topics(pen: Pen, topics: list[tuple[str, str]], box: QRectF) -> float:
    indent = max(_TOPICS, *(pen.width(topic, _TEXT, True) + 7 for topic, _ in topics))
    at = box.topLeft()
    for topic, text in topics:
        pen.paragraph(topic, at, indent, _TEXT, bold=True)
        at += QPointF(
            0, pen.paragraph(text, at + QPointF(indent, 0), box.width() - indent, _TEXT) + 2
        )
    return at.y()


def draw_points(pen: Pen, sheet: Sheet, box: QRectF) -> float:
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
