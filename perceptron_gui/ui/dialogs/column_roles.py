"""A table's first rows, with each column marked by its role. A click on one offers the others."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QTableView, QWidget

from perceptron_gui.files.tables.previewing import Preview, Role
from perceptron_gui.text.names import shortened
from perceptron_gui.ui.widgets.controls import popup_menu, table_view
from perceptron_gui.ui.widgets.grid_model import BACKGROUND, DISPLAY, FOREGROUND, GridModel
from perceptron_gui.ui.widgets.layouts import column

_MOST_FITTED = 30
_OFFERS = (
    ("&Feature", Role.FEATURE, False),
    ("&Class", Role.CLASS, False),
    ("One of &several class columns (one-hot)", Role.CLASS, True),
    ("&Left out", Role.LEFT_OUT, False),
)


class _RoleGrid(GridModel):
    def __init__(self, view: QWidget) -> None:
        super().__init__(view)
        self._view = view
        self.texts: Sequence[Sequence[str]] = ()
        self.roles: tuple[Role, ...] = ()

    def cell(self, row: int, column: int, role: int) -> object:
        own, palette = self.roles[column], self._view.palette()
        if role == BACKGROUND and own is Role.CLASS:
            colour = QColor(palette.color(QPalette.ColorRole.Highlight))
            colour.setAlphaF(0.22)
            return colour
        if role == FOREGROUND and own in (Role.LEFT_OUT, Role.BIAS):
            return palette.color(QPalette.ColorRole.PlaceholderText)
        cells = self.texts[row]
        return cells[column] if role == DISPLAY and column < len(cells) else None


class ColumnRoles(QWidget):
    chosen = Signal(int, Role, bool)
    """This carries the column, its new role, and whether it joins the other class columns."""

    def __init__(self) -> None:
        super().__init__()
        self.table = table_view("The first rows")
        self.grid = _RoleGrid(self.table)
        self.table.setModel(self.grid)
        self.table.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.table.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideNone)
        self.table.horizontalHeader().sectionClicked.connect(self._offer)
        self.table.clicked.connect(lambda index: self._offer(index.column()))
        self.table.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setLayout(column(self.table))

    def show_preview(self, seen: Preview) -> None:
        scrolled_to = self.table.horizontalScrollBar().value()
        self.grid.texts, self.grid.roles = seen.rows, seen.roles
        longest = 24 if len(seen.columns) <= _MOST_FITTED else 9
        headings = [
            f"{number}. {shortened(name, longest)}\n{role.value}"
            for number, (name, role) in enumerate(zip(seen.columns, seen.roles, strict=True), 1)
        ]
        self.grid.reshape(headings, range(1, len(seen.rows) + 1))
        if len(headings) <= _MOST_FITTED:
            self.table.resizeColumnsToContents()
        self.table.horizontalScrollBar().setValue(scrolled_to)

    def _offer(self, place: int) -> None:
        menu, header = popup_menu(self), self.table.horizontalHeader()
        for title, role, one_hot in _OFFERS:
            if not one_hot or Role.CLASS in self.grid.roles:
                menu.addAction(title, partial(self.chosen.emit, place, role, one_hot))
        corner = QPoint(max(header.sectionViewportPosition(place), 0), header.height())
        menu.popup(header.mapToGlobal(corner))
