"""A list of names to tick."""

from collections.abc import Callable, Iterable, Sequence

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from perceptron_gui.ui.widgets.controls import control

_State = Qt.CheckState


class TickList(QListWidget):
    def __init__(self, name: str, changed: Callable[[], object]) -> None:
        super().__init__()
        control(self, name)
        self.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self._names: Sequence[str] = ()
        self.itemChanged.connect(lambda: changed())

    def ticked(self) -> list[int]:
        return [i for i in range(self.count()) if self.item(i).checkState() == _State.Checked]

    def ticked_names(self) -> tuple[str, ...]:
        return tuple(self._names[index] for index in self.ticked())

    def show_names(self, names: Sequence[str], ticked: Iterable[int]) -> None:
        with QSignalBlocker(self):
            if names != self._names:
                self._names = names
                self.clear()
                for name in names:
                    QListWidgetItem(name, self)
            wanted = set(ticked)
            for index in range(len(names)):
                self.item(index).setCheckState(
                    _State.Checked if index in wanted else _State.Unchecked
                )
