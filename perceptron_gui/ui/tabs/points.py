"""The points as an editable table, linked to the plane."""

import math
import re
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QIcon, QKeyEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import (
    QApplication,
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from perceptron_gui.base.arrays import NO_ROWS, Indices
from perceptron_gui.base.errors import InputError
from perceptron_gui.document import edits
from perceptron_gui.document.edits import Edit, Effect
from perceptron_gui.document.project import Project
from perceptron_gui.explain.kinds import explainer_for
from perceptron_gui.plots.paint.markers import class_icon
from perceptron_gui.session.frame import counts_obstacle
from perceptron_gui.session.playback import Playback
from perceptron_gui.session.session import Session
from perceptron_gui.text.numbers import counted, parse_number, show
from perceptron_gui.ui.tabs.tab import Tab
from perceptron_gui.ui.widgets.controls import Dropdown, control, make_compact, tip
from perceptron_gui.ui.widgets.grid_model import DECORATION, DISPLAY, EDIT, GridModel, Index
from perceptron_gui.ui.widgets.layouts import STRETCH, column, label, row
from perceptron_gui.ui.widgets.look import Look

_COUNT_HINT = "The updates that this point has caused so far."
_FIRST_POINT = "Type a point in the Points tab, with Tab between its values. Then press Esc."
_LARGEST_COUNT = 1_000_000
_Move = QTableView.CursorAction
_MOST_RANGES = 1000
_MOST_OFFERED = 10
"""The most inputs or targets in the lists. A file may have more."""


class PointGrid(GridModel):
    """A row for each point, with its inputs, class or targets, and count. The last row adds one.

    The count's column is hidden where the rule has none: taking it away would reset the table
    under a student who has just typed a third class.
    """

    typed = Signal(int)

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self.project = session.document.project
        self.icons: list[QIcon] = []
        self._counts = NO_ROWS
        self._document, self._playback = session.document, session.playback

    @property
    def count_column(self) -> int:
        return len(self.project.data.features) + max(self.project.settings.targets, 1)

    @property
    def _takes_counts(self) -> bool:
        return self.project.settings.has("alpha", len(self.project.styles))

    def show_counts(self, counts: Indices) -> None:
        if not np.array_equal(counts, self._counts):
            self._counts, column = counts, self.count_column
            self.dataChanged.emit(self.index(0, column), self.index(len(self.rows) - 1, column))

    def cell(self, row: int, column: int, role: int) -> object:
        data = self.project.data
        if row >= len(data):
            return "" if role == EDIT else None
        is_class = column == len(data.features) and not data.targets
        if is_class and role == DECORATION:
            return self.icons[data.labels[row]]
        if role not in (DISPLAY, EDIT):
            return None
        if is_class:
            return data.classes[data.labels[row]]
        if column == self.count_column:
            return str(self._counts[row]) if self._has_count(row) else ""
        [[value]] = data.cells(np.array([row]), [column])
        return "" if math.isnan(value) else show(value, 10 if role == DISPLAY else 15)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> object:
        if orientation == Qt.Orientation.Vertical:
            if section == len(self.project.data) and role == DISPLAY:
                return "+"
        elif section == self.count_column and role == Qt.ItemDataRole.ToolTipRole:
            how = " Type a count to start from it." if self._takes_counts else ""
            return tip(_COUNT_HINT + how)
        return super().headerData(section, orientation, role)

    def flags(self, index: Index) -> Qt.ItemFlag:
        if index.column() == self.count_column and not self._takes_counts:
            return super().flags(index)
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def setData(self, index: Index, value: object, role: int = EDIT) -> bool:
        row, column, text = index.row(), index.column(), str(value)
        if value == self.data(index, EDIT):
            return True
        if column == self.count_column:
            self._document.edit("Set Starting Counts", partial(self._typed_count, row, text))
        elif self._document.edit("Edit Point", partial(self._typed, row, column, text)):
            self.typed.emit(row)
        return True

    def paste(self, at: QModelIndex, text: str) -> None:
        """Fill in numbers from a cell on, to the right and down, with new points as needed."""
        if self._document.edit("Paste Cells", partial(self._pasted, at.row(), at.column(), text)):
            self.typed.emit(at.row())

    def _pasted(self, row: int, column: int, text: str, project: Project) -> Edit:
        lines = [_cells_of(line) for line in text.splitlines() if line.strip()]
        widths, room = {*map(len, lines)}, self.count_column - column
        if len(widths) != 1 or max(widths) > room:
            raise InputError(
                f"Paste rows of equal length, with up to {counted(room, 'number')} from this cell. "
                "To open the cells as a new table, press Esc first."
            )
        values = np.array([[*map(parse_number, line)] for line in lines])
        rows, columns = row + np.arange(len(values)), range(column, column + max(widths))
        return self._with_rows(project, rows[-1] + 1).then(edits.set_values, rows, columns, values)

    def _with_rows(self, project: Project, count: int) -> Edit:
        """Add blank points up to a count. Each trains once all its inputs are there."""
        if count <= len(project.data):
            return Edit(project, Effect.KEEP_PLACE)
        blank = np.full((count - len(project.data), len(project.data.features)), np.nan)
        return edits.add_points(project, blank, self._document.current_class)

    def _has_count(self, row: int) -> bool:
        return row < len(self._counts) and row in self.project.split.train_rows

    def _typed(self, row: int, column: int, text: str, project: Project) -> Edit:
        edit = self._with_rows(project, row + 1)
        if column == len(project.data.features) and not project.data.targets:
            return edit.then(edits.relabel_by_name, row, text)
        return edit.then(edits.set_values, np.array([row]), [column], np.array(parse_number(text)))

    def _typed_count(self, row: int, text: str, project: Project) -> Edit:
        if not self._has_count(row):
            raise InputError("Only a point that trains has a count of mistakes.")
        count = parse_number(text) if text.strip() else 0.0
        if not (count.is_integer() and 0 <= count <= _LARGEST_COUNT):
            raise InputError(
                f"A count of mistakes is a whole number from 0 to {_LARGEST_COUNT:,}, not {text}."
            )
        training, counts = project.split.train_rows, np.zeros(len(project.data), np.intp)
        counts[training] = self._counts[training]
        counts[row] = count
        edit = edits.start_from_counts(project, counts)
        if self._playback.carried is None:
            return edit
        note = "The counts now add to the start, no longer to the boundary before your edit."
        return replace(edit, note=note)


def _cells_of(line: str) -> list[str]:
    """Split a pasted line. Between a spreadsheet's tabs, a comma is a decimal mark."""
    return re.split(r"[\t;]" if re.search(r"[\t;]", line) else r"\s*,\s*|\s+", line.strip())


class _PausingCell(QStyledItemDelegate):
    """An editor that pauses the run, which would otherwise overwrite a count as it is typed."""

    def __init__(self, grid: PointGrid, playback: Playback) -> None:
        super().__init__(grid)
        self._grid, self._playback = grid, playback

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        if index.column() == self._grid.count_column and self._playback.running:
            self._playback.pause()
        return super().createEditor(parent, option, index)


class PointTable(QTableView):
    """A table in which Tab goes through a point's cells to the next point, or down the counts."""

    def __init__(self, grid: PointGrid, playback: Playback) -> None:
        super().__init__()
        self._grid = grid
        control(self, "The points").setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setModel(grid)
        self.setItemDelegate(_PausingCell(grid, playback))
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        make_compact(self)

    def event(self, event: QEvent) -> bool:
        """Paste into a table of numbers. Elsewhere, the window opens the cells as a new table."""
        pastes = isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Paste)
        if not (pastes and self._grid.project.data.targets and self.currentIndex().isValid()):
            return super().event(event)
        if event.type() == QEvent.Type.KeyPress:
            self._grid.paste(self.currentIndex(), QApplication.clipboard().text())
        event.accept()
        return True

    def moveCursor(
        self, action: QTableView.CursorAction, modifiers: Qt.KeyboardModifier
    ) -> QModelIndex:
        grid, here = self._grid, self.currentIndex()
        if action not in (_Move.MoveNext, _Move.MovePrevious) or not here.isValid():
            return super().moveCursor(action, modifiers)
        step = 1 if action == _Move.MoveNext else -1
        if here.column() == grid.count_column:
            return grid.index((here.row() + step) % max(len(grid.project.data), 1), here.column())
        rows_on, column = divmod(here.column() + step, grid.count_column)
        return grid.index((here.row() + rows_on) % len(grid.rows), column)


def _counts_up_to(own: int, noun: str) -> dict[int, str]:
    return {count: counted(count, noun) for count in (*range(1, _MOST_OFFERED + 1), own) if count}


class PointsTab(Tab):
    def __init__(self, session: Session, look: Look) -> None:
        super().__init__(session, look)
        self._document = session.document
        self._following = False
        self._shown: object = None
        self.grid = PointGrid(self, session)
        self.table = PointTable(self.grid, session.playback)
        header = self.table.horizontalHeader()
        # A header that shares the selection asks about every selected row each time it paints.
        header.setSelectionModel(QItemSelectionModel(self.grid, self))
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        header.setMinimumSectionSize(80)
        self.sum = label(wrap=True, name="The weights as a sum of points")
        hint = label(
            "Type in the last row to add a point. Esc leaves the table.", "muted", wrap=True
        )
        self.inputs = Dropdown("How many inputs each point has", self._set_inputs)
        self.targets = Dropdown("What there is to predict of each point", self._set_targets)
        for choice, name in ((self.inputs, "Inputs"), (self.targets, "Targets")):
            choice.setAccessibleName(name)
            choice.setSizeAdjustPolicy(Dropdown.SizeAdjustPolicy.AdjustToContents)
        shape = row(label("From"), self.inputs, label("predict"), self.targets, STRETCH)
        self.setLayout(column(shape, self.table, self.sum, hint, spacing=3, margin=4))
        self.table.selectionModel().selectionChanged.connect(self._select_on_plane)
        self._document.selection_changed.connect(self._select_in_table)

    def refresh(self) -> None:
        frame, has_counts = self.frame, not counts_obstacle(self.frame.project)
        if self._shown != (frame.project, self.look.theme):
            self._show_points(frame.project, has_counts)
        self.grid.show_counts(frame.counts if has_counts else NO_ROWS)
        if frame.snapshot is not None and has_counts:
            self.sum.setText(explainer_for(frame.model.settings).dual_form(frame.snapshot))
        self.sum.setVisible(has_counts and not self.session.playback.obstacle)

    def showEvent(self, event: QShowEvent) -> None:
        self._shown = None
        super().showEvent(event)

    def _show_points(self, project: Project, has_counts: bool) -> None:
        theme, grid, symbols = self.look.theme, self.grid, project.settings.symbols
        self._shown, self._following = (project, theme), True
        self.table.showColumn(grid.count_column)
        grid.project, grid.icons = project, [class_icon(style, theme) for style in project.styles]
        features, targets = project.data.features, project.data.target_names
        answers = targets or ["class"]
        grid.reshape(
            [*map(symbols.feature, features), *answers, symbols.count],
            range(1, len(project.data) + 2),
        )
        self.inputs.offer(_counts_up_to(len(features), "input"))
        self.inputs.show_value(len(features))
        self.targets.offer({0: "a class"} | _counts_up_to(len(targets), "number"))
        self.targets.show_value(len(targets))
        self.table.setColumnHidden(grid.count_column, not has_counts)
        self._following = False
        self._select_in_table()

    def _set_inputs(self, count: int) -> None:
        if count != len(self._document.project.data.features):
            self._reshape("Change Inputs", partial(edits.set_input_count, inputs=count))

    def _set_targets(self, count: int) -> None:
        if count != self._document.project.settings.targets:
            self._reshape("Change Targets", partial(edits.set_target_count, targets=count))

    def _reshape(self, title: str, change: edits.Change) -> None:
        # What was said of the classes or inputs may no longer be true.
        self.session.notices.say("")
        if not self._document.edit(title, change):
            self._show_points(self._document.project, not counts_obstacle(self._document.project))
        elif not len(self._document.project.data) and not self._is_choosing_by_keys():
            self.session.notices.say(_FIRST_POINT, is_about_an_edit=True)
            # The first point can be typed at once.
            self.table.setCurrentIndex(self.grid.index(0, 0))
            self.table.setFocus()

    def _is_choosing_by_keys(self) -> bool:
        return self.window().focusWidget() in (self.inputs, self.targets)

    def _select_on_plane(self) -> None:
        if not self._following:
            self._following = True
            selection = self.table.selectionModel().selection()
            parts = map(selection.at, range(selection.count()))
            spans = [np.arange(part.top(), part.bottom() + 1) for part in parts]
            rows = np.unique(np.concatenate([NO_ROWS, *spans]))
            self._document.select(rows[rows < len(self.grid.project.data)])
            self._following = False

    def _select_in_table(self) -> None:
        if self._following or not self.isVisible():
            return
        self._following = True
        rows, selection, grid = self._document.editable_selection, QItemSelection(), self.grid
        gaps = np.flatnonzero(np.diff(rows) > 1) + 1
        # Qt slows to a crawl with more ranges; the plane still shows them all.
        for span in np.split(rows, gaps[:_MOST_RANGES])[:_MOST_RANGES] if len(rows) else ():
            selection.select(
                grid.index(int(span[0]), 0), grid.index(int(span[-1]), len(grid.columns) - 1)
            )
        self.table.selectionModel().select(
            selection, QItemSelectionModel.SelectionFlag.ClearAndSelect
        )
        if len(rows) and not self.table.hasFocus():
            self.table.scrollTo(grid.index(int(rows[0]), 0))
        self._following = False
