"""What the toolbar has in place of the classes, where the targets are numbers."""

from functools import partial

from PySide6.QtWidgets import QLineEdit, QSizePolicy, QWidget

from perceptron_gui.document import edits
from perceptron_gui.document.scene import Show
from perceptron_gui.session.session import Session
from perceptron_gui.text.names import shortened
from perceptron_gui.text.numbers import parse_number, show
from perceptron_gui.ui.widgets.controls import Dropdown, described
from perceptron_gui.ui.widgets.layouts import STRETCH, holder, label, row


class TargetBar(QWidget):
    """The choice of the target on show, and its value for new points where no axis gives it."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._document, self._notices = session.document, session.notices
        self._options = session.options
        self.shown = Dropdown("The target that the plane shows", self._show_target)
        self.shown.setAccessibleName("Target on show")
        hint = "The target of the points that you click or spray. The right button negates it"
        self.value = described(QLineEdit(), "Target of new points", hint)
        self.value.setFixedWidth(self.fontMetrics().horizontalAdvance("−0.00000") + 12)
        self.value.editingFinished.connect(self._take_value)
        self._caption = label()
        self._choice = holder(row(label("Show"), self.shown))
        self._new = holder(row(self._caption, self.value))
        self.setLayout(row(self._choice, self._new, STRETCH, spacing=16))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._document.changed.connect(self._refresh)
        self._options.changed.connect(self._refresh)
        self.hide()

    def _show_target(self, target: int) -> None:
        if target != self._document.project.shown_target:
            self._document.edit("Choose Target", partial(edits.show_target, target=target))

    def _take_value(self) -> None:
        with self._notices.reporting():
            self._document.current_value = parse_number(self.value.text())
        self._refresh()

    def _refresh(self) -> None:
        project = self._document.project
        names = [shortened(name, 16) for name in project.data.target_names]
        self.setVisible(bool(names))
        if names:
            self.shown.offer(dict(enumerate(names)))
            self.shown.show_value(project.shown_target)
            self._choice.setVisible(len(names) > 1)
            is_projected = len(project.used) > 2 and Show.DECISION_VIEW in self._options.shown
            self._new.setVisible(len(project.axes) > 1 and not is_projected)
            self._caption.setText(f"A click adds {names[project.shown_target]} =")
            self.value.setText(show(self._document.current_value, 12))
