"""A long error curve thinned without losing a peak."""

import math

import numpy as np

from perceptron_gui.base.arrays import Counts, Floats

_MOST_STRETCHES = 4096


class Envelope:
    """The lowest and highest value in each stretch of `size` epochs of one growing curve.

    Only new epochs are looked at, so a frame costs the same after millions of them.
    """

    def __init__(self) -> None:
        self.size, self.epochs = 1, 0
        self.lows = self.highs = np.empty(0)

    def follow(self, values: Counts | Floats) -> None:
        """Take in the epochs that have been added to `values`."""
        if len(values) < self.epochs:
            self.size, self.epochs = 1, 0
        whole = self.epochs // self.size
        fresh = values[whole * self.size :]
        self.lows, self.highs, self.epochs = self.lows[:whole], self.highs[:whole], len(values)
        if len(fresh):
            starts = np.arange(0, len(fresh), self.size)
            self.lows = np.concatenate([self.lows, np.minimum.reduceat(fresh, starts)])
            self.highs = np.concatenate([self.highs, np.maximum.reduceat(fresh, starts)])
        if (together := math.ceil(len(self.lows) / _MOST_STRETCHES)) > 1:
            self.size *= together
            _, self.lows, self.highs = self._merged(together)

    def thinned(self, columns: int) -> tuple[Floats, Floats, Floats]:
        """Return the middle epoch, lowest value and highest value of up to `columns` stretches."""
        together = math.ceil(len(self.lows) / columns)
        starts, lows, highs = self._merged(together)
        first = starts * self.size
        return (first + 1 + np.minimum(first + together * self.size, self.epochs)) / 2, lows, highs

    def _merged(self, together: int) -> tuple[Floats, Floats, Floats]:
        starts = np.arange(0, len(self.lows), together)
        lows = np.minimum.reduceat(self.lows, starts)
        highs = np.maximum.reduceat(self.highs, starts)
        return starts.astype(np.float64), lows, highs
