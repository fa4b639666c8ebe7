"""Qt's side of `show`: the window in the caller's Qt program, or in a process of its own.

As a program it reads the project that `from_python` saved, and answers on standard output with the
web page, or with one line once the window is there.
"""

import gc
import os
import signal
import sys
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QEventLoop, Qt, QThread, QtMsgType, qInstallMessageHandler

from perceptron_gui.document.project import Project
from perceptron_gui.document.scene import Lecture, Scene
from perceptron_gui.files.project_file import read_project
from perceptron_gui.plots.application import collect_while_it_lives, start_without_a_display
from perceptron_gui.runs.run import Run
from perceptron_gui.session.origin import Origin
from perceptron_gui.ui import app
from perceptron_gui.ui.exports.gui_task import finish
from perceptron_gui.ui.exports.offscreen import SceneRun
from perceptron_gui.ui.exports.web_page import write_web_page
from perceptron_gui.ui.main_window import MainWindow

_TITLE = "From Python"
_windows: list[MainWindow] = []
_restore_interpreter = ExitStack()
"""The callbacks that restore the caller's interpreter settings when the last window closes."""


def open_here(project: Project) -> None:
    """Open the window in the caller's application, and wait for it unless a loop is running."""
    if not _windows:
        _tune_interpreter()
    window = MainWindow(app.own_folder())
    _windows.append(window)
    collect_while_it_lives(window)
    window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    window.destroyed.connect(lambda: _forget(window))
    _fill(window, project)
    window.show()
    if not QThread.currentThread().loopLevel():
        _wait_for(window)


def _fill(window: MainWindow, project: Project) -> None:
    note = "Press Space to watch it learn, or → for one step."
    window.opener.replace(Lecture.of(project), Origin(_TITLE), note)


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


def _run_window(project: Project) -> int:
    def fill(window: MainWindow) -> None:
        _fill(window, project)
        print("open", flush=True)

    qInstallMessageHandler(_leave_without_aborting)
    return app.run_window(None, fill)


def _leave_without_aborting(kind: QtMsgType, _: object, __: str) -> None:
    if kind == QtMsgType.QtFatalMsg:
        reason = "Qt cannot use the display."
        if sys.platform == "linux":
            reason += (
                " Check DISPLAY, and that X11's libraries such as libxcb-cursor0 are installed."
            )
        print(reason, file=sys.stderr, flush=True)
        os._exit(1)


def _print_page(project: Project) -> None:
    start_without_a_display()
    with TemporaryDirectory() as folder:
        path = Path(folder, "page.html")
        finish(write_web_page(_TITLE, [SceneRun(Scene(project), Run.of(project))], path))
        sys.stdout.buffer.write(path.read_bytes())


if __name__ == "__main__":
    given = read_project(Path(sys.argv[2])).scene.project
    if sys.argv[1] == "window":
        sys.exit(_run_window(given))
    _print_page(given)
