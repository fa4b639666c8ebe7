"""This module tells from the recorded losses whether the test loss has clearly turned up again."""

import math

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.runs.snapshot import Snapshot

_FEWEST_TEST_POINTS = 10
_FEWEST_EPOCHS = 20
_MOST_COMPARED = 200
_LEAST_RISE, _LEAST_FALL = 0.15, 0.05
_LUCK = 2.0
"""The mean loss of n test points may rise by this over √n of itself, by the luck of their draw."""
_NEGLIGIBLE = 0.01
"""A rise of less than this share of the first epoch's test loss is of no account."""


def turning_epoch(snapshot: Snapshot, epochs: int) -> int:
    """Return the epoch with the lowest test loss, if the first `epochs` show overfitting; or 0.

    Losses jitter from epoch to epoch. So the last tenth of the epochs is set against the stretch
    around the lowest, and most of its test losses must be higher, and its training losses lower.
    """
    history, tested = snapshot.history.first(epochs), len(snapshot.run.test or ())
    training, test = history.losses, history.test_losses
    if tested < _FEWEST_TEST_POINTS or len(test) < _FEWEST_EPOCHS or snapshot.divergence:
        return 0
    lowest, count = int(test.argmin()), len(test)
    reach = max(2, lowest // 10)
    then, now = slice(max(lowest - reach, 0), lowest + reach + 1), slice(-max(5, count // 10), None)
    low, high = _quantile(test[then], 0.5), _quantile(test[now], 0.25)
    least_rise = max(_LEAST_RISE * low, _LUCK * low / math.sqrt(tested), _NEGLIGIBLE * test[0])
    has_risen = min(high, test[-1]) > low + least_rise
    has_fallen = _quantile(training[now], 0.75) < (1 - _LEAST_FALL) * _quantile(training[then], 0.5)
    return lowest + 1 if has_risen and has_fallen and training[-1] < training[lowest] else 0


def _quantile(losses: Floats, share: float) -> float:
    ordered = np.sort(losses[:: 1 + len(losses) // _MOST_COMPARED])
    return float(ordered[int(share * len(ordered))])
