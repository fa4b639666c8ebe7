"""One piece of work on a thread of its own."""

import threading
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, Generic, TypeVar

from perceptron_gui.base.errors import Cancelled, Progress, cancellation_check

Result = TypeVar("Result")

_running: ContextVar["Task[Any] | None"] = ContextVar("task", default=None)


def commit() -> None:
    """Make the task safe from cancelling before a lasting change, or raise if it was cancelled."""
    if (task := _running.get()) is not None:
        task.commit()


class Task(Generic[Result]):
    """Work that starts at once on its own thread. Its owner polls it, so it never touches Qt."""

    def __init__(self, work: Callable[[Progress], Result]) -> None:
        self.share_done = 0.0
        self.cancelled = False
        self._committed = False
        self._deciding = threading.Lock()
        self._error: Exception | None = None
        self._result: Result
        self._thread = threading.Thread(
            target=self._run, args=(work,), name="perceptron-task", daemon=True
        )
        self._thread.start()

    def cancel(self) -> None:
        """Ask the work to stop. If it has already called `commit`, its result stands."""
        with self._deciding:
            self.cancelled |= not self._committed

    def commit(self) -> None:
        with self._deciding:
            if self.cancelled:
                raise Cancelled
            self._committed = True

    def finished(self, patience: float = 0.0) -> bool:
        self._thread.join(patience)
        return not self._thread.is_alive()

    def result(self) -> Result:
        """Return the result of the finished work, or raise what it raised."""
        if self._error is not None:
            raise self._error
        return self._result

    def _run(self, work: Callable[[Progress], Result]) -> None:
        _running.set(self)
        cancellation_check.set(self._stop_if_cancelled)
        try:
            self._result = work(self._note_progress)
        except Exception as error:
            self._error = error

    def _stop_if_cancelled(self) -> None:
        if self.cancelled:
            raise Cancelled

    def _note_progress(self, share: float) -> None:
        self._stop_if_cancelled()
        self.share_done = share
