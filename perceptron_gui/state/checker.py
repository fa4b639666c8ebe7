"""The verdict on a student's numbers, kept fresh as they and the project change."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal

from perceptron_gui.base.errors import InputError, Progress
from perceptron_gui.checking import Verdict, check, read_answer
from perceptron_gui.checking.conventions import Changes, changed, schedules
from perceptron_gui.data.classes import require_two_classes
from perceptron_gui.editing.edits.exercise import adopt_conventions
from perceptron_gui.engine.run import Run
from perceptron_gui.state.job import Job
from perceptron_gui.state.session import Session
from perceptron_gui.state.warming import warm


def _checked(run: Run, text: str, progress: Progress) -> Verdict:
    require_two_classes(run.data)
    return check(run, read_answer(text, run), progress)


class Checker(QObject):
    """`verdict` and `problem` are about the present text and project, never earlier ones."""

    changed = Signal()

    def __init__(self, parent: QObject, session: Session, wanted: Callable[[], bool]) -> None:
        super().__init__(parent)
        self.job, self._warming = Job(self), Job(self)
        self.verdict: Verdict | None = None
        self.problem = self.text = ""
        self._document, self._playback, self._wanted = session.document, session.playback, wanted
        self._document.changed.connect(self.refresh)

    def get_ready(self) -> None:
        """While the student types."""
        run = Run.of(self._document.project).bare
        warm(self._warming, (changed(run, changes) for changes in schedules(run)))

    def take(self, text: str) -> None:
        self.text = text
        self.refresh(follow=True)

    def refresh(self, follow: bool = False) -> None:
        """With `follow`, the plane goes to the step at which the numbers part."""
        self.verdict, self.problem = None, ""
        if self.text.strip() and self._wanted():
            work = partial(_checked, Run.of(self._document.project), self.text)
            self.job.start(work, partial(self._accept, follow), self._refuse, "Checking")
        else:
            self.job.cancel()
        self.changed.emit()

    def show_step(self, step: int, changes: Changes) -> None:
        """Under these changes, which can be undone as one."""
        if changes:
            self._document.edit("Use These Settings", partial(adopt_conventions, changes=changes))
        elif self._playback.carried is not None:
            self._playback.reset()  # The numbers were checked from the start.
        self._playback.seek(step)

    def _accept(self, follow: bool, verdict: Verdict) -> None:
        self.verdict, slip = verdict, verdict.slip
        if follow and slip and not (slip.changes or verdict.explanations):
            self.show_step(slip.step, {})
        self.changed.emit()

    def _refuse(self, error: InputError) -> None:
        self.problem = str(error)
        self.changed.emit()
