import gc

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from tests.window.driver import User, our_threads, wait_until
from tests.window.lecturing import prepare
from tests.window.listening import Listener


@pytest.fixture
def launch(qtbot, tmp_path):
    """Opens windows that share one home folder. Fails a test that leaks a thread or a widget."""
    QApplication.setStyle("Fusion")
    gc.disable()  # As in the program, only the GUI thread may collect Qt objects.
    gc.freeze()  # The collection at the end then looks only at what this test has made.
    users, before = [], set(QApplication.allWidgets())

    def open_window(folder=tmp_path / "home", **options):
        users.append(User(folder, **options))
        return users[-1]

    yield open_window
    for user in users:
        user.leave()
    wait_until(lambda: not our_threads())
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    gc.unfreeze()
    gc.enable()
    assert set(QApplication.allWidgets()) <= before


@pytest.fixture
def user(launch):
    return launch()


@pytest.fixture
def listener(user, monkeypatch):
    monkeypatch.setattr("perceptron_gui.ui.widgets.voice.QAccessible", listener := Listener(user))
    return listener


@pytest.fixture
def table_file(tmp_path):
    def write(text, name="points.csv"):
        path = tmp_path / name
        path.write_text(text, "utf-8")
        return path

    return write


@pytest.fixture
def prepared(user, tmp_path):
    return prepare(user, tmp_path)


@pytest.fixture(autouse=True)
def _the_same_worksheets(monkeypatch):
    monkeypatch.setattr("perceptron_gui.ui.homework.worksheets.exporter.random_seed", lambda: 7)
