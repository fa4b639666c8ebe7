"""The row of classes in the toolbar, and what can be done to one."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import QColorDialog, QMenu, QSizePolicy, QToolButton, QWidget

from perceptron_gui.document import edits
from perceptron_gui.plots.paint.markers import class_icon
from perceptron_gui.session.document import Document
from perceptron_gui.text.names import short_names, shortened
from perceptron_gui.ui.dialogs.prompts import answer, ask_text
from perceptron_gui.ui.widgets.controls import control, literal, tip
from perceptron_gui.ui.widgets.layouts import STRETCH, row
from perceptron_gui.ui.widgets.look import Look

_MOST_CHIPS = 9


class ClassBar(QWidget):
    """A chip for each class that fits, always with the current one; the rest are in a menu."""

    menu_wanted = Signal(QPoint)

    def __init__(self, document: Document, look: Look) -> None:
        super().__init__()
        self._document, self._look = document, look
        self._labels: list[int] = []
        self.chips = [self._chip(place) for place in range(_MOST_CHIPS)]
        self._more = control(QToolButton(), "All classes", "All classes")
        self._more.setText("…")
        self._more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self._more.setMenu(menu := QMenu(self))
        menu.aboutToShow.connect(lambda: self.fill(menu, document.choose_class))
        self._row = row(*self.chips, self._more, STRETCH, spacing=2)
        self.setLayout(self._row)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        for signal in (document.changed, document.class_chosen, look.changed):
            signal.connect(self._refresh)

    def append(self, widget: QWidget) -> None:
        self._row.insertWidget(self._row.count() - 1, widget)

    def fill(self, menu: QMenu, chosen: Callable[[int], None]) -> None:
        """Make `menu` a list of the classes."""
        project = self._document.project
        menu.clear()
        for label, name in enumerate(project.data.classes):
            icon = class_icon(project.styles[label], self._look.theme)
            menu.addAction(icon, literal(shortened(name, 40)), partial(chosen, label))

    def add(self) -> None:
        if self._document.edit("Add Class", edits.add_class):
            self._document.choose_class(len(self._document.project.styles) - 1)

    def rename(self) -> None:
        name = self._document.project.data.classes[self._document.current_class]
        if (typed := ask_text(self, "Rename class", "Name of the class", name)) not in (None, name):
            self._edit_class("Rename Class", edits.rename_class, typed)

    def recolour(self) -> None:
        style = self._document.project.styles[self._document.current_class]
        if answer(dialog := QColorDialog(QColor(self._look.theme.class_colour(style)), self)):
            self._edit_class("Recolour Class", edits.recolour_class, dialog.selectedColor().name())

    def remove(self) -> None:
        self._edit_class("Remove Class", edits.remove_class)

    def make_positive(self) -> None:
        self._edit_class("Make Positive", edits.make_positive)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh()

    def _edit_class(self, title: str, edit: Callable[..., edits.Edit], *arguments: object) -> None:
        label = self._document.current_class
        self._document.edit(title, lambda project: edit(project, label, *arguments))

    def _chip(self, place: int) -> QToolButton:
        chip = control(QToolButton())
        chip.setCheckable(True)
        chip.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        chip.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        chip.clicked.connect(lambda: self._document.choose_class(self._labels[place]))
        chip.customContextMenuRequested.connect(partial(self._offer_menu, place))
        return chip

    def _offer_menu(self, place: int, at: QPoint) -> None:
        self._document.choose_class(self._labels[place])
        self.menu_wanted.emit(self.chips[place].mapToGlobal(at))

    def _refresh(self) -> None:
        project, current = self._document.project, self._document.current_class
        self.setHidden(project.data.targets is not None)
        names, counts = project.data.classes, project.data.class_counts()
        texts = [f"{name}  ({counts[n]:,})" for n, name in enumerate(short_names(names, 16))]
        widest = max(map(self.fontMetrics().horizontalAdvance, texts)) + 40
        room = max(1, (self.width() - 60) // widest)
        self._labels = list(range(min(len(names), _MOST_CHIPS, room)))
        if current not in self._labels:
            self._labels[-1] = current
        self._more.setVisible(len(self._labels) < len(names))
        for place, chip in enumerate(self.chips):
            chip.setVisible(place < len(self._labels))
        for chip, label in zip(self.chips, self._labels, strict=False):
            sign = f", the {('negative', 'positive')[label]} one" if len(names) == 2 else ""
            chip.setText(literal(texts[label]))
            chip.setAccessibleName(f"Class {names[label]}")
            chip.setIcon(class_icon(project.styles[label], self._look.theme))
            chip.setChecked(label == current)
            chip.setToolTip(
                tip(f"Class {names[label]}{sign}. Click to draw with it; right-click to change it.")
            )
