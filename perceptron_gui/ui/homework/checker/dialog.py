"""The Check My Work window, in which a student types an exercise's points and their weights."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QLineEdit, QMainWindow, QPlainTextEdit, QWidget

from perceptron_gui.base.errors import InputError
from perceptron_gui.data.dataset import Dataset
from perceptron_gui.document.edits.exercise import use_points
from perceptron_gui.files.tables.options import OptionNeeded, Pasted, ReadOptions
from perceptron_gui.files.tables.reading import read_dataset
from perceptron_gui.homework.checker.conventions import clause
from perceptron_gui.learning.presets import settings_for
from perceptron_gui.learning.rules import RULES
from perceptron_gui.learning.settings import OPTIONS
from perceptron_gui.session.document import Document
from perceptron_gui.session.job import Job
from perceptron_gui.session.session import Session
from perceptron_gui.text.names import joined, listed, shortened
from perceptron_gui.text.numbers import counted
from perceptron_gui.ui.dialogs.read_table import cause_of
from perceptron_gui.ui.homework.checker.verdict import Checker, VerdictView
from perceptron_gui.ui.homework.side_window import SideWindow
from perceptron_gui.ui.widgets.controls import Dropdown, JobBar, described
from perceptron_gui.ui.widgets.layouts import column, label, row
from perceptron_gui.ui.widgets.look import Look

_PAUSE_MILLISECONDS = 300
_HINTS = {
    "rate": "The learning rate, such as 1, 0.1 or 1/2",
    "threshold": "A fixed threshold θ, which is taken from every score and never learnt",
    "hidden": "The hidden units: 2 is one layer, and 4,2 is two. The left panel has their kind",
    "init": "The weights before step 1, with the bias first if there is one",
    "epochs": "The number of epochs after which the exercise stops",
}
_ROWS = ("rule", "init"), ("rate", "threshold", "hidden", "epochs")
_POINTS = "A point a line, class last:\n0, 1, -1\n1, 1, 1\n\nEmpty uses the plane’s."
_TARGETS = "Class or targets last:\nx1, x2, t1, t2\n0, 1, 0.1, 0.9\n\nEmpty uses the plane’s."
_VALUES = "All the new weights, or any values by name:\nh1 = 0.6225\ndelta o1 = 0.0417\nw5 = 0.2813"
_WEIGHTS = "Bias, then weights:\n-3, 1, 1\n\nFinal ones, or a line for each step or update."


def _points_in(text: str) -> Dataset:
    """Read typed points. Columns that look like numeric targets are taken as such, unasked."""
    try:
        return read_dataset(Pasted(text)).dataset
    except OptionNeeded as question:
        if question.targets is None:
            raise
        return read_dataset(Pasted(text), ReadOptions(targets=question.targets)).dataset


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
        self.pause = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        self.pause.timeout.connect(self._enter_all)
        titles = {None: "Not given"} | {name: rule.title for name, rule in RULES.items()}
        self.rule = Dropdown("The learning rule", partial(self._give, "rule"), titles)
        self.lines = {name: described(QLineEdit(), hint=hint) for name, hint in _HINTS.items()}
        self.lines["init"].setPlaceholderText("bias first")
        for name, line in self.lines.items():
            line.textEdited.connect(lambda _: self.pause.start())
            line.editingFinished.connect(partial(self._finish, name))
        fields: dict[str, QWidget] = {"rule": self.rule, **self.lines}
        rows = [row(), row()]
        self._labels: dict[str, QWidget] = {}
        for names, layout in zip(_ROWS, rows, strict=True):
            for name in names:
                fields[name].setAccessibleName(OPTIONS[name].label)
                layout.addWidget(self._labels.setdefault(name, label(OPTIONS[name].label)))
                layout.addWidget(fields[name], 1)
        self.setLayout(column(*rows))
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
            if name in ("threshold", "hidden"):  # No rule has both, so they share a place.
                is_wanted = is_typed or settings.has("hidden", classes) == (name == "hidden")
                line.setVisible(is_wanted)
                self._labels[name].setVisible(is_wanted)
            if not (is_typed or (is_used and name in self._entered)):
                self._entered.pop(name, None)
                is_shown = name in stated and is_used
                line.setText(OPTIONS[name].written(getattr(settings, name)) if is_shown else "")
                line.home(False)


class TypingBox(QPlainTextEdit):
    """A text box that calls `typed` with its text at each pause in the typing."""

    def __init__(self, name: str, example: str, typed: Callable[[str], None]) -> None:
        super().__init__(placeholderText=example, tabChangesFocus=True)
        described(self, name)
        self.setFixedHeight(6 * self.fontMetrics().lineSpacing() + 12)
        self.setTabStopDistance(self.fontMetrics().horizontalAdvance("0" * 5))
        self.pause = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        self.pause.timeout.connect(lambda: typed(self.toPlainText()))
        self.textChanged.connect(self._wait_for_pause)

    def _wait_for_pause(self) -> None:
        # A table's rows must not wrap, but the example must.
        wraps = QPlainTextEdit.LineWrapMode
        self.setLineWrapMode(wraps.NoWrap if self.toPlainText() else wraps.WidgetWidth)
        self.pause.start()


class CheckWindow(SideWindow):
    def __init__(
        self, window: QMainWindow, session: Session, look: Look, fit_plane: Callable[[], None]
    ) -> None:
        super().__init__(window, "Check My Work")
        self._document, self._fit_plane = session.document, fit_plane
        self._notices = session.notices
        self._typing = object()
        """A token that makes one undo of all the points typed since the window was brought up."""
        self._set_aside: dict[str, Any] = {}
        """The panel's settings that do not suit the points as they have been typed so far."""
        self.checker = Checker(self, session, lambda: self.isVisible() and not self._trouble)
        self._points_trouble = ""
        self._reading = Job(self)
        self.points = TypingBox("Your exercise’s points", _POINTS, self._read_points)
        self.weights = TypingBox("Your weights", _WEIGHTS, self.checker.take)
        self.given = GivenFields(self.checker, self._document, self._check_again)
        self.status = label(role="muted", wrap=True)
        self.verdict, self.progress = VerdictView(self.checker, look), JobBar(self.checker.job)
        boxes = row(
            column(label("Your points", "heading"), self.points, spacing=3),
            column(label("Your weights", "heading"), self.weights, spacing=3),
        )
        given = column(label("If the exercise gives them", "heading"), self.given, spacing=3)
        parts = boxes, given, self.status, self.verdict, self.progress
        self.setLayout(column(*parts, margin=10, growing=self.verdict))
        self._document.changed.connect(self._describe)
        self._document.opened.connect(self._forget_points)
        self._describe()

    @property
    def _trouble(self) -> str:
        """The reason that the exercise cannot be read. While there is one, nothing is checked."""
        return self._points_trouble or self.given.trouble

    def bring_up(self) -> None:
        self._typing, self._set_aside = object(), {}
        super().bring_up()
        own_points = self._document.origin.source or self._document.origin.path
        (self.weights if own_points or self.points.toPlainText() else self.points).setFocus()
        self.checker.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.checker.job.cancel()

    def _forget_points(self) -> None:
        self._reading.cancel()
        self._typing, self._points_trouble, self._set_aside = object(), "", {}
        self.points.clear()

    def _read_points(self, text: str) -> None:
        if text.strip():
            self._reading.start(
                lambda _: _points_in(text),
                self._use_points,
                lambda error: self._note(cause_of(error)),
            )
        elif self._points_trouble or self._reading.busy:
            self._reading.cancel()
            self._note("")

    def _use_points(self, data: Dataset) -> None:
        document = self._document
        if not (
            document.origin.path or document.origin.source or document.scenes.lecture.is_prepared
        ):
            document.origin = replace(document.origin, name="Exercise")
        self._notices.say("These are your points. Edit ▸ Undo brings the earlier ones back.")
        before = document.project.settings
        plain = before.without(list(self._set_aside))
        wanted = {
            name: value
            for name, value in self._set_aside.items()
            if getattr(before, name) == getattr(plain, name)
        }
        with self.given.kept(self._typing):
            change = partial(use_points, data=data, set_aside=wanted)
            document.edit("Type Points", change, self._typing)
        before, now = replace(before, **wanted), document.project.settings
        self._set_aside = {
            name: getattr(before, name)
            for name in OPTIONS.keys() - self.given.lines.keys()
            if getattr(before, name) != getattr(now, name)
        }
        self._fit_plane()
        self._note("")

    def _note(self, trouble: str) -> None:
        self._points_trouble = trouble
        self._check_again()

    def _check_again(self) -> None:
        self._describe()
        self.checker.refresh()

    def _describe(self) -> None:
        project = self._document.project
        data, is_network = project.split.train, project.settings.has("hidden", len(project.styles))
        self.points.setPlaceholderText(_TARGETS if is_network or data.targets else _POINTS)
        self.weights.setPlaceholderText(_VALUES if is_network else _WEIGHTS)
        classes = counted(len(data.classes), "class")
        if len(data.classes) == 2:
            classes = f"class {shortened(data.classes[1], 20)} is positive"
        if names := data.target_names:
            classes = f"the target{'s are' if names[1:] else ' is'} {listed(names, 4)}"
        points = f"Checking against the {counted(len(data), 'point')} on the plane; {classes}."
        self.status.setText(self._trouble or f"{points} {self._from_the_panel()}".strip())

    def _from_the_panel(self) -> str:
        """Name what counts as stated though no field here shows it."""
        settings = self._document.project.settings
        course, stated = settings_for(settings.notation), self.checker.stated
        named = [] if settings.symbols.is_standard else [clause("notation", settings.notation)]
        named += [
            clause(name, value)
            for name in OPTIONS
            if name in stated - {"rule", *self.given.lines}
            and (value := getattr(settings, name)) is not None
            and (settings.symbols.is_standard or value != getattr(course, name))
        ]
        return f"Also given: {joined(named)}." if named else ""
