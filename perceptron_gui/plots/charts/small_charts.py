"""The charts inside the tabs."""

import math
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from perceptron_gui.base.arrays import Floats, Labels, Mask
from perceptron_gui.plots.paint.chart import Chart
from perceptron_gui.plots.paint.markers import Marker, Shape, ring, stamp
from perceptron_gui.plots.paint.strokes import Key
from perceptron_gui.plots.paint.theme import pen, tint
from perceptron_gui.plots.paint.viewport import Viewport, round_number
from perceptron_gui.text.numbers import show

_MOST_BARS = 24


class Histogram(Chart):
    """A chart of how often each value came up, with the mean marked. No value is below 0."""

    def __init__(self, counted: str) -> None:
        super().__init__(None, "Histogram")
        self._counted = counted
        self.counts, self._edges, self._mean = np.zeros(0), np.zeros(1), 0.0
        self.y_axis.whole, self.y_axis.gap = True, 24
        self.setFixedHeight(135)

    def show_values(self, values: Floats, name: str, axis: str, whole: bool) -> None:
        """Show the values. If their axis is `whole`, no bar is narrower than 1."""
        self.setAccessibleName(name)
        self.x_axis.whole = whole
        self.name_axes(axis, self._counted)
        low, high = float(values.min()), float(values.max())
        width = round_number(max((high - low) / _MOST_BARS, 1 if whole else high / 1e4 or 1))
        if whole and width == 1:  # Each bar stands on its own whole number.
            edges = np.arange(np.floor(low + 0.5) - 0.5, np.floor(high + 0.5) + 1).clip(0)
        else:
            first = np.floor(low / width)
            edges = np.arange(first, max(np.ceil(high / width), first + 1) + 1) * width
        self.counts, self._edges = np.histogram(values.clip(edges[0], edges[-1]), edges)
        self._mean = float(values.mean())
        margin = max(width, (8 * width - (high - low)) / 2)
        left = max(edges[0] - margin, -width / 4)
        self.set_bounds((left, edges[-1] + margin, 0.0, float(self.counts.max()) * 1.1))
        self.refresh()

    def legend(self) -> list[Key]:
        return [Key(f"mean {show(self._mean, 4)}", pen(self.theme.ink, 1.5, Qt.PenStyle.DashLine))]

    def draw(self, painter: QPainter, view: Viewport) -> None:
        for left, right, count in zip(self._edges, self._edges[1:], self.counts, strict=False):
            bar = QRectF(view.point(left, count), view.point(right, 0))
            painter.fillRect(bar.adjusted(0.5, 0, -0.5, 0), tint(self.theme.accent, 0.75))
        x = view.point(self._mean, 0).x()
        painter.setPen(pen(self.theme.ink, 1.5, Qt.PenStyle.DashLine))
        painter.drawLine(QPointF(x, 0), QPointF(x, view.height))


class SampleChart(Chart):
    """A chart of the true and the predicted class of each sample."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "True and predicted class by sample")
        self._truth = self._guesses = np.zeros(0, np.uint8)
        self._seen: Mask | None = None
        self.x_axis.whole = self.y_axis.whole = True
        self.y_axis.gap = 14
        self.name_axes("sample", "")
        self.setFixedHeight(150)

    def show_classes(self, classes: tuple[str, ...], truth: Labels, guesses: Labels) -> None:
        self._truth, self._guesses, self._seen = truth, guesses, None
        self.y_axis.names = classes
        self.set_bounds((0.0, len(truth) + 1.0, -0.5, len(classes) - 0.5))
        self.size_axes()
        self.refresh()

    def legend(self) -> list[Key]:
        true, right, wrong = self._markers()
        return [Key("true", true), Key("predicted", right), Key("wrongly", wrong)]

    def draw(self, painter: QPainter, view: Viewport) -> None:
        if self._seen is None or len(self._seen) != math.ceil(view.width) + 1:
            self._seen = self._pairs_by_column(view)
        seen, right = self._seen, np.eye(self._seen.shape[1], dtype=np.bool_)
        groups = seen.any(axis=2), seen[:, right], (seen & ~right).any(axis=1)
        for marker, taken in zip(self._markers(), groups, strict=True):
            columns, classes = np.nonzero(taken)
            pixels = view.pixels(np.zeros(len(classes)), classes.astype(np.float64))
            pixels[:, 0] = columns
            stamp(painter, marker, pixels)

    def _pairs_by_column(self, view: Viewport) -> Mask:
        """Find which pairs of truth and guess fall in each column of pixels."""
        size = 1 + int(max(self._truth.max(initial=0), self._guesses.max(initial=0)))
        starts = (np.ceil(np.arange(view.width + 1) * view.per_pixel[0]).astype(int) - 1).clip(0)
        seen = np.zeros((len(starts), size, size), np.bool_)
        for column, (start, stop) in enumerate(pairwise(starts.tolist())):
            if start < stop:
                pairs = self._truth[start:stop] * np.intp(size) + self._guesses[start:stop]
                seen[column].reshape(-1)[pairs] = True
        return seen

    def _markers(self) -> tuple[Marker, Marker, Marker]:
        theme = self.theme
        right = Marker(Shape.CIRCLE, 2, theme.good, theme.good, 0.5)
        wrong = Marker(Shape.CROSS, 3.6, theme.wrong, theme.wrong, 0.5)
        return ring(theme.muted, 4, 1), right, wrong
