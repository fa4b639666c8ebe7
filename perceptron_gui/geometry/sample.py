"""A small, unbiased sample of many points, and how the points are spread, judged from one."""

import numpy as np

from perceptron_gui.base.arrays import Floats, Indices
from perceptron_gui.data.dataset import sample_of, typical_point

_MOST_VALUES = 1_000_000
_MOST_SOLVED_WHOLE = 200
_CANDIDATES, _ROUNDS = 8, 6


def sample_rows(count: int, most: int) -> Indices:
    """Choose up to `most` rows at random, in ascending order and always the same.

    Taking every nth row could miss a class, where the classes take turns.
    """
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, most, replace=False))


class Spread:
    """The points' mean and deviations, and their covariance and main directions in those units."""

    def __init__(self, terms: Floats) -> None:
        sample = sample_of(terms)
        sample = sample[sample_rows(len(sample), _MOST_VALUES // terms.shape[1])]
        sample = sample[~np.isnan(sample).any(axis=1)]
        self.mean = typical_point(sample)
        # The mean of equal values may be a rounding error away from them.
        varies = (sample != sample[:1]).any(axis=0)
        deviations = np.sqrt(typical_point(np.square(sample - self.mean)))
        self.deviations = np.where(varies & (deviations > 0), deviations, 1.0)
        scaled = (sample - self.mean) / self.deviations * varies
        covariance = np.nan_to_num(scaled.T @ scaled / max(len(sample), 1))
        self.covariance = covariance + 1e-9 * np.eye(len(covariance))
        self.main_directions = _main_directions(self.covariance)[:3]


def _main_directions(covariance: Floats) -> Floats:
    """Return the directions as rows, the widest first. In many dimensions only a few are found."""
    if len(covariance) <= _MOST_SOLVED_WHOLE:
        return np.asarray(np.linalg.eigh(covariance)[1].T[::-1])
    basis = np.random.default_rng(0).normal(size=(len(covariance), _CANDIDATES))
    for _ in range(_ROUNDS):
        basis = np.linalg.qr(covariance @ basis)[0]
    return _main_directions(basis.T @ covariance @ basis) @ basis.T
