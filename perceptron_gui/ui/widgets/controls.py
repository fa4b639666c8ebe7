"""Small widgets that behave alike everywhere.

Users' text is never parsed as markup. A click never takes the keyboard from the plane, so
Space and the arrows keep driving the run; Tab reaches everything.
"""

import html
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QAction, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QLabel,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QProgressBar,
    QPushButton,
    QSlider,
    QSpinBox,
    QStyle,
    QTableView,
    QToolButton,
    QWidget,
)

from perceptron_gui.session.job import Job
from perceptron_gui.text.names import shortened
from perceptron_gui.ui.widgets.grid_model import GridModel
from perceptron_gui.ui.widgets.layouts import label, row

Widget = TypeVar("Widget", bound=QWidget)
_State = Qt.CheckState


def tip(text: str) -> str:
    """Escape plain text for a tooltip, which would otherwise guess that it is HTML."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>" if text else ""


def literal(text: str) -> str:
    """Escape plain text for a button or menu, where & marks a shortcut and a tab starts one."""
    return " ".join(text.replace("&", "&&").split())


def described(widget: Widget, name: str = "", hint: str = "") -> Widget:
    """Give a widget its name for screen readers, and its tooltip."""
    widget.setAccessibleName(name)
    widget.setToolTip(tip(hint))
    return widget


def control(widget: Widget, name: str = "", hint: str = "") -> Widget:
    """Describe a widget, and let it take the keyboard from Tab but not from a click."""
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return described(widget, name, hint)


def scale_font(widget: QWidget, factor: float) -> None:
    font = widget.font()
    font.setPointSizeF(QLabel().font().pointSizeF() * factor)
    widget.setFont(font)


def button(text: str, hint: str, action: Callable[[], object]) -> QPushButton:
    widget = control(QPushButton(text, autoDefault=False), hint=hint)
    widget.clicked.connect(lambda: action())
    return widget


def action_button(action: QAction, role: str = "", text: str = "") -> QToolButton:
    """Make a button with the action's icon, and with `text` beside that if any is given."""
    widget = control(QToolButton())
    widget.setDefaultAction(action)
    widget.setProperty("role", role)
    if text:
        action.setIconText(text)
        widget.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return widget


def check_box(text: str, hint: str, changed: Callable[[bool], object]) -> QCheckBox:
    widget = control(QCheckBox(text), hint=hint)
    widget.clicked.connect(lambda: changed(widget.isChecked()))
    return widget


def table_view(name: str, grid: GridModel) -> QTableView:
    """Make a compact view of a grid, in which nothing is selected."""
    view = control(QTableView(), name)
    view.setTabKeyNavigation(False)
    view.verticalHeader().setMaximumWidth(130)
    make_compact(view)
    view.setModel(grid)
    view.setSelectionMode(QTableView.SelectionMode.NoSelection)
    return view


def make_compact(view: QTableView) -> None:
    view.setWordWrap(False)
    view.setCornerButtonEnabled(False)
    view.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
    view.verticalHeader().setMinimumSectionSize(1)
    view.verticalHeader().setDefaultSectionSize(view.fontMetrics().height() + 7)
    for header in (view.horizontalHeader(), view.verticalHeader()):
        header.setHighlightSections(False)
        header.setTextElideMode(Qt.TextElideMode.ElideMiddle)


def popup_menu(parent: QWidget) -> QMenu:
    """Make a menu that deletes itself when it closes."""
    menu = QMenu(parent, toolTipsVisible=True)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu


class Dropdown(QComboBox):
    """A list of values to choose from by their titles. Only the user's choices call `chosen`."""

    def __init__(
        self, hint: str, chosen: Callable[[Any], object], titles: Mapping[Any, str] | None = None
    ) -> None:
        super().__init__(minimumContentsLength=6)
        control(self, hint=hint)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._titles: dict[Any, str] = {}
        self.offer(titles or {})
        self.activated.connect(lambda: chosen(self.value))

    @property
    def values(self) -> list[Any]:
        return list(self._titles)

    @property
    def value(self) -> Any:
        return self.values[self.currentIndex()] if self.currentIndex() >= 0 else None

    def offer(self, titles: Mapping[Any, str]) -> None:
        if list(titles.items()) != list(self._titles.items()):
            self._titles = dict(titles)
            self.clear()
            self.addItems(list(titles.values()))
            self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 30, 480))

    def show_value(self, value: object) -> None:
        self.setCurrentIndex(list(self._titles).index(value) if value in self._titles else -1)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling past a setting must not change it.


class Count(QSpinBox):
    def __init__(
        self, hint: str, lowest: int, highest: int, value: int = 0, suffix: str = ""
    ) -> None:
        super().__init__(minimum=lowest, maximum=highest, suffix=suffix)
        described(self, hint=hint)
        self.setValue(value)
        self.setKeyboardTracking(False)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def show_value(self, value: int) -> None:
        if value != self.value():
            with QSignalBlocker(self):
                self.setValue(value)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Slider(QSlider):
    """A slider that jumps to where it is clicked."""

    def __init__(self, name: str, hint: str) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        control(self, name, hint)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(True)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            place, span = round(event.position().x()) - 7, self.width() - 14
            self.setValue(
                QStyle.sliderValueFromPosition(self.minimum(), self.maximum(), place, span)
            )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)


class JobBar(QWidget):
    """A job's progress and a way to cancel it, on show while it runs."""

    def __init__(self, job: Job) -> None:
        super().__init__()
        self._job = job
        self._title = label()
        self._bar = described(QProgressBar(textVisible=False, maximum=1000), "Progress")
        self.cancel = button("Cancel", "Stop this, and change nothing", job.cancel)
        self.setLayout(row(self._title, self._bar, self.cancel))
        self.hide()
        job.changed.connect(self._refresh)

    def _refresh(self) -> None:
        self.setVisible(self._job.busy and bool(self._job.title))
        self._title.setText(shortened(self._job.title, 40))
        self._bar.setValue(round(1000 * self._job.share_done))


class TickList(QListWidget):
    """A list of names to tick. It calls `changed` with the indices of those that are ticked."""

    def __init__(self, name: str, changed: Callable[[list[int]], object]) -> None:
        super().__init__()
        control(self, name)
        self.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self._names: Sequence[str] = ()
        self.itemChanged.connect(lambda: changed(self._ticked()))

    def _ticked(self) -> list[int]:
        return [i for i in range(self.count()) if self.item(i).checkState() == _State.Checked]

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
