"""Weight space for a rule without a loss: each point is a constraint that the path must meet."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from perceptron_gui.base.arrays import Floats
from perceptron_gui.base.errors import Progress
from perceptron_gui.geometry.regions import clip, convex_hull, rectangle
from perceptron_gui.learning.model import Model
from perceptron_gui.plots.charts.descent import bias_text
from perceptron_gui.plots.charts.panes import shown_visit
from perceptron_gui.plots.paint.markers import Marker, stamp_one
from perceptron_gui.plots.paint.strokes import Key, draw_path, fill_rings
from perceptron_gui.plots.paint.theme import Theme, pen
from perceptron_gui.plots.paint.viewport import Viewport
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.sampling import weight_path
from perceptron_gui.session.frame import Frame
from perceptron_gui.text.numbers import show

_MOST_UPDATES = 2000
_LONGEST_TRAIL = 150
_MOST_LINES = 40
_LEAST_AREA = 1e-6
"""A region of fewer square pixels is what rounding leaves of a line, on which points only tie."""


@dataclass(frozen=True, slots=True, eq=False)
class Solutions:
    """A run's first weights, bias first, and the hull of each class's points."""

    path: Floats
    hulls: list[Floats]
    diverges: ClassVar = False
    margin: ClassVar = 0.35
    """The room around the path, as a share of its extent."""

    @classmethod
    def of(cls, run: Run, progress: Progress) -> Self:
        hulls = [convex_hull(run.data.points[run.data.labels == label]) for label in (0, 1)]
        return cls(weight_path(run, _MOST_UPDATES, progress)[:, 0], hulls)

    def place_of(self, model: Model) -> Floats:
        return np.asarray(model.weights[0])

    def places_to_show(self) -> Floats:
        return np.vstack([np.zeros(2), self.path[:, 1:]])

    def draw(self, painter: QPainter, view: Viewport, frame: Frame, theme: Theme) -> list[Key]:
        """Draw the slice at the frame's bias, and return its keys."""
        model = frame.model
        bias, *weights = model.matrix[0].tolist()
        region = solutions(self.hulls, bias, view, model.settings.margin)
        keys = [Key(_caption(model)), Key("no solution in view")]
        if _area(region) > _LEAST_AREA and not self._fails_at_origin(model):
            fill_rings(painter, [region], theme.good, 0.3)
            keys[1] = Key("solutions", Marker(1, 5, theme.good, theme.paper, 1))
        self._draw_constraints(painter, view, frame, theme)
        if frame.updates < len(self.path):
            trail = self.path[max(0, frame.updates - _LONGEST_TRAIL) : frame.updates + 1]
            pixels = view.pixels(trail[:, 1], trail[:, 2])
            draw_path(painter, pixels, pen(theme.ink, 1.5, opacity=0.7))
        else:
            keys.append(Key(f"no path past {_MOST_UPDATES:,} updates"))
        stamp_one(painter, Marker(0, 5, theme.ink, theme.paper, 1.5), view.point(*weights))
        return keys

    def _fails_at_origin(self, model: Model) -> bool:
        """Tell whether a point at the origin, which always scores the bias, loses a tie."""
        settings, bias = model.settings, model.matrix[0, 0]
        for target, hull in zip((-1, 1), self.hulls, strict=True):
            if target * bias == settings.margin and not hull.any(axis=1).all():
                wins_tie = settings.tie_is_positive == (target == 1)
                if settings.margin or settings.tie_is_mistake or not wins_tie:
                    return True
        return False

    def _draw_constraints(
        self, painter: QPainter, view: Viewport, frame: Frame, theme: Theme
    ) -> None:
        data, visit, margin = frame.run.data, shown_visit(frame), frame.model.settings.margin
        # A point stops causing updates once its score is past the margin, on its own side.
        biases = [frame.model.bias[0] - target * margin for target in (-1, 1)]
        colours = [theme.class_colour(style) for style in frame.project.styles]
        for label, hull in enumerate(self.hulls):
            points = data.points[data.labels == label] if len(data) <= _MOST_LINES else hull
            painter.setPen(pen(colours[label], 1, opacity=0.55))
            for line in _constraints(points[:_MOST_LINES], biases[label], view):
                _draw_line(painter, view, line)
        if visit:
            painter.setPen(pen(colours[visit.truth], 3))
            [line] = _constraints(data.points[[visit.point]], biases[visit.truth], view)
            _draw_line(painter, view, line)


def solutions(hulls: list[Floats], bias: float, view: Viewport, margin: float = 0.0) -> Floats:
    """Return the polygon, in pixels, of the (w₁, w₂) that get both classes' hulls right."""
    region = rectangle(view.width, view.height)
    for target, hull in zip((-1, 1), hulls, strict=True):
        for line in (target * _constraints(hull, bias - target * margin, view)).tolist():
            region = clip(region, *line)
    return np.array(region).reshape(-1, 2)


def _area(corners: Floats) -> float:
    x, y = corners.T
    return abs(float(x @ np.roll(y, 1) - y @ np.roll(x, 1))) / 2


def _caption(model: Model) -> str:
    """Say what is held fixed, as the Weights panel and the settings have it."""
    settings = model.settings
    bias = bias_text(settings, show(model.learnt[0][0, 0], 4))
    held = f"Slice at {bias}" if settings.bias else "No bias"
    return f"{held}, threshold {show(settings.threshold, 4)}" if settings.threshold else held


def _constraints(points: Floats, bias: float, view: Viewport) -> Floats:
    """Return each point's score as a function of the pixel that stands for (w₁, w₂)."""
    scores = np.column_stack([np.full(len(points), bias), points, np.zeros((len(points), 3))])
    return view.scores(scores)[:, :3]


def _draw_line(painter: QPainter, view: Viewport, line: Floats) -> None:
    if size := float(np.hypot(*line[1:])):
        constant, per_x, per_y = (line / size).tolist()
        reach = view.width + view.height
        if abs(constant) < reach:
            foot, along = QPointF(per_x, per_y) * -constant, QPointF(-per_y, per_x) * reach
            painter.drawLine(foot - along, foot + along)
