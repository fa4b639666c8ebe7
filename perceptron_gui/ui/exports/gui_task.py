"""Long work that draws, and so belongs on the GUI thread, written as a generator.

A `GuiTask` yields the share that is done wherever it can pause, and hands whatever needs no widgets
to `background`. Closing the generator cancels it.
"""

import time
from collections.abc import Callable, Generator
from contextlib import closing
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt

from perceptron_gui.base.errors import InputError, Progress, unwatched
from perceptron_gui.session.job import Job

Result = TypeVar("Result")
_Work = Callable[[Progress], Any]
GuiTask = Generator[float | _Work, Any, Result]

_SECONDS_AT_A_STRETCH = 0.04


def background(
    work: Callable[[Progress], Result], start: float = 0.0, end: float = 1.0
) -> GuiTask[Result]:
    """Do `work` on another thread, while the task's progress goes from `start` to `end`."""

    def scaled(progress: Progress) -> Result:
        progress(start)
        return work(lambda share: progress(start + share * (end - start)))

    result: Result = yield scaled
    return result


def finish(task: GuiTask[Result], progress: Progress = unwatched) -> Result:
    """Run a task to its end at once, where there is no window to keep alive."""
    answer = None
    with closing(task):
        while True:
            try:
                request = task.send(answer)
            except StopIteration as end:
                result: Result = end.value
                return result
            answer = _as_work(request)(progress)


class GuiJob(Job):
    """A job that also runs a `GuiTask`, for a few hundredths of a second at a time.

    The task may give the job another `title` as it goes on.
    """

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._gui_task: GuiTask[Any] | None = None
        # This is queued, since a job is idle for a moment between two stretches.
        self.changed.connect(self._drop_if_idle, Qt.ConnectionType.QueuedConnection)

    def run(
        self,
        task: GuiTask[Result],
        done: Callable[[Result], object],
        failed: Callable[[InputError], None],
        title: str = "",
    ) -> None:
        def go_on(answer: object) -> None:
            due = time.perf_counter() + _SECONDS_AT_A_STRETCH
            try:
                request = task.send(answer)
                while not callable(request) and time.perf_counter() < due:
                    request = next(task)
            except StopIteration as end:
                done(end.value)
            else:
                self.start(_as_work(request), go_on, failed, self.title)

        self._drop()
        self._gui_task = task
        self.start(_as_work(0.0), go_on, failed, title)

    def close(self, patience: float = 0.2) -> None:
        super().close(patience)
        self._drop()

    def _drop_if_idle(self) -> None:
        if not self.busy:
            self._drop()

    def _drop(self) -> None:
        if self._gui_task is not None:
            self._gui_task.close()
            self._gui_task = None


def _as_work(request: float | _Work) -> _Work:
    return request if callable(request) else lambda progress: progress(request)
