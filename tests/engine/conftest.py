import pytest

from perceptron_gui.learning import trainer


@pytest.fixture
def plain(monkeypatch):
    """Many small runs would add up to a reason to compile, for each of their kinds in turn."""
    monkeypatch.setattr(trainer, "_can_compile", False)
