"""Colour that deepens with the score or the probability, for rules that learn from those."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtGui import QImage, QPainter, QPainterStateGuard

from perceptron_gui.base.arrays import Floats, Indices
from perceptron_gui.geometry.regions import two_highest
from perceptron_gui.learning.model import Model
from perceptron_gui.plots.paint.strokes import Key, Ramp
from perceptron_gui.plots.paint.theme import Theme, tint
from perceptron_gui.plots.paint.viewport import Viewport
from perceptron_gui.text.names import short_names

_PALEST, _DEEPEST = 0.03, 0.23
"""The range of opacities. If it went deeper, a class's points would sink into their own colour."""
_MOST_LETTERS = 14


@dataclass(frozen=True, slots=True, eq=False)
class Shading:
    """The class that wins at each node of the grid, and its lead from 0 to 1."""

    winners: Indices
    depths: Floats


def is_shaded(model: Model) -> bool:
    return model.settings.named_rule.activation != "step"


def shading_of(model: Model, scores: Floats) -> Shading:
    """Shade a grid of scores for each class.

    Every boundary is at depth 0, so there are no seams.
    """
    top, second = two_highest(scores)
    if not model.has_probabilities:
        # The targets are ±1, so one class's target is 2 above another's.
        depths = np.minimum((top - second) / min(model.outputs, 2), 1.0)
    elif model.outputs == 1:
        depths = np.tanh((top - second) / 2)  # This is σ(z) − σ(−z).
    else:
        # As in `Model.probabilities`, a shift keeps far negative scores from vanishing.
        shifted = np.moveaxis(scores - np.minimum(top + 50, 0), 0, -1)
        shares = np.moveaxis(model.outputs_of(shifted), -1, 0)
        depths = np.subtract(*two_highest(shares)) / shares.sum(axis=0)
    return Shading(scores.argmax(axis=0), depths)


def draw_shading(painter: QPainter, view: Viewport, shading: Shading, colours: list[str]) -> None:
    """Draw the shading as a small image, stretched smoothly, which also keeps an SVG small."""
    opacities = (255 * (_PALEST + (_DEEPEST - _PALEST) * shading.depths)).astype(np.uint32)
    clear = np.array([tint(colour, 0.0).rgba() for colour in colours], np.uint32)
    pixels = np.ascontiguousarray(clear[shading.winners] | opacities << 24)
    rows, columns = pixels.shape
    image = QImage(pixels.data, columns, rows, QImage.Format.Format_ARGB32)
    # Nodes are the middles of the image's pixels, and the outermost lie on the frame.
    across, down = view.width / (columns - 1) / 2, view.height / (rows - 1) / 2
    with QPainterStateGuard(painter):
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(view.rect.adjusted(-across, -down, across, down), image)


def shading_key(model: Model, colours: list[str], theme: Theme) -> Key:
    if model.outputs > 1:
        what = "probability" if model.has_probabilities else "score"
        return Key(f"stronger colour: clearer lead in {what}", Ramp((theme.paper, theme.muted)))
    ramp = Ramp((colours[0], theme.paper, colours[1]))
    if model.has_probabilities:
        return Key(f"probability of class {short_names(model.classes, _MOST_LETTERS)[1]}", ramp)
    return Key(f"score {model.settings.symbols.score}, from −1 to +1", ramp)
