"""The `show` function, which suits the window to a script, a notebook, a debugger or a Qt program.

Qt gets a process of its own, unless the caller has started it. There it needs no turn in the
caller's event loop, clashes with no other Qt, and cannot abort the caller. So Qt is not imported.
"""

import html
import os
import subprocess
import sys
import threading
import traceback
from contextlib import nullcontext, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any

from numpy.typing import ArrayLike

from perceptron_gui.api.training import project_of
from perceptron_gui.base.errors import InputError
from perceptron_gui.document.project import Project
from perceptron_gui.document.scene import Lecture
from perceptron_gui.files.project_file import save_project

_DEBUGGER_STOPS = {("pdb", "interaction"), ("pydevd", "do_wait_suspend")}
"""The functions in which pdb, and the debugger of VS Code and PyCharm, wait for commands."""
_FRAME = (
    '<iframe sandbox="allow-scripts" title="Perceptron GUI" srcdoc="{}" '
    'style="width: 100%; height: 640px; border: 0"></iframe>'
)


def show(X: ArrayLike, y: ArrayLike | None = None, **options: Any) -> None:
    """Open the window on these points, at step 0. It takes every argument of `train`.

    In a script it returns once the window is closed. In IPython, a notebook or a debugger's
    console, or while a Qt event loop runs, it returns once the window is open. A notebook
    without a display gets the run as a web page.
    """
    project = project_of(X, y, **options)
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    is_console = shell is not None or _is_stopped_in_a_debugger()
    if not is_console and _has_application():
        from perceptron_gui.ui.guest import open_here

        open_here(project)
        return
    try:
        _require_screen()
        _ask_guest("window", project, waits=not is_console)
    except InputError:
        if shell is None or not hasattr(shell, "kernel"):
            raise
    else:
        return
    page = _ask_guest("page", project, waits=True).decode()
    words = "There is no display, so the run is a web page, which this console cannot show."
    shell.display_pub.publish({"text/html": _FRAME.format(html.escape(page)), "text/plain": words})


def _is_stopped_in_a_debugger() -> bool:
    frames = (frame for frame, _ in traceback.walk_stack(sys._getframe()))
    calls = ((frame.f_globals.get("__name__"), frame.f_code.co_name) for frame in frames)
    return not _DEBUGGER_STOPS.isdisjoint(calls)


def _has_application() -> bool:
    """Tell whether this thread runs a PySide6 application that can have windows."""
    widgets = sys.modules.get("PySide6.QtWidgets")
    if widgets is None or threading.current_thread() is not threading.main_thread():
        return False
    return isinstance(widgets.QApplication.instance(), widgets.QApplication)


def _require_screen() -> None:
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    is_named = platform or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    if platform.startswith(("offscreen", "minimal")) or (sys.platform == "linux" and not is_named):
        raise InputError(
            "There is no display to open the window on. Call show in a notebook, which gets the "
            "run as a web page, or call train, which needs no display."
        )


def _ask_guest(errand: str, project: Project, waits: bool) -> bytes:
    """Hand the project to a new process, and return its first line, or all if this `waits`."""
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path)),
        # The caller may have chosen another binding of Qt for itself.
        "QT_API": "pyside6",
        "PYQTGRAPH_QT_LIB": "PySide6",
    }
    # A debugger would follow into the new process, and hold it up.
    undebugged = getattr(sys.modules.get("pydevd"), "skip_subprocess_arg_patch", nullcontext)
    with TemporaryDirectory() as folder, TemporaryFile() as complaints:
        save_project(given := Path(folder, "given.perceptron"), Lecture.of(project))
        with undebugged():
            guest = subprocess.Popen(
                [sys.executable, "-P", "-m", f"{__package__}.guest", errand, given],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=complaints,
                env=environment,
                # Ctrl+C in a console is meant for a later command, and not for this window.
                start_new_session=not waits,
                creationflags=0 if waits else getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        assert guest.stdout
        try:
            with guest.stdout:
                answer = guest.stdout.read() if waits else guest.stdout.readline()
        except KeyboardInterrupt:
            with suppress(subprocess.TimeoutExpired):
                guest.wait(0.5)  # Ctrl+C in a terminal has reached it too.
            guest.terminate()
            raise
        finally:
            threading.Thread(target=guest.wait, daemon=True).start()
        if not answer:
            complaints.seek(0)
            *_, reason = "", *complaints.read().decode(errors="replace").strip().splitlines()
            raise InputError(f"The {errand} could not be shown. {reason}".strip())
    return answer
