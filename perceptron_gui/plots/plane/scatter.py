"""The points on the plane: markers, or a density image when there are too many to tell apart."""

import copy
import math
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter, QPainterStateGuard

from perceptron_gui.base.arrays import NO_ROWS, Counts, Floats, Indices, Labels
from perceptron_gui.document.project import Project
from perceptron_gui.plots.paint.markers import Marker, class_marker, is_vector, stamp
from perceptron_gui.plots.paint.theme import Theme
from perceptron_gui.plots.paint.viewport import Viewport
from perceptron_gui.plots.plane.value_scale import SHADES, shade_marker

ArgbPixels = NDArray[np.uint32]

MOST_MARKERS = 3000
_MOST_BROUGHT_FORWARD = 100
_BLOCK = 1 << 15
_CELL = 2
_STRIPES = 4
"""The cells from one stripe to the next."""
_SLACK = 2.5
_MARGIN = 8
_SMALLEST, _LARGEST = 0.6, 2.2
"""A marker's scale for no mistakes, and for the most."""
_FEWEST_FOR_LARGEST = 5


class Scatter:
    """The places of a project's points in one viewport. It is made anew when either changes.

    With `counts`, a marker's area grows with its row's count. With `shades`, each point has its
    shade of a `ValueScale` in place of its class's colour.
    """

    def __init__(
        self,
        project: Project,
        places: tuple[Floats, Floats],
        view: Viewport,
        theme: Theme,
        counts: Indices | None = None,
        shades: Indices | None = None,
    ) -> None:
        self._project, self.places, self.view, self.theme = project, places, view, theme
        self.counts, self.shades = counts, shades
        self._grid = [int(side + 2 * _MARGIN) // _CELL + 1 for side in (view.height, view.width)]
        self._cells = self._find_cells()
        self._inside = self._cells < math.prod(self._grid)
        visible = int(np.count_nonzero(self._inside))
        self.is_dense = visible > MOST_MARKERS
        self.radius = float(np.interp(visible, [8, 40, 300, 1500], [7.5, 6, 4.2, 2.8]))
        self.ring_radius = self.radius * 1.45  # This clears every shape's corners.

    def restyled(self, project: Project) -> Self:
        """Return a scatter of the same points, whose colours or roles may have changed."""
        if project is self._project:
            return self
        twin = copy.copy(self)
        twin._project = project
        for look in ("_markers", "_density"):
            vars(twin).pop(look, None)
        return twin

    @cached_property
    def visible_rows(self) -> Indices:
        return np.flatnonzero(self._inside)

    @property
    def marker_rows(self) -> Indices:
        """The rows that are drawn as markers of their own."""
        return NO_ROWS if self.is_dense else self.visible_rows

    def pixels(self, rows: Indices) -> Floats:
        """Return the pixels of those `rows` that are in view."""
        return np.column_stack(self._pixels_of(rows[self._inside[rows]]))

    def scales(self, rows: Indices) -> Floats:
        """Return each marker's size as a multiple of the usual, in tenths so that few are made."""
        if self.counts is None or self.is_dense:
            return np.ones(len(rows))
        shares = self.counts[rows] / self.counts.max(initial=_FEWEST_FOR_LARGEST)
        scales = np.sqrt(_SMALLEST**2 + shares * (_LARGEST**2 - _SMALLEST**2))
        return np.asarray(np.ceil(scales * 10 - 1e-9) / 10)

    def row_at(self, at: QPointF) -> int | None:
        """Return the nearest point whose marker is under the pointer, or nearly so."""
        rows = self.rows_along(at, at, self.radius * _LARGEST + _SLACK)
        distances = np.hypot(*(self.pixels(rows) - at.toTuple()).T)
        rows = rows[distances <= self.radius * np.maximum(self.scales(rows), 1) + _SLACK]
        return int(rows[0]) if len(rows) else None

    def rows_in(self, box: QRectF) -> Indices:
        # Only the points in the box's rows of cells are looked at.
        top, bottom = (int((y + _MARGIN) // _CELL) for y in (box.top() - 1, box.bottom() + 1))
        first, last = top * self._grid[1], (bottom + 1) * self._grid[1]
        rows = np.flatnonzero((self._cells >= first) & (self._cells < last) & self._inside)
        x, y = self._pixels_of(rows)
        return rows[(x >= box.left()) & (x <= box.right()) & (y >= box.top()) & (y <= box.bottom())]

    def rows_along(self, start: QPointF, end: QPointF, reach: float) -> Indices:
        """Return the rows within reach of a stroke, nearest first."""
        rows = self.rows_in(QRectF(start, end).normalized().adjusted(-reach, -reach, reach, reach))
        (x, y), stroke = (self.pixels(rows) - start.toTuple()).T, end - start
        along = (x * stroke.x() + y * stroke.y()) / (QPointF.dotProduct(stroke, stroke) or 1)
        along = along.clip(0, 1)
        distances = np.hypot(x - along * stroke.x(), y - along * stroke.y())
        return rows[np.argsort(distances, kind="stable")[: np.count_nonzero(distances <= reach)]]

    def draw(self, painter: QPainter) -> None:
        if self.is_dense and not is_vector(painter):
            self._draw_cells(painter, self._density)
            return
        for marker, pixels in self._markers:
            stamp(painter, marker, pixels)

    def bring_forward(self, painter: QPainter, rows: Indices) -> None:
        """Draw a few points again, so that none hides under a point of another class."""
        if not self.is_dense and len(rows) <= _MOST_BROUGHT_FORWARD:
            for marker, pixels in self._markers_of(rows):
                stamp(painter, marker, pixels)

    def ring(self, painter: QPainter, rows: Indices, marker: Marker) -> None:
        """Ring some points. `marker` fits one of the usual size, and grows or shrinks with each."""
        for scale, _, pixels in self._groups(rows, np.zeros(len(rows), np.intp)):
            grown = replace(marker, radius=marker.radius + (scale - 1) * self.ring_radius)
            stamp(painter, grown, pixels)

    def mark(self, painter: QPainter, rows: Indices, marker: Marker) -> None:
        """Ring some points; in a density image, colour their cells by the share they hold.

        Cells are striped where a ring would be dashed.
        """
        if not len(rows):
            return
        if not self.is_dense or is_vector(painter):
            self.ring(painter, rows, marker)
            return
        counts = np.bincount(self._cells.take(rows), minlength=len(self._crowd) + 1)[:-1]
        marked = np.flatnonzero(counts)
        image = np.zeros(len(counts), np.uint32)
        opacities = (70 + 150 * counts[marked] / self._crowd[marked]).astype(np.intp)
        # Each opacity of each of the two colours is worked out once, rather than for each cell.
        colours = np.array([_channels(marker.outline), _channels(self.theme.ink)])
        shades = (colours[:, None] * np.arange(256)[:, None] // 255).astype(np.uint8).view("<u4")
        down, across = np.divmod(marked, self._grid[1])
        on_stripe = ((down + across) % _STRIPES == 0) & marker.is_dashed
        image[marked] = shades[on_stripe.astype(np.intp), opacities, 0]
        self._draw_cells(painter, image)

    @cached_property
    def _markers(self) -> list[tuple[Marker, Floats]]:
        return self._markers_of(self.visible_rows)

    def _markers_of(self, rows: Indices) -> list[tuple[Marker, Floats]]:
        split, markers = self._project.split, []
        kinds = 2 * self._labels[rows].astype(np.intp) + np.isin(rows, split.test_rows)
        for scale, kind, pixels in self._groups(rows, kinds):
            layers = self._layers(kind // 2, self.radius * scale, hollow=bool(kind % 2))
            markers += [(marker, pixels) for marker in layers]
        return markers

    def _layers(self, label: int, radius: float, hollow: bool) -> list[Marker]:
        """Return the markers that make up a point, from the lowest."""
        if self.shades is None:
            return [class_marker(self._project.styles[label], self.theme, radius, hollow)]
        shade = shade_marker(label, self.theme, radius)
        return [shade, replace(shade, radius=radius * 0.45, opacity=0.0)] if hollow else [shade]

    @property
    def _labels(self) -> Indices | Labels:
        return self._project.split.shown.labels if self.shades is None else self.shades

    @property
    def _colours(self) -> Floats:
        """The channels of each label's colour in the density image."""
        theme = self.theme
        if self.shades is None:
            return np.array([_channels(theme.class_colour(s)) for s in self._project.styles])
        stops = np.array([*map(_channels, (theme.classes[0], theme.muted, theme.classes[1]))])
        shades = np.arange(2 * SHADES + 1) / SHADES
        return np.column_stack([np.interp(shades, range(3), channel) for channel in stops.T])

    def _groups(self, rows: Indices, kinds: Indices) -> list[tuple[float, int, Floats]]:
        """Group the pixels by scale and kind. The largest come first, to hide none of the rest."""
        rows, kinds = rows[self._inside[rows]], kinds[self._inside[rows]]
        order = np.lexsort((kinds, -(scales := self.scales(rows))))
        scales, kinds, pixels = scales[order], kinds[order], self.pixels(rows[order])
        starts = np.flatnonzero(
            np.logical_or(np.diff(scales, prepend=0), np.diff(kinds, prepend=0))
        )
        return [
            (float(scales[start]), int(kinds[start]), self._thinned(pixels[start:end]))
            for start, end in pairwise([*starts.tolist(), len(rows)])
        ]

    def _thinned(self, pixels: Floats) -> Floats:
        """Leave out the markers that others would cover, for a vector picture of a dense set."""
        if not self.is_dense:
            return pixels
        spots = (pixels // self.radius) @ np.array([1.0, 1e5])
        return pixels[np.unique(spots, return_index=True)[1]]

    def _pixels_of(self, rows: Indices) -> tuple[Floats, Floats]:
        return self.view.to_pixels(self.places[0][rows], self.places[1][rows])

    def _find_cells(self) -> Counts:
        """Return each point's cell of the image. One past the last cell holds those out of view."""
        view, (rows, columns), (xs, ys) = self.view, self._grid, self.places
        (left, top), (dx, dy) = view.to_data(-_MARGIN, -_MARGIN), view.per_pixel
        width, height = ((side + 2 * _MARGIN) / _CELL for side in (view.width, view.height))
        cells, nowhere = np.empty(len(xs), np.int32), rows * columns
        with np.errstate(over="ignore", invalid="ignore"):
            for block in _blocks(len(cells)):
                # Single precision is ample for cells, and halves the time of what follows.
                x = ((xs[block] - left) * (1 / (dx * _CELL))).astype(np.float32)
                y = ((ys[block] - top) * (1 / (dy * _CELL))).astype(np.float32)
                inside = (x > 0) & (x < width) & (y > 0) & (y < height)
                cell = y.astype(np.int32) * columns + x.astype(np.int32)
                cells[block] = (cell - nowhere) * inside + nowhere
        if self._project.incomplete_rows:
            cells[~self._project.split.shown.complete_rows()] = nowhere
        return cells

    @cached_property
    def _class_counts(self) -> Counts:
        classes, cells = len(self._colours), math.prod(self._grid)
        counts, labels = np.zeros((cells + 1) * classes, np.int32), self._labels
        for block in _blocks(len(labels)):
            np.add.at(counts, self._cells[block] * classes + labels[block], np.int32(1))
        return counts.reshape(-1, classes)[:-1]

    @cached_property
    def _crowd(self) -> Counts:
        return np.asarray(np.einsum("ij->i", self._class_counts))

    @cached_property
    def _density(self) -> ArgbPixels:
        taken = np.flatnonzero(self._crowd)
        crowd = self._crowd[taken].astype(np.float32)
        channels = self._colours.astype(np.float32)
        opacity = 0.55 + 0.45 * np.log1p(crowd) / np.log1p(crowd.max(initial=1))
        shares = self._class_counts[taken].T.astype(np.float32, order="C") * (opacity / crowd)
        # A matrix product's threads would go on spinning through the rest of the frame.
        mixed = np.einsum("ck,cp->kp", channels, shares).T
        image = np.zeros(len(self._crowd), np.uint32)
        image[taken] = mixed.astype(np.uint8, order="C").view("<u4").ravel()
        return image

    def _draw_cells(self, painter: QPainter, cells: ArgbPixels) -> None:
        rows, columns = self._grid
        image = QImage(cells.data, columns, rows, QImage.Format.Format_ARGB32_Premultiplied)
        with QPainterStateGuard(painter):
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.drawImage(QRectF(-_MARGIN, -_MARGIN, columns * _CELL, rows * _CELL), image)


def _blocks(count: int) -> list[slice]:
    """Return slices that are short enough for numpy's temporary arrays to stay in the cache."""
    return [slice(start, start + _BLOCK) for start in range(0, count, _BLOCK)]


def _channels(colour: str) -> list[int]:
    solid = QColor(colour)
    return [solid.blue(), solid.green(), solid.red(), 255]
