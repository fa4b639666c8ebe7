"""The lines beside the moving boundary: other boundaries, neurons' lines, bands and lengths."""

from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import count

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPen

from perceptron_gui.base.arrays import Floats
from perceptron_gui.explain.equation import weights_text
from perceptron_gui.explain.separability import Ruler, length_text
from perceptron_gui.geometry.projection import FeaturePlane
from perceptron_gui.geometry.regions import places_along, runs_along, sides, uphill_marks
from perceptron_gui.learning.model import Model
from perceptron_gui.plots.paint.markers import Marker, Shape, pin_marker, stamp
from perceptron_gui.plots.paint.strokes import (
    Key,
    draw_arrow,
    draw_edges,
    draw_line,
    draw_segments,
    fill_rings,
)
from perceptron_gui.plots.paint.theme import pen
from perceptron_gui.plots.paint.viewport import Viewport
from perceptron_gui.plots.plane.marks import Boundary
from perceptron_gui.plots.plane.painting import Painting
from perceptron_gui.plots.plane.scatter import Scatter
from perceptron_gui.plots.plane.surface import Polynomials, Surface, in_pixels
from perceptron_gui.text.markup import subscript

_DASH, _DOT = Qt.PenStyle.DashLine, Qt.PenStyle.DotLine
_HIDDEN_WITHIN = 2.5
_HALO = 6.0
_MOST_WEIGHTS, _WIDE_WEIGHT = 6, -0.111
_ARROW_SPACING = 170.0
_ARROW_LENGTH = 15.0
_ROOM = 20.0
"""The least distance from the middle of a name to the frame, to a point or to another name."""
_SPOTS = np.linspace(0, 1, 49)[:, None]


def draw_boundaries(
    on: Painting, traced: list[tuple[Boundary, Floats]], moving: Floats
) -> list[Key]:
    """Draw the boundaries. One that another would hide gets a halo.

    The previous boundary's key is returned rather than added, since it comes last in the legend.
    """
    theme, named, previous = on.theme, set(), []
    pins, is_fanned = count(), sum(line.kind == "fan" for line, _ in traced) > 1
    strokes = {
        "previous": pen(theme.ink, 1.3, _DASH, 0.55),
        "fan": pen(theme.test, 2, Qt.PenStyle.DashDotDotLine),
        "target": pen(theme.muted, 2, Qt.PenStyle.DashDotLine),
        "widest": pen(theme.good, 2.2, _DOT),
        "kept": pen(theme.accent, 2.4, _DASH),
    }
    for place, (boundary, edges) in enumerate(traced):
        kind = boundary.kind
        marker = pin_marker(next(pins), theme) if kind == "pin" else None
        stroke = pen(marker.outline, 2) if marker else strokes[kind]
        one_of_many = kind == "fan" and is_fanned
        if kind not in ("previous", "widest") and not one_of_many:
            above = [moving, *(own for line, own in traced[place + 1 :] if line.kind != "widest")]
            if depth := sum(runs_along(edges, others, _HIDDEN_WITHIN) for others in above):
                halo = pen(stroke.color().name(), 2.2 + _HALO * depth, opacity=0.55)
                draw_edges(on.painter, edges, halo)
        draw_edges(on.painter, edges, pen(theme.test, 1, opacity=0.5) if one_of_many else stroke)
        if kind == "previous":
            previous = [Key(boundary.name, stroke)] if len(edges) else []
        elif kind == "kept":
            add_weights_key(on, boundary.name, boundary.model, stroke)
        elif marker:
            # Each pin has places of its own, in case two lie on each other.
            stamp(on.painter, marker, places_along(edges, 21)[1 + place % 3 : -1 : 4])
            on.lasting.append(Key(_with_weights(boundary.name, boundary.model), stroke, marker))
        elif kind not in named:
            named.add(kind)
            on.lasting.append(Key(boundary.name, stroke))
    return previous


def add_weights_key(on: Painting, name: str, model: Model, stroke: QPen) -> None:
    """Add a key for weights that change, and keep room for the widest that they could be."""
    widest = replace(model, _learnt=(np.full_like(model.matrix, _WIDE_WEIGHT),))
    on.passing.append(Key(_with_weights(name, model), stroke))
    on.expected.append(Key(_with_weights(name, widest), stroke))


def _with_weights(name: str, model: Model) -> str:
    weights = weights_text(model, 3, _MOST_WEIGHTS)
    return f"{name}: {weights}" if weights else name


def draw_neuron_lines(on: Painting) -> None:
    """Draw where each class's neuron scores 0, with arrows to its positive side."""
    for label, weights in on.marks.neuron_lines.items():
        score = in_pixels(weights, on.features, on.view, on.frame.project.settings.lift)
        edges = sides(score, on.view.width, on.view.height).borders
        stroke = pen(on.colours[label], 1.6)
        draw_edges(on.painter, edges, stroke)
        for foot, way in zip(*uphill_marks(score, edges, _ARROW_SPACING), strict=True):
            tip = foot + way * _ARROW_LENGTH
            draw_arrow(on.painter, QPointF(*foot), QPointF(*tip), stroke, head=7)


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


def hidden_lines(layer: Floats, plane: FeaturePlane, scatter: Scatter) -> list[HiddenLine]:
    """Find the lines of a layer's units that are in view. Names keep clear of the markers."""
    lines, view, taken = [], scatter.view, scatter.pixels(scatter.marker_rows)
    for unit, sums in enumerate(view.scores(plane.polynomials(layer, "none")), start=1):
        for ends in sides(sums, view.width, view.height).borders[:1]:
            if (spot := _clear_spot(ends, view, taken)) is not None:
                taken = np.vstack([taken, spot])
            lines.append(HiddenLine(f"h{subscript(unit)}", ends, spot))
    return lines


def draw_hidden_lines(on: Painting, lines: list[HiddenLine]) -> None:
    stroke = pen(on.theme.muted, 1, opacity=0.8)
    draw_segments(on.painter, np.array([line.ends for line in lines]), stroke)
    on.lasting.append(Key("hidden unit’s line", stroke))


def _clear_spot(ends: Floats, view: Viewport, taken: Floats) -> Floats | None:
    # The search starts from the lower right, so that a name stays put as its line wavers.
    start, end = sorted(ends.reshape(2, 2), key=lambda corner: -corner @ (0.6, 1.0))
    spots = start + _SPOTS * (end - start)
    lowest, highest = _ROOM * 0.7, np.array([view.width, view.height]) - _ROOM * 0.7
    for spot in spots[((spots > lowest) & (spots < highest)).all(axis=1)]:
        if not (np.abs(taken.T - spot[:, None], order="C") < _ROOM).all(axis=0).any():
            return np.asarray(spot)
    return None


def draw_margin(on: Painting, ruler: Ruler) -> None:
    """Draw the band and the circle of the radius, which lie beneath the points."""
    distances = Polynomials(on.view.scores(on.features.scores(ruler.line[None], "none")), on.view)
    draw_band(on.painter, distances, ruler.margin, on.theme.good)
    if len(on.features.axes) == 2:
        draw_edges(
            on.painter, _circle(ruler.radius, on.view), pen(on.theme.muted, 1.2, opacity=0.8)
        )


def draw_lengths(on: Painting, ruler: Ruler) -> None:
    view, theme, plane, rows = on.view, on.theme, on.features, on.frame.project.split.train_rows
    support, furthest = rows[ruler.support], rows[ruler.furthest]
    diamond = Marker(Shape.DIAMOND, on.scatter.ring_radius + 3.2, None, theme.good, 2)
    on.scatter.mark(on.painter, support, diamond)
    # The radius ends on the furthest point, so the margin is measured at another if it can be.
    nearest = [*support[support != furthest], *support][0]
    near, far = plane.data.points[[nearest, furthest]]
    on.keep_off(sides(in_pixels(ruler.line, plane, view), view.width, view.height).borders)
    foot = near - ruler.line[1:] * (ruler.line @ [1, *near])
    for name, length, ends, colour in (
        ("margin", ruler.margin, (foot, near), theme.good),
        ("radius", ruler.radius, (0 * far, far), theme.muted),
    ):
        start, end = (view.point(*[*place[list(plane.axes)], 0.0][:2]) for place in ends)
        draw_line(on.painter, start, end, pen(colour, 1.8))
        if view.rect.contains(end) or view.rect.contains((start + end) / 2):
            on.beside(start, end, f"{name} {length_text(length)}", colour)
    on.lasting.append(Key("support point", replace(diamond, radius=5)))
    across, up = np.abs(view.per_pixel)
    if len(plane.axes) == 2 and not 0.99 < across / up < 1.01:
        on.lasting.append(Key("Unequal scales distort these lengths"))


@lru_cache(maxsize=2)
def _circle(radius: float, view: Viewport) -> Floats:
    [score] = view.scores(np.array([[-radius * radius, 0, 0, 1, 0, 1]]))
    return sides(score, view.width, view.height).borders
