"""Weight space: the path of the weights, among the `Solutions` or down a loss in a `Descent`."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from perceptron_gui.base.arrays import Floats
from perceptron_gui.base.errors import Progress
from perceptron_gui.geometry.regions import clip, convex_hull, rectangle
from perceptron_gui.learning.model import Model
from perceptron_gui.plots.charts.descent import Descent, bias_text
from perceptron_gui.plots.charts.panes import FittingChart, shown_visit
from perceptron_gui.plots.kinds import drawing_for
from perceptron_gui.plots.paint.markers import Marker, stamp_one
from perceptron_gui.plots.paint.strokes import Key, draw_path, draw_sentence, fill_rings
from perceptron_gui.plots.paint.theme import Theme, pen
from perceptron_gui.plots.paint.viewport import Viewport, span
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.sampling import weight_path
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.job import Latest
from perceptron_gui.session.session import Session
from perceptron_gui.text.numbers import show

_BY_ANOTHER_RULE = "One neuron’s loss is drawn for the rules Adaline and Logistic."
_MOST_UPDATES = 2000
_LONGEST_TRAIL = 150
_MOST_LINES = 40
_LEAST_AREA = 1e-6
"""A region of fewer square pixels is what rounding leaves of a line, on which points only tie."""


class Solutions:
    """A run's first weights, bias first, and the hull of each class's points.

    For a rule without a loss, each point is a constraint that the path must meet.
    """

    diverges = False
    margin = 0.35
    """The room around the path, as a share of its extent."""

    def __init__(self, run: Run, progress: Progress) -> None:
        self.hulls = [convex_hull(run.data.points[run.data.labels == label]) for label in (0, 1)]
        self.path = weight_path(run, _MOST_UPDATES, progress)[:, 0]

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


def weight_space_obstacle(frame: Frame) -> str:
    model = frame.model
    settings = model.settings
    if reason := drawing_for(model).no_weight_space:
        return _BY_ANOTHER_RULE if model.is_linear else reason
    if settings.has_squared_loss and settings.named_rule.activation != "linear":
        return "A sigmoid’s squared error may have several dips, so its contours are not drawn."
    features, plain = len(model.features), model.outputs == 1 and model.is_flat
    if not model.settings.named_rule.has_loss:
        needs = "Weight space is drawn for two features and two classes, with one set of weights."
        return "" if plain and features == 2 else needs
    if plain and (features == 2 or (features == 1 and model.settings.bias)):
        return ""
    outputs = "one target" if model.targets else "two classes"
    return f"The loss is drawn for {outputs}, with two plain features or with one and the bias."


class WeightSpace(FittingChart):
    def __init__(self, parent: QWidget, session: Session) -> None:
        self._in_sight: Floats | None = None
        super().__init__(parent, "Weight space")
        self.survey: Latest[Descent | Solutions] = Latest(self)
        """What is known of the whole run, which is worked out in the background."""
        self.survey.finished.connect(self._fit)
        self._playback = session.playback
        self._run: Run | None = None
        self._keys: list[Key] = []
        self.x_axis.gap = self.y_axis.gap = 45
        session.playback.frame_changed.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._follow()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self._frame_equally()

    def set_look(self, theme: Theme, magnification: float = 1.0) -> None:
        super().set_look(theme, magnification)
        self._frame_equally()

    def legend(self) -> list[Key]:
        return self._keys

    def draw(self, painter: QPainter, view: Viewport) -> None:
        frame, self._keys = self._playback.frame, []
        if obstacle := weight_space_obstacle(frame):
            draw_sentence(painter, view.rect, obstacle, self.theme.muted)
        elif survey := self.survey.result_for(frame.run):
            self._keys = survey.draw(painter, view, frame, self.theme)

    def _follow(self) -> None:
        if not self.isVisible():
            return
        frame = self._playback.frame
        if frame.run is not self._run:
            self._begin(frame)
        elif (survey := self.survey.result) and not survey.diverges:
            here = self.view.point(*survey.place_of(frame.model))
            if not self.view.rect.contains(here):
                self._fit()
        self.refresh()

    def _begin(self, frame: Frame) -> None:
        self._run, has_loss = frame.run, frame.model.settings.named_rule.has_loss
        applies = not weight_space_obstacle(frame)
        self.x_axis.setVisible(applies)
        self.y_axis.setVisible(applies)
        x, y = _axis_names(frame.model) if applies else ("", "")
        self.name_axes(x, y, ticked=applies)
        work = partial(Descent if has_loss else Solutions, frame.run)
        self.survey.follow(frame.run, work, applies and bool(len(frame.run.data) or not has_loss))

    def _fit(self) -> None:
        frame = self._playback.frame
        if (survey := self.survey.result_for(frame.run)) is None:
            return
        places = survey.places_to_show()
        if not survey.diverges:
            places = np.vstack([places, survey.place_of(frame.model)])
        # Both axes get one length, as a weight that never moves has no range of its own.
        low, high = places.min(axis=0), places.max(axis=0)
        widest = int((high - low).argmax())
        room = max(low[widest] - span(places[:, widest], survey.margin)[0], 1e-150)
        self._in_sight = np.array([low - room, high + room])
        self._frame_equally()
        self.refresh()

    def _frame_equally(self) -> None:
        if self._in_sight is None:
            return
        view, (low, high) = self.view, self._in_sight
        per_pixel = float(((high - low) / (view.width, view.height)).max())
        left, bottom = (low + high - per_pixel * np.array([view.width, view.height])) / 2
        right, top = left + per_pixel * view.width, bottom + per_pixel * view.height
        self.set_bounds((left, right, bottom, top), equal_scales=True)


def _axis_names(model: Model) -> tuple[str, str]:
    settings, symbols = model.settings, model.settings.symbols
    units = "standardized " if settings.standardize and model.settings.named_rule.has_loss else ""
    names = [f"weight of {units}{symbols.feature(name)}" for name in model.features]
    names.insert(0, "bias" if settings.bias_input == 1 else "weight of the bias input")
    if not symbols.is_standard:
        names = [*map("{}: {}".format, symbols.weight_names(len(model.features)), names)]
    return names[1], names[2 if len(names) == 3 else 0]
