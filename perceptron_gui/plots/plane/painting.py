"""What the marks of the plane are drawn on, with each label in the clearest place for it."""

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from perceptron_gui.base.arrays import Floats
from perceptron_gui.geometry.regions import places_along
from perceptron_gui.plots.paint.strokes import Key, draw_label, text_size
from perceptron_gui.plots.plane.marks import Marks
from perceptron_gui.plots.plane.placement import Placement
from perceptron_gui.plots.plane.scatter import Scatter

_AROUND = np.array([(1, -1), (-1, -1), (1, 1), (-1, 1), (0, -1), (0, 1), (1, 0), (-1, 0)])
_ALONG = 0.55, 0.75, 0.35, 0.9, 0.2


class Painting:
    """One painting of the plane: what it is drawn from, and the keys and labels that it has so far.

    Labels stay in view and off the current point, and avoid each other. The legend has the
    `lasting` keys of a run first, so that they keep their places, and then the `passing` ones.
    """

    def __init__(
        self, painter: QPainter, placed: Placement, scatter: Scatter, marks: Marks
    ) -> None:
        self.painter, self.scatter, self.marks = painter, scatter, marks
        self.picture, self.features = placed.picture, placed.features
        self.frame, self.view, self.theme = placed.picture.frame, scatter.view, scatter.theme
        self.colours = [self.theme.class_colour(style) for style in self.frame.project.styles]
        self.lasting: list[Key] = []
        self.passing: list[Key] = []
        self.expected: list[Key] = []
        """The stand-ins that keep room for the passing keys. They are the same at every step."""
        rows = np.array([] if marks.current_row is None else [marks.current_row], np.intp)
        self.current = scatter.pixels(rows)
        self.current_reach = scatter.ring_radius * scatter.scales(rows).max(initial=1.0) + 9
        self._markers = scatter.pixels(scatter.marker_rows)
        self._taken = np.empty((0, 4))
        """The middle and half the size of each label so far."""
        self._on_lines = np.empty((0, 2))

    def keep_off(self, edges: Floats) -> None:
        """Make later labels avoid some edges, given as rows of (x₁, y₁, x₂, y₂)."""
        self._on_lines = np.vstack([self._on_lines, places_along(edges, 60)])

    def beside(self, tail: QPointF, tip: QPointF, text: str, colour: str, side: float = 1) -> None:
        """Put a label along a line, preferably on the given `side` of it."""
        start, along = np.array(tail.toTuple()), np.array((tip - tail).toTuple())
        if (length := np.hypot(*along)) < 1:
            return
        half, normal = self.half(text), side * along[::-1] * (-1, 1) / length
        aside = normal * (np.abs(normal) @ half + 3)
        # Of a very long line, only the part near its tip may be in view.
        back = along * min(1, min(self.view.width, self.view.height) / 1.5 / length)
        feet = start + along - np.outer(1 - np.array(_ALONG), back)
        # A short line in a crowd needs some places further off.
        nearby = [self.around(start + along, half, 8), self.around(feet[0], half, 22)]
        self.put(text, colour, np.vstack([feet + aside, feet - aside, *nearby]))

    def put(self, text: str, colour: str, spots: Floats) -> None:
        if (chosen := self.clearest(spots, self.half(text))) is not None:
            draw_label(self.painter, QPointF(*chosen), text, colour, self.theme)

    def half(self, text: str) -> Floats:
        size = text_size(self.painter, text)
        return np.array([size.width() / 2, size.height() / 2])

    @staticmethod
    def around(at: Floats, half: Floats, away: float) -> Floats:
        """Return the middles of eight boxes that clear a circle of radius `away`."""
        return np.asarray(at + _AROUND * (half + away / np.hypot(*_AROUND.T)[:, None]))

    def clearest(self, spots: Floats, half: Floats) -> Floats | None:
        """Take the best of the spots, which are in order of preference."""
        within = np.clip(spots, half + 1, (self.view.width, self.view.height) - half - 1)

        def covered(places: Floats, reach: Floats | float) -> Floats:
            gaps = np.abs(within[:, None] - places) - half
            return np.asarray((gaps < reach).all(axis=2).sum(axis=1), np.float64)

        costs = 3 * covered(self._markers, self.scatter.ring_radius)
        costs += 20 * covered(self._taken[:, :2], self._taken[:, 2:])
        costs += np.abs(within - spots).sum(axis=1) / 10 + np.arange(len(spots)) / 8
        costs += np.minimum(covered(self._on_lines, 1.0), 5)
        for point in self.current:
            gaps = np.maximum(np.abs(within - point) - half, 0)
            costs[np.hypot(*gaps.T) < self.current_reach - 1] = np.inf
        if not np.isfinite(costs[best := int(costs.argmin())]):
            return None
        self._taken = np.vstack([self._taken, [*within[best], *half]])
        return np.asarray(within[best])
