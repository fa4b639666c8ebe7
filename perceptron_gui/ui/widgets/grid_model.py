"""A read-only table of text."""

from collections.abc import Sequence

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
# Views ask for several roles of every cell at each paint, and plain numbers compare fastest.
DISPLAY = Qt.ItemDataRole.DisplayRole.value
EDIT = Qt.ItemDataRole.EditRole.value
ALIGNMENT = Qt.ItemDataRole.TextAlignmentRole.value
BACKGROUND = Qt.ItemDataRole.BackgroundRole.value
FOREGROUND = Qt.ItemDataRole.ForegroundRole.value
DECORATION = Qt.ItemDataRole.DecorationRole.value
CENTRED = Qt.AlignmentFlag.AlignCenter.value


class GridModel(QAbstractTableModel):
    """A table whose subclasses give the cells. Views keep their place unless the columns change."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.columns: Sequence[str] = ()
        self.rows: Sequence[object] = ()

    def cell(self, row: int, column: int, role: int) -> object:
        raise NotImplementedError

    def reshape(self, columns: Sequence[str], rows: Sequence[object]) -> bool:
        """Announce new contents, and return whether the columns changed."""
        if columns != self.columns:
            self.beginResetModel()
            self.columns, self.rows = columns, rows
            self.endResetModel()
            return True
        before, now, relabelled = len(self.rows), len(rows), rows != self.rows
        if now > before:
            self.beginInsertRows(ROOT, before, now - 1)
            self.rows = rows
            self.endInsertRows()
        elif now < before:
            self.beginRemoveRows(ROOT, now, before - 1)
            self.rows = rows
            self.endRemoveRows()
        self.rows = rows
        if relabelled and rows:
            self.headerDataChanged.emit(Qt.Orientation.Vertical, 0, now - 1)
        if columns and rows:
            self.dataChanged.emit(self.index(0, 0), self.index(len(rows) - 1, len(columns) - 1))
        return False

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.columns)

    def data(self, index: Index, role: int = DISPLAY) -> object:
        return CENTRED if role == ALIGNMENT else self.cell(index.row(), index.column(), role)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> object:
        if role != DISPLAY:
            return None
        headings = self.columns if orientation == Qt.Orientation.Horizontal else self.rows
        return str(headings[section]) if 0 <= section < len(headings) else None
