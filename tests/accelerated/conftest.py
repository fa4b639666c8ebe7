import threading

import pytest

from perceptron_gui.learning import trainer
from perceptron_gui.learning.accelerated import accelerator, compiler
from tests.window.conftest import launch, user  # noqa: F401  # These are fixtures.


@pytest.fixture
def compile_all(monkeypatch):
    """Makes a timeline's every move a compiled one, however small."""
    monkeypatch.setattr(trainer, "_ALWAYS_PLAIN", 0)
    monkeypatch.setattr(trainer, "_WORTH_IMPORTING", float("inf"))

    def compiled(line):
        with monkeypatch.context() as patch:
            patch.setattr(trainer, "_WORTH_IMPORTING", 0)
            line._trainer.expect(10**12)
        assert line._trainer._accelerator.is_ready(600)
        return line

    return compiled


@pytest.fixture
def held_compiler(monkeypatch):
    """The compiler starts afresh, and does nothing until this event is set."""
    go, real = threading.Event(), compiler.compiled
    monkeypatch.setattr(accelerator, "_compiled", {})
    monkeypatch.setattr(compiler, "compiled", lambda *parts: go.wait(600) and real(*parts))
    yield go
    go.set()
