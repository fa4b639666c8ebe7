"""Where each hidden unit's sum is 0, and a clear place for its name."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from perceptron_gui.base.arrays import Floats
from perceptron_gui.geometry.projection import FeaturePlane
from perceptron_gui.geometry.regions import sides
from perceptron_gui.learning.model import Model
from perceptron_gui.plots.paint.strokes import Key, draw_label, draw_segments
from perceptron_gui.plots.paint.theme import Theme, pen
from perceptron_gui.plots.paint.viewport import Viewport
from perceptron_gui.text.markup import subscript

_ROOM = 20.0
"""From the middle of a name to the frame, to a point or to another name."""
_SPOTS = np.linspace(0, 1, 49)[:, None]


@dataclass(frozen=True, slots=True, eq=False)
class HiddenLine:
    """In pixels. `ends` is (x₁, y₁, x₂, y₂), and the name is left out where it has no room."""

    name: str
    ends: Floats
    named_at: Floats | None


def hidden_lines(
    model: Model, plane: FeaturePlane, view: Viewport, markers: Floats
) -> list[HiddenLine]:
    """Of the units whose lines are in view. Names keep clear of the `markers`."""
    lines, taken = [], markers
    for unit, sums in enumerate(view.scores(plane.polynomials(model.layers[0], "none")), start=1):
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
    # From the lower right, so that a name stays put as its line wavers.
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
