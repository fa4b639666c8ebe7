"""The widest band between the classes, the points that hold it, and the radius."""

from functools import lru_cache

import numpy as np
from PySide6.QtGui import QPainter

from perceptron_gui.base.arrays import Floats, Indices
from perceptron_gui.explain.separability import Ruler, length_text
from perceptron_gui.geometry.projection import FeaturePlane
from perceptron_gui.geometry.regions import sides
from perceptron_gui.plots.paint.markers import ring
from perceptron_gui.plots.paint.strokes import Key, draw_edges
from perceptron_gui.plots.paint.theme import Theme, pen
from perceptron_gui.plots.paint.viewport import Viewport
from perceptron_gui.plots.plane.labels import Labels
from perceptron_gui.plots.plane.neuron_marks import draw_band
from perceptron_gui.plots.plane.scatter import Scatter
from perceptron_gui.plots.plane.surface import Polynomials, in_pixels


def draw_margin(
    painter: QPainter, ruler: Ruler, plane: FeaturePlane, view: Viewport, theme: Theme
) -> None:
    """Draw the band and the circle of the radius, which lie beneath the points."""
    distances = Polynomials(view.scores(plane.scores(ruler.line[None], "none")), view)
    draw_band(painter, distances, ruler.margin, theme.good)
    if len(plane.axes) == 2:
        draw_edges(painter, _circle(ruler.radius, view), pen(theme.muted, 1.2, opacity=0.8))


def draw_lengths(
    labels: Labels, ruler: Ruler, plane: FeaturePlane, scatter: Scatter, train_rows: Indices
) -> list[Key]:
    painter, view, theme = labels.painter, labels.view, labels.theme
    support = train_rows[ruler.support]
    scatter.mark(painter, support, ring(theme.good, scatter.ring_radius + 3.2, 2.2))
    # The radius ends on the furthest point, so the margin is measured at another if it can be.
    others = support[support != train_rows[ruler.furthest]]
    near, far = (
        plane.data.points[row] for row in ([*others, *support][0], train_rows[ruler.furthest])
    )
    labels.keep_off(sides(in_pixels(ruler.line, plane, view), view.width, view.height).borders)
    foot = near - ruler.line[1:] * (ruler.line @ [1, *near])
    for name, length, ends, colour in (
        ("margin", ruler.margin, (foot, near), theme.good),
        ("radius", ruler.radius, (0 * far, far), theme.muted),
    ):
        start, end = (view.point(*[*place[list(plane.axes)], 0.0][:2]) for place in ends)
        painter.setPen(pen(colour, 1.8))
        painter.drawLine(start, end)
        if view.rect.contains(end) or view.rect.contains((start + end) / 2):
            labels.beside(start, end, f"{name} {length_text(length)}", colour)
    keys = [Key("support point", ring(theme.good, 5.5, 2.2))]
    across, up = np.abs(view.per_pixel)
    if len(plane.axes) == 2 and not 0.99 < across / up < 1.01:
        keys.append(Key("Unequal scales distort these lengths"))
    return keys


@lru_cache(maxsize=2)
def _circle(radius: float, view: Viewport) -> Floats:
    [score] = view.scores(np.array([[-radius * radius, 0, 0, 1, 0, 1]]))
    return sides(score, view.width, view.height).borders
