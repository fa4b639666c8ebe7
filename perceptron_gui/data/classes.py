"""How classes are named, ordered and looked up."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.base.errors import InputError
from perceptron_gui.base.limits import MAX_CLASSES
from perceptron_gui.data.dataset import Dataset
from perceptron_gui.text.numbers import NUMBER

MEASUREMENT = "has too many different numbers for classes, so it seems to be a measurement."
_SIGNS = {"-": -1.0, "−": -1.0, "+": 1.0}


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
    """Sort the distinct names: by value if all are numbers or signs, and otherwise as text."""
    ordered = sorted(set(names))
    if has_own_order(ordered):
        ordered.sort(key=lambda name: _SIGNS.get(name) or float(name))
    return ordered


def has_own_order(names: Sequence[str]) -> bool:
    return all(name in _SIGNS for name in names) or all(_value(name) is not None for name in names)


def are_measurements(labels: Floats) -> bool:
    """Tell whether labels are mostly different fractions. A few repeated ones can name classes."""
    values = labels[np.isfinite(labels)]
    if np.array_equal(values, np.floor(values)):
        return False
    distinct = np.unique(values)
    many = len(distinct) > min(MAX_CLASSES, max(3, len(values) / 2))
    return many and 2 * int(np.count_nonzero(distinct % 1)) >= len(distinct)


def are_amounts(labels: Floats) -> bool:
    """Tell whether labels have far too many different values, too far apart, to be class codes."""
    values = labels[np.isfinite(labels)]
    count = len(np.unique(values))
    is_spread = count > max(3, len(values) / 2) and values.max() > values.min() + 2 * count
    return bool(count > MAX_CLASSES or is_spread)


def find_class(classes: Sequence[str], typed: str) -> int:
    """Return the index of the class that the user means, however they have spelled it."""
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


def with_all_classes(data: Dataset, typed: Sequence[object]) -> Dataset:
    """Give the points these classes, in this order. Some may have no points."""
    typed = typed.split(",") if isinstance(typed, str) else typed
    names = [str(name) if str(name) in data.classes else class_name(name) for name in typed]
    places = []
    for name in data.classes:
        try:
            places.append(find_class(names, name))
        except InputError:
            raise InputError(
                f'Some points are of the class "{name}", which --all-classes does not list once: '
                f"{', '.join(names)}. Add it, or leave those points out."
            ) from None
        names[places[-1]] = name
    if not 2 <= len(set(names)) == len(names) <= MAX_CLASSES or len(set(places)) < len(places):
        raise InputError(f"--all-classes needs 2 to {MAX_CLASSES} different classes.")
    return replace(data, labels=np.array(places, np.uint8)[data.labels], classes=tuple(names))


def require_trainable(data: Dataset) -> None:
    """Refuse data with no points or only one class. A second class need not have any points."""
    if not len(data):
        raise InputError("There are no points to train on. Add one at least.")
    if len(data.classes) < 2 and not data.targets:
        raise InputError(
            f"Every point is of one class, {data.classes[0]}, and a perceptron needs two classes. "
            "Add points of another, or name both, the positive one last: --all-classes A,B."
        )


def _value(text: str) -> float | None:
    return float(text) if NUMBER.fullmatch(text) and math.isfinite(float(text)) else None
