"""What the network's diagram shows, as plain data."""

from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.data.dataset import sample_of
from perceptron_gui.geometry.grid_scores import grid_layers
from perceptron_gui.learning.step import Visit
from perceptron_gui.plots.charts.neuron_flow import shown_outputs
from perceptron_gui.plots.charts.panes import has_reached, shown_visit
from perceptron_gui.plots.paint.viewport import Viewport, span
from perceptron_gui.plots.picture import feature_plane
from perceptron_gui.session.frame import Beat, Frame
from perceptron_gui.text.names import unit_names

_NODES = 32
_MOST_INPUTS = 6


@dataclass(frozen=True, slots=True, eq=False)
class Unit:
    index: int
    name: str
    weights: Floats
    """The bias and the weights from before the step, so that the step's numbers add up."""
    response: Floats
    """The unit's present output over `NetworkFlow.view`, with the top row first."""
    value: float | None
    delta: float | None


@dataclass(frozen=True, slots=True, eq=False)
class NetworkFlow:
    """The inputs and units that the diagram has room for."""

    inputs: dict[int, float | None]
    """The current point's value for each feature, or None without a current point."""
    layers: list[list[Unit]]
    view: Viewport
    """The ranges of the plane's features around the points. Other features are at their means."""
    remarks: list[str]
    visit: Visit | None


@np.errstate(all="ignore")
def network_flow(frame: Frame, room: int, too_fast: bool) -> NetworkFlow:
    """Gather up to `room` units of each hidden layer. While `too_fast`, omit the step's numbers."""
    model, view = frame.model, _around_points(frame)
    visit = None if too_fast else shown_visit(frame)
    every = _units(frame, view, visit)
    inputs = visit.inputs[1:].tolist() if visit else [None] * len(model.features)
    features = sorted(
        [*dict.fromkeys([*frame.project.shown_axes, *range(len(inputs))])][:_MOST_INPUTS]
    )
    layers = []
    for units, following in pairwise(every):
        pull = np.abs([unit.weights[1:] for unit in following]).max(axis=0)
        layers.append([units[index] for index in sorted(np.argsort(-pull, kind="stable")[:room])])
    layers.append([every[-1][row] for row in shown_outputs(model, visit)])
    parts = (
        (features, inputs, "{} of {} inputs"),
        ([*chain(*layers[:-1])], [*chain(*every[:-1])], "the strongest {} of {} units"),
        (layers[-1], every[-1], "{} of {} classes"),
    )
    remarks = [
        text.format(len(some), len(whole)) for some, whole, text in parts if len(some) < len(whole)
    ]
    if visit and model.settings.standardize:
        remarks.append("standardized")
    return NetworkFlow({each: inputs[each] for each in features}, layers, view, remarks, visit)


def plane_places(frame: Frame, points: Floats) -> tuple[Floats, Floats]:
    first, *second = frame.project.shown_axes
    return points[:, first], points[:, second[0]] if second else np.zeros(len(points))


def _units(frame: Frame, view: Viewport, visit: Visit | None) -> list[list[Unit]]:
    """Return every unit of every layer, with as many of the visit's numbers as the beat shows."""
    model, step = frame.model, frame.shown_step
    names = [*unit_names(model.hidden_layers), ["o"] * model.outputs]
    layers = []
    for depth, responses in enumerate(_responses(frame, view)):
        weights = model.layers[depth]
        values = deltas = [None] * len(weights)
        if step and visit:
            weights, own = step.layers[depth].before, visit.layers[depth]
            values = own.values.tolist() if has_reached(frame, Beat.SCORE) else values
            deltas = own.gains.tolist() if step.updated and not frame.beat else deltas
        units = zip(names[depth], weights, responses, values, deltas, strict=True)
        layers.append([Unit(index, *parts) for index, parts in enumerate(units)])
    return layers


def _around_points(frame: Frame) -> Viewport:
    x, y = plane_places(frame, sample_of(frame.run.data.points))
    margin = 0.3 if len(x) <= 8 else 0.08
    return Viewport(*span(x, margin), *span(y, margin), _NODES, _NODES)


def _responses(frame: Frame, view: Viewport) -> list[Floats]:
    middles, (dx, dy) = np.arange(_NODES) + 0.5, view.per_pixel
    x, y = view.left + middles * dx, view.top + middles * dy
    *hidden, scores = grid_layers(frame.model, feature_plane(frame.project), x, y)
    return [*map(np.nan_to_num, (*hidden, frame.model.outputs_of(scores.T).T))]
