"""The points with their rings, and the hulls of a proof."""

import numpy as np
from PySide6.QtGui import QPainter

from perceptron_gui.base.arrays import Indices
from perceptron_gui.geometry.regions import convex_hull
from perceptron_gui.plots.paint.markers import ring
from perceptron_gui.plots.paint.strokes import Key, polygon
from perceptron_gui.plots.paint.theme import pen, tint
from perceptron_gui.plots.picture import Picture
from perceptron_gui.plots.plane.scatter import Scatter


def draw_points(painter: QPainter, scatter: Scatter, picture: Picture, wrong: Indices) -> list[Key]:
    theme, radius, keys = scatter.theme, scatter.ring_radius, []
    scatter.draw(painter)
    if len(wrong):
        if not picture.too_fast:
            scatter.bring_forward(painter, wrong)
        scatter.mark(painter, wrong, ring(theme.wrong, radius + 1.3, min(1.8, radius / 4.4)))
    if picture.frame.project.split.test is not None and not scatter.is_dense:
        keys.append(Key("hollow: test point"))
    if scatter.counts is not None and scatter.is_dense:
        keys.append(Key("Zoom in to see points sized by their mistakes"))
    elif scatter.counts is not None:
        symbol = picture.frame.project.settings.symbols.count
        most = scatter.counts.max(initial=0)
        keys.append(Key(f"larger: more mistakes ({symbol} up to {most:,})"))
    scatter.mark(painter, picture.selection, ring(theme.accent, radius + 4, 2.2))
    if len(picture.witness):
        scatter.ring(painter, picture.witness, ring(theme.ink, radius + 7.5, 1.3))
        keys.append(Key("proof", ring(theme.ink, 6, 1.3)))
    return keys


def draw_current_point(painter: QPainter, scatter: Scatter, row: int, colour: str) -> None:
    """Ring the current point. A coloured ring is edged in ink, to stand out among red ones."""
    rows, radius, ink = np.array([row]), scatter.ring_radius + 5.5, scatter.theme.ink
    if colour != ink:
        scatter.ring(painter, rows, ring(ink, radius + 2.2, 1.6))
    scatter.ring(painter, rows, ring(colour, radius, 2.6 if colour == ink else 3.4))


def draw_witness_hulls(painter: QPainter, scatter: Scatter, picture: Picture) -> None:
    project, rows, theme = picture.frame.project, picture.witness, scatter.theme
    labels, (x, y) = project.split.shown.labels[rows], scatter.places
    if (lone := picture.lone_class) is None:
        groups = {label: labels == label for label in np.unique(labels).tolist()}
    else:
        groups = {lone: labels == lone, None: labels != lone}
    for label, members in groups.items():
        own = rows[members]
        colour = theme.muted if label is None else theme.class_colour(project.styles[label])
        painter.setPen(pen(colour, 4, opacity=0.75))
        painter.setBrush(tint(colour, 0.25))
        painter.drawPolygon(polygon(convex_hull(scatter.view.pixels(x[own], y[own]))))
