"""Features seen as the pixels of a picture."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.data.dataset import Dataset

Shape = tuple[int, int]
"""The numbers of rows and columns in a picture."""

FEWEST_PIXELS = 9
_SAMPLE = 500


@dataclass(frozen=True, slots=True, eq=False)
class Pixels:
    """How features make a picture. `paper` and `ink` are the data's lowest and highest values."""

    shape: Shape
    used: tuple[int, ...]
    paper: float
    ink: float
    two_valued: bool
    sample: Floats
    """Some whole pictures, from 0 for paper to 1 for ink."""

    @classmethod
    def of(cls, data: Dataset, used: tuple[int, ...]) -> Self | None:
        if data.image is None:
            return None
        paper = float(np.fmin.reduce(data.points, axis=None, initial=np.inf))
        ink = float(np.fmax.reduce(data.points, axis=None, initial=-np.inf))
        if not paper < ink:  # There is one value, or none.
            paper, ink = (0.0, ink) if ink > 0 else (min(paper, 0.0), 1.0)
        sample = (_sample(data) - paper) / (ink - paper)
        two_valued = bool(np.isin(sample, (0, 1)).all())
        return cls(data.image, used, paper, ink, two_valued, sample.reshape(-1, *data.image))

    def laid_out(self, values: Floats) -> Floats:
        """Arrange a value for each pixel in use as a picture. The other pixels are NaN."""
        grid = np.full(self.shape, np.nan)
        grid.flat[list(self.used)] = values[: len(self.used)]
        return grid

    def inked(self, point: Floats) -> Floats:
        """Convert a point's features in use to a picture, from 0 for paper to 1 for ink."""
        return self.laid_out((point - self.paper) / (self.ink - self.paper))

    def point(self, inked: Floats) -> Floats:
        """Convert a picture from `inked` back to every feature, in the data's own values."""
        return (self.paper * (1 - inked) + self.ink * inked).ravel()


def picture_shapes(count: int) -> list[Shape]:
    """List the shapes of picture that this many pixels could make, tallest first."""
    return [
        (count // columns, columns)
        for columns in range(3, count // 3 + 1)
        if count % columns == 0 and count / 2 <= columns**2 <= 2 * count
    ]


def likely_shapes(data: Dataset) -> list[Shape]:
    """List the shapes of picture that the features could make, if they look like pixels."""
    shapes = picture_shapes(len(data.features))
    return shapes if shapes and not data.words and look_like_pixels(_sample(data)) else []


def look_like_pixels(points: Floats) -> bool:
    """Tell whether the features share one range and often lie at an end of it, as pixels do."""
    if not len(points):
        return False
    low, high = points.min(), points.max()
    plain = np.isin(points, (low, high)).mean()
    full_range = (np.ptp(points, axis=0) >= 0.75 * (high - low)).mean()
    return bool(low < high and (plain == 1 or min(plain, full_range) >= 0.25))


def _sample(data: Dataset) -> Floats:
    points = data.points[:: len(data) // _SAMPLE + 1]
    return np.asarray(points[~np.isnan(points).any(axis=1)])
