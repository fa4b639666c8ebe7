"""The step table: a page of it at a time, around the cursor."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QAction, QHideEvent
from PySide6.QtWidgets import QTableView, QWidget

from perceptron_gui.base.errors import Progress
from perceptron_gui.explain.kinds import table_for
from perceptron_gui.explain.statement import Statement, in_brief
from perceptron_gui.explain.step_table import MISTAKE, Row, rows
from perceptron_gui.plots.paint.theme import tint
from perceptron_gui.runs.timeline import Timeline
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.session import Session
from perceptron_gui.text.numbers import show
from perceptron_gui.ui.tabs.tab import BackgroundTab
from perceptron_gui.ui.widgets.controls import button, table_view, tip
from perceptron_gui.ui.widgets.grid_model import BACKGROUND, DISPLAY, FOREGROUND, GridModel
from perceptron_gui.ui.widgets.layouts import STRETCH, column, label, row
from perceptron_gui.ui.widgets.look import Look

_BORDERS = 32
_PAGE_ROWS = 100
_PAGE_CELLS = 50_000
_MOST_COLUMNS = 10_000
"""A wider table takes Qt many seconds to lay out."""


@dataclass(frozen=True, slots=True, eq=False)
class _StepPage:
    timeline: Timeline
    header: list[str]
    numbers: range
    rows: list[Row]
    statement: Statement
    is_cut: bool


def _page(frame: Frame, timeline: Timeline | None, progress: Progress) -> _StepPage:
    """Work out the cursor's page, on a separate timeline so that the cursor never moves."""
    timeline = timeline or Timeline(frame.run)
    table = table_for(frame.run)
    header = table.header[:_MOST_COLUMNS]
    size = max(1, min(_PAGE_ROWS, _PAGE_CELLS // len(header)))
    first = max(frame.step - 1, 0) // size * size + 1
    timeline.seek(first - 1, progress)
    found: list[Row] = []
    for each in rows(table, timeline, first if first > 1 else 0, first + size - 1):
        progress(len(found) / size)
        found.append(each._replace(cells=each.cells[:_MOST_COLUMNS]))
    start = found[0].number if found else first
    numbers, is_cut = range(start, start + len(found)), len(header) < len(table.header)
    return _StepPage(timeline, header, numbers, found, table.statement, is_cut)


class _StepGrid(GridModel):
    def __init__(self, parent: QWidget, look: Look) -> None:
        super().__init__(parent)
        self.page: _StepPage | None = None
        self.cursor = 0
        self._look = look

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> object:
        listed = self.page.rows if self.page else []
        if role == DISPLAY and orientation == Qt.Orientation.Vertical and section < len(listed):
            return listed[section].label()
        return super().headerData(section, orientation, role)

    def cell(self, row: int, column: int, role: int) -> object:
        if (page := self.page) is None:
            return None
        if role == DISPLAY:
            cell = page.rows[row].cells[column]
            return show(cell) if isinstance(cell, float) else str(cell)
        if role == BACKGROUND and page.numbers[row] == self.cursor:
            return tint(self._look.theme.accent, 0.25)
        if role == BACKGROUND and page.rows[row].mistaken:
            return tint(self._look.theme.wrong, 0.08)
        if role == FOREGROUND and page.numbers[row] > self.cursor:
            return tint(self._look.theme.muted)
        return None


class TableTab(BackgroundTab[_StepPage]):
    width_wanted = Signal(int)

    def __init__(self, session: Session, look: Look, export: QAction) -> None:
        super().__init__(session, look)
        self.grid = _StepGrid(self, look)
        self.table = table_view("The steps of the run", self.grid)
        self.table.horizontalHeader().setMinimumSectionSize(30)
        self.table.horizontalHeader().setResizeContentsPrecision(_PAGE_ROWS // 2)
        self.table.clicked.connect(self._seek)
        self.table.activated.connect(self._seek)
        self.table.verticalHeader().setDefaultAlignment(
            Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        )
        self._caption, self.statement = label(role="muted"), label(role="muted", wrap=True)
        self.earlier = button("◂", "The page before", partial(self._turn, -1))
        self.later = button("▸", "The next page", partial(self._turn, 1))
        self.earlier.setAccessibleName("Previous page")
        self.later.setAccessibleName("Next page")
        save = button("Export…", "The steps as CSV, Markdown or LaTeX", export.trigger)
        footer = row(self.earlier, self.later, self._caption, STRETCH, save)
        self.setLayout(column(self.statement, self.table, footer, spacing=3, margin=4))

    def refresh(self) -> None:
        frame, page = self.frame, self.grid.page
        if page is not None and page.timeline.run is not frame.run:
            self.grid.page = page = None
            self.grid.reshape((), ())
        if page is not None and frame.step in page.numbers:
            self.show_result(page)
        elif frame.snapshot is not None and frame.snapshot.length:
            self.compute(partial(_page, frame, page.timeline if page else None))
        if page is None:
            self.statement.clear()
            self._caption.setText("Working…" if self.job.busy else "No steps")
            self.earlier.setEnabled(False)
            self.later.setEnabled(False)

    def hideEvent(self, event: QHideEvent) -> None:
        self.width_wanted.emit(0)

    def show_result(self, page: _StepPage) -> None:
        grid, frame = self.grid, self.frame
        is_new = grid.page is None
        grid.page, grid.cursor = page, frame.step
        grid.reshape(page.header, page.numbers)
        if is_new and len(page.header) <= 40:
            self.table.resizeColumnsToContents()
        width = (
            self.table.horizontalHeader().length() + self.table.verticalHeader().sizeHint().width()
        )
        self.width_wanted.emit(width + _BORDERS if self.isVisible() else 0)
        if frame.step in page.numbers:
            across = self.table.horizontalScrollBar().value()
            self.table.scrollTo(
                grid.index(frame.step - page.numbers.start, 0),
                QTableView.ScrollHint.PositionAtCenter,
            )
            self.table.horizontalScrollBar().setValue(across)
        cut = f". Here are the first {len(page.header):,} columns; an export has all" * page.is_cut
        self.statement.setText(in_brief(page.timeline.settings) + cut)
        stated = (f"{topic}: {text}" for topic, text in page.statement.items())
        self.statement.setToolTip(tip("\n".join(stated)))
        span = f"Steps {page.numbers.start:,} to {page.numbers.stop - 1:,}"
        self._caption.setText(span if frame.run.data.targets else f"{span}; {MISTAKE} is a mistake")
        self.earlier.setEnabled(page.numbers.start > 1)
        self.later.setEnabled(
            frame.snapshot is not None and page.numbers.stop <= frame.snapshot.length
        )

    def _seek(self, index: QModelIndex) -> None:
        if page := self.grid.page:
            self.session.playback.seek(page.numbers[index.row()])

    def _turn(self, way: int) -> None:
        if page := self.grid.page:
            self.session.playback.seek(page.numbers.stop if way > 0 else page.numbers.start - 1)
