"""The window in a program that has started Qt, and from the Finder."""

import os
import subprocess
import sys

import pytest

PRELUDE = """
import gc, sys
import perceptron_gui
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
X, y = [[0, 0], [0, 1], [1, 0], [1, 1], [2, 2], [-1, 0]], list("aaabba")
options = dict(preset="mit", test_share=0.3, features=["p", "q"])

def windows():
    return [w for w in QApplication.topLevelWidgets() if hasattr(w, "session") and w.isVisible()]

def when(condition, then):
    def look():
        then() if condition() else QTimer.singleShot(5, look)
    QTimer.singleShot(0, look)

def frame():
    return windows()[0].session.playback.frame
"""


@pytest.fixture
def environment(tmp_path):
    return os.environ | {"XDG_DATA_HOME": str(tmp_path), "QT_QPA_PLATFORM": "offscreen"}


@pytest.fixture
def script(environment):
    def run(source):
        words = [sys.executable, "-c", PRELUDE + source]
        done = subprocess.run(words, env=environment, capture_output=True, text=True, timeout=240)
        assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
        return done.stdout.split()

    return run


def test_a_script_waits_for_the_window_which_trains_as_train_does(script):
    assert script("""
app, interval = QApplication([]), sys.getswitchinterval()
model = perceptron_gui.train(X, y, **options)

def compare():
    print((frame().model.weights == model.weights).all(), frame().model.features == ("p", "q"))
    windows()[0].close()

for _ in range(2):
    when(windows, lambda: windows()[0].session.playback.to_end())
    when(lambda: windows() and frame().snapshot and frame().snapshot.finished, compare)
    perceptron_gui.show(X, y, **options)
    print(len(windows()), gc.isenabled(), sys.getswitchinterval() == interval)
""") == 2 * ["True", "True", "0", "True", "True"]


def test_a_running_qt_loop_is_not_blocked(script):
    assert script("""
app = QApplication([])

def open_two():
    perceptron_gui.show(X, y)
    perceptron_gui.show(X, y, rule="adaline")
    print(len(windows()))
    for window in windows():
        window.close()

QTimer.singleShot(0, open_two)
app.exec()
""") == ["2"]


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
def test_ctrl_c_interrupts_the_script(script):
    assert script("""
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
app = QApplication([])
when(windows, lambda: signal.raise_signal(signal.SIGINT))
try:
    perceptron_gui.show(X, y)
except KeyboardInterrupt:
    print(len(windows()), signal.getsignal(signal.SIGINT) is signal.default_int_handler)
""") == ["0", "True"]


def test_a_file_that_the_desktop_hands_over_is_opened(script, tmp_path):
    (path := tmp_path / "mine.csv").write_text("a,b,class\n1,2,x\n3,4,y\n5,1,y\n")
    assert script(f"""
from PySide6.QtGui import QFileOpenEvent
from perceptron_gui.ui import app

def leave():
    print("opened", flush=True)
    windows()[0].close()

def make(original=app.make_application):
    made = original()
    when(windows, lambda: made.sendEvent(made, QFileOpenEvent({str(path)!r})))
    when(lambda: len(frame().run.data) == 3, leave)
    return made

app.make_application = make
app.run_window(None)
""") == ["opened"]
