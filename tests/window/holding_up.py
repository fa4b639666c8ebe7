"""Stops background work at a chosen call, to see what the window does meanwhile."""

import threading
from contextlib import contextmanager

import pytest


@contextmanager
def held_up(owner, name):
    """Yields the event that lets the calls go on. They must not come from the GUI thread."""
    go, original = threading.Event(), getattr(owner, name)

    def slowly(*arguments):
        assert threading.current_thread() is not threading.main_thread()
        go.wait(60)
        return original(*arguments)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(owner, name, slowly)
        try:
            yield go
        finally:
            go.set()


def letting_go_when_awaited(job, go, monkeypatch):
    wait = job.wait
    monkeypatch.setattr(job, "wait", lambda patience: (go.set(), wait(patience)))
