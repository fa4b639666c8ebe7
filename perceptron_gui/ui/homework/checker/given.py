"""The optional fields for what an exercise gives: its rule, rate, threshold, start and epochs."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLineEdit, QWidget

from perceptron_gui.base.errors import InputError
from perceptron_gui.learning.rules import RULES
from perceptron_gui.learning.settings import OPTIONS
from perceptron_gui.session.document import Document
from perceptron_gui.ui.homework.checker.checking import Checker
from perceptron_gui.ui.widgets.controls import Dropdown, described
from perceptron_gui.ui.widgets.layouts import column, label, row

PAUSE_MILLISECONDS = 300
_HINTS = {
    "rate": "The learning rate, such as 1, 0.1 or 1/2",
    "threshold": "A fixed threshold θ, which is taken from every score and never learnt",
    "init": "The weights before step 1, with the bias first if there is one",
    "epochs": "The number of epochs after which the exercise stops",
}
_ROWS = ("rule", "init"), ("rate", "threshold", "epochs")


class GivenFields(QWidget):
    """The fields show the settings that count as stated, and are empty for the others.

    `troubled` is called when `trouble` may have changed.
    """

    def __init__(self, checker: Checker, document: Document, troubled: Callable[[], None]) -> None:
        super().__init__()
        self._checker, self._document, self._troubled = checker, document, troubled
        self._troubles: dict[str, str] = {}
        self._entered: dict[str, object] = {}
        """Each setting as its field left it. A field keeps its text until that changes."""
        self._gestures = {name: object() for name in _HINTS}
        self.pause = QTimer(self, singleShot=True, interval=PAUSE_MILLISECONDS)
        self.pause.timeout.connect(self._enter_all)
        titles = {None: "Not given"} | {name: rule.title for name, rule in RULES.items()}
        self.rule = Dropdown("The learning rule", partial(self._give, "rule"), titles)
        self.lines = {name: described(QLineEdit(), hint=hint) for name, hint in _HINTS.items()}
        self.lines["init"].setPlaceholderText("bias first")
        for name, line in self.lines.items():
            line.textEdited.connect(lambda _: self.pause.start())
            line.editingFinished.connect(partial(self._finish, name))
        self._lay_out()
        document.changed.connect(self._show)
        document.opened.connect(self._forget_typing)
        self._show()

    @property
    def trouble(self) -> str:
        """Why one of the fields cannot be used, if one cannot."""
        return next(iter(self._troubles.values()), "")

    @contextmanager
    def kept(self, gesture: object) -> Iterator[None]:
        """Keep what the fields say through a change of the points, which may be half typed.

        What no longer fits stays in its field and holds the verdict back, until it fits again.
        """
        self._enter_all()
        texts = {name: line.text() for name, line in self.lines.items() if line.text().strip()}
        yield
        for name, text in texts.items():
            if name in self._troubles or self.lines[name].text() != text:
                self.lines[name].setText(text)
                self._give(name, text.strip(), gesture)

    def _lay_out(self) -> None:
        fields: dict[str, QWidget] = {"rule": self.rule, **self.lines}
        rows = [row(), row()]
        for names, layout in zip(_ROWS, rows, strict=True):
            for name in names:
                fields[name].setAccessibleName(OPTIONS[name].label)
                layout.addWidget(label(OPTIONS[name].label))
                layout.addWidget(fields[name], 1)
        self.setLayout(column(*rows))

    def _enter_all(self) -> None:
        for name in self.lines:
            self._enter(name)

    def _finish(self, name: str) -> None:
        self._enter(name)
        self._gestures[name] = object()

    def _enter(self, name: str) -> None:
        if (line := self.lines[name]).isModified():
            self._give(name, line.text().strip() or None, self._gestures[name])

    def _give(self, name: str, text: str | None, gesture: object = None) -> None:
        line = self.lines.get(name)
        if line:
            line.setModified(True)  # This keeps its text while the project changes.
        self._troubles.pop(name, None)
        try:
            value: Any = None if text is None else OPTIONS[name].parsed(text)
            self._checker.give(name, value, gesture)
        except InputError as error:
            self._troubles[name] = str(error)
        self._entered[name] = self._state_of(name)
        if line:
            line.setModified(False)
        self._show()
        self._troubled()

    def _state_of(self, name: str) -> object:
        return getattr(self._document.project.settings, name), name in self._checker.stated

    def _forget_typing(self) -> None:
        self._troubles.clear()
        self._entered.clear()
        for line in self.lines.values():
            line.setModified(False)
        self._troubled()

    def _show(self) -> None:
        project, stated = self._document.project, self._checker.stated
        settings, classes = project.settings, len(project.styles)
        for name, state in list(self._entered.items()):
            if state != self._state_of(name):
                del self._entered[name]
                if self._troubles.pop(name, None):
                    self._troubled()
        self.rule.show_value(settings.rule_for(classes).name if "rule" in stated else None)
        for name, line in self.lines.items():
            is_used = settings.has(name, classes)
            is_typed = line.isModified() or name in self._troubles
            line.setEnabled(is_used or is_typed)
            if not (is_typed or (is_used and name in self._entered)):
                self._entered.pop(name, None)
                is_shown = name in stated and is_used
                line.setText(OPTIONS[name].written(getattr(settings, name)) if is_shown else "")
                line.home(False)
