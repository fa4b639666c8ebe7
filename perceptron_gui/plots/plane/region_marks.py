"""The regions' colours and shading, and the rim and names of the wheel."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter, QPainterPath, QPainterStateGuard

from perceptron_gui.base.arrays import Floats, Indices
from perceptron_gui.document.scene import Bounds
from perceptron_gui.geometry.regions import Partition, two_highest
from perceptron_gui.geometry.wheel import HUB, sector_angle
from perceptron_gui.learning.model import Model
from perceptron_gui.plots.paint.strokes import (
    Key,
    draw_polyline,
    draw_text,
    fill_rings,
    text_size,
)
from perceptron_gui.plots.paint.theme import pen, tint
from perceptron_gui.plots.plane.painting import Painting
from perceptron_gui.plots.plane.surface import Surface
from perceptron_gui.text.names import short_names

_PALEST, _DEEPEST = 0.03, 0.23
"""The range of opacities. If it went deeper, a class's points would sink into their own colour."""
_RIM = 1.04
"""The radius of the rim, which clears the markers of the outermost points."""

_MOST_LEVEL_NAMES = 16
_MOST_LETTERS = 12
_RIM_CORNERS = 128


@dataclass(frozen=True, slots=True, eq=False)
class Shading:
    """The class that wins at each node of the grid, and its lead from 0 to 1."""

    winners: Indices
    depths: Floats


def shading_of(model: Model, scores: Floats) -> Shading:
    """Shade a grid of scores for each class. Every boundary is at depth 0, so no seam shows."""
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


def draw_regions(on: Painting, surface: Surface, parts: Partition) -> None:
    """Colour the regions, more deeply with the score for a rule that learns from that."""
    model = on.frame.model
    is_shaded = model.settings.named_rule.activation != "step"
    # The decision view of several outputs lacks the scores for shading.
    has_scores = not on.picture.decision_view or model.outputs == 1
    if is_shaded and has_scores and (scores := surface.values).any():
        shading = shading_of(model, scores)
        opacities = _PALEST + (_DEEPEST - _PALEST) * shading.depths
        draw_shading(on, on.colours, shading.winners, opacities)
        on.lasting.append(_shading_key(on))
        return
    if is_shaded and model.is_blank:
        on.expected.append(_shading_key(on))
    for colour, rings in zip(on.colours, parts.regions, strict=True):
        fill_rings(on.painter, rings, colour, 0.13)


def draw_shading(on: Painting, colours: Sequence[str], chosen: Indices, opacities: Floats) -> None:
    """Draw the shading as a small image, stretched smoothly, which also keeps an SVG small."""
    painter, view = on.painter, on.view
    clear = np.array([tint(colour, 0.0).rgba() for colour in colours], np.uint32)
    pixels = np.ascontiguousarray(clear[chosen] | (255 * opacities).astype(np.uint32) << 24)
    rows, columns = pixels.shape
    image = QImage(pixels.data, columns, rows, QImage.Format.Format_ARGB32)
    # Nodes are the middles of the image's pixels, and the outermost lie on the frame.
    across, down = view.width / (columns - 1) / 2, view.height / (rows - 1) / 2
    with QPainterStateGuard(painter):
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(view.rect.adjusted(-across, -down, across, down), image)


def _shading_key(on: Painting) -> Key:
    model, colours, theme = on.frame.model, on.colours, on.theme
    if model.outputs > 1:
        what = "probability" if model.has_probabilities else "score"
        return Key(f"stronger colour: clearer lead in {what}", (theme.paper, theme.muted))
    ramp = colours[0], theme.paper, colours[1]
    if model.has_probabilities:
        return Key(f"probability of class {short_names(model.classes, 14)[1]}", ramp)
    return Key(f"score {model.settings.symbols.score}, from −1 to +1", ramp)


def wheel_bounds(classes: tuple[str, ...]) -> Bounds:
    """Return ranges that hold the wheel and the names around it."""
    letters = max(map(len, short_names(classes, _MOST_LETTERS)))
    across = _RIM + max(0.08 + 0.045 * letters, 0.14)
    down = across if len(classes) > _MOST_LEVEL_NAMES else _RIM + 0.19
    return -across, across, -down, down


def draw_rim(on: Painting) -> None:
    """Draw the rim and the hub over the sectors, leaving a ring of them in sight."""
    painter, view, classes = on.painter, on.view, on.frame.project.data.classes
    centre, paper = view.point(0, 0), QPainterPath()
    paper.addRect(view.rect.adjusted(-2, -2, 2, 2))
    for radius in (_RIM, HUB / 2):
        paper.addEllipse(QRectF(view.point(-radius, radius), view.point(radius, -radius)))
    painter.fillPath(paper, tint(on.theme.paper))
    corners = 2 * math.ceil(_RIM_CORNERS / len(classes) / 2)
    places = np.arange(len(classes))[:, None] + np.linspace(-0.5, 0.5, corners + 1)
    angles = sector_angle(places.ravel(), len(classes))
    arcs = view.pixels(_RIM * np.cos(angles), _RIM * np.sin(angles)).reshape(*places.shape, 2)
    names = short_names(classes, _MOST_LETTERS)
    for name, colour, arc in zip(names, on.colours, arcs, strict=True):
        draw_polyline(painter, arc, pen(colour, 3))
        middle = QPointF(*arc[corners // 2])
        outward = math.atan2((middle - centre).y(), (middle - centre).x())
        half, x, y = text_size(painter, name) / 2, math.cos(outward), math.sin(outward)
        with QPainterStateGuard(painter):
            painter.translate(middle)
            if len(classes) > _MOST_LEVEL_NAMES:  # Spokes on the left turn over, to stay upright.
                painter.rotate(math.degrees(outward) + (180 if x < 0 else 0))
                x, y = math.copysign(1, x), 0.0
            x, y = (min(max(2 * way, -1), 1) for way in (x, y))
            beside = QPointF(x * (half.width() + 3), y * (half.height() + 3))
            box = QRectF(beside - QPointF(half.width(), half.height()), half * 2)
            if len(classes) <= _MOST_LEVEL_NAMES and view.rect.contains(middle):
                # A small wheel leaves less room than a line of text above and below it.
                box.moveTop(
                    min(max(box.top(), -middle.y()), view.height - middle.y() - box.height())
                )
            draw_text(painter, box, name, on.theme.ink)
