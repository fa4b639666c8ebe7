"""Small pictures of points and of weights, with their captions."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from perceptron_gui.base.arrays import Floats
from perceptron_gui.data.pixels import Shape
from perceptron_gui.plots.paint.theme import Theme, pen, tint

_GAP = 6.0


@dataclass(frozen=True, slots=True, eq=False)
class Tile:
    """A small picture. `levels` run from 0 to 1, or from −1 if `signed`. NaN is left blank."""

    levels: Floats
    caption: str = ""
    signed: bool = False
    change: int = 0
    """The mark of the last step: +1 for weights that gained, and −1 for those that lost."""

    @classmethod
    def of_weights(cls, weights: Floats, strong: float, caption: str, change: int = 0) -> Self:
        return cls(weights / (strong or 1.0), caption + ("", " ▲", " ▼")[change], True, change)


def weight_colours(theme: Theme) -> tuple[str, str, str]:
    """Return the colours of negative weights, of 0 and of positive weights."""
    return theme.classes[5], theme.paper, theme.classes[0]


def draw_tile(painter: QPainter, tile: Tile, box: QRectF, theme: Theme, room: float = 0) -> None:
    """Draw a tile in `box`, and beneath it a caption that may be `room` wide."""
    stops = weight_colours(theme) if tile.signed else (theme.paper, theme.paper, theme.ink)
    levels = np.nan_to_num(tile.levels)
    channels = np.array([tint(colour).toTuple() for colour in stops]).T
    colours = np.dstack([np.interp(levels, (-1, 0, 1), each) for each in channels])
    data, (rows, columns) = colours.round().astype(np.uint8).tobytes(), levels.shape
    painter.drawImage(box, QImage(data, columns, rows, QImage.Format.Format_RGBA8888))
    mark = (None, theme.good, theme.wrong)[tile.change]
    painter.setPen(pen(mark, 2.5) if mark else pen(theme.line))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(box)
    metrics = painter.fontMetrics()
    room = room or box.width() + _GAP
    under = QRectF(box.center().x() - room / 2, box.bottom() + 1, room, metrics.height())
    painter.setPen(pen(mark or theme.ink))
    caption = metrics.elidedText(tile.caption, Qt.TextElideMode.ElideMiddle, int(room))
    painter.drawText(under, Qt.AlignmentFlag.AlignCenter, caption)


def tile_boxes(count: int, shape: Shape, room: QRectF, caption: float) -> list[QRectF]:
    """Lay out centred rows of the largest tiles that fit, with `caption` pixels beneath each."""

    def width(across: int) -> float:
        height = room.height() / math.ceil(count / across) - caption - _GAP
        return min(room.width() / across - _GAP, height * shape[1] / shape[0])

    if not count:
        return []
    across = max(range(1, count + 1), key=width)
    wide = max(math.floor(width(across)), 1)
    high = round(wide * shape[0] / shape[1])
    pitch, drop = min(room.width() / across, wide + 4 * _GAP), high + caption + _GAP
    left = room.center().x() - (pitch * (across - 1) + wide) / 2
    top = room.center().y() - (drop * math.ceil(count / across) - _GAP) / 2
    return [
        QRectF(round(left + pitch * (i % across)), round(top + drop * (i // across)), wide, high)
        for i in range(count)
    ]
