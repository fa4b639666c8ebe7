"""Point a virtual environment at the checkout that it is in, after a move, a renaming or a copy.

Only a few small files hold the old path, so nothing is downloaded. Run it with -S, so that Python
does not first read the file that is to be mended.
"""

import os
import re
import shlex
import sys
from pathlib import Path

# pip writes the second form where the path is long or has a blank.
_LAUNCH = re.compile(rb"\A#!(?:.*/python[\d.]*|/bin/sh\n'''exec' .*\n' ''')\n")


def relocate(environment: Path) -> None:
    if environment.is_symlink():  # It may serve another checkout too.
        return
    environment = environment.resolve()
    root = environment.parent
    for pointer in environment.glob("Lib/site-packages/*perceptron_gui.pth"):
        # Windows reads this in its code page, which may lack a letter of the full path.
        if pointer.read_bytes() != (relative := b"../../.."):
            pointer.write_bytes(relative)
    for pointer in environment.glob("lib/python*/site-packages/*perceptron_gui.pth"):
        if Path(os.fsdecode(pointer.read_bytes().rstrip(b"\n"))).resolve() != root:
            _mend_commands(environment)
            pointer.write_bytes(os.fsencode(root))


def _mend_commands(environment: Path) -> None:
    import venv  # It is slow to import, and nearly every start does without it.

    python = os.fsencode(shlex.quote(str(environment / "bin" / "python")))
    launch = b"#!/bin/sh\n'''exec' " + python + b' "$0" "$@"\n' + b"' '''\n"
    for command in (environment / "bin").iterdir():
        if command.is_file() and not command.is_symlink():
            content = command.read_bytes()
            if old := _LAUNCH.match(content):
                command.write_bytes(launch + content[old.end() :])
    builder = venv.EnvBuilder()
    builder.setup_scripts(builder.ensure_directories(str(environment)))


if __name__ == "__main__":
    relocate(Path(sys.argv[1]))
