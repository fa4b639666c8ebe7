"""The verdict on a student's numbers, with a button for each thing that it suggests."""

import html
from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLayout, QPushButton, QScrollArea, QWidget

from perceptron_gui.explain.step_lines import Line
from perceptron_gui.homework.checker import CheckVerdict, Explanation, Kind, Slip
from perceptron_gui.ui.homework.checker.checking import Checker
from perceptron_gui.ui.widgets.controls import button
from perceptron_gui.ui.widgets.layouts import STRETCH, column, holder, label, row
from perceptron_gui.ui.widgets.look import Look

_WAITING = "The verdict appears here as you type."
_ADOPTS = "Change the settings to these and check again. Edit ▸ Undo brings yours back"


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
        self._refresh()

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
        if checker.verdict:
            parts = list(self._parts(checker.verdict))
        elif checker.problem:
            parts = [_card("note", label(checker.problem, wrap=True))]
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
            hint = "Give away the weights at which training ends"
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
        theme = self._look.theme
        rows = (
            f"<tr><td style='color: {theme.muted}; white-space: pre'>{html.escape(line.name)} </td>"
            f"<td style='color: {theme.tone_colour(line.tone)}'>{html.escape(line.text)}</td></tr>"
            for line in lines
        )
        table = label(wrap=True)
        table.setTextFormat(Qt.TextFormat.RichText)
        table.setText(f"<table cellpadding=1>{''.join(rows)}</table>")
        return table


def _card(role: str, *parts: QWidget | QLayout) -> QFrame:
    return holder(column(*parts, margin=8), role)
