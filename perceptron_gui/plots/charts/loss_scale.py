"""The scale of a loss that shares a chart with counts."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.plots.paint.viewport import multiples, round_number
from perceptron_gui.text.numbers import show

_WIDEST_PLAIN_RATIO = 100
_SMALLEST, _LARGEST = 1e-300, 1e300


@dataclass(frozen=True, slots=True)
class LossScale:
    """A scale from `low` to `high`, which are exponents of ten if it is `logarithmic`."""

    low: float = 0.0
    high: float = 1.0
    logarithmic: bool = False

    @classmethod
    def around(cls, losses: Floats, diverged: bool = False) -> Self:
        """Return a scale that holds the losses. It grows by leaps, as a change redraws the axis."""
        known = losses[np.isfinite(losses) & (losses > 0)].clip(_SMALLEST, _LARGEST)
        if not len(known):
            return cls()
        low, high = float(known.min()), float(known.max())
        if diverged or high > _WIDEST_PLAIN_RATIO * low:
            first = math.floor(math.log10(low))
            return cls(first, max(math.ceil(math.log10(high)), first + 1), logarithmic=True)
        step = round_number(high / 6)
        return cls(0.0, math.ceil(high / step) * step)

    def shares(self, losses: Floats) -> Floats:
        """Convert losses to heights from 0 to 1. A loss that has overflowed is at the top."""
        known = np.nan_to_num(losses, nan=_LARGEST).clip(_SMALLEST, _LARGEST)
        places = (np.log10(known) if self.logarithmic else known).clip(self.low, self.high)
        return np.asarray((places - self.low) / (self.high - self.low))

    def ticks(self, most_gaps: float) -> list[tuple[float, str]]:
        """Return each tick's height, from 0 to 1, and its text."""
        length = self.high - self.low
        step = round_number(length / max(most_gaps, 2))
        if self.logarithmic:
            step = math.ceil(length / max(most_gaps, 2))
        places = multiples(step, self.low, self.high + 1e-9 * step)
        return [((place - self.low) / length, self._text(place)) for place in places]

    def _text(self, place: float) -> str:
        if not self.logarithmic:
            return show(place, 3)
        return show(10.0**place) if abs(place) < 3 else f"1e{show(place)}"
