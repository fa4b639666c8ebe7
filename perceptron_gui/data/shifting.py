"""This module moves points that are far from 0, such as years, near to it."""

import math
from collections.abc import Sequence

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.base.errors import stop_if_cancelled
from perceptron_gui.data.dataset import sample_of
from perceptron_gui.text.numbers import plain

TYPED_DIGITS = 15
"""A decimal with no more digits than this can be read back from its float."""

_FAR = 5
"""Values are far from 0 when their middle is this many times their spread."""


def offsets(points: Floats) -> tuple[float, ...]:
    """Return the roundest number amid each feature's values if they are far from 0, or else 0."""
    return tuple(_offset(column) for column in points.T)


def subtract(points: Floats, amounts: Sequence[float]) -> tuple[Floats, Floats]:
    """Subtract as on paper, so that 20240101.1 − 20240101 is 0.1.

    Also return each amount that was taken from values with too many digits for that, and 0 for the
    others. Those values keep a rounding error of the amount's size.
    """
    moved, inexact = points.copy() if any(amounts) else points, np.zeros(len(amounts))
    for feature in np.flatnonzero(amounts).tolist():
        stop_if_cancelled()
        moved[:, feature], exact = _difference(points[:, feature], amounts[feature])
        inexact[feature] = 0.0 if exact else abs(amounts[feature])
    return moved, inexact


def shifts_in_words(features: Sequence[str], amounts: Sequence[float]) -> list[str]:
    return [
        f"subtract {_size(amount)} from {name}" if amount > 0 else f"add {_size(amount)} to {name}"
        for name, amount in zip(features, amounts, strict=True)
        if amount
    ]


def _offset(column: Floats) -> float:
    stop_if_cancelled()
    sample = sample_of(column)
    middle = float(np.quantile(sample, 0.5, method="lower"))
    distances = np.abs((sample if np.ptp(sample) else column) - middle)
    spread = np.quantile(distances[distances > 0], 0.5, method="lower") if distances.any() else 0
    if abs(middle) <= _FAR * spread:
        return 0.0
    rounded = (float(plain(middle, digits)) for digits in range(1, TYPED_DIGITS + 1))
    return next((number for number in rounded if abs(number - middle) <= spread), middle)


def _difference(values: Floats, amount: float) -> tuple[Floats, bool]:
    """Count in units of the last decimal place, where typed values are whole numbers."""
    places = TYPED_DIGITS - 1 - math.floor(math.log10(abs(amount)))
    unit = float(10 ** min(max(places, 0), 22))  # Higher powers are not exact floats.
    if places < 0 or round(amount * unit) / unit != amount:
        return values - amount, False
    with np.errstate(over="ignore"):
        whole = np.rint(values * unit)
    typed = (whole / unit == values) & (np.abs(whole) < 2**52)
    on_paper = (whole - round(amount * unit)) / unit
    return np.where(typed, on_paper, values - amount), bool(typed.all())


def shifted_name(name: str, amount: float, taken: Sequence[str]) -> str:
    # Without brackets, an equation would read 3·year − 2000².
    name = f"({name} {'−' if amount > 0 else '+'} {_size(amount)})"
    while name in taken:
        name += "'"
    return name


def _size(amount: float) -> str:
    return plain(abs(amount), TYPED_DIGITS)
