"""The live weights and their equation. Typing a weight starts a run from it."""

from functools import partial

import numpy as np
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QHeaderView,
    QSizePolicy,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from perceptron_gui.base.errors import InputError
from perceptron_gui.document import edits
from perceptron_gui.explain.equation import equation_lines
from perceptron_gui.explain.kinds import explainer_for
from perceptron_gui.explain.weight_table import BLANK, MOST_WRITTEN_TERMS, WeightTable
from perceptron_gui.plots.paint.theme import tint
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.session import Session
from perceptron_gui.text.numbers import parse_number, show
from perceptron_gui.ui.tabs.tab import Tab
from perceptron_gui.ui.widgets.controls import scale_font, table_view, tip
from perceptron_gui.ui.widgets.grid_model import DISPLAY, EDIT, GridModel, Index
from perceptron_gui.ui.widgets.layouts import STRETCH, column, label, row
from perceptron_gui.ui.widgets.look import Look

_FEWEST_ROWS, _MOST_ROWS = 3, 7
_BY_ENTER = QStyledItemDelegate.EndEditHint.SubmitModelCache
_Align = Qt.AlignmentFlag


def weight_table(frame: Frame) -> WeightTable:
    explainer = explainer_for(frame.model.settings)
    return explainer.weight_table(frame.model, frame.snapshot, frame.last_step)


def headline(frame: Frame) -> str:
    """Write the model for large type: its equations if they are few and short, or else what it is.

    Where a pocket or an average is kept, that is the result, so it takes over at the end.
    """
    model, keep = frame.model, frame.keep
    whose = "" if keep == "last" else "Moving weights:"
    if whose and frame.snapshot and frame.snapshot.finished and not frame.diverged:
        model, whose = frame.kept, f"{frame.kept_name.capitalize()}:"
    if lines := explainer_for(model.settings).short_equations(model):
        return ("\n" if lines[1:] else " ").join(filter(None, [whose, *lines]))
    table = weight_table(frame)
    return table.heading or table.remark[:1].upper() + table.remark[1:]


def _kept_note(frame: Frame) -> str:
    """Say which weights are exported, with their equation if that is short."""
    if frame.keep == "last":
        return "No epoch has a test loss yet, so export takes these weights."
    kept = frame.kept
    is_short = kept.is_linear and kept.weights.size <= 2 and kept.outputs == 1
    written = f": {equation_lines(kept, 4)[0]}" if is_short else "."
    return f"Export takes the {frame.kept_name}{written}"


class WeightGrid(GridModel):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self._session = session
        self.table = weight_table(session.playback.frame)
        self.largest = 1.0

    def show(self, frame: Frame) -> bool:
        self.table = weight_table(frame)
        self.largest = float(np.abs(self.table.values).max(initial=0.0)) or 1.0
        return self.reshape(self.table.columns, self.table.rows)

    def place(self, index: Index) -> int:
        """Return a cell's place in the table's values. A view may ask of one that has just gone."""
        rows, columns = self.table.places.shape
        inside = 0 <= index.row() < rows and 0 <= index.column() < columns
        return int(self.table.places[index.row(), index.column()]) if inside else BLANK

    def cell(self, row: int, column: int, role: int) -> object:
        if role in (DISPLAY, EDIT) and (place := self.place(self.index(row, column))) != BLANK:
            return show(self.table.values[place], 6 if role == DISPLAY else 12)
        return None

    def flags(self, index: Index) -> Qt.ItemFlag:
        if self.place(index) == BLANK or self.table.biases is None:
            return super().flags(index)
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def setData(self, index: Index, value: object, role: int = EDIT) -> bool:
        if value == self.data(index, EDIT) or not self.flags(index) & Qt.ItemFlag.ItemIsEditable:
            return False
        with self._session.notices.reporting():
            project = self._session.document.project
            if self.place(index) in (self.table.biases or ()) and not project.settings.bias:
                fixed = project.settings.has("threshold", len(project.styles))
                raise InputError(
                    "The bias is off, so it stays 0. Turn it on under More"
                    + (", or set a Threshold." if fixed else ".")
                )
            weights = self.table.values.copy()
            weights[self.place(index)] = parse_number(str(value))
            self._session.document.edit("Set Weights", partial(edits.start_from, weights=weights))
        return True


class _WeightCell(QStyledItemDelegate):
    """The painter of a weight, a bar for its size and, where there is room, its last change."""

    def __init__(self, grid: WeightGrid, session: Session, look: Look) -> None:
        super().__init__(grid)
        self._grid, self._playback, self._look = grid, session.playback, look

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        if self._playback.running:
            self._playback.pause()
        return super().createEditor(parent, option, index)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        grid, theme = self._grid, self._look.theme
        if (place := grid.place(index)) == BLANK:
            return
        weight, change = float(grid.table.values[place]), float(grid.table.changes[place])
        box = QRectF(option.rect).adjusted(3, 1, -3, -1)
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.fillRect(option.rect, tint(theme.accent, 0.15))
        wide, flags = box.width() > 200, _Align.AlignVCenter | _Align.AlignRight
        value = QRectF(box.left(), box.top(), box.width() * 0.3, box.height()) if wide else box
        bar = (
            box.adjusted(box.width() * 0.35, 5, -box.width() * 0.27, -5)
            if wide
            else box.adjusted(0, box.height() - 2, 0, 0)
        )
        painter.fillRect(bar, tint(theme.grid))
        length = bar.width() / 2 * weight / grid.largest
        filled = QRectF(bar.center().x(), bar.top(), length, bar.height()).normalized()
        painter.fillRect(filled, tint(theme.accent, 0.8))
        if wide:  # It is drawn as a field, since it can be edited.
            painter.setPen(tint(theme.line))
            painter.drawRect(value.adjusted(0, 0, 4, -1))
        painter.setPen(tint(theme.ink))
        text = show(weight, 6 if wide else 4 if box.width() > 64 else 3)
        painter.drawText(value, flags if wide else _Align.AlignCenter, text)
        if change:
            painter.setPen(tint(theme.good if change > 0 else theme.wrong))
            arrow = "▴" if change > 0 else "▾"
            if wide:
                painter.drawText(box, flags, f"{arrow} {show(abs(change), 4)}")
            else:
                beside = (box.width() + option.fontMetrics.horizontalAdvance(text)) / 2 + 3
                painter.drawText(box.adjusted(beside, 0, 9, 0), _Align.AlignVCenter, arrow)


class WeightsPanel(Tab):
    typed = Signal()
    height_wanted = Signal(int)

    def __init__(self, session: Session, look: Look) -> None:
        super().__init__(session, look)
        self.setProperty("role", "card")
        self._lines = 0
        self.equation, self.kept = label(wrap=True), label(role="muted", wrap=True)
        self._remark = label(role="muted")
        scale_font(self.equation, 1.2)
        self.grid = WeightGrid(self, session)
        self.table = table_view("Weights", self.grid)
        self.table.setItemDelegate(_WeightCell(self.grid, session, look))
        self.table.itemDelegate().closeEditor.connect(self._after_typing)
        self.table.setToolTip(tip("Click a weight to type another. Arrows show the last update."))
        self.table.setShowGrid(False)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.horizontalHeader().setMinimumSectionSize(66)
        self.table.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.table.setMinimumHeight(2 * self.table.verticalHeader().defaultSectionSize())
        self.table.clicked.connect(self._edit)
        title = row(label("Weights", "heading"), STRETCH, self._remark)
        parts = title, self.equation, self.kept, self.table
        self.setLayout(column(*parts, spacing=3, margin=8, growing=self.table))

    def _after_typing(self, _: QWidget, hint: QStyledItemDelegate.EndEditHint) -> None:
        if hint == _BY_ENTER:
            self.typed.emit()

    def _edit(self, index: Index) -> None:
        if self.grid.table.biases is None:
            count = self.frame.project.settings.symbols.count
            self.session.notices.say(
                f"A kernel has no weights to type. Its counts {count} are in the Points tab."
            )
        elif self.grid.place(index) != BLANK:
            self.table.edit(index)

    def refresh(self) -> None:
        frame = self.frame
        if self.grid.show(frame):
            self.table.horizontalHeader().setVisible(len(self.grid.columns) > 1)
        table, keep = self.grid.table, frame.project.settings.keep
        for text, line in ((table.heading, self.equation), (table.remark, self._remark)):
            line.setText(text)
            line.setVisible(bool(text))
        self.kept.setVisible(keep != "last")
        # A kernel's rows come and go, and the panel should not grow with each.
        rows = _FEWEST_ROWS if table.biases is None else min(len(table.rows), _MOST_ROWS)
        wraps = (
            bool(table.heading)
            and len(table.rows) == 1 + MOST_WRITTEN_TERMS
            and table.biases is not None
        )
        lines = 2 + rows + (keep != "last") + wraps
        if lines != self._lines:
            self._lines = lines
            self.height_wanted.emit(lines * self.table.verticalHeader().defaultSectionSize() + 20)
        if keep != "last":
            self.kept.setText(_kept_note(frame))
