"""The verdict on a student's numbers: how it is kept up to date, and how it is shown."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QFrame, QLayout, QPushButton, QScrollArea, QWidget

from perceptron_gui.base.errors import Progress
from perceptron_gui.data.classes import require_trainable
from perceptron_gui.document import edits
from perceptron_gui.document.edits.exercise import adopt_conventions, take_back
from perceptron_gui.explain.step_lines import Line
from perceptron_gui.homework.checker import (
    CheckVerdict,
    Explanation,
    Kind,
    Slip,
    check,
    read_answer,
)
from perceptron_gui.homework.checker.conventions import Changes
from perceptron_gui.homework.checker.exercise import stated_in, with_bias_of_zero
from perceptron_gui.learning.inputs import given_layers
from perceptron_gui.runs.run import Run
from perceptron_gui.session.job import Latest
from perceptron_gui.session.session import Session
from perceptron_gui.ui.tabs.step import lines_as_html
from perceptron_gui.ui.widgets.controls import button
from perceptron_gui.ui.widgets.layouts import STRETCH, column, holder, label, row
from perceptron_gui.ui.widgets.look import Look
from perceptron_gui.ui.widgets.voice import Voice

_WAITING = "The verdict appears here as you type."
_ADOPTS = "Change the settings to these and check again. Edit ▸ Undo brings yours back"


def _checked(run: Run, text: str, stated: set[str], progress: Progress) -> CheckVerdict:
    require_trainable(run.data)
    return check(run, read_answer(text, run), stated, progress)


class Checker(QObject):
    """The state behind Check My Work. Its `job` has the verdict on the present text.

    The weights that the student should have are on show only while `is_revealed`.
    """

    changed = Signal()

    def __init__(self, parent: QObject, session: Session, wanted: Callable[[], bool]) -> None:
        super().__init__(parent)
        self.job = Latest[CheckVerdict](self)
        self.job.finished.connect(self.changed)
        self.text = ""
        self.is_revealed = False
        self._document, self._playback, self._wanted = session.document, session.playback, wanted
        self._document.changed.connect(self.refresh)

    @property
    def stated(self) -> set[str]:
        """The names of the settings that the checker takes as facts."""
        project = self._document.project
        # An automatic setting may hide another number, such as an example's perceptron rate.
        return (project.given.keys() | stated_in(project.settings)) - set(project.choices)

    def take(self, text: str) -> None:
        self.text = text
        self.refresh()

    def give(self, name: str, value: Any, gesture: object = None) -> None:
        """State a setting of the exercise, or with None take it back. It must fit the points."""
        project, given = self._document.project, self._document.project.given.keys() - {name}
        if value is None:
            edit = take_back(project, name, keeps_rate="rate" in self.stated - {name})
        else:
            if name == "init":
                value = with_bias_of_zero(value, project.layer_shapes)
                given_layers(replace(project.settings, init=value), project.layer_shapes)
            # Even a default is an edit, since a value that is given is not chosen automatically.
            edit = edits.change_settings(project, **{name: value})
            given.add(name)
        self._document.edit("Change Settings", lambda _: edit.giving(given), gesture)

    def refresh(self) -> None:
        self.is_revealed = False
        if self.text.strip() and self._wanted():
            work = partial(_checked, Run.of(self._document.project), self.text, self.stated)
            self.job.compute(self.text, work, "Checking")
        else:
            self.job.forget()
        self.changed.emit()

    def adopt(self, changes: Changes, step: int) -> None:
        """Make these changes, which can be undone as one, and go to a step on the plane."""
        if changes:
            given = {*self._document.project.given, *changes} - {"positive"}
            adopt = partial(adopt_conventions, changes=changes)
            self._document.edit("Use These Settings", lambda p: adopt(p).giving(given))
        elif self._playback.carried is not None:
            self._playback.reset()  # The numbers were checked from the start.
        self._playback.seek(step)

    def reveal(self, slip: Slip | None = None) -> None:
        """Show the weights that the student should have: at the step of a slip, or at the end."""
        if slip:
            self.adopt(slip.changes, slip.step)
        self.is_revealed = True
        self.changed.emit()


class VerdictView(QScrollArea):
    def __init__(self, checker: Checker, look: Look) -> None:
        super().__init__(widgetResizable=True)
        self._checker, self._look = checker, look
        self.buttons: list[QPushButton] = []
        self._page: QWidget = self
        self.setAccessibleName("Verdict")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.viewport().setProperty("role", "page")
        checker.changed.connect(self._refresh)
        checker.job.changed.connect(self._note_cancelling)
        look.changed.connect(self._refresh)
        self.voice = Voice(self, self._in_words, waits=lambda: checker.job.busy)
        self.voice.follow(checker.changed)
        self._refresh()

    def _in_words(self) -> str:
        verdict, problem = self._checker.job.result, self._checker.job.problem
        return verdict.sentence if verdict else problem

    def _note_cancelling(self) -> None:
        if self._is_pending and not self._checker.job.busy:
            self._refresh()

    def _refresh(self) -> None:
        checker = self._checker
        self._is_pending = checker.job.busy
        if self._is_pending:  # What was said stays, greyed, so that typing does not flicker.
            self._page.setEnabled(False)
            return
        self.buttons = []
        parts: list[QWidget] = [label(_WAITING, "muted", wrap=True)]
        if checker.job.result:
            parts = list(self._parts(checker.job.result))
        elif checker.job.problem:
            parts = [_card("note", label(checker.job.problem, wrap=True))]
        elif checker.text.strip():
            self.buttons = [button("Check", "Check these numbers", checker.refresh)]
            parts = [holder(row(label("Not checked.", "muted"), *self.buttons, STRETCH))]
        if old := self.takeWidget():
            old.deleteLater()  # One of its buttons may be in the middle of a click.
            old.setParent(self)
        self._page = holder(column(*parts, STRETCH, spacing=8))
        self.setWidget(self._page)

    def _parts(self, verdict: CheckVerdict) -> Iterator[QWidget]:
        kind, slip = verdict.kind, verdict.slip
        explanations = verdict.explanations
        said: list[QWidget | QLayout] = [heading := label(verdict.headline, "heading", wrap=True)]
        if kind.approves:
            heading.setStyleSheet(f"color: {self._look.theme.good}")
        if kind is Kind.RIGHT_IF:
            said += self._adoption(explanations[0], kind)
            explanations = explanations[1:]
        said += [label(verdict.detail, wrap=True)] if verdict.detail else []
        is_slip_first = slip and kind is not Kind.COULD_BE
        said += self._step_button(slip) if slip and is_slip_first else []
        yield _card(
            "card" if kind.approves else "note" if kind is Kind.COULD_BE else "problem", *said
        )
        if slip and is_slip_first and self._checker.is_revealed:
            yield _card("card", self._arithmetic(slip.lines))
        for each in explanations:
            yield _card("card", label(each.sentence, wrap=True), *self._adoption(each, kind))
        if slip and not is_slip_first:
            shown = [self._arithmetic(slip.lines)] if self._checker.is_revealed else []
            otherwise = label(f"Otherwise: {slip.sentence}", wrap=True)
            yield _card("card", otherwise, *self._step_button(slip), *shown)
        if verdict.notes:
            yield label(" ".join(verdict.notes), "muted", wrap=True)
        if verdict.solution and self._checker.is_revealed:
            yield _card("card", label(verdict.solution, wrap=True))
        elif verdict.solution:
            hint = "Give away the numbers that you should have"
            yield holder(self._button("Show the Answer", hint, self._checker.reveal))

    def _adoption(self, explanation: Explanation, kind: Kind) -> list[QLayout]:
        """Make the button that adopts conventions. Unconfirmed ones need the student's word."""
        title = "Use These Settings" if kind.approves else "My Exercise Says So"
        adopt = partial(self._checker.adopt, explanation.conventions, explanation.step)
        return [self._button(title, _ADOPTS, adopt)] if explanation.conventions else []

    def _step_button(self, slip: Slip) -> list[QLayout]:
        title = f"{'Use These Settings and ' * bool(slip.changes)}Show Step {slip.step:,}"
        hint = "Give away this step’s arithmetic and weights, here and on the plane"
        return [self._button(title, hint, partial(self._checker.reveal, slip))]

    def _button(self, title: str, hint: str, action: Callable[[], None]) -> QLayout:
        self.buttons.append(button(title, hint, action))
        return row(self.buttons[-1], STRETCH)

    def _arithmetic(self, lines: list[Line]) -> QWidget:
        table = label(wrap=True)
        table.setTextFormat(Qt.TextFormat.RichText)
        table.setText(lines_as_html(lines, self._look.theme, padding=1))
        return table


def _card(role: str, *parts: QWidget | QLayout) -> QFrame:
    return holder(column(*parts, margin=8), role)
