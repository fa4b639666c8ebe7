import pytest

from perceptron_gui.learning import trainer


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
