"""A unit's output as a picture, for the diagram of a network and for the plane."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QImage

from perceptron_gui.base.arrays import Floats
from perceptron_gui.geometry.grid_scores import RANGES
from perceptron_gui.learning.model import Model
from perceptron_gui.plots.paint.theme import tint


def activation_of(model: Model, layer: int) -> str:
    return model.settings.activation if layer < len(model.hidden_layers) else model.output_function


def output_range(values: Floats, activation: str) -> tuple[float, float]:
    """Return all that an activation can give or, if that has no end, what it gives here."""
    if activation in RANGES:
        return RANGES[activation]
    low, high = 0.0 if activation == "relu" else float(values.min()), float(values.max())
    return low, high if high > low else low + max(abs(low), 1.0)


def map_image(shares: Floats, low: str, high: str, paper: str) -> QImage:
    """Colour a grid of shares from 0 to 1, whose top row comes first."""
    levels = (255 * np.fmin(np.fmax(shares, 0), 1)).astype(np.uint8, order="C")
    pixels, (rows, columns) = _ramp(low, high, paper)[levels], shares.shape
    return QImage(pixels.data, columns, rows, QImage.Format.Format_RGBX8888).copy()


@lru_cache(maxsize=32)
def _ramp(low: str, high: str, paper: str) -> NDArray[np.uint8]:
    """Return 256 colours from `low` to `high`. Between two colours they pass through `paper`."""
    first, last, blank = (np.array(tint(name).getRgb()) for name in (low, high, paper))
    middle = (first + last) / 2 if low == paper else blank
    stops = blank + 0.7 * (np.array([first, middle, last]) - blank)
    channels = [np.interp(np.arange(256), (0, 127.5, 255), channel) for channel in stops.T]
    return np.stack(channels, axis=-1).astype(np.uint8)
