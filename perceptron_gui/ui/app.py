"""The start and end of the program around the window."""

import os
import signal
import socket
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QEvent, QSocketNotifier, QStandardPaths, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication, QDialog

from perceptron_gui.base.errors import InputError
from perceptron_gui.files.atomic import abandon_writes
from perceptron_gui.plots.application import collect_on_this_thread
from perceptron_gui.ui.dialogs.help import fault_dialog
from perceptron_gui.ui.main_window import MainWindow

NAME = "perceptron-gui"
SWITCH_SECONDS = 2e-4
"""How soon a thread in Python code, such as numba's compiler, must hand the GIL to the window."""
_SMALL_FILE_SECONDS = 1.5
_SIGNALLED = 128
"""A shell expects this plus the signal's number as the exit status: 130 after Ctrl+C."""


class Application(QApplication):
    file_opened = Signal(Path)
    """This carries a double-clicked file, which macOS sends as an event and not an argument."""

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.file_opened.emit(Path(event.file()))
            return True
        return super().event(event)


def run_window(path: Path | None, fill: Callable[[MainWindow], None] | None = None) -> int:
    require_display()
    app = make_application()
    window = MainWindow(own_folder())
    report_faults(window)
    app.file_opened.connect(window.opener.open)
    with closing_on_signals(window, signal.SIGINT, signal.SIGTERM) as came:
        if path is not None:
            # A small file is there when the window is, so the first key already acts on it.
            window.opener.open(path)
            window.opener.job.wait(_SMALL_FILE_SECONDS)
        if fill is not None:
            fill(window)
        window.show()
        code = app.exec()
    if came:
        code = _SIGNALLED + came[0]
    if threading.active_count() > 1:
        # A thread is still at work, and Python's shutdown could crash under it.
        abandon_writes()
        sys.stderr.flush()
        os._exit(code)
    return code


def require_display() -> None:
    """Refuse to go on without a display, where Qt would abort the process."""
    names = "DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"
    if sys.platform == "linux" and not any(map(os.environ.get, names)):
        raise InputError("There is no display to open the window on. See perceptron-gui --help.")


def make_application() -> Application:
    """Make the application, and tune Python for it. No other program may share the process."""
    app = Application([NAME])
    app.setApplicationName(NAME)
    app.setStyle("Fusion")
    collect_on_this_thread(app)
    sys.setswitchinterval(SWITCH_SECONDS)
    return app


def own_folder() -> Path:
    """Return the folder for preferences, which is the same inside another Qt program."""
    host = QApplication.applicationName(), QApplication.organizationName()
    QApplication.setApplicationName(NAME)
    QApplication.setOrganizationName("")
    folder = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppDataLocation)
    QApplication.setApplicationName(host[0])
    QApplication.setOrganizationName(host[1])
    return Path(folder)


def report_faults(window: MainWindow) -> None:
    """Show an unexpected exception in a dialog. A fault that repeats at each frame shows once."""

    def report(_: type[BaseException], error: BaseException, __: TracebackType | None) -> None:
        traceback.print_exception(error)
        if window.findChild(QDialog, "fault") is None:
            dialog = fault_dialog(window, error)
            dialog.setObjectName("fault")
            dialog.show()

    sys.excepthook = report


@contextmanager
def closing_on_signals(window: MainWindow, *numbers: int) -> Iterator[list[int]]:
    """Close the window when one of these signals comes, and yield a list of those that came.

    Python runs a signal's handler only when it next runs, so the signal must wake Qt's loop.
    """
    came: list[int] = []
    sender, receiver = socket.socketpair()
    sender.setblocking(False)

    def close() -> None:
        if (number := receiver.recv(1)[0]) in numbers:
            came.append(number)
            for dialog in window.findChildren(QDialog):
                dialog.reject()
            window.interrupt()

    notifier = QSocketNotifier(receiver.fileno(), QSocketNotifier.Type.Read)
    notifier.activated.connect(close)
    wakeup = signal.set_wakeup_fd(sender.fileno())
    handlers = {number: signal.signal(number, lambda *_: None) for number in numbers}
    with sender, receiver:
        try:
            yield came
        finally:
            notifier.setEnabled(False)
            signal.set_wakeup_fd(wakeup)
            for number, handler in handlers.items():
                signal.signal(number, handler)
