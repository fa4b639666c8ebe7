"""One unit of a network on the plane, while the pointer is on it in the diagram."""

import numpy as np

from perceptron_gui.explain.weight_table import layer_names
from perceptron_gui.geometry.grid_scores import grid_sums
from perceptron_gui.geometry.projection import per_class
from perceptron_gui.geometry.regions import grid_nodes
from perceptron_gui.learning.activations import activated
from perceptron_gui.learning.model import Model
from perceptron_gui.plots.paint.strokes import Key, draw_edges, draw_polyline
from perceptron_gui.plots.paint.theme import pen
from perceptron_gui.plots.paint.unit_maps import activation_of, output_range
from perceptron_gui.plots.plane.painting import Painting
from perceptron_gui.plots.plane.region_marks import draw_shading
from perceptron_gui.plots.plane.surface import Samples
from perceptron_gui.text.numbers import show

_DEEPEST = 0.45
_MARGIN = 0.12
"""The share of the height that a curve leaves free above it, and below."""


@np.errstate(all="ignore")
def draw_unit(on: Painting, model: Model, layer: int, unit: int) -> None:
    """Shade the plane by a unit's output, or draw that as a curve over a graph's one input."""
    view, theme, activation = on.view, on.theme, activation_of(model, layer)
    (columns, rows), (dx, dy) = grid_nodes(view.width, view.height), view.per_pixel
    x, y = view.left + columns * dx, view.top + rows[: 1 if on.features.is_graph else None] * dy
    # A softmax is the only activation that looks at the other units of its layer.
    own = slice(None) if activation == "softmax" else slice(unit, unit + 1)
    layers = [*model.layers[:layer], model.layers[layer][own]]
    sums = np.nan_to_num(grid_sums(layers, model.settings.activation, on.features, x, y))
    values = np.nan_to_num(activated(sums, activation))[unit if activation == "softmax" else 0]
    low, high = output_range(values, activation)
    shares, colour = np.nan_to_num((values - low) / (high - low)).clip(0, 1), theme.pins[0]
    name, ends = layer_names(model)[layer + 1][unit], (show(low, 3), show(high, 3))
    if on.features.is_graph:
        heights = view.height * (1 - _MARGIN - (1 - 2 * _MARGIN) * shares[0])
        draw_polyline(on.painter, np.column_stack([columns, heights]), pen(colour, 2.6))
        text = "{}, on its own scale from {} to {}".format(name, *ends)
        on.lasting.append(Key(text, pen(colour, 2.6)))
        return
    draw_shading(on, [colour], np.zeros(shares.shape, np.intp), _DEEPEST * shares)
    on.lasting.append(Key("{}, from {} to {}".format(name, *ends), (theme.paper, colour)))
    if len(sums) == 1 and len(edges := Samples(per_class(sums), view).divided().borders):
        draw_edges(on.painter, edges, pen(colour, 2))
        on.lasting.append(Key("its sum is 0", pen(colour, 2)))
