"""The choice between the window and a subcommand, and the reporting of errors."""

import io
import os
import sys
from importlib import import_module
from pathlib import Path

from perceptron_gui.base.errors import InputError
from perceptron_gui.cli.console import PROGRAM, Parser, glue_negative_values, note

COMMANDS = {
    "train": "train on a file, and export the weights",
    "predict": "give the class or the numbers for new items, with a saved model",
    "evaluate": "test on points that training has not seen",
    "repeat": "train once for each of many seeds, and give the means",
    "explain": "say whether the classes can be separated, and why",
    "check": "say why weights worked out by hand differ",
    "render": "draw a run as PNG, SVG, PDF, an animated GIF or a web page",
    "worksheet": "make exercises to work by hand, and their answer keys, as PDFs",
    "mark": "mark a class’s answers to those exercises, with feedback",
}
"""The subcommands with their purposes. Each is a module here, with `add_arguments` and `run`."""


def run(words: list[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would give a pipe or a file a code page that lacks most of the world's names.
            given = stream.isatty() or "PYTHONIOENCODING" in os.environ
            stream.reconfigure(encoding=None if given else "utf-8", errors="backslashreplace")
    try:
        if not words or words[0] not in COMMANDS:
            return _open_window(words)
        name, *rest = words
        command = import_module(f"{__package__}.{name}")
        parser = Parser(f"{PROGRAM} {name}", f"{COMMANDS[name][0].upper()}{COMMANDS[name][1:]}.")
        command.add_arguments(parser)
        command.run(parser.parse_intermixed_args(glue_negative_values(rest)), parser)
    except InputError as error:
        note(f"{PROGRAM}: {error}")
        return 1
    except MemoryError:
        note(f"{PROGRAM}: There is not enough memory. Use fewer rows or features.")
        return 1
    sys.stdout.flush()
    return 0


def _open_window(words: list[str]) -> int:
    listing = "\n".join(f"  {name:<10}{purpose}" for name, purpose in COMMANDS.items())
    parser = Parser(
        PROGRAM,
        "Watch a perceptron learn. Without a command, this opens the window.",
        usage=f"{PROGRAM} [FILE]\n       {PROGRAM} COMMAND ...",
        epilog=f"commands, each with its own --help:\n{listing}",
    )
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="a file to open")
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    options, extra = parser.parse_known_args(words)
    if extra:
        parser.error(
            f"The window opens one file and takes no options. For more, start with a command: "
            f"{', '.join(COMMANDS)}."
        )
    if options.version:
        from importlib.metadata import version

        print(PROGRAM, version(PROGRAM))
        return 0
    from perceptron_gui.ui.app import run_window

    return run_window(options.file)
