"""The verdict on a student's numbers, kept up to date as the numbers and the project change."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from perceptron_gui.base.errors import InputError, Progress
from perceptron_gui.data.classes import require_two_classes
from perceptron_gui.document import edits
from perceptron_gui.document.edits.exercise import adopt_conventions, take_back
from perceptron_gui.homework.checker import CheckVerdict, Slip, check, read_answer
from perceptron_gui.homework.checker.conventions import Changes
from perceptron_gui.homework.checker.stated import stated_in, with_bias_of_zero
from perceptron_gui.learning.inputs import given_layers
from perceptron_gui.runs.run import Run
from perceptron_gui.session.job import Job
from perceptron_gui.session.session import Session


def _checked(run: Run, text: str, stated: set[str], progress: Progress) -> CheckVerdict:
    require_two_classes(run.data)
    return check(run, read_answer(text, run), stated, progress)


class Checker(QObject):
    """The state behind Check My Work. Its `verdict` or `problem` is about the present text.

    The weights that the student should have are on show only while `is_revealed`.
    """

    changed = Signal()

    def __init__(self, parent: QObject, session: Session, wanted: Callable[[], bool]) -> None:
        super().__init__(parent)
        self.job = Job(self)
        self.verdict: CheckVerdict | None = None
        self.problem = self.text = ""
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
        self.verdict, self.problem, self.is_revealed = None, "", False
        if self.text.strip() and self._wanted():
            work = partial(_checked, Run.of(self._document.project), self.text, self.stated)
            self.job.start(work, self._accept, self._refuse, "Checking")
        else:
            self.job.cancel()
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

    def _accept(self, verdict: CheckVerdict) -> None:
        self.verdict = verdict
        self.changed.emit()

    def _refuse(self, error: InputError) -> None:
        self.problem = str(error)
        self.changed.emit()
