"""A way to keep Python's garbage collector on the GUI thread, where Qt objects may be destroyed."""

import gc

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QObject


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
