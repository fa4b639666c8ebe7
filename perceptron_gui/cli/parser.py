"""An argument parser with short errors, which takes values as people type them."""

import argparse
import csv
import re
from collections.abc import Callable
from typing import NoReturn, TypeVar

from perceptron_gui.base.errors import InputError

PROGRAM = "perceptron-gui"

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
