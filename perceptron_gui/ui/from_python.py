"""The `show` function, which opens the window from a script, a notebook or another Qt program."""

import gc
import signal
import sys
import threading
from contextlib import ExitStack
from typing import Any

from numpy.typing import ArrayLike
from PySide6.QtCore import QEventLoop, Qt, QThread, QTimer
from PySide6.QtWidgets import QApplication

from perceptron_gui.api.training import project_of
from perceptron_gui.base.errors import InputError
from perceptron_gui.document.scene import Lecture
from perceptron_gui.plots.application import collect_while_it_lives
from perceptron_gui.session.origin import Origin
from perceptron_gui.ui import app
from perceptron_gui.ui.main_window import MainWindow

_TURN_MILLISECONDS = 100
_windows: list[MainWindow] = []
_restore_interpreter = ExitStack()
"""The callbacks that restore the caller's interpreter settings when the last window closes."""


def show(X: ArrayLike, y: ArrayLike | None = None, **options: Any) -> None:
    """Open the window on these points, at step 0. It takes every argument of `train`.

    In a script it returns once the window is closed. In IPython or a notebook, or while a Qt
    event loop runs, it returns at once.
    """
    project = project_of(X, y, **options)
    if threading.current_thread() is not threading.main_thread():
        raise InputError("A window can only be opened from the main thread.")
    if QApplication.instance() is None:
        app.require_display()
        app.bare_application()
    if not _windows:
        _tune_interpreter()
    window = MainWindow(app.own_folder())
    _windows.append(window)
    collect_while_it_lives(window)
    window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    window.destroyed.connect(lambda: _forget(window))
    note = "Press Space to watch it learn, or → for one step."
    window.opener.replace(Lecture.of(project), Origin("From Python"), note)
    window.show()
    if not (QThread.currentThread().loopLevel() or _ipython_runs_qt()):
        _wait_for(window)


def _ipython_runs_qt() -> bool:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is not None and not shell.active_eventloop:
        shell.enable_gui("qt")
        # ipykernel 7 can miss a cell that comes as it enters this loop, and then waits for ever.
        if loop := getattr(QApplication.instance(), "qt_event_loop", None):
            turns = QTimer(loop, interval=_TURN_MILLISECONDS)
            turns.timeout.connect(loop.quit)
            turns.start()
    return shell is not None and shell.active_eventloop.startswith("qt")


def _wait_for(window: MainWindow) -> None:
    loop = QEventLoop()
    window.destroyed.connect(loop.quit)
    with app.closing_on_signals(window, signal.SIGINT) as came:
        loop.exec()
    if came:
        raise KeyboardInterrupt


def _tune_interpreter() -> None:
    if gc.isenabled():
        _restore_interpreter.callback(gc.enable)
    _restore_interpreter.callback(sys.setswitchinterval, sys.getswitchinterval())
    sys.setswitchinterval(app.SWITCH_SECONDS)


def _forget(window: MainWindow) -> None:
    _windows.remove(window)
    if not _windows:
        _restore_interpreter.close()
