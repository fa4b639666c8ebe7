"""Ways to keep a few markers and their labels clear of each other. All lengths are in pixels."""

from itertools import combinations

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF

from perceptron_gui.base.arrays import Floats

_ROUNDS = 30
_SIDES = (0, -1), (0, 1), (1, 0), (-1, 0), (1, -1), (-1, -1), (1, 1), (-1, 1)


def side_by_side(pixels: Floats, way: Floats, gap: float, room: QRectF) -> Floats:
    """Slide markers that overlap apart, only along `way`, a unit vector."""
    along, across = pixels @ way, pixels @ np.array([-way[1], way[0]])
    with np.errstate(all="ignore"):
        walls = np.array([[room.left(), room.top()], [room.right(), room.bottom()]])
        shifts = np.sort((walls[:, None] - pixels) / np.where(way == 0, 1e-12, way), axis=0)
    lowest, highest = np.minimum(shifts[0].max(axis=1), 0), np.maximum(shifts[1].min(axis=1), 0)
    moved = along.copy()
    pairs = [
        (first, second, (gap**2 - apart**2) ** 0.5)
        for first, second in combinations(np.argsort(along.round(), kind="stable"), 2)
        if (apart := abs(across[first] - across[second])) < gap
    ]
    for _ in range(_ROUNDS):
        for first, second, needed in pairs:
            if (overlap := needed - (moved[second] - moved[first])) > 0:
                moved[first] -= overlap / 2
                moved[second] += overlap / 2
        moved = moved.clip(along + lowest, along + highest)
    return pixels + np.outer(moved - along, way)


def label_boxes(
    pixels: Floats, sizes: list[QSizeF], reach: float, room: QRectF, line: Floats
) -> list[QRectF]:
    """Place each marker's label where it covers least of the others and of a `line` of dots."""
    corner = QPointF(reach, reach) * 0.8
    markers = [QPointF(*pixel) for pixel in pixels.tolist()]
    taken = [QRectF(at - corner, at + corner) for at in markers]

    def cost(box: QRectF) -> float:
        across = (line[:, 0] > box.left()) & (line[:, 0] < box.right())
        crossed = (across & (line[:, 1] > box.top()) & (line[:, 1] < box.bottom())).any()
        hidden = _area(box) - _area(box & room) + sum(_area(box & other) for other in taken)
        return round(hidden) + 40.0 * crossed

    for at, size in zip(markers, sizes, strict=True):
        boxes = [QRectF(QPointF(), size) for _ in _SIDES]
        for box, (x, y) in zip(boxes, _SIDES, strict=True):
            near = reach * (0.8 if x and y else 1.0)
            box.moveCenter(
                at + QPointF(x * (near + size.width() / 2), y * (near + size.height() / 2))
            )
        taken.append(min(boxes, key=cost))
    return taken[len(markers) :]


def _area(box: QRectF) -> float:
    return box.width() * box.height()
