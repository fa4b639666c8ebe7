"""The command line. Without a subcommand, it opens the window."""

import errno
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

INTERRUPTED = 130
PIPE_CLOSED = 141
TERMINATED = 143

_CLOSED_PIPE = (errno.EPIPE, errno.EINVAL) if os.name == "nt" else (errno.EPIPE,)


def main(arguments: Sequence[str] | None = None) -> int:
    if arguments is None:
        arguments, sys.unraisablehook = sys.argv[1:], _quit_if_interrupted
        # Leaving by an exception removes a file that is half written.
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(TERMINATED))
    # Imports take long enough for Ctrl+C to land in them, so they go inside the try.
    try:
        from perceptron_gui.cli.dispatch import run

        return run(list(arguments))
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        if error.errno not in _CLOSED_PIPE:
            raise
        # Otherwise Python flushes into the closed pipe on its way out, and complains.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED


def window() -> int:
    """Run from a desktop shortcut, which on Windows has no console and so no streams."""
    with Path(os.devnull).open("w") as nowhere:
        sys.stdout, sys.stderr = sys.stdout or nowhere, sys.stderr or nowhere
        return main()


def _quit_if_interrupted(ignored: "sys.UnraisableHookArgs") -> None:
    """Quit on a Ctrl+C that landed in a callback, where Python would print it and carry on."""
    if ignored.exc_type is KeyboardInterrupt:
        os._exit(INTERRUPTED)
    if ignored.exc_type is SystemExit:
        os._exit(TERMINATED)
    sys.__unraisablehook__(ignored)
