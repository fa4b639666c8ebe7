"""The settings that name rows of the table: the order, and the starting counts.

`rows` is always each training point's row, counted from 1 and ascending.
"""

import numpy as np

from perceptron_gui.base.arrays import Indices
from perceptron_gui.base.errors import InputError
from perceptron_gui.base.limits import MAX_COUNTED_POINTS
from perceptron_gui.learning.loop.schedules import (
    BY_MISTAKE_ORDERS,
    SHUFFLES,
    ByMistake,
    PointByPoint,
)
from perceptron_gui.learning.settings import Settings


def schedule_for(settings: Settings, rows: Indices) -> ByMistake | PointByPoint:
    order, count = "file" if settings.named_rule.batch else settings.order, len(rows)
    if order in BY_MISTAKE_ORDERS:
        return ByMistake(np.zeros(count, np.int32), order == "random-mistake", settings.seed)
    points = np.zeros(count if order in SHUFFLES else 0, np.int32)
    if isinstance(order, tuple) and count:
        points = _points_in(np.array(order), rows, "The order").astype(np.int32)
    not_yet = np.full(int(order in SHUFFLES), -1, np.int32)
    return PointByPoint(points, not_yet, order == "shuffle", settings.seed)


def starting_counts(settings: Settings, rows: Indices) -> Indices:
    """Return α for each point, or for none if there are too many."""
    counted = len(rows) <= MAX_COUNTED_POINTS
    if settings.alpha is None or not len(rows):
        return np.zeros(len(rows) if counted else 0, np.intp)
    if not counted:
        raise InputError(f"Starting counts (alpha) are for up to {MAX_COUNTED_POINTS:,} points.")
    counts = np.array(settings.alpha, np.intp)
    if len(counts) < rows[-1]:
        raise InputError(
            f"The starting counts (alpha) need one for each of {rows[-1]:,} rows, "
            f"not {len(counts):,}."
        )
    _points_in(np.flatnonzero(counts) + 1, rows, "The list of starting counts (alpha)")
    return np.asarray(counts[rows - 1])


def _points_in(wanted: Indices, rows: Indices, what: str) -> Indices:
    if len(absent := wanted[~np.isin(wanted, rows)]):
        why = "is a test point, or lacks a value"
        if absent[0] > rows[-1]:
            why = f"comes after the last one that trains, row {rows[-1]:,}"
        raise InputError(f"{what} has row {absent[0]}, which {why}. Leave it out.")
    return np.searchsorted(rows, wanted)
