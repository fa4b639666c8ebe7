"""The kinds of training option: how each is checked, and read from text."""

import math
import re
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any, Literal, NamedTuple

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.base.errors import InputError
from perceptron_gui.base.limits import MAX_LAYERS, MAX_ROWS, MAX_UNITS
from perceptron_gui.text.numbers import parse_number, parse_numbers, show


class Need(NamedTuple):
    """What an option means nothing without, even to a rule that has it."""

    words: str
    """What follows "is for" in a refusal."""
    is_met: Callable[[Any, Any], bool]
    """A test of the settings and their rule."""


@dataclass(frozen=True, slots=True)
class Option:
    """One training option, as the command line, Python, the left panel and the files see it."""

    label: str
    help: str
    place: Literal["top", "main", "more"] = field(default="more", kw_only=True)
    """Where the option stands in the left panel."""
    noun: str = field(default="", kw_only=True)
    """What a message calls the option, if that is not its label."""
    lenient: bool = field(default=False, kw_only=True)
    """Whether a rule without this option ignores it instead of refusing it, as presets need."""
    needs: Need | None = field(default=None, kw_only=True)
    changes_steps: bool = field(default=True, kw_only=True)

    def checked(self, value: Any) -> Any:
        """Return the value as plain Python, or raise `InputError` if it is not allowed."""
        raise NotImplementedError

    def parsed(self, text: str) -> Any:
        raise NotImplementedError

    def written(self, value: Any) -> str:
        """Write a value as text that `parsed` reads back."""
        if isinstance(value, tuple):
            return ", ".join(map(self.written, value))
        return "" if value is None else show(value, 15) if isinstance(value, float) else str(value)

    def _refusal(self, wanted: str, value: Any) -> InputError:
        return InputError(f"The {self.noun or self.label.lower()} must be {wanted}, not {value!r}.")


@dataclass(frozen=True, slots=True)
class Switch(Option):
    def checked(self, value: Any) -> bool:
        if not isinstance(value, Hashable) or value not in (True, False):
            raise self._refusal("true or false", value)
        return bool(value)


_RANGES: dict[str, Callable[[Any], bool]] = {
    "a number": lambda value: True,
    "a positive number": lambda value: value > 0,
    "a number from 0 up": lambda value: value >= 0,
    "a number other than 0": lambda value: value != 0,
    "a number from 0 to below 1": lambda value: 0 <= value < 1,
}


@dataclass(frozen=True, slots=True)
class Number(Option):
    """A numeric option. It may be None only if `blank` says what that means."""

    wanted: str = "a number"
    blank: str = ""

    def checked(self, value: Any) -> float | None:
        if value is None and self.blank:
            return None
        number = parse_number(value) if isinstance(value, str) else value
        if not (isinstance(number, Real) and _is_finite(number) and _RANGES[self.wanted](number)):
            raise self._refusal(self.wanted, value)
        return float(number) + 0.0

    def parsed(self, text: str) -> float | None:
        return None if self.blank and not text.strip() else parse_number(text)


@dataclass(frozen=True, slots=True)
class Whole(Option):
    lowest: int
    highest: int
    blank: str = ""

    def checked(self, value: Any) -> int | None:
        if value is None and self.blank:
            return None
        return whole_number(self.noun or self.label.lower(), value, self.lowest, self.highest)

    def parsed(self, text: str) -> int | None:
        return None if self.blank and not text.strip() else _parse_whole(text.strip())


@dataclass(frozen=True, slots=True)
class Choice(Option):
    titles: Mapping[str, str]

    def checked(self, value: Any) -> Any:
        if not (isinstance(value, str) and value in self.titles):
            raise self._refusal(f"one of {', '.join(self.titles)}", value)
        return value

    def parsed(self, text: str) -> Any:
        return self.checked(text.strip().lower())


@dataclass(frozen=True, slots=True)
class Toggle(Choice):
    """Two named values, of which the second counts as switched on."""


@dataclass(frozen=True, slots=True)
class Order(Choice):
    """A named order, or rows counted from 1."""

    def checked(self, value: Any) -> Any:
        if isinstance(value, str) and value in self.titles:
            return value
        rows = _whole_numbers(value, lowest=1)
        if not rows:
            raise self._refusal(f"one of {', '.join(self.titles)}, or rows such as 2,3,1", value)
        return rows


@dataclass(frozen=True, slots=True)
class Start(Choice):
    """A named start, or the weights themselves."""

    def checked(self, value: Any) -> Any:
        if isinstance(value, str) and value in self.titles:
            return value
        numbers = _numbers_in(value)
        if not numbers.size and isinstance(value, list | tuple):
            # A network's layers are matrices of unlike shapes.
            layers = [_numbers_in(layer) for layer in value]
            if layers and all(layer.ndim == 2 for layer in layers):
                numbers = np.concatenate(layers, axis=None)
        if not numbers.size or not np.isfinite(numbers).all():
            raise self._refusal("zeros, random or finite numbers with the bias first", value)
        return tuple(numbers.ravel().tolist())

    def parsed(self, text: str) -> Any:
        return text.lower() if text.lower() in self.titles else parse_numbers(text)


@dataclass(frozen=True, slots=True)
class Counts(Option):
    """A count for each row, or None."""

    blank: str = "none"

    def checked(self, value: Any) -> tuple[int, ...] | None:
        if value is None:
            return None
        if not (counts := _whole_numbers(value, lowest=0)):
            raise self._refusal("a whole number from 0 up for each row, such as 1,0,2", value)
        return counts

    def parsed(self, text: str) -> tuple[int, ...] | None:
        return self.checked(text.strip() or None)


@dataclass(frozen=True, slots=True)
class Layers(Option):
    """The units in each hidden layer. One layer is a bare number, and none is 0."""

    def checked(self, value: Any) -> int | tuple[int, ...]:
        units = _whole_numbers([value] if isinstance(value, Integral) else value, lowest=0)
        fits = 0 < len(units) <= MAX_LAYERS and all(0 < count <= MAX_UNITS for count in units)
        if not (fits or units == (0,)):
            wanted = f"1 to {MAX_UNITS} for each of up to {MAX_LAYERS} layers, such as 4,2, or 0"
            raise self._refusal(wanted, value)
        return units if units[1:] else units[0]

    def parsed(self, text: str) -> int | tuple[int, ...]:
        return self.checked(text.strip())


def whole_number(name: str, value: Any, lowest: int, highest: int) -> int:
    if not isinstance(value, Integral) or not lowest <= int(value) <= highest:
        raise InputError(
            f"The {name} must be a whole number from {lowest} to {highest:,}, not {value!r}."
        )
    return int(value)


def _parse_whole(text: str) -> int:
    if not re.fullmatch(r"[+-]?[0-9]{1,19}", text.replace("_", "")):
        raise InputError(f'"{text}" is not a whole number.')
    return int(text.replace("_", ""))


def _is_finite(number: Real) -> bool:
    try:
        return math.isfinite(number)
    except OverflowError:  # A whole number too large for a float.
        return False


def _numbers_in(value: Any) -> Floats:
    """Read a list of numbers, or of texts such as 1/2. The result is empty if any is no number."""
    try:
        if isinstance(value, str):
            value = parse_numbers(value)
        elif isinstance(value, list | tuple) and set(map(type, value)) != {float}:
            value = [parse_number(each) if isinstance(each, str) else each for each in value]
        return np.asarray(value, float)
    except (TypeError, ValueError, OverflowError):
        return np.empty(0)


def _whole_numbers(value: Any, lowest: int) -> tuple[int, ...]:
    """Read a list of whole numbers. The result is empty if any is not whole or is out of range."""
    numbers = _numbers_in(value)
    valid = (numbers >= lowest) & (numbers <= 100 * MAX_ROWS) & (numbers == np.floor(numbers))
    return tuple(map(int, numbers)) if numbers.ndim == 1 and valid.all() else ()
