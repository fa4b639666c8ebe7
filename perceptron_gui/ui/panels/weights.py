"""The live weights and their equation. Typing a weight starts a run from it."""

import numpy as np
from PySide6.QtCore import QEvent, QObject, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QPainter
from PySide6.QtWidgets import (
    QApplication,
    QHeaderView,
    QSizePolicy,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolButton,
    QWidget,
)

from perceptron_gui.document.scene import Companion
from perceptron_gui.explain.equation import equation_lines
from perceptron_gui.explain.kinds import explainer_for
from perceptron_gui.explain.step_parts import WeightPlace
from perceptron_gui.explain.weight_table import BLANK, MOST_WRITTEN_TERMS, WeightTable, has_layers
from perceptron_gui.plots.charts.diagram import brief
from perceptron_gui.plots.charts.weight_field import WeightField
from perceptron_gui.plots.paint.theme import tint
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.session import Session
from perceptron_gui.text.numbers import show
from perceptron_gui.ui.tabs.tab import Tab
from perceptron_gui.ui.widgets.controls import control, scale_font, table_view, tip
from perceptron_gui.ui.widgets.grid_model import DISPLAY, GridModel, Index
from perceptron_gui.ui.widgets.layouts import STRETCH, column, label, row
from perceptron_gui.ui.widgets.look import Look

_FEWEST_ROWS, _MOST_ROWS = 3, 7
_Align = Qt.AlignmentFlag
_OPENING = Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_F2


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
    def __init__(self, parent: QWidget, frame: Frame) -> None:
        super().__init__(parent)
        self._top_row = 0
        self.show(frame)

    def show(self, frame: Frame) -> None:
        self.table = weight_table(frame)
        self.largest = float(np.abs(self.table.values).max(initial=0.0)) or 1.0
        self._shapes = [layer.shape for layer in frame.model.layers]
        self.reshape(self.table.columns, self.table.rows)

    def scroll_to(self, top_row: int) -> None:
        """Name the columns for the layer that is at the top."""
        self._top_row = top_row
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(self.columns) - 1)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> object:
        above = [names for at, names in self.table.captions.items() if at <= self._top_row]
        if above and role == DISPLAY and orientation == Qt.Orientation.Horizontal:
            return "".join(above[-1][section : section + 1])
        return super().headerData(section, orientation, role)

    def place(self, index: Index) -> int:
        """Return a cell's place in the table's values. A view may ask of one that has just gone."""
        rows, columns = self.table.places.shape
        inside = 0 <= index.row() < rows and 0 <= index.column() < columns
        return int(self.table.places[index.row(), index.column()]) if inside else BLANK

    def weight_at(self, index: Index) -> WeightPlace | None:
        place = self.place(index)
        for layer, (units, inputs) in enumerate(self._shapes if self.table.can_be_typed else ()):
            if 0 <= place < units * inputs:
                return WeightPlace(layer, *divmod(place, inputs))
            place -= units * inputs
        return None

    def index_of(self, weight: WeightPlace) -> Index:
        first = sum(units * inputs for units, inputs in self._shapes[: weight.layer])
        place = first + weight.unit * self._shapes[weight.layer][1] + weight.input
        return self.index(*np.argwhere(self.table.places == place)[0].tolist())

    def cell(self, row: int, column: int, role: int) -> object:
        if role != DISPLAY:
            return None
        if (place := self.place(self.index(row, column))) != BLANK:
            return show(self.table.values[place])
        return "".join(self.table.captions.get(row, ())[column : column + 1]) or None


class _WeightCell(QStyledItemDelegate):
    """The painter of a weight, a bar for its size and, where there is room, its last change."""

    def __init__(self, grid: WeightGrid, session: Session, look: Look) -> None:
        super().__init__(grid)
        self._grid, self._options, self._look = grid, session.options, look

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        grid, theme = self._grid, self._look.theme
        if index.row() in grid.table.captions:
            painter.setPen(tint(theme.line))
            painter.drawLine(option.rect.bottomLeft(), option.rect.bottomRight())
            painter.setPen(tint(theme.muted))
            painter.drawText(option.rect, _Align.AlignCenter, index.data() or "")
        if (place := grid.place(index)) == BLANK:
            return
        weight, change = float(grid.table.values[place]), float(grid.table.changes[place])
        box = QRectF(option.rect).adjusted(3, 1, -3, -1)
        is_selected = self._options.weight and self._options.weight == grid.weight_at(index)
        if is_selected or option.state & QStyle.StateFlag.State_HasFocus:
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
        text = (
            show(weight) if wide else brief(weight, int(box.width()) // 9, 3 + (box.width() > 64))
        )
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
    height_wanted = Signal(int)

    def __init__(self, session: Session, look: Look) -> None:
        super().__init__(session, look)
        self.setProperty("role", "card")
        self._lines = 0
        self.equation, self.kept = label(wrap=True), label(role="muted", wrap=True)
        self._remark = label(role="muted")
        scale_font(self.equation, 1.2)
        self.grid = WeightGrid(self, self.frame)
        self.table = table_view("Weights", self.grid)
        self.table.setItemDelegate(_WeightCell(self.grid, session, look))
        self.table.installEventFilter(self)
        self.table.verticalScrollBar().valueChanged.connect(self.grid.scroll_to)
        self.field = WeightField(self.table.viewport(), session, self._reveal, in_a_grid=True)
        self.diagram = control(QToolButton(), hint="Show the network, and type on its edges (N)")
        self.diagram.setText("Diagram")
        self.diagram.setProperty("role", "outlined")
        self.diagram.clicked.connect(lambda: session.options.open_companion(Companion.NEURON))
        session.options.weight_changed.connect(self.table.viewport().update)
        self.table.setToolTip(tip("Click a weight to type another. Arrows show the last update."))
        self.table.setShowGrid(False)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.table.setMinimumHeight(2 * self.table.verticalHeader().defaultSectionSize())
        self.table.clicked.connect(self._choose)
        title = row(label("Weights", "heading"), STRETCH, self._remark, self.diagram)
        parts = title, self.equation, self.kept, self.table
        self.setLayout(column(*parts, spacing=3, margin=8, growing=self.table))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Start typing in the table's current cell."""
        if event.type() != QEvent.Type.KeyPress or not isinstance(event, QKeyEvent):
            return False
        is_text = event.text().strip().isprintable() and bool(event.text().strip())
        is_text |= event.matches(QKeySequence.StandardKey.Paste)
        if self.field.place or not (is_text or event.key() in _OPENING):
            return False
        self._choose(self.table.currentIndex())
        if is_text and self.field.place:
            QApplication.sendEvent(self.field, event)
        return True

    def _choose(self, index: Index) -> None:
        if not self.grid.table.can_be_typed:
            count = self.frame.project.settings.symbols.count
            self.session.notices.say(
                f"A kernel has no weights to type. Its counts {count} are in the Points tab."
            )
        elif weight := self.grid.weight_at(index):
            self.session.options.select_weight(weight if has_layers(self.frame.model) else None)
            self.field.open(weight)

    def _reveal(self, weight: WeightPlace) -> QRect:
        self.table.scrollTo(index := self.grid.index_of(weight))
        return self.table.visualRect(index)

    def refresh(self) -> None:
        frame, header = self.frame, self.table.horizontalHeader()
        self.grid.show(frame)
        is_network = has_layers(frame.model)
        header.setVisible(len(self.grid.columns) > 1 or is_network)
        header.setMinimumSectionSize(58 if is_network else 66)
        self.diagram.setVisible(is_network)
        table, keep = self.grid.table, frame.project.settings.keep
        for text, line in ((table.heading, self.equation), (table.remark, self._remark)):
            line.setText(text)
            line.setVisible(bool(text))
        self.kept.setVisible(keep != "last")
        # A kernel's rows come and go, and the panel should not grow with each.
        rows = min(len(table.rows), _MOST_ROWS) if table.can_be_typed else _FEWEST_ROWS
        wraps = (
            bool(table.heading) and len(table.rows) == 1 + MOST_WRITTEN_TERMS and table.can_be_typed
        )
        lines = 2 + rows + is_network + (keep != "last") + wraps
        if lines != self._lines:
            self._lines = lines
            self.height_wanted.emit(lines * self.table.verticalHeader().defaultSectionSize() + 20)
        if keep != "last":
            self.kept.setText(_kept_note(frame))
