"""The rates, thresholds and orders that a student's numbers suggest. The search runs each guess."""

from collections.abc import Iterator
from itertools import chain, islice

import numpy as np

from perceptron_gui.base.arrays import Floats, Labels, Mask
from perceptron_gui.homework.checker.answer.readings import NOISE, Reading
from perceptron_gui.homework.checker.trials import Trial
from perceptron_gui.learning.settings import Settings
from perceptron_gui.text.numbers import USABLE_DIGITS

USUAL_RATES = 1.0, 0.5, 0.1, 0.2, 0.01, 0.05, 0.25, 2.0, 4.0
USUAL_THRESHOLDS = 0.5, 1.0, 0.2, 0.1, 0.3, 0.4, 0.6, 0.8, 1.5, 2.0

MOST_POINTS = 200
"""An order or a threshold is inferred from this many points at most."""

_FRACTIONS = 1 / 3, 2 / 3, 1 / 6, 1 / 8, 1 / 7, 1 / 9
_MOST_NET_UPDATES = 60
_MOST_DIVISORS = 6


def first_change(reading: Reading, start: Floats) -> tuple[Floats, Floats]:
    """Return the least and the most that the weights moved in the first row that changes them."""
    row = next((row for row in range(len(reading)) if not reading.matches(row, start)), 0)
    low, high = reading.bounds
    return low[row] - start, high[row] - start


def scaling_rates(moves: Floats, low: Floats, high: Floats) -> Iterator[float]:
    """Yield the simplest factor, if any, that puts each row of `moves` between `low` and `high`."""
    moves = np.where(np.abs(moves) > NOISE * np.abs(moves).max(initial=0.0), moves, 1e-300)
    with np.errstate(over="ignore"):
        ends = low / moves, high / moves
    least, most = np.minimum(*ends).max(axis=1), np.maximum(*ends).min(axis=1)
    for row in np.flatnonzero((least > 0) & (least <= most) & (most < 1e100)):
        yield simplest(float(least[row]), float(most[row]))


def simplest(low: float, high: float) -> float:
    """Return the number in this range that a book would most likely have chosen."""
    middle = (low + high) / 2
    decimals = (float(f"{middle:.{digits}g}") for digits in range(1, 18))
    tried = chain(USUAL_RATES, islice(decimals, 2), _FRACTIONS, decimals)
    return next((value for value in tried if low <= value <= high), middle)


def is_round(rate: float) -> bool:
    return rate in _FRACTIONS or rate == float(f"{rate:.2g}")


def dividing_rates(inputs: Floats, low: Floats, high: Floats) -> list[float]:
    """List the rates at which sums of these inputs could give a change between `low` and `high`."""
    thousandths = np.round(inputs.clip(-1e12, 1e12) * 1000)
    units = np.gcd.reduce(thousandths.astype(np.int64), axis=0) / 1000
    units[~np.isclose(thousandths, inputs * 1000).all(axis=0)] = 0
    units = np.tile(units, len(low) // len(units))
    known = (units > 0) & (low * high > 0)
    if not known.any():
        return []
    least, most = np.sort(np.abs([low[known], high[known]]) / units[known], axis=0)
    pivot, rates = least.argmin(), []
    for multiple in range(1, _MOST_NET_UPDATES + 1):
        rate = simplest(least[pivot] / multiple, most[pivot] / multiple)
        if is_round(rate) and (np.floor(most / rate) >= least / rate).all():
            rates.append(float(rate))

    def is_exact(rate: float) -> bool:
        multiples = (least + most) / 2 / rate
        return bool(np.allclose(multiples, multiples.round(), rtol=1e-7))

    rates = [*dict.fromkeys([*filter(is_exact, rates)] or rates)]
    rest = sorted(rates[1:], key=lambda rate: rate not in USUAL_RATES)
    return [*rates[:1], *rest][:_MOST_DIVISORS]


def separating_thresholds(weights: Floats, inputs: Floats, labels: Labels) -> list[float]:
    """Suggest fixed thresholds with which these weights would put each point on its own side."""
    scores = inputs @ weights
    low = float(scores[labels == 0].max(initial=-np.inf))
    high = float(scores[labels == 1].min(initial=np.inf))
    if not -np.inf < low < high < np.inf:
        return []
    found = [low, high, simplest(low + (high - low) / 100, high - (high - low) / 100)]
    rounded = [float(f"{value:.{USABLE_DIGITS}g}") for value in found]
    return [value for value in rounded if abs(value) > NOISE * (high - low) and is_round(value)]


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
