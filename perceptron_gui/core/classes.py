"""How classes are named, ordered and looked up."""

import math
import re
from collections.abc import Iterable, Sequence

from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.errors import InputError

NUMBER = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
"""A number in plain notation. float() takes more: nan, inf, 1_000 and other scripts' digits."""


def class_name(value: object) -> str:
    """Name the class of a label: +1, 1.0 and 1.0000000e+00 are all "1"."""
    text = str(value).strip()
    number = _value(text)
    if number is None:
        return text
    if abs(number) < 2**53:
        return str(int(number)) if number.is_integer() else repr(number)
    # Long codes that one double would stand for stay apart.
    digits = text.removeprefix("+")
    return digits if digits.removeprefix("-").isdigit() else repr(number)


def class_order(names: Iterable[str]) -> list[str]:
    """The distinct names, by value where all are numbers, else as sorted text."""
    ordered = sorted(set(names))
    if all(_value(name) is not None for name in ordered):
        ordered.sort(key=float)
    return ordered


def find_class(classes: Sequence[str], typed: str) -> int:
    """The index of the class that the user means, however its number or letters are spelled."""
    for spelling in (str, class_name, lambda name: class_name(name).casefold()):
        found = [index for index, name in enumerate(classes) if spelling(name) == spelling(typed)]
        if len(found) == 1:
            return found[0]
    raise InputError(f'There is no class "{typed}". Choose from: {", ".join(classes)}.')


def with_positive(data: Dataset, name: str) -> Dataset:
    """Put the named class last, which makes it +1."""
    positive = find_class(data.classes, name)
    if len(data.classes) != 2:
        raise InputError(
            f"A positive class needs exactly two classes, but there are {len(data.classes)}: "
            f"{', '.join(data.classes)}. Keep two classes, or choose no positive class."
        )
    return data.with_class_order([1 - positive, positive])


def _value(text: str) -> float | None:
    return float(text) if NUMBER.fullmatch(text) and math.isfinite(float(text)) else None
