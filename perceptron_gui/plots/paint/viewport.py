"""The map between data and pixels. Everything is painted in pixels, so any units draw alike."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from perceptron_gui.base.arrays import Floats
from perceptron_gui.document.scene import Bounds
from perceptron_gui.geometry.regions import substituted

Place = TypeVar("Place", float, Floats)

_FAR = 1e6
HUGE = 1e295
_BLOCK = 1 << 15


@dataclass(frozen=True, slots=True)
class Viewport:
    """The ranges in view, and their size in pixels. Pixels count from the top left corner."""

    left: float
    right: float
    bottom: float
    top: float
    width: float
    height: float

    @property
    def bounds(self) -> Bounds:
        return self.left, self.right, self.bottom, self.top

    @property
    def rect(self) -> QRectF:
        return QRectF(0, 0, self.width, self.height)

    @property
    def per_pixel(self) -> tuple[float, float]:
        return (self.right - self.left) / self.width, (self.bottom - self.top) / self.height

    def to_pixels(self, x: Place, y: Place) -> tuple[Place, Place]:
        dx, dy = self.per_pixel
        with np.errstate(over="ignore"):
            return (x - self.left) / dx, (y - self.top) / dy

    def to_data(self, x: float, y: float) -> tuple[float, float]:
        dx, dy = self.per_pixel
        return self.left + x * dx, self.top + y * dy

    def point(self, x: float, y: float) -> QPointF:
        return QPointF(*np.clip(self.to_pixels(float(x), float(y)), -_FAR, _FAR))

    def pixels(self, x: Floats, y: Floats) -> Floats:
        """Convert points to rows of pixels, kept within the range that Qt can paint."""
        return np.clip(np.column_stack(self.to_pixels(x, y)), -_FAR, _FAR)

    def scores(self, scores: Floats) -> Floats:
        """Convert polynomials on the plane to pixels. They are all 0 if they would overflow."""
        dx, dy = self.per_pixel
        in_pixels = substituted(scores, (self.left, dx), (self.top, dy))
        return in_pixels if (np.abs(in_pixels) < HUGE).all() else np.zeros_like(in_pixels)

    def rounded(self, x: float, y: float) -> tuple[float, float]:
        """Drop the digits that a pixel cannot tell apart, so clicked points are easy to add up."""
        dx, dy = self.per_pixel
        return round_to(x, dx), round_to(y, dy)


def is_drawable(low: float, high: float) -> bool:
    """Tell whether floats can tell the pixels of this range apart, without overflowing."""
    return max(1e-10 * min(abs(low), abs(high)), 1e-150) < high - low < 1e152


def round_to(value: float, resolution: float) -> float:
    return round(float(value), -math.floor(math.log10(2.5 * abs(resolution)))) + 0.0


def round_number(at_least: float, steps: Sequence[float] = (1, 2, 5, 10, 20)) -> float:
    """Round up to one of `steps` times a power of ten."""
    power = 10.0 ** math.floor(math.log10(at_least))
    return next(step * power for step in steps if step * power >= at_least)


def multiples(step: float, low: float, high: float) -> list[float]:
    """Return the multiples of `step` from `low` to `high`."""
    return [n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1)]


def span(values: Floats, margin: float) -> tuple[float, float]:
    """Return the range of the values that are not NaN, widened at each end by a share of itself."""
    low, high = np.inf, -np.inf
    for start in range(0, len(values), _BLOCK):
        block = np.ascontiguousarray(values[start : start + _BLOCK])  # Strides are slow.
        low, high = np.fmin.reduce(block, initial=low), np.fmax.reduce(block, initial=high)
    if low > high:
        return -2.0, 2.0
    low, high = float(max(low, -1e150)), float(min(high, 1e150))
    if high - low <= max(1e-10 * abs(high), 1e-150):
        reach = abs(high) / 2 if 1e-150 < abs(high) < 1e150 else 1.0
        return (low - reach, high + reach) if low <= high else (-1e150, 1e150)
    return low - margin * (high - low), high + margin * (high - low)
