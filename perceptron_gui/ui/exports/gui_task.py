"""Long work that draws, and so belongs on the GUI thread, written as a generator.

A script yields the share that is done wherever it can pause, and hands what needs no widgets
to `background`. Closing it cancels it.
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
    """`work` takes the whole from one share to the other."""

    def scaled(progress: Progress) -> Result:
        progress(start)
        return work(lambda share: progress(start + share * (end - start)))

    result: Result = yield scaled
    return result


def finish(task: GuiTask[Result], progress: Progress = unwatched) -> Result:
    """Run it here and now, where there is no window to keep alive."""
    answer = None
    with closing(task):
        while True:
            try:
                wish = task.send(answer)
            except StopIteration as end:
                result: Result = end.value
                return result
            answer = _as_work(wish)(progress)


class GuiJob(Job):
    """A job that also runs scripts, a stretch at a time."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._script: GuiTask[Any] | None = None
        # Queued, since a job is idle for a moment between two stretches.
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
                wish = task.send(answer)
                while not callable(wish) and time.perf_counter() < due:
                    wish = next(task)
            except StopIteration as end:
                done(end.value)
            else:
                self.start(_as_work(wish), go_on, failed, title)

        self._drop()
        self._script = task
        self.start(_as_work(0.0), go_on, failed, title)

    def close(self, patience: float = 0.2) -> None:
        super().close(patience)
        self._drop()

    def _drop_if_idle(self) -> None:
        if not self.busy:
            self._drop()

    def _drop(self) -> None:
        if self._script is not None:
            self._script.close()
            self._script = None


def _as_work(wish: float | _Work) -> _Work:
    return wish if callable(wish) else lambda progress: progress(wish)
