"""The plane: regions, boundaries and points."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from perceptron_gui.base.arrays import Floats
from perceptron_gui.document.scene import Bounds, Show, View
from perceptron_gui.geometry.projection import (
    DecisionPlane,
    FeaturePlane,
    PredictionPlane,
    Projection,
)
from perceptron_gui.geometry.regions import Partition, wedges
from perceptron_gui.geometry.wheel import Wheel, sector_scores
from perceptron_gui.learning.model import Model
from perceptron_gui.plots.kinds import surface_of
from perceptron_gui.plots.paint.chart import Chart
from perceptron_gui.plots.paint.markers import (
    Marker,
    class_marker,
    is_vector,
    ring,
    stamp_one,
    wrong_ring,
)
from perceptron_gui.plots.paint.strokes import Key, draw_edges, draw_label
from perceptron_gui.plots.paint.theme import pen
from perceptron_gui.plots.paint.viewport import Viewport, span
from perceptron_gui.plots.picture import Picture
from perceptron_gui.plots.plane import (
    fit_marks,
    line_marks,
    point_marks,
    region_marks,
    unit_marks,
    weight_marks,
)
from perceptron_gui.plots.plane.marks import Marks, has_hidden_lines
from perceptron_gui.plots.plane.painting import Painting
from perceptron_gui.plots.plane.placement import Placement
from perceptron_gui.plots.plane.scatter import Scatter
from perceptron_gui.plots.plane.surface import Polynomials, Surface
from perceptron_gui.plots.plane.value_scale import ValueScale
from perceptron_gui.text.numbers import show

_MOST_UNEQUAL = 4.0
"""Beyond this ratio of the features' ranges, equal scales would flatten the points."""
_LEAST_DEVIATIONS = 3.0
_MOST_LISTED_ON_WHEEL = 8
"""A legend of more classes would crowd out the wheel, whose rim names them anyway."""


def _about_zero(values: Floats) -> tuple[float, float]:
    largest = max(_LEAST_DEVIATIONS, *map(abs, span(values, 0.14)))
    return -largest, largest


def _holding(values: Floats, low: float, high: float, in_sight: float) -> tuple[float, float]:
    """Widen a range alike at both ends to hold the values, but not past what is `in_sight`."""
    middle = (low + high) / 2
    reach = float(np.abs(values - middle).max(initial=0))
    if reach <= high - middle:
        return low, high
    reach = min(1.05 * reach, in_sight / 2)
    return middle - reach, middle + reach


@lru_cache(maxsize=1)
def _sectors(classes: int, view: Viewport) -> Partition:
    return wedges(view.scores(sector_scores(classes)), view.width, view.height)


def _line_of(model: Model, plane: FeaturePlane, view: Viewport) -> Floats:
    if model.targets:
        return fit_marks.trace(model, plane, view)
    return surface_of(model, plane, view).divided().borders


def _wrong_key(on: Painting) -> Key:
    if on.scatter.is_dense and not is_vector(on.painter):
        return Key("wrong", (on.theme.wrong, on.theme.ink) * 3 + (on.theme.wrong,))
    return Key("wrong", wrong_ring(on.theme, 5.5, 2))


class Plane(Chart):
    """The chart that draws a `Picture`.

    Its legend also names the classes while `standalone`, and the step while `names_step`. An export
    needs those, while the window shows them elsewhere.
    """

    def __init__(self, parent: QWidget | None, picture: Picture, standalone: bool = False) -> None:
        super().__init__(parent, "The plane")
        self.placement = Placement.of(picture)
        self.standalone = self.names_step = standalone
        self._scatter: Scatter | None = None
        self._scattered: object = None
        self._edges: dict[tuple[Model, FeaturePlane, Viewport], Floats] = {}
        self._keys: list[Key] = []
        self._key_room: list[Key] = []
        self._fitted: tuple[Bounds, bool] | None = None
        self._restored: tuple[View, object] | None = None
        self._latest: tuple[View, object] | None = None
        self.show_placed(self.placement)
        self.fit()

    @property
    def picture(self) -> Picture:
        return self.placement.picture

    @property
    def features(self) -> FeaturePlane:
        return self.placement.features

    @property
    def projection(self) -> Projection:
        return self.placement.projection

    @property
    def scatter(self) -> Scatter:
        project, counts = self.picture.frame.project, self.picture.counts
        old, wanted = self._scatter, (self.placement.layout, self.view, self.theme)
        if old and old.counts is counts and self._scattered == wanted:
            self._scatter = old.restyled(project)
        else:
            shades = scale.shades(self.features.truth) if (scale := self.value_scale) else None
            places = self.projection.places
            self._scatter = Scatter(project, places, self.view, self.theme, counts, shades)
        self._scattered = wanted
        return self._scatter

    @property
    def value_scale(self) -> ValueScale | None:
        """The colours of a numeric target, where no axis shows it."""
        features = self.features
        is_shaded = features.data.targets and self.projection is features and not features.is_graph
        return ValueScale.of(features) if is_shaded else None

    @property
    def marks(self) -> Marks:
        return Marks(self.picture, self.scatter.marker_rows, self.drawn_model())

    @property
    def saved_view(self) -> View:
        """The view to save. Resizing leaves it the same, until it or the points are moved."""
        for view, framing in filter(None, (self._restored, self._latest)):
            if framing == self._framing:
                return view
        bounds = None if self._keeps_points_in_view else self._bounds_of_points_in_sight()
        self._latest = View(bounds, self.equal_scales, self.picture.decision_view), self._framing
        return self._latest[0]

    def _bounds_of_points_in_sight(self) -> Bounds:
        """Return ranges that hold the points in sight, even on a plane of another shape."""
        if not self.equal_scales or self.scatter.is_dense:
            return self.wanted_bounds
        (left, right, bottom, top), rows = self.wanted_bounds, self.scatter.visible_rows
        x, y = (places[rows] for places in self.projection.places)
        across, up = self.view.right - self.view.left, self.view.top - self.view.bottom
        return *_holding(x, left, right, across), *_holding(y, bottom, top, up)

    @property
    def _framing(self) -> object:
        project, deciding = self.picture.frame.project, Show.DECISION_VIEW in self.picture.shown
        bounds = None if self._keeps_points_in_view else self.wanted_bounds
        return bounds, self.equal_scales, project.data, project.axes, deciding

    @property
    def _keeps_points_in_view(self) -> bool:
        """Whether the view follows the points, as the decision view does until a zoom or a pan."""
        asked = self.wanted_bounds, self.equal_scales
        return self.picture.decision_view and asked == self._fitted

    def show_picture(self, picture: Picture) -> None:
        self.show_placed(self.placement.following(picture))

    def show_placed(self, placement: Placement) -> None:
        before, picture = self.picture, placement.picture
        project, old_project = picture.frame.project, before.frame.project
        old_names, old_projection = self.features.axis_features, self.projection
        self.placement = placement
        self.name_axes(*self.projection.axis_names, not isinstance(self.projection, Wheel))
        other_axes = (project.axes, self.features.axis_features) != (old_project.axes, old_names)
        other_axes |= picture.decision_view and project.shown_target != old_project.shown_target
        if other_axes or picture.decision_view != before.decision_view:
            self.fit()
        elif type(self.projection) is not type(old_projection):
            # A project's first snapshot may come after its saved view.
            if self._keeps_points_in_view or before.frame.snapshot:
                self.fit()
        elif self._keeps_points_in_view and not self._holds_every_point():
            self.fit()
        self.refresh()

    def restore(self, view: View) -> None:
        if view.bounds is None:
            self.fit()
        else:
            self.set_bounds(view.bounds, view.equal_scales)
        self._restored = self._latest = view, self._framing

    def fit(self) -> None:
        x, y = self.projection.places
        if isinstance(self.projection, Wheel):
            classes = self.picture.frame.project.data.classes
            self.set_bounds(region_marks.wheel_bounds(classes), equal_scales=True)
        elif isinstance(self.projection, DecisionPlane):
            self.set_bounds((*_about_zero(x), *_about_zero(y)))
        elif isinstance(self.projection, PredictionPlane):
            self.set_bounds(self._bounds_of_predictions())
        else:
            margin = 0.45 if len(x) <= 8 else 0.14
            (left, right), (bottom, top) = span(x, margin), span(y, margin)
            ratio = (right - left) / (top - bottom)
            equal = 1 / _MOST_UNEQUAL <= ratio <= _MOST_UNEQUAL and len(self.features.axes) == 2
            self.set_bounds((left, right, bottom, top), equal)
        self._fitted = self.wanted_bounds, self.equal_scales

    def _bounds_of_predictions(self) -> Bounds:
        """Return ranges that hold the points, and the line of no error over every target."""
        truth, predicted = self.projection.places
        return *span(truth, 0.14), *span(np.concatenate([truth, predicted]), 0.14)

    def _holds_every_point(self) -> bool:
        """Tell whether the view holds the points, and has not grown far too large for them."""
        left, right, bottom, top = self.wanted_bounds
        x, y = self.projection.places
        if isinstance(self.projection, PredictionPlane):
            *_, low, high = self._bounds_of_predictions()
            if top - bottom > 1.3 * (high - low):
                return False
        return not ((x < left) | (x > right) | (y < bottom) | (y > top)).any()

    def surface(self) -> Surface:
        """Return the classes' scores over the view, for the boundary on show."""
        if isinstance(self.projection, FeaturePlane | PredictionPlane):
            return surface_of(self.drawn_model(), self.features, self.view)
        return Polynomials(self.view.scores(self.projection.class_scores), self.view)

    def pixel_scores(self) -> Floats:
        """Return the `surface` as polynomials, for a linear model or in the decision view."""
        surface = self.surface()
        assert isinstance(surface, Polynomials)
        return surface.scores

    def drawn_model(self) -> Model:
        return self.picture.frame.model

    def hidden_lines(self) -> list[line_marks.HiddenLine]:
        if self.picture.decision_view or not has_hidden_lines(model := self.drawn_model()):
            return []
        return line_marks.hidden_lines(model.layers[0], self.features, self.scatter)

    def shown_unit(self) -> tuple[int, int] | None:
        """Return the unit that is pointed at, if the model has it and the axes are features."""
        unit, layers = self.picture.unit, self.drawn_model().layers
        exists = unit and unit[0] < len(layers) and unit[1] < len(layers[unit[0]])
        return unit if exists and self.projection is self.features else None

    def legend(self) -> list[Key]:
        return self._keys

    def legend_room(self) -> list[Key]:
        return self._key_room

    def legend_subject(self) -> object:
        picture, project = self.picture, self.picture.frame.project
        if picture.pending and self._key_room:
            return self._subject
        names = project.data.classes, project.data.target_names, project.shown_target
        points = names, project.used, project.axes, project.generation
        laid_over = [pin.label for pin in picture.pinned], picture.no_band, len(picture.witness)
        return points, project.settings, picture.shown, laid_over, self.standalone, self.names_step

    def draw(self, painter: QPainter, view: Viewport) -> None:
        on = Painting(painter, self.placement, self.scatter, self.marks)
        self._add_opening_keys(on)
        if unit := self.shown_unit():
            unit_marks.draw_unit(on, self.drawn_model(), *unit)
            point_marks.draw_points(on)
            # The legend keeps its room, so that the plane stays still.
            self._keys = on.lasting + [_wrong_key(on)] * bool(len(on.marks.wrong_rows))
            return
        previous = self._draw_fit(on) if on.frame.model.targets else self._draw_classes(on)
        self._add_closing_keys(on)
        self._keys, self._key_room = on.lasting + on.passing + previous, on.lasting + on.expected

    def _draw_fit(self, on: Painting) -> list[Key]:
        """Draw numeric targets and their model. Return the key of any previous line."""
        model, scale = self.drawn_model(), self.value_scale
        line = fit_marks.draw_fit(on, model, scale)
        if on.scatter.is_dense:
            point_marks.draw_points(on)
        previous = [] if on.picture.decision_view else self._draw_boundaries(on, line)
        draw_edges(on.painter, line, pen(on.theme.ink, 2.2))
        if scale is None:
            fit_marks.draw_errors(on, model)
        if not on.scatter.is_dense:
            point_marks.draw_points(on)
        if on.marks.current_row is not None:
            point_marks.draw_current_point(on, line)
        return previous

    def _draw_classes(self, on: Painting) -> list[Key]:
        """Draw classes, their regions and boundaries. Return the key of any previous boundary."""
        painter, view, picture, theme, marks = on.painter, on.view, on.picture, on.theme, on.marks
        surface, hidden = self.surface(), self.hidden_lines()
        on_wheel = isinstance(self.projection, Wheel)
        parts = _sectors(len(on.colours), view) if on_wheel else surface.divided()
        region_marks.draw_regions(on, surface, parts)
        if marks.through_origin or picture.ruler or marks.shows_vectors:
            weight_marks.draw_origin_axes(on)
        if marks.band:
            line_marks.draw_band(painter, surface, marks.band, theme.muted)
            z = picture.frame.project.settings.symbols.score
            text = f"undecided: {show(-marks.band, 3)} ≤ {z} ≤ {show(marks.band, 3)}"
            on.lasting.append(Key(text, Marker(1, 5, theme.line, theme.line, 1)))
        if picture.ruler:
            line_marks.draw_margin(on, picture.ruler)
        if on_wheel:
            draw_edges(painter, parts.borders, pen(theme.muted, 1))
            region_marks.draw_rim(on)
        else:
            point_marks.draw_witness_hulls(on)
        if on.scatter.is_dense:
            point_marks.draw_points(on)
        if hidden:
            line_marks.draw_hidden_lines(on, hidden)
        previous = [] if picture.decision_view else self._draw_boundaries(on, parts.borders)
        line_marks.draw_neuron_lines(on)
        if not on_wheel:
            draw_edges(painter, parts.borders, pen(theme.ink, 2.2))
        if any(parts.regions) and not len(parts.borders) and marks.has_slopes:
            on.passing.append(Key("no boundary in view"))
        for line in hidden:
            if line.named_at is not None:
                draw_label(painter, QPointF(*line.named_at), line.name, theme.ink, theme)
        if not on.scatter.is_dense:
            point_marks.draw_points(on)
        self._annotate(on, parts.borders)
        return previous

    def _draw_boundaries(self, on: Painting, moving: Floats) -> list[Key]:
        """Draw the other boundaries. Their edges are kept, as a pin stays while the run plays."""
        known, self._edges, traced = self._edges, {}, []
        for boundary in on.marks.boundaries:
            key = boundary.model, self.features, on.view
            self._edges[key] = known[key] if key in known else _line_of(*key)
            traced.append((boundary, self._edges[key]))
        return line_marks.draw_boundaries(on, traced, moving)

    def _annotate(self, on: Painting, borders: Floats) -> None:
        """Draw the origin, arrows and words, which lie over all else."""
        if on.marks.through_origin:
            origin = Marker(7, 4.5, on.theme.ink, on.theme.paper, 0.5)
            stamp_one(on.painter, origin, on.view.point(0, 0))
            on.lasting.append(Key("origin", origin))
        is_linear = on.frame.model.is_linear
        if on.marks.shows_vectors:
            weight_marks.draw_vectors(on, self.shows_hints)
        elif is_linear and (arrow := weight_marks.weight_arrow(self.pixel_scores(), on.view)):
            weight_marks.draw_weight_arrow(on, *arrow)
        if ruler := self.picture.ruler:
            on.keep_off(borders)
            line_marks.draw_lengths(on, ruler)
        if on.marks.current_row is not None:
            point_marks.draw_current_point(on, borders)

    def _add_opening_keys(self, on: Painting) -> None:
        project = on.frame.project
        if self.projection.caption:
            on.lasting.append(Key(self.projection.caption))
        many = len(project.styles) > _MOST_LISTED_ON_WHEEL
        is_listed = not (project.data.targets or (many and isinstance(self.projection, Wheel)))
        if self.standalone and is_listed:
            classes = zip(project.data.classes, project.styles, strict=True)
            on.lasting += [Key(name, class_marker(style, on.theme, 5)) for name, style in classes]

    def _add_closing_keys(self, on: Painting) -> None:
        """Add the notes and the keys of the current step, which matter least in a full strip."""
        picture, frame, marks, line = on.picture, on.frame, on.marks, pen(on.theme.ink, 2.2)
        no_fan = picture.fan.caption if picture.fan and not picture.fan.models else ""
        on.lasting += [Key(text) for text in (marks.left_out, picture.no_band, no_fan) if text]
        # The diagonal of predicted against true is no run's line.
        name = "" if frame.model.targets and picture.decision_view else picture.label
        if name and frame.keep == "last":
            line_marks.add_weights_key(on, name, frame.model, line)
        elif name:  # With a keeper, the weights to set against the pins' are in its key.
            on.lasting.append(Key(name, line))
        if marks.has_neuron_lines:
            z = frame.project.settings.symbols.score
            on.lasting.append(Key(f"coloured line: a neuron’s {z} = 0, arrows to {z} > 0"))
        if self.names_step:
            on.expected.append(Key("epoch 000, step 00,000"))
            if step := frame.shown_step:
                on.passing.append(Key(f"epoch {step.epoch:,}, step {step.number:,}"))
        wrong = _wrong_key(on)
        current = Key("current point", ring(on.theme.ink, 5.5, 2.4))
        on.passing += [wrong] * bool(len(marks.wrong_rows))
        on.passing += [current] * (marks.current_row is not None)
        in_batches = frame.run.settings.batch_size > 1
        taken = replace(current, text=point_marks.BATCH) if in_batches else current
        on.expected += [*[wrong] * (not frame.model.targets), taken, Key("previous", line)]
