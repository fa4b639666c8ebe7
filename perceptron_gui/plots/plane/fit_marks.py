"""What a model of numeric targets looks like: a curve, a shading, or the line of no error."""

import numpy as np
from PySide6.QtCore import Qt

from perceptron_gui.base.arrays import Floats
from perceptron_gui.base.errors import InputError
from perceptron_gui.geometry.projection import FeaturePlane, per_class
from perceptron_gui.learning.model import Model
from perceptron_gui.plots.kinds import surface_of
from perceptron_gui.plots.paint.strokes import Key, draw_edges, draw_segments
from perceptron_gui.plots.paint.theme import pen
from perceptron_gui.plots.paint.viewport import Viewport
from perceptron_gui.plots.plane.painting import Painting
from perceptron_gui.plots.plane.region_marks import draw_shading
from perceptron_gui.plots.plane.surface import Samples
from perceptron_gui.plots.plane.value_scale import DEEPEST, SHADES, ValueScale, shade_marker
from perceptron_gui.text.names import shortened

_PIXELS_A_PIECE = 2
_NO_EDGES = np.empty((0, 4))


def trace(model: Model, plane: FeaturePlane, view: Viewport) -> Floats:
    """Return a model's line as edges: its curve, or where it predicts the middle of the scale."""
    if plane.is_graph:
        return _curve(model, plane.target, view)
    return _level_line(_predictions(model, plane, view), ValueScale.of(plane), view)


def draw_fit(on: Painting, model: Model, scale: ValueScale | None) -> Floats:
    """Draw what lies beneath the points, and name the model's line. Return that line's edges."""
    plane, view, theme = on.features, on.view, on.theme
    if scale is not None:
        values = _predictions(model, plane, view)
        depths = scale.depths(values)
        draw_shading(on, theme.classes[:2], (depths > 0).astype(np.intp), DEEPEST * np.abs(depths))
        on.lasting += _scale_keys(on, scale)
        name, edges = f"predicted {scale.written(scale.middle)}", _level_line(values, scale, view)
    elif plane.is_graph:
        _draw_true_curve(on)
        name, edges = f"predicted {plane.target_name}", _curve(model, plane.target, view)
    else:
        low, high = max(view.left, view.bottom), min(view.right, view.top)
        ends = np.array([low, high])
        name, edges = "predicted = true", view.pixels(ends, ends).reshape(1, 4)[: int(low < high)]
    # Beside pins, a curve is named for what sets its run apart.
    if not (plane.is_graph and on.picture.label):
        on.expected.append(key := Key(name, pen(theme.ink, 2.2)))
        on.passing += [key] * bool(len(edges) or on.picture.pinned or on.frame.keep != "last")
    return edges


def draw_errors(on: Painting, model: Model) -> None:
    """Join each point of the step to the model's line, by as much as the model now misses it."""
    marks, stroke = on.marks, pen(on.theme.wrong, 2.4)
    rows = marks.batch_rows if marks.current_row is None else np.array([marks.current_row])
    on.expected.append(Key("error", stroke))
    if not len(rows) or (on.scatter.is_dense and len(rows) > 1):
        return
    x, y = (places[rows] for places in on.scatter.places)
    try:
        on_line = model.values(x[:, None])[:, on.features.target] if on.features.is_graph else x
    except InputError:
        return
    ends = _in_reach(on.view, x, y), _in_reach(on.view, x, on_line)
    draw_segments(on.painter, np.hstack(ends), stroke)
    on.passing.append(Key("error", stroke))


def _curve(model: Model, target: int, view: Viewport) -> Floats:
    x = np.linspace(view.left, view.right, int(view.width / _PIXELS_A_PIECE) + 2)
    try:
        return _joined(_in_reach(view, x, model.values(x[:, None])[:, target]))
    except InputError:
        return _NO_EDGES


def _draw_true_curve(on: Painting) -> None:
    generation = on.frame.project.generation
    if generation and (places := generation.curve()) is not None:
        stroke = pen(on.theme.muted, 1.6, Qt.PenStyle.DashDotLine)
        draw_edges(on.painter, _joined(_in_reach(on.view, *places.T)), stroke)
        on.lasting.append(Key("curve without noise", stroke))


def _in_reach(view: Viewport, x: Floats, y: Floats) -> Floats:
    """Return pixels that are not far above or below the view, where dashes would take long."""
    pixels = view.pixels(x, y)
    pixels[:, 1] = pixels[:, 1].clip(-view.height, 2 * view.height)
    return pixels


def _joined(pixels: Floats) -> Floats:
    return np.hstack([pixels[:-1], pixels[1:]])


def _predictions(model: Model, plane: FeaturePlane, view: Viewport) -> Floats:
    """Return the plane's target as predicted at each node of the grid."""
    scores = surface_of(model, plane, view).values[-model.outputs :]
    return model.outputs_of(np.moveaxis(scores, 0, -1))[..., plane.target]


def _level_line(values: Floats, scale: ValueScale, view: Viewport) -> Floats:
    return Samples(per_class(scale.depths(values)[None]), view).divided().borders


def _scale_keys(on: Painting, scale: ValueScale) -> list[Key]:
    low, middle, high = map(scale.written, (scale.low, scale.middle, scale.high))
    texts = f"{low} or less", middle, f"{high} or more"
    return [
        Key(f"{shortened(on.features.target_name, 24)} at the points, predicted between them:"),
        *(Key(text, shade_marker(n * SHADES, on.theme, 5)) for n, text in enumerate(texts)),
    ]
