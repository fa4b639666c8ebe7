"""How work fails, reports its progress and is stopped."""

from collections.abc import Callable
from contextvars import ContextVar


class InputError(ValueError):
    """A fault that the user can mend. Its message gives the cause and then the way out."""


class Cancelled(Exception):
    """A `Progress` callback raises this to stop the work that called it."""


Progress = Callable[[float], None]
"""A callback that long work calls often with the share done, 0 to 1. It may raise `Cancelled`."""

cancellation_check: ContextVar[Callable[[], None]] = ContextVar("check", default=lambda: None)
"""The function that `stop_if_cancelled` calls. Each task sets its own, for its thread."""


def unwatched(share: float) -> None:
    """Ignore the progress of work that nobody watches."""


def stop_if_cancelled() -> None:
    """Raise `Cancelled` if this thread's task was cancelled. This needs no `Progress`."""
    cancellation_check.get()()
