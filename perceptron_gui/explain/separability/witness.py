"""Checks that a few points, called a witness, really cannot be separated.

If positive multiples of their vectors sum to 0, no weights have a·w > 0 for all of them.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

import numpy as np

from perceptron_gui.base.arrays import NO_ROWS, Floats, Indices
from perceptron_gui.data.dataset import Dataset
from perceptron_gui.data.shifting import TYPED_DIGITS
from perceptron_gui.data.terms import term_columns
from perceptron_gui.explain.separability.constraints import ROUNDING, Centred

_MOST_EXACT = 40
"""Exact arithmetic on more vectors than this takes too long."""
_CROWDED = 1e-6
"""Gaps between values below this share of their size have squares that rounding could hide."""
_LABEL_BITS = np.uint64(255)


def is_witness(problem: Centred, numbers: Indices, shares: Floats) -> bool:
    """Tell whether these shares of the numbered vectors sum to 0.

    The check is exact for a few typed points. Otherwise it allows for rounding, provided that the
    rounding is far below the gaps between the values.
    """
    points, rivals = np.divmod(numbers, problem.rows)
    few, numbers = problem.among(points), np.arange(len(points)) * problem.rows + rivals
    doubts = replace(few, inputs=few.doubt(few.inputs, ROUNDING)).vectors(numbers)
    if not _cancel(shares[:, None] * few.vectors(numbers), shares @ np.abs(doubts)):
        return False
    if len(numbers) <= _MOST_EXACT:
        if _cancel_exactly(_whole_vectors(few, numbers)):
            return True
        if all(float(f"{value:.{TYPED_DIGITS}g}") == value for value in few.points.flat):
            return False
    return not any(map(_crowded, few.features(few.inputs).T, few.blur))


def _cancel(parts: Floats, doubts: Floats) -> bool:
    """Tell whether each column sums to 0 within its doubt, once the rows' multiples are refined."""
    if not (np.isfinite(parts).all() and np.isfinite(doubts).all()):
        return False
    parts = parts[:, doubts > 0] / doubts[doubts > 0]
    if not parts.any():
        return True
    fixed = np.abs(parts).sum(axis=1).argmax()
    others = np.delete(parts, fixed, axis=0)
    change = np.insert(np.linalg.lstsq(others.T, _sums(parts))[0], fixed, 0.0)
    left_over = _sums(parts * (1 - change[:, None]))
    return bool(np.abs(change).max() < 0.5 and np.abs(left_over).max() <= 1)


def _sums(parts: Floats) -> Floats:
    return np.array([math.fsum(column.tolist()) for column in parts.T])


def _crowded(values: Floats, blur: float) -> bool:
    steps = np.diff(np.unique(values))
    least = max(_CROWDED * np.abs(values).max(), blur / _CROWDED)
    return bool(len(steps) and np.quantile(steps, 0.5, method="lower") < least)


def _whole_vectors(few: Centred, numbers: Indices) -> list[list[int]]:
    """Return the vectors exactly as typed, a row a coordinate, in units that make them whole."""
    features = []
    for column in few.points.T.tolist():
        decimals = [Fraction(repr(value)) for value in column]
        unit = math.lcm(*(decimal.denominator for decimal in decimals))
        features.append([int(decimal * unit) for decimal in decimals])
    settings = few.space.settings
    terms = term_columns(np.array(features, object).T, settings.lift)
    inputs = [[int(settings.bias)] * len(numbers), *(term.tolist() for term in terms)]
    signs = replace(few, inputs=np.ones((len(numbers), 1))).vectors(numbers).astype(int)
    return [
        [sign * value for sign, value in zip(place, term, strict=True)]
        for place in signs.T.tolist()
        if any(place)
        for term in inputs
    ]


def _cancel_exactly(rows: list[list[int]]) -> bool:
    """Write the first dependent column in terms of those before it, by Bareiss's elimination."""
    last = 1
    for done in range(len(rows[0])):
        place = next((place for place in range(done, len(rows)) if rows[place][done]), None)
        if place is None:
            return all(row[done] * last <= 0 for row in rows[:done])
        pivot = rows.pop(place)
        rows = [
            [(a * pivot[done] - b * row[done]) // last for a, b in zip(row, pivot, strict=True)]
            for row in rows
        ]
        rows.insert(done, pivot)
        last = pivot[done]
    return False


def clashing_rows(data: Dataset, pause: Callable[[], None]) -> Indices:
    """Return two identical points of different classes, if there are any."""
    points = data.points
    keys = np.zeros(len(points), np.uint64)
    for column in points.T:
        pause()
        keys ^= (column + 0.0).view(np.uint64)  # Adding 0 turns −0 into 0.
        keys ^= keys >> np.uint64(32)
        keys *= np.uint64(0x9E3779B97F4A7C15)
    # With the label as its last byte, keys can be sorted without their rows, which is far faster.
    keys &= ~_LABEL_BITS
    ordered = keys | data.labels
    pause()
    ordered.sort()
    pause()
    changes = ordered[1:] ^ ordered[:-1]
    for place in np.flatnonzero((changes > 0) & (changes <= _LABEL_BITS)):
        pause()
        rows = np.flatnonzero(keys == ordered[place] & ~_LABEL_BITS)
        same = rows[(points[rows] == points[rows[0]]).all(axis=1)]
        if (other := data.labels[same] != data.labels[same[0]]).any():
            return np.array([same[0], same[other.argmax()]])
    return NO_ROWS
