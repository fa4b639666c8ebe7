"""The colours that stand for a numeric target, alike for the points and for the shading."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from perceptron_gui.base.arrays import Floats, Indices
from perceptron_gui.geometry.projection import FeaturePlane
from perceptron_gui.plots.paint.markers import Marker
from perceptron_gui.plots.paint.theme import Theme
from perceptron_gui.text.numbers import show

SHADES = 10
"""The points' shades on each side of the middle. Few enough that many are stamped at once."""
DEEPEST = 0.7


@dataclass(frozen=True, slots=True)
class ValueScale:
    """A scale from the first class's colour at `low`, through none, to the second's at `high`."""

    low: float
    high: float

    @classmethod
    def of(cls, plane: FeaturePlane) -> Self:
        """Span the targets or, if they are all alike, reach to each side of 0."""
        low, high = plane.truth_range
        reach = max(abs(high), 1.0)
        return cls(low, high) if low / 2 < high / 2 else cls(-reach, reach)

    @property
    def middle(self) -> float:
        return self.low / 2 + self.high / 2

    @np.errstate(all="ignore")
    def depths(self, values: Floats) -> Floats:
        """Return each value's place on the scale, from −1 to 1."""
        return np.nan_to_num((values - self.middle) / (self.high / 2 - self.low / 2)).clip(-1, 1)

    def shades(self, values: Floats) -> Indices:
        """Return each value's shade, which is `SHADES` for the middle."""
        return np.asarray(np.rint((self.depths(values) + 1) * SHADES), np.intp)

    def written(self, value: float) -> str:
        """Write a value with enough digits to tell the scale's parts apart."""
        size = max(abs(self.low), abs(self.high)) / (self.high / 2 - self.low / 2)
        return show(value, 3 + int(math.log10(max(size, 1.0))))


def shade_marker(shade: int, theme: Theme, radius: float) -> Marker:
    """Return a shade's marker. As with two classes, a square is above the middle."""
    is_high, depth = shade > SHADES, abs(shade / SHADES - 1)
    colour, width = theme.classes[is_high], min(1.1, radius / 4.5)
    return Marker(int(is_high), radius, colour, theme.ink, width, DEEPEST * depth, theme.paper)
