"""Keeping Python's garbage collector on the GUI thread, where Qt objects may be destroyed."""

import gc

from pyqtgraph.util.garbage_collector import GarbageCollector


def collect_on_this_thread() -> object:
    """For as long as the result is kept."""
    gc.freeze()  # What exists by now lives on, and need not be walked through again.
    return GarbageCollector(interval=1.0)
