"""Background work whose result arrives on the GUI thread."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from perceptron_gui.base.errors import InputError, Progress
from perceptron_gui.runs.task import Task

Result = TypeVar("Result")


class Job(QObject):
    """One task at a time. Starting another cancels the last, whose result never arrives.

    An `InputError` goes to `failed`. Any other exception is a fault, and is raised here.
    A result is kept back for as long as `held` is true.
    """

    changed = Signal()

    def __init__(self, parent: QObject, held: Callable[[], bool] = bool) -> None:
        super().__init__(parent)
        self._held = held
        self.title = ""
        self._task: Task[Any] | None = None
        self._waiting: Callable[[Progress], Any] | None = None
        self._done: Callable[[Any], object]
        self._failed: Callable[[InputError], None]
        self._timer = QTimer(self, interval=15)
        self._timer.timeout.connect(self._poll)

    @property
    def busy(self) -> bool:
        return self._waiting is not None or (self._task is not None and not self._task.cancelled)

    @property
    def share_done(self) -> float:
        return self._task.share_done if self._task and not self._task.cancelled else 0.0

    def start(
        self,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object],
        failed: Callable[[InputError], None],
        title: str = "",
    ) -> None:
        self.title, self._done, self._failed = title, done, failed
        if self._task is None:
            self._task = Task(work)
        else:
            self._task.cancelled, self._waiting = True, work
        self._timer.start()
        self.changed.emit()

    def cancel(self) -> None:
        self._waiting = None
        if self._task is not None:
            self._task.cancel()
            self.changed.emit()

    def wait(self, patience: float) -> None:
        """Deliver the result now if it comes within so many seconds."""
        if self._task is not None and self._task.finished(patience):
            self._poll()

    def close(self, patience: float = 0.2) -> None:
        self.cancel()
        self._timer.stop()
        if self._task is not None:
            self._task.cancelled = True  # Even if it has committed, nobody awaits the result.
            self._task.finished(patience)

    def _poll(self) -> None:
        task = self._task
        if task is None or not task.finished() or self._held():
            self.changed.emit()
            return
        self._task = None if self._waiting is None else Task(self._waiting)
        self._waiting = None
        if self._task is None:
            self._timer.stop()
        self.changed.emit()
        if not task.cancelled:
            try:
                self._done(task.result())
            except InputError as error:
                self._failed(error)


class Latest(Job, Generic[Result]):
    """A job that keeps the result of its latest work, and knows what that work was about.

    Subjects compare by identity. Asking about another one drops the result and cancels the work.
    """

    finished = Signal()
    """This is emitted when the work has given a `result`, or refused with a `problem`."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.subject: object = None
        self.result: Result | None = None
        self.problem = ""

    def result_for(self, subject: object) -> Result | None:
        return self.result if subject is self.subject else None

    def follow(self, subject: object, work: Callable[[Progress], Result], wanted: bool) -> None:
        """Do the work once for each subject, when its result is first wanted."""
        if subject is self.subject:
            return
        if wanted:
            self.compute(subject, work)
        elif self.subject is not None:
            self.forget()

    def compute(self, subject: object, work: Callable[[Progress], Result], title: str = "") -> None:
        self.subject, self.result, self.problem = subject, None, ""
        self.start(work, self._finish, lambda error: self._finish(None, str(error)), title)

    def forget(self) -> None:
        self.subject, self.result, self.problem = None, None, ""
        self.cancel()

    def _finish(self, result: Result | None, problem: str = "") -> None:
        self.result, self.problem = result, problem
        self.finished.emit()
