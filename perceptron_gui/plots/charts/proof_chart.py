"""The convergence proof against the number of updates: two bounds, and the run between them."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from perceptron_gui.base.arrays import Floats
from perceptron_gui.explain.convergence import Proof
from perceptron_gui.plots.charts.proof_words import ProofWords
from perceptron_gui.plots.paint.chart import Chart
from perceptron_gui.plots.paint.markers import Marker, ring, stamp, stamp_one
from perceptron_gui.plots.paint.strokes import (
    draw_label,
    draw_path,
    draw_polyline,
    fill_rings,
    text_size,
)
from perceptron_gui.plots.paint.theme import pen
from perceptron_gui.plots.paint.viewport import Viewport

_PIXELS_PER_DOT = 6
_SHARES = np.linspace(0, 1, 80) ** 2
"""The places at which a bound is drawn. They are closer together where a square root is steep."""


class BoundsChart(Chart):
    """A chart of the proof's two bounds, with the room between them shaded."""

    def __init__(self, name: str) -> None:
        super().__init__(None, name)
        self.proof: Proof | None = None
        self.x_axis.whole, self.y_axis.gap = True, 36

    def _fit_to(self, proof: Proof, updates: float, below: float, above: float) -> None:
        """Fit the view to `updates`, with shares of the height to spare for labels."""
        last = updates * 1.2
        low, high = min(proof.at_start[0], 0), float(proof.ceiling(np.array(last)))
        tall = high - low
        self.set_bounds((-0.025 * last, last, low - below * tall, high + above * tall))

    def _draw_bounds(self, painter: QPainter, view: Viewport, proof: Proof) -> list[Floats]:
        """Draw the two bounds, and return the ceiling and the floor in pixels."""

        def up_to(last: float) -> list[Floats]:
            updates = _SHARES * last
            return [view.pixels(updates, bound(updates)) for bound in (proof.ceiling, proof.floor)]

        theme, (ceiling, floor) = self.theme, up_to(min(view.right, proof.crossing))
        fill_rings(painter, [np.vstack([ceiling, floor[::-1]])], theme.muted, 0.1)
        lines = up_to(view.right)
        for line, colour in zip(lines, (theme.wrong, theme.accent), strict=True):
            draw_polyline(painter, line, pen(colour, 1.5, Qt.PenStyle.DashLine))
        if proof.crossing < view.right:
            at = QPointF(*floor[-1])
            painter.setPen(pen(theme.muted, 1, Qt.PenStyle.DotLine))
            painter.drawLine(at, QPointF(at.x(), view.height))
            stamp_one(painter, ring(theme.ink, 4.5, 1.8), at)
            text = f"they cross at {ProofWords(proof).crossing}"
            self._label(painter, at - QPointF(0, 4), (-1, -1), text, theme.ink)
        return lines

    def _label(
        self, painter: QPainter, at: QPointF, side: tuple[int, int], text: str, colour: str
    ) -> None:
        """Draw a label on one `side` of a place, and keep it within the view."""
        view, half = self.view, np.array(text_size(painter, text).toTuple()) / 2
        centre = (at.toTuple() + (half + 1) * side).clip(half, (view.width, view.height) - half)
        draw_label(painter, QPointF(*centre), text, colour, self.theme)


class Overview(BoundsChart):
    """A chart of the bounds up to a far crossing, with a box around what `RunChart` enlarges."""

    def __init__(self) -> None:
        super().__init__("The two bounds, up to where they cross")
        self._enlarged = 0.0

    def show_bounds(self, proof: Proof, enlarged: float) -> None:
        if (proof, enlarged) != (self.proof, self._enlarged):
            self.proof, self._enlarged = proof, enlarged
            self.refresh()
        self._fit_to(proof, proof.crossing, below=0.3, above=0.36)

    def draw(self, painter: QPainter, view: Viewport) -> None:
        if (proof := self.proof) is None:
            return
        top = view.point(self._enlarged, float(proof.ceiling(np.array(self._enlarged))))
        box = QRectF(view.point(0, proof.at_start[0]), top).normalized().adjusted(-2, -2, 2, 2)
        foot = QPointF(box.right(), view.height + 2)
        self._label(painter, foot, (1, -1), "↖ enlarged below", self.theme.muted)
        self._draw_bounds(painter, view, proof)
        painter.setPen(pen(self.theme.ink, 1.3))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(box)


class RunChart(BoundsChart):
    def __init__(self) -> None:
        super().__init__("The run between the two bounds")
        self.rows = np.empty((0, 3))
        """The values of k, w·w* and ‖w‖ up to the cursor."""
        self._ending = ""
        self.name_axes("updates k", "")

    def show_run(self, proof: Proof, rows: Floats, ending: str, updates_in_sight: float) -> None:
        self.proof, self.rows, self._ending = proof, rows, ending
        self._fit_to(proof, updates_in_sight, below=0.14, above=0.2)
        self.refresh()

    def clear_run(self) -> None:
        self.proof = None
        self.refresh()

    def draw(self, painter: QPainter, view: Viewport) -> None:
        if (proof := self.proof) is None:
            return
        theme, words, close_up = self.theme, ProofWords(proof), proof.crossing >= view.right
        ceiling, floor = self._draw_bounds(painter, view, proof)
        # Each bound is named on its outer side, where the run cannot be.
        self._label(
            painter, _above(painter, ceiling, words.ceiling), (-1, -1), words.ceiling, theme.wrong
        )
        self._label(
            painter, QPointF(*floor[48 if close_up else 58]), (1, 1), words.floor, theme.accent
        )
        paths = [view.pixels(self.rows[:, 0], self.rows[:, column]) for column in (2, 1)]
        tips = np.array([path[-1] for path in paths])
        if self._ending:
            # A close-up has room over its curve, and the whole picture under its line.
            x, y = tips[0, 0], 0.0 if close_up else view.height
            painter.setPen(pen(theme.ink, 1.2, opacity=0.6))
            painter.drawLine(QPointF(*tips[0]), QPointF(x, y))
            side = (1 if x < view.width / 2 else -1), (1 if close_up else -1)
            self._label(painter, QPointF(x, y), side, self._ending, theme.ink)
        colours = theme.wrong, theme.accent
        # The tips differ in size, as they meet where w points the way of w*.
        for path, colour, radius in zip(paths, colours, (5.5, 4), strict=True):
            # Most of a long path lies within a pixel of the place before.
            apart = path[np.diff(path.round(), axis=0, append=np.inf).any(axis=1)]
            draw_path(painter, apart, pen(colour, 2))
            if 1 / view.per_pixel[0] >= _PIXELS_PER_DOT:
                stamp(painter, Marker(0, 2, colour, colour, 1), path)
            stamp(painter, Marker(0, radius, colour, theme.paper, 1), path[-1:])
        spread = max(painter.fontMetrics().height() + 3 - (tips[1, 1] - tips[0, 1]), 0) / 2
        names = (words.length, -spread), (words.along, spread)
        for (name, shift), colour, (x, y) in zip(names, colours, tips, strict=True):
            self._label(painter, QPointF(x + 5, y + shift), (1, 0), name, colour)


def _above(painter: QPainter, ceiling: Floats, text: str) -> QPointF:
    """Find a place on the curve with room for the text to its left."""
    fits = int(np.searchsorted(ceiling[:, 0], text_size(painter, text).width() + 2))
    return QPointF(*ceiling[min(max(fits, 44), len(ceiling) - 1)])
