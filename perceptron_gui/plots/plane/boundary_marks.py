"""The boundaries besides the moving one, such as the previous, the pinned and the kept."""

from itertools import cycle

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter

from perceptron_gui.base.arrays import Floats
from perceptron_gui.explain.equation import weights_text
from perceptron_gui.geometry.projection import FeaturePlane
from perceptron_gui.geometry.regions import runs_along
from perceptron_gui.learning.model import Model
from perceptron_gui.plots.kinds import surface_of
from perceptron_gui.plots.paint.strokes import Key, draw_edges
from perceptron_gui.plots.paint.theme import Theme, pen
from perceptron_gui.plots.paint.viewport import Viewport
from perceptron_gui.plots.plane.marks import Boundary

_DASH, _DOT = Qt.PenStyle.DashLine, Qt.PenStyle.DotLine
_HIDDEN_WITHIN = 2.5
_HALO = 6.0
_MOST_WEIGHTS = 6


class Traces:
    """A cache of the edges last traced, since a pin stays as it is while the run plays."""

    def __init__(self) -> None:
        self._edges: dict[tuple[Model, FeaturePlane, Viewport], Floats] = {}

    def of(
        self, boundaries: tuple[Boundary, ...], plane: FeaturePlane, view: Viewport
    ) -> list[tuple[Boundary, Floats]]:
        known, self._edges = self._edges, {}
        for boundary in boundaries:
            key = boundary.model, plane, view
            self._edges[key] = known[key] if key in known else surface_of(*key).divided().borders
        return [(boundary, self._edges[boundary.model, plane, view]) for boundary in boundaries]


def draw_boundaries(
    painter: QPainter, traced: list[tuple[Boundary, Floats]], moving: Floats, theme: Theme
) -> list[tuple[Boundary, Key]]:
    """Draw the boundaries and return their keys. One that another would hide gets a halo."""
    keys: dict[object, tuple[Boundary, Key]] = {}
    pin_colours, is_fanned = cycle(theme.pins), sum(line.kind == "fan" for line, _ in traced) > 1
    strokes = {
        "previous": pen(theme.ink, 1.3, _DASH, 0.55),
        "fan": pen(theme.test, 2),
        "target": pen(theme.muted, 2, Qt.PenStyle.DashDotLine),
        "widest": pen(theme.good, 2.2, _DOT),
        "kept": pen(theme.accent, 2.4, _DASH),
    }
    for place, (boundary, edges) in enumerate(traced):
        kind = boundary.kind
        stroke = pen(next(pin_colours), 2) if kind == "pin" else strokes[kind]
        one_of_many = kind == "fan" and is_fanned
        if kind not in ("previous", "widest") and not one_of_many:
            above = [moving, *(own for line, own in traced[place + 1 :] if line.kind != "widest")]
            if depth := sum(runs_along(edges, others, _HIDDEN_WITHIN) for others in above):
                halo = pen(stroke.color().name(), 2.2 + _HALO * depth, opacity=0.55)
                draw_edges(painter, edges, halo)
        draw_edges(painter, edges, pen(theme.test, 1, opacity=0.5) if one_of_many else stroke)
        group = boundary if kind == "pin" else kind
        if group not in keys and (len(edges) or kind != "previous"):
            text = boundary.name
            if kind in ("pin", "kept"):
                text = with_weights(text, boundary.model)
            keys[group] = boundary, Key(text, stroke)
    return list(keys.values())


def with_weights(name: str, model: Model) -> str:
    weights = weights_text(model, 3, _MOST_WEIGHTS)
    return f"{name}: {weights}" if weights else name
