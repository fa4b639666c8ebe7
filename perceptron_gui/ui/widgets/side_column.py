"""A column with a square pane on top, and the rest beneath."""

from PySide6.QtCore import QSize, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QWidget

from perceptron_gui.ui.widgets.layouts import column


class SideColumn(QWidget):
    resized = Signal()

    def __init__(self, square: QWidget, rest: QSplitter) -> None:
        super().__init__()
        self._column, self._rest = column(square, rest), rest
        self.setLayout(self._column)

    def put_on_top(self, square: QWidget) -> None:
        self._column.insertWidget(0, square)

    def spare_height(self, kept: int) -> int:
        """Make the top pane as square as leaves `kept` pixels below, and return the pixels to
        spare.
        """
        room = self.height() - self._column.spacing()
        top = max(min(self.width(), room - kept), 1)
        # These are shares, since a fixed height would keep the window from shrinking.
        self._column.setStretch(0, top)
        self._column.setStretch(1, room - top)
        return room - top - kept

    def settle(self) -> None:
        """Give the panes their sizes now, rather than at the next turn of the event loop."""
        self._column.activate()
        self._rest.refresh()

    def minimumSizeHint(self) -> QSize:
        """Ask the splitter, since the layout's hint is stale at launch and would enlarge the
        window.
        """
        return self._rest.minimumSizeHint()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()
