"""The window in a process of its own: from a script, a Qt program, a notebook and the Finder."""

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
    homes = dict.fromkeys(["XDG_DATA_HOME", "IPYTHONDIR", "JUPYTER_RUNTIME_DIR"], str(tmp_path))
    return os.environ | homes | {"QT_QPA_PLATFORM": "offscreen"}


@pytest.fixture
def script(environment):
    def run(source, **changes):
        words, env = [sys.executable, "-c", PRELUDE + source], environment | changes
        done = subprocess.run(words, env=env, capture_output=True, text=True, timeout=240)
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


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_bad_input_or_no_display_is_an_error_and_not_an_abort(script):
    source = """
for more in ({"rate": -1}, {"init": [1]}, {}):
    try:
        perceptron_gui.show(X, y, **more)
    except perceptron_gui.InputError as error:
        print("display" in str(error))
"""
    nothing = dict.fromkeys(["QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"], "")
    assert script(source, **nothing) == ["False", "False", "True"]


def test_a_notebook_goes_on_while_the_window_lives(script):
    cells = [
        PRELUDE
        + "perceptron_gui.show(X, y); QTimer.singleShot(0, lambda: sys.__dict__.update(ran=1))",
        "import os; len(windows()) == 1 and hasattr(sys, 'ran') or 1 / 0",
    ]
    assert (
        script(f"""
from jupyter_client.manager import run_kernel
first, second = {cells!r}
with run_kernel() as kernel:
    def works(cell):
        return kernel.execute(cell, reply=True, timeout=120)["content"]["status"] == "ok"
    print(works(first), any(works(second) for _ in range(200)))
    print(all(works("1") for _ in range(100)))
""")
        == ["True"] * 3
    )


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
