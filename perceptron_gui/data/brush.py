"""This module turns the path of a mouse into a picture like those in the data.

A path is an array of (x, y) in pixels of the picture, with no wide gaps within a stroke.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.data.pixels import Pixels, Shape

_DOTS = 4
"""The dots along a pixel's side. Its grey is the share of its dots that are inked, as in a scan."""
_MOST_ENLARGEMENT = 4


@dataclass(frozen=True, slots=True, eq=False)
class Brush:
    """A pen like the data's. `size` and `centre` are those of its figures, if all are as tall."""

    shape: Shape
    width: float
    size: Floats | None = None
    centre: Floats | None = None

    @classmethod
    def like(cls, pixels: Pixels) -> Self:
        pictures = pixels.sample[pixels.sample.any(axis=(1, 2))]
        if not len(pictures):
            return cls(pixels.shape, 1.0)
        # A long stroke's area is its width times half its outline.
        padded = np.pad(pictures, ((0, 0), (1, 1), (1, 1)))
        outline = np.hypot(np.diff(padded, axis=1)[:, :, 1:], np.diff(padded, axis=2)[:, 1:]).sum()
        width = max(1.0, float(2 * pictures.sum() / outline))
        heights = pictures.any(axis=2).sum(axis=1)
        if (heights == np.median(heights)).mean() < 0.75:
            return cls(pixels.shape, width)
        size = np.array([pictures.max(axis=1).sum(axis=1).mean(), np.median(heights)])
        mean = pictures.mean(axis=0)
        centre = [
            np.average(np.arange(len(ink)) + 0.5, weights=ink) for ink in map(mean.sum, (0, 1))
        ]
        return cls(pixels.shape, width, size, np.array(centre))

    def fitted(self, path: Floats) -> Floats:
        """Make a path as tall as the data's figures and no wider, and move it to their place."""
        if self.size is None or self.centre is None or not len(path):
            return path
        room = np.maximum(self.size - self.width, 1) / np.maximum(np.ptp(path, axis=0), 1e-9)
        tall = min(room[1], _MOST_ENLARGEMENT)
        middle = path[:, 0].mean(), (path[:, 1].min() + path[:, 1].max()) / 2
        return np.asarray((path - middle) * (min(room[0], tall), tall) + self.centre)

    def picture(self, path: Floats) -> Floats:
        """Draw a path as a picture, from 0 for paper to 1 for ink."""
        (rows, columns), radius = self.shape, self.width * _DOTS / 2
        reach = np.arange(-int(radius) - 1, int(radius) + 2)
        centres = path[:, None] * _DOTS
        near = np.floor(centres) + np.stack(np.meshgrid(reach, reach), axis=-1).reshape(-1, 2)
        under = np.linalg.norm(near + 0.5 - centres, axis=-1) <= radius
        inside = ((near >= 0) & (near < (columns * _DOTS, rows * _DOTS))).all(axis=-1)
        x, y = near[under & inside].astype(np.intp).T
        dots = np.zeros((rows * _DOTS, columns * _DOTS))
        dots[y, x] = 1
        return np.asarray(dots.reshape(rows, _DOTS, columns, _DOTS).mean(axis=(1, 3)))
