"""The start of Qt, and keeping garbage collection on the thread that may destroy Qt objects."""

import gc
import sys

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QLoggingCategory, QObject
from PySide6.QtWidgets import QApplication


def collect_on_this_thread(owner: QObject) -> None:
    gc.freeze()  # What exists by now lives on, and need not be walked through again.
    collect_while_it_lives(owner)


def collect_while_it_lives(owner: QObject) -> None:
    """Collect garbage from a timer while `owner` lives.

    Automatic collection stays off afterwards.
    """
    collector = GarbageCollector(interval=1.0)
    collector.timer.setParent(owner)
    owner.setProperty("collector", collector)


def start_without_a_display() -> None:
    """Make an application if there is none, since even fonts need one."""
    if QApplication.instance() is None:
        # Qt lists every font that lacks a script, where the caller says so in one sentence.
        QLoggingCategory.setFilterRules("qt.text.font.db=false")
        # Windows always has a desktop, and its offscreen platform has no fonts.
        platform = [] if sys.platform == "win32" else ["-platform", "offscreen"]
        collect_on_this_thread(QApplication(["perceptron-gui", *platform]))
