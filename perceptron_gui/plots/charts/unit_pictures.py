"""Each unit's small picture: a map of its output over the plane, or its curve over one input."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from perceptron_gui.base.arrays import Floats
from perceptron_gui.data.dataset import sample_of
from perceptron_gui.geometry.grid_scores import grid_layers
from perceptron_gui.learning.model import Model
from perceptron_gui.plots.paint.markers import Marker, class_marker, ring, stamp
from perceptron_gui.plots.paint.strokes import draw_polyline
from perceptron_gui.plots.paint.theme import Theme, pen, tint
from perceptron_gui.plots.paint.unit_maps import activation_of, map_image, output_range
from perceptron_gui.plots.paint.viewport import Viewport, span
from perceptron_gui.plots.picture import feature_plane
from perceptron_gui.plots.plane.value_scale import ValueScale
from perceptron_gui.session.frame import Frame

_MOST_FEATURES = 8
_NODES, _FEW_NODES = 32, 14
_MOST_WEIGHTS_IN_DETAIL = 30_000
_MOST_POINTS, _LEAST_SIDE_WITH_POINTS = 8, 44


def has_pictures(model: Model) -> bool:
    """Tell whether a slice says anything of a unit. Through very many features it does not."""
    return len(model.features) <= _MOST_FEATURES


class UnitPictures:
    """The outputs of all units over `view`, which is around the points. Others are at their means.

    `responses` has a grid for each layer, indexed by unit, row from the top, and column.
    """

    @np.errstate(all="ignore")
    def __init__(self, frame: Frame, theme: Theme) -> None:
        self._frame, self._theme, model = frame, theme, frame.model
        self._shares: dict[bytes, Floats] = {}
        self.are_curves = len(frame.project.shown_axes) == 1
        x, y = self._places(sample_of(frame.run.data.points))
        margin = 0.3 if len(x) <= _MOST_POINTS else 0.08
        is_large = sum(layer.size for layer in model.layers) > _MOST_WEIGHTS_IN_DETAIL
        nodes = _FEW_NODES if is_large and not self.are_curves else _NODES
        self.view = view = Viewport(*span(x, margin), *span(y, margin), nodes, nodes)
        middles, (dx, dy) = np.arange(nodes) + 0.5, view.per_pixel
        x, y = view.left + middles * dx, view.top + middles[: 1 if self.are_curves else None] * dy
        *hidden, scores = grid_layers(model, plane := feature_plane(frame.project), x, y)
        targets = range(len(model.targets))
        self._scales = [ValueScale.of(replace(plane, target=target)) for target in targets]
        self.responses = [*map(np.nan_to_num, (*hidden, model.outputs_of(scores.T).T))]

    @np.errstate(all="ignore")
    def draw(
        self, painter: QPainter, square: QRectF, layer: int, unit: int, point: Floats | None
    ) -> None:
        """Draw a unit's picture, with a ring where the current `point` lies."""
        theme, response, model = self._theme, self.responses[layer][unit], self._frame.model
        low, high = output_range(response, activation_of(model, layer))
        colours = colours_of(self._frame, layer, unit, theme)
        if model.targets and layer == len(model.hidden_layers) and not self.are_curves:
            scale = self._scales[unit]  # These are the plane's own colours.
            low, high, colours = scale.low, scale.high, (theme.classes[0], theme.classes[1])
        shares = (response - low) / (high - low)
        if self.are_curves:
            self._draw_curve(painter, square, shares[0], colours[1], point)
        else:
            painter.drawImage(square, map_image(shares, *colours, theme.paper))
            self._draw_points(painter, square, point)
        painter.setPen(pen(theme.muted))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(square, 2, 2)

    def _places(self, points: Floats) -> tuple[Floats, Floats]:
        first, *second = self._frame.project.shown_axes
        return points[:, first], points[:, second[0]] if second else np.zeros(len(points))

    def _pixels(self, square: QRectF, points: Floats) -> Floats:
        # Every unit's picture marks the same points, so their places are worked out once.
        if (key := points.tobytes()) not in self._shares:
            view = replace(self.view, width=1, height=1)
            self._shares[key] = view.pixels(*self._places(points)).clip(0, 1)
        return np.asarray(self._shares[key] * square.width() + (square.left(), square.top()))

    def _draw_curve(
        self, painter: QPainter, square: QRectF, shares: Floats, colour: str, point: Floats | None
    ) -> None:
        x = square.left() + square.width() * (np.arange(len(shares)) + 0.5) / len(shares)
        y = square.bottom() - square.height() * (0.12 + 0.76 * np.fmin(np.fmax(shares, 0), 1))
        painter.fillRect(square, tint(self._theme.paper))
        draw_polyline(painter, np.column_stack([x, y]), pen(colour, 2))
        if point is not None:
            across = self._pixels(square, point[None])[:, 0]
            at = np.column_stack([across, np.interp(across, x, y)])
            stamp(painter, ring(self._theme.ink, 3, 1.3), at)

    def _draw_points(self, painter: QPainter, square: QRectF, point: Floats | None) -> None:
        theme, data = self._theme, self._frame.run.data
        marked = len(data) <= _MOST_POINTS and square.width() >= _LEAST_SIDE_WITH_POINTS
        for label, style in enumerate(self._frame.project.styles if marked else ()):
            marker = replace(class_marker(style, theme, 3.6), outline_width=1)
            marker = Marker(0, 3, theme.ink, theme.paper, 1) if data.targets else marker
            stamp(painter, marker, self._pixels(square, data.points[data.labels == label]))
        if point is not None:
            current = ring(theme.ink, 7 if marked else 3, 1.3)
            stamp(painter, current, self._pixels(square, point[None]))


def colours_of(frame: Frame, layer: int, unit: int, theme: Theme) -> tuple[str, str]:
    """Return the colours of a unit's lowest output and of its highest."""
    model, colours = frame.model, [*map(theme.class_colour, frame.project.styles)]
    if layer < len(model.hidden_layers) or model.targets:
        return theme.paper, theme.pins[0]
    return (theme.paper, colours[unit]) if model.outputs > 1 else (colours[0], colours[1])
