"""The order of points that a table's rows suggest. It is only a guess, which the search runs."""

import numpy as np

from perceptron_gui.base.arrays import Floats, Mask
from perceptron_gui.homework.checker.answer.readings import NOISE, Reading
from perceptron_gui.homework.checker.trials import Trial
from perceptron_gui.learning.settings import Settings


def implied_order(
    reading: Reading, trial: Trial, inputs: Floats, targets: Floats, size: float
) -> tuple[list[int], bool]:
    """Return the point of each row, and whether the table leaves that order open to guessing.

    The list ends at the first row that no update of this `size` explains. `targets` has ±1 for each
    point and neuron.
    """
    shape = targets.shape[1], inputs.shape[1]
    weights, picks, possible = trial.start_in(reading).reshape(shape), [], []
    updates = size * targets[:, :, None] * inputs[:, None, :]
    needed = _needed_leads(trial.settings, targets)
    only_updates = True
    for row, (low, high) in enumerate(zip(*reading.bounds, strict=True)):
        named = np.ones(len(inputs), np.bool_) if reading.points is None else reading.points[row]
        low, high = low.reshape(shape), high.reshape(shape)
        moved = ((weights < low) | (weights > high)).any(axis=1)
        scores = inputs @ weights.T
        leads = (scores * targets).sum(axis=1)
        if shape[0] > 1:
            leads = scores[targets > 0] - np.where(targets > 0, -np.inf, scores).max(axis=1)
        leads = leads - needed
        after = weights + updates * moved[:, None]
        fits = ((low <= after) & (after <= high)).all(axis=(1, 2)) & named
        if not moved.any():
            only_updates, leads = False, -leads
            fits &= (leads <= 0) | (named.sum() == 1)
        if not fits.any():
            # The nearest miss, in size alone, is the point on which a slip was made.
            sizes = np.abs(reading.values[row].reshape(shape) - weights).max(axis=0)
            misses = np.abs(size * np.abs(inputs) - sizes)[:, 1:].sum(axis=1) + (leads > 0) * NOISE
            picks.append(int(np.where(named, misses, np.inf).argmin()))
            break
        picks.append(int(np.where(fits, leads, np.inf).argmin()))
        if (fits & (leads <= 0)).any():
            fits &= leads <= 0
        possible.append(fits)
        weights = after[picks[-1]]
    if only_updates or reading.points is not None or not possible:
        return picks, False
    return _in_epochs(np.array(possible)) + picks[len(possible) :], True


def _needed_leads(settings: Settings, targets: Floats) -> Floats:
    """Return by how much each point's own class must lead for the point to be no mistake."""
    if targets.shape[1] > 1:
        return np.full(len(targets), -NOISE)
    truth = targets[:, 0]
    tie_errs = ((truth > 0) != settings.tie_is_positive) | settings.tie_is_mistake
    tie_errs |= settings.margin > 0
    return settings.margin + truth * settings.threshold + np.where(tie_errs, NOISE, -NOISE)


def _in_epochs(possible: Mask) -> list[int]:
    """Choose points so that each epoch visits each once, in the same order if that can be."""
    count = possible.shape[1]
    same = np.array(
        [possible[place::count].all(axis=0) for place in range(min(count, len(possible)))]
    )
    if len(order := _matching(same)) == len(same):
        return [order[row % count] for row in range(len(possible))]
    picks: list[int] = []
    for first in range(0, len(possible), count):
        if len(picks) == first:
            picks += _matching(possible[first : first + count])
    return picks


def _matching(possible: Mask) -> list[int]:
    """Give a different point to each row, for as many of the first rows as can have one."""
    row_of: dict[int, int] = {}

    def seat(row: int, asked: set[int]) -> bool:
        for point in sorted(np.flatnonzero(possible[row]).tolist(), key=row_of.__contains__):
            if point not in asked:
                asked.add(point)
                if point not in row_of or seat(row_of[point], asked):
                    row_of[point] = row
                    return True
        return False

    for row in range(len(possible)):
        if not seat(row, set()):
            break
    return sorted(row_of, key=row_of.__getitem__)
