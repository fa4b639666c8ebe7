"""Stopping work that lies too deep to report its progress."""

from collections.abc import Callable
from contextvars import ContextVar

cancellation_check: ContextVar[Callable[[], None]] = ContextVar("check", default=lambda: None)
"""A task sets its own, for its thread."""


def stop_if_cancelled() -> None:
    """Raises `Cancelled` in a task that has been. Call it between passes over many points."""
    cancellation_check.get()()
