"""The loop that every rule runs in.

These are plain functions. `compiler` gives them to numba on first use, with one rule's functions
in place of the `hooks`, so importing them costs nothing.
"""

import threading

compiling = threading.Event()
"""Set while a rule that is not in the cache is being compiled."""
