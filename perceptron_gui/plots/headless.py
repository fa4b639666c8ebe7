"""The start of Qt for drawing where there is no window."""

import sys

from PySide6.QtWidgets import QApplication

from perceptron_gui.plots.garbage import collect_on_this_thread


def start_without_a_display() -> None:
    """Make an application if there is none, since even fonts need one."""
    if QApplication.instance() is None:
        # Windows always has a desktop, and its offscreen platform has no fonts.
        platform = [] if sys.platform == "win32" else ["-platform", "offscreen"]
        collect_on_this_thread(QApplication(["perceptron-gui", *platform]))
