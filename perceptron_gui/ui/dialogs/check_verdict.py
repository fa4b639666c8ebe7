"""The verdict on a student's numbers, with a button for each thing that it suggests."""

import html
from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLayout, QPushButton, QScrollArea, QWidget

from perceptron_gui.checking import Slip, Verdict
from perceptron_gui.checking.conventions import Changes
from perceptron_gui.engine.step_lines import Line
from perceptron_gui.state.checker import Checker
from perceptron_gui.ui.parts.look import Look
from perceptron_gui.ui.parts.widgets import STRETCH, button, column, holder, label, row

_WAITING = "The verdict appears here as you type."
_USE = "Use These Settings"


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
            self.buttons = [button("Check", "Check these numbers", partial(checker.refresh, True))]
            parts = [holder(row(label("Not checked.", "muted"), *self.buttons, STRETCH))]
        if old := self.takeWidget():
            old.deleteLater()  # One of its buttons may be in the middle of a click.
            old.setParent(self)
        self._page = holder(column(*parts, STRETCH, spacing=8))
        self.setWidget(self._page)

    def _parts(self, verdict: Verdict) -> Iterator[QWidget]:
        slip = verdict.slip
        # A student knows the rate as the book states it.
        told = [each.restated or each for each in verdict.explanations]
        for place, each in enumerate(told):
            sentence = label(each.sentence, "" if place else "heading", wrap=True)
            use = [self._button(_USE, each.step, each.changes)] if each.changes else []
            yield _card("card" if place else "note", sentence, *use)
        if not (verdict.explanations or (slip and slip.row)):
            sentence = label(verdict.sentence, "heading", wrap=True)
            if verdict.agrees:
                sentence.setStyleSheet(f"color: {self._look.theme.good}")
            yield _card("card" if verdict.agrees else "problem", sentence)
        if slip and (slip.cause or not verdict.explanations):
            yield from self._slip(slip, is_verdict=bool(slip.row) and not verdict.explanations)
        if verdict.notes:
            yield label(" ".join(verdict.notes), "muted", wrap=True)

    def _slip(self, slip: Slip, is_verdict: bool) -> Iterator[QWidget]:
        title = f"{_USE} and Show" if slip.changes else "Show"
        said = [label(slip.headline, "heading", wrap=True), label(slip.detail, wrap=True)]
        if not is_verdict:
            said = [label(f"With the settings as they are: {slip.sentence}", wrap=True)]
        show = self._button(f"{title} Step {slip.step:,}", slip.step, slip.changes)
        yield _card("problem" if is_verdict else "card", *(x for x in said if x.text()), show)
        if is_verdict:
            yield _card("card", self._arithmetic(slip.lines))

    def _button(self, title: str, step: int, changes: Changes) -> QLayout:
        hint = "Edit ▸ Undo brings your settings back" if changes else "Go to it on the plane"
        self.buttons.append(button(title, hint, partial(self._checker.show_step, step, changes)))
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
