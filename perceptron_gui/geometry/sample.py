"""A small, unbiased sample of many points."""

import numpy as np

from perceptron_gui.base.arrays import Indices


def sample_rows(count: int, most: int) -> Indices:
    """Choose up to `most` rows at random, in ascending order and always the same.

    Taking every nth row could miss a class, where the classes take turns.
    """
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, most, replace=False))
