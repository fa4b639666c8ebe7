"""Arguments as people type them, and output as they expect it.

Results go to standard output; notes, progress and short errors go to standard error.
"""

import argparse
import csv
import json
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NoReturn, TypeVar

from perceptron_gui.base.errors import InputError, Progress, unwatched

PROGRAM = "perceptron-gui"
_SECONDS_BETWEEN_REPORTS = 0.5

Value = TypeVar("Value")


class Parser(argparse.ArgumentParser):
    def __init__(
        self, prog: str, description: str, usage: str | None = None, epilog: str | None = None
    ) -> None:
        layout = argparse.RawDescriptionHelpFormatter
        super().__init__(prog, usage, description, epilog, [], layout, allow_abbrev=False)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message.rstrip('.')}. See {self.prog} --help.\n")


def glue_negative_values(words: list[str]) -> list[str]:
    """Make `--classes -1,1` into `--classes=-1,1`: argparse would take the value for an option."""
    glued: list[str] = []
    for word in words:
        if glued and re.fullmatch("--[a-z-]+", glued[-1]) and re.match("-(?!-|h$)", word):
            glued[-1] += f"={word}"
        else:
            glued.append(word)
    return glued


def typed(convert: Callable[[str], Value]) -> Callable[[str], Value]:
    """Make an argument type that keeps the message of an `InputError`."""

    def converted(text: str) -> Value:
        try:
            return convert(text)
        except InputError as error:
            raise argparse.ArgumentTypeError(str(error)) from error

    return converted


def comma_list(text: str) -> tuple[str, ...]:
    """Split "A,B" or "A, B" into names. A name that has a comma goes in double quotes."""
    cells = next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True))
    return tuple(cell.strip() for cell in cells if cell.strip())


def note(text: str) -> None:
    print(text, file=sys.stderr)


def print_json(document: dict[str, object]) -> None:
    print(json.dumps(document, allow_nan=False))


@contextmanager
def watching(work: str) -> Iterator[Progress]:
    """Show long work's progress on a terminal, in a line that is wiped afterwards."""
    if not sys.stderr.isatty():
        yield unwatched
        return
    line, due = "", time.monotonic() + _SECONDS_BETWEEN_REPORTS

    def report(share: float) -> None:
        nonlocal line, due
        if time.monotonic() >= due:
            line, due = f"{work} {share:4.0%}", time.monotonic() + _SECONDS_BETWEEN_REPORTS
            print(f"\r{line}", end="", file=sys.stderr, flush=True)

    try:
        yield report
    finally:
        if line:
            print(f"\r{' ' * len(line)}\r", end="", file=sys.stderr, flush=True)
