"""The plane: regions, boundaries and points."""

from functools import lru_cache

import numpy as np
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from perceptron_gui.base.arrays import NO_ROWS, Floats
from perceptron_gui.document.scene import Bounds, Show, View
from perceptron_gui.geometry.projection import DecisionPlane, FeaturePlane
from perceptron_gui.geometry.regions import Partition, wedges
from perceptron_gui.geometry.wheel import Wheel, sector_scores
from perceptron_gui.learning.model import Model
from perceptron_gui.plots.kinds import surface_of
from perceptron_gui.plots.paint.chart import Chart
from perceptron_gui.plots.paint.markers import Marker, class_marker, stamp_one
from perceptron_gui.plots.paint.strokes import Key, draw_edges, fill_rings
from perceptron_gui.plots.paint.theme import pen
from perceptron_gui.plots.paint.viewport import Viewport, span
from perceptron_gui.plots.picture import Picture
from perceptron_gui.plots.plane.beat_marks import callout_of, draw_callout
from perceptron_gui.plots.plane.boundary_marks import Traces, draw_boundaries
from perceptron_gui.plots.plane.keys import Keys
from perceptron_gui.plots.plane.labels import Labels
from perceptron_gui.plots.plane.margin_marks import draw_lengths, draw_margin
from perceptron_gui.plots.plane.marks import Marks, marks_of
from perceptron_gui.plots.plane.neuron_marks import (
    HiddenLine,
    draw_band,
    draw_hidden_lines,
    draw_hidden_names,
    draw_neuron_line,
    hidden_lines,
)
from perceptron_gui.plots.plane.placement import Placement
from perceptron_gui.plots.plane.point_marks import (
    draw_current_point,
    draw_points,
    draw_witness_hulls,
)
from perceptron_gui.plots.plane.rim import draw_rim, wheel_bounds
from perceptron_gui.plots.plane.scatter import Scatter
from perceptron_gui.plots.plane.shading import (
    Shading,
    draw_shading,
    is_shaded,
    shading_key,
    shading_of,
)
from perceptron_gui.plots.plane.surface import Polynomials, Surface, in_pixels
from perceptron_gui.plots.plane.weight_marks import (
    draw_origin_axes,
    draw_vectors,
    draw_weight_arrow,
    weight_arrow,
)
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


class Plane(Chart):
    """The chart that draws a `Picture`.

    Its legend also names the classes while `standalone`, and the step while `names_step`. An export
    needs those, while the window shows them elsewhere.
    """

    shows_hints = True

    def __init__(self, parent: QWidget | None, picture: Picture, standalone: bool = False) -> None:
        super().__init__(parent, "The plane")
        self.placement = Placement.of(picture)
        self.standalone = self.names_step = standalone
        self._scatter: Scatter | None = None
        self._scattered: object = None
        self._traces = Traces()
        self._keys = Keys()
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
    def projection(self) -> FeaturePlane | DecisionPlane | Wheel:
        return self.placement.projection

    @property
    def scatter(self) -> Scatter:
        project, counts = self.picture.frame.project, self.picture.counts
        old, wanted = self._scatter, (self.placement.layout, self.view, self.theme)
        if old and old.counts is counts and self._scattered == wanted:
            self._scatter = old.restyled(project)
        else:
            self._scatter = Scatter(project, self.projection.places, self.view, self.theme, counts)
        self._scattered = wanted
        return self._scatter

    @property
    def marks(self) -> Marks:
        marker_rows = NO_ROWS if self.scatter.is_dense else self.scatter.visible_rows
        return marks_of(self.picture, marker_rows, self.drawn_model())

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

    @property
    def _lists_classes(self) -> bool:
        many = len(self.picture.frame.project.styles) > _MOST_LISTED_ON_WHEEL
        return self.standalone and not (many and isinstance(self.projection, Wheel))

    def show_picture(self, picture: Picture) -> None:
        self.show_placed(self.placement.following(picture))

    def show_placed(self, placement: Placement) -> None:
        before, picture = self.picture, placement.picture
        project, old_project = picture.frame.project, before.frame.project
        old_names, old_projection = self.features.axis_features, self.projection
        self.placement = placement
        self.name_axes(*self.projection.axis_names, not isinstance(self.projection, Wheel))
        other_axes = (project.axes, self.features.axis_features) != (old_project.axes, old_names)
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
            self.set_bounds(wheel_bounds(classes), equal_scales=True)
        elif isinstance(self.projection, DecisionPlane):
            self.set_bounds((*_about_zero(x), *_about_zero(y)))
        else:
            self._fit_features(x, y)
        self._fitted = self.wanted_bounds, self.equal_scales

    def _holds_every_point(self) -> bool:
        left, right, bottom, top = self.wanted_bounds
        x, y = self.projection.places
        return not ((x < left) | (x > right) | (y < bottom) | (y > top)).any()

    def _fit_features(self, x: Floats, y: Floats) -> None:
        margin = 0.45 if len(x) <= 8 else 0.14
        (left, right), (bottom, top) = span(x, margin), span(y, margin)
        ratio = (right - left) / (top - bottom)
        equal = 1 / _MOST_UNEQUAL <= ratio <= _MOST_UNEQUAL and len(self.features.axes) == 2
        self.set_bounds((left, right, bottom, top), equal)

    def surface(self) -> Surface:
        """Return the classes' scores over the view, for the boundary on show."""
        if isinstance(self.projection, FeaturePlane):
            return surface_of(self.drawn_model(), self.features, self.view)
        return Polynomials(self.view.scores(self.projection.class_scores), self.view)

    def pixel_scores(self) -> Floats:
        """Return the `surface` as polynomials, for a linear model or in the decision view."""
        surface = self.surface()
        assert isinstance(surface, Polynomials)
        return surface.scores

    def drawn_model(self) -> Model:
        return self.picture.frame.model

    def shading(self, surface: Surface) -> Shading | None:
        """Return the shading, if any.

        The decision view of several outputs lacks the scores for it.
        """
        model = self.picture.frame.model
        if not is_shaded(model) or (self.picture.decision_view and model.outputs > 1):
            return None
        scores = surface.values
        return shading_of(model, scores) if scores.any() else None

    def hidden_lines(self) -> list[HiddenLine]:
        layers = () if self.picture.decision_view else self.drawn_model().hidden_layers
        return hidden_lines(layers[0], self.features, self.view, self._markers()) if layers else []

    def _markers(self) -> Floats:
        scatter = self.scatter
        return scatter.pixels(NO_ROWS if scatter.is_dense else scatter.visible_rows)

    def legend(self) -> list[Key]:
        return self._keys.shown

    def legend_room(self) -> list[Key]:
        return self._keys.room

    def legend_subject(self) -> object:
        picture, project = self.picture, self.picture.frame.project
        if picture.pending and self._keys.room:
            return self._subject
        points = project.data.classes, project.used, project.axes, project.generation
        laid_over = [pin.label for pin in picture.pinned], picture.no_band, len(picture.witness)
        return points, project.settings, picture.shown, laid_over, self.standalone, self.names_step

    def draw(self, painter: QPainter, view: Viewport) -> None:
        picture, theme, marks, scatter = self.picture, self.theme, self.marks, self.scatter
        frame, ruler = picture.frame, picture.ruler
        self._keys = keys = Keys(self._opening_keys())
        surface, hidden = self.surface(), self.hidden_lines()
        on_wheel = isinstance(self.projection, Wheel)
        parts = _sectors(len(frame.project.styles), view) if on_wheel else surface.divided()
        colours = [theme.class_colour(style) for style in frame.project.styles]
        self._draw_regions(painter, surface, parts, colours)
        if marks.through_origin or ruler or marks.shows_vectors:
            draw_origin_axes(painter, view, theme)
        if marks.band:
            self._draw_band(painter, surface, marks.band)
        if ruler:
            draw_margin(painter, ruler, self.features, view, theme)
        if on_wheel:
            draw_edges(painter, parts.borders, pen(theme.muted, 1))
            draw_rim(painter, view, frame.project.data.classes, colours, theme)
        else:
            draw_witness_hulls(painter, scatter, picture)
        if scatter.is_dense:
            keys.lasting += draw_points(painter, scatter, picture, marks.wrong_rows)
        if hidden:
            keys.lasting.append(draw_hidden_lines(painter, hidden, theme))
        if not picture.decision_view:
            traced = self._traces.of(marks.boundaries, self.features, view)
            keys.add_boundaries(draw_boundaries(painter, traced, parts.borders, theme))
        for line in marks.neuron_lines:
            score = in_pixels(line.weights, self.features, view, frame.project.settings.lift)
            draw_neuron_line(painter, view, score, colours[line.label])
        if not on_wheel:
            draw_edges(painter, parts.borders, pen(theme.ink, 2.2))
        if any(parts.regions) and not len(parts.borders) and marks.has_slopes:
            keys.passing.append(Key("no boundary in view"))
        draw_hidden_names(painter, hidden, theme)
        if not scatter.is_dense:
            keys.lasting += draw_points(painter, scatter, picture, marks.wrong_rows)
        if marks.through_origin:
            origin = Marker(7, 4.5, theme.ink, theme.paper, 0.5)
            stamp_one(painter, origin, view.point(0, 0))
            keys.lasting.append(Key("origin", origin))
        self._annotate(Labels(painter, scatter, self._markers(), marks.current_row), marks, parts)
        no_fan = picture.fan.caption if picture.fan and not picture.fan.models else ""
        keys.lasting += [Key(text) for text in (marks.left_out, picture.no_band, no_fan) if text]
        keys.add_step(picture, marks, theme, self.names_step)

    def _draw_regions(
        self, painter: QPainter, surface: Surface, parts: Partition, colours: list[str]
    ) -> None:
        model = self.picture.frame.model
        if shading := self.shading(surface):
            draw_shading(painter, surface.view, shading, colours)
            self._keys.lasting.append(shading_key(model, colours, self.theme))
            return
        if is_shaded(model) and model.is_blank:
            self._keys.expected.append(shading_key(model, colours, self.theme))
        for colour, rings in zip(colours, parts.regions, strict=True):
            fill_rings(painter, rings, colour, 0.13)

    def _annotate(self, labels: Labels, marks: Marks, parts: Partition) -> None:
        """Draw the arrows and words, which lie over all else."""
        picture, keys, frame = self.picture, self._keys, self.picture.frame
        if marks.shows_vectors:
            lasting, passing = draw_vectors(labels, frame, self.shows_hints)
            keys.lasting += lasting
            keys.passing += passing
        elif marks.has_weight_vectors and (arrow := weight_arrow(self.pixel_scores(), labels.view)):
            draw_weight_arrow(labels, *arrow, frame.project.settings.symbols.weights)
        if ruler := picture.ruler:
            rows = frame.project.split.train_rows
            labels.keep_off(parts.borders)
            keys.lasting += draw_lengths(labels, ruler, self.features, self.scatter, rows)
        if marks.current_row is not None:
            callout = callout_of(picture)
            colour = callout.colour(self.theme) if callout else self.theme.ink
            draw_current_point(labels.painter, self.scatter, marks.current_row, colour)
            if callout:
                draw_callout(labels, callout, parts.borders)

    def _opening_keys(self) -> list[Key]:
        frame, theme = self.picture.frame, self.theme
        keys = [Key(self.projection.caption)] if self.projection.caption else []
        if self._lists_classes:
            classes = zip(frame.project.data.classes, frame.project.styles, strict=True)
            keys += [Key(name, class_marker(style, theme, 5)) for name, style in classes]
        return keys

    def _draw_band(self, painter: QPainter, surface: Surface, margin: float) -> None:
        theme, z = self.theme, self.picture.frame.project.settings.symbols.score
        draw_band(painter, surface, margin, theme.muted)
        text = f"undecided: {show(-margin, 3)} ≤ {z} ≤ {show(margin, 3)}"
        self._keys.lasting.append(Key(text, Marker(1, 5, theme.line, theme.line, 1)))
