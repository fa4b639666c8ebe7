"""The lines on which neurons and hidden units change their answers, and the undecided band."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from perceptron_gui.base.arrays import Floats
from perceptron_gui.geometry.projection import FeaturePlane
from perceptron_gui.geometry.regions import sides, uphill_marks
from perceptron_gui.plots.paint.strokes import (
    Key,
    draw_arrow,
    draw_edges,
    draw_label,
    draw_segments,
    fill_rings,
)
from perceptron_gui.plots.paint.theme import Theme, pen
from perceptron_gui.plots.paint.viewport import Viewport
from perceptron_gui.plots.plane.surface import Surface
from perceptron_gui.text.markup import subscript

_ARROW_SPACING = 170.0
_ARROW_LENGTH = 15.0
_ROOM = 20.0
"""The least distance from the middle of a name to the frame, to a point or to another name."""
_SPOTS = np.linspace(0, 1, 49)[:, None]


def draw_neuron_line(painter: QPainter, view: Viewport, score: Floats, colour: str) -> None:
    """Draw where `score`, a polynomial in pixels, is 0, with arrows to its positive side."""
    edges, stroke = sides(score, view.width, view.height).borders, pen(colour, 1.6)
    draw_edges(painter, edges, stroke)
    for foot, way in zip(*uphill_marks(score, edges, _ARROW_SPACING), strict=True):
        draw_arrow(painter, QPointF(*foot), QPointF(*foot + way * _ARROW_LENGTH), stroke, head=7)


def draw_band(painter: QPainter, surface: Surface, margin: float, colour: str) -> None:
    low, high = surface.sides(-margin), surface.sides(margin)
    # What lies above both edges is inside two rings, and so is left unfilled.
    fill_rings(painter, [*low.regions[1], *high.regions[1]], colour, 0.16)
    for edge in (low, high):
        draw_edges(painter, edge.borders, pen(colour, 1, opacity=0.3))


@dataclass(frozen=True, slots=True, eq=False)
class HiddenLine:
    """A hidden unit's line in pixels, as (x₁, y₁, x₂, y₂), and the place for its name if any."""

    name: str
    ends: Floats
    named_at: Floats | None


def hidden_lines(
    layer: Floats, plane: FeaturePlane, view: Viewport, markers: Floats
) -> list[HiddenLine]:
    """Find the lines of a layer's units that are in view. Names keep clear of the `markers`."""
    lines, taken = [], markers
    for unit, sums in enumerate(view.scores(plane.polynomials(layer, "none")), start=1):
        for ends in sides(sums, view.width, view.height).borders[:1]:
            if (spot := _clear_spot(ends, view, taken)) is not None:
                taken = np.vstack([taken, spot])
            lines.append(HiddenLine(f"h{subscript(unit)}", ends, spot))
    return lines


def draw_hidden_lines(painter: QPainter, lines: list[HiddenLine], theme: Theme) -> Key:
    stroke = pen(theme.muted, 1, opacity=0.8)
    draw_segments(painter, np.array([line.ends for line in lines]), stroke)
    return Key("hidden unit’s line", stroke)


def draw_hidden_names(painter: QPainter, lines: list[HiddenLine], theme: Theme) -> None:
    for line in lines:
        if line.named_at is not None:
            draw_label(painter, QPointF(*line.named_at), line.name, theme.ink, theme)


def _clear_spot(ends: Floats, view: Viewport, taken: Floats) -> Floats | None:
    # The search starts from the lower right, so that a name stays put as its line wavers.
    start, end = sorted(ends.reshape(2, 2), key=lambda corner: -corner @ (0.6, 1.0))
    spots = start + _SPOTS * (end - start)
    lowest = _ROOM * 0.7
    highest = np.array([view.width, view.height]) - _ROOM * 0.7
    for spot in spots[((spots > lowest) & (spots < highest)).all(axis=1)]:
        if not (
            (np.abs(taken[:, 0] - spot[0]) < _ROOM) & (np.abs(taken[:, 1] - spot[1]) < _ROOM)
        ).any():
            return np.asarray(spot)
    return None
