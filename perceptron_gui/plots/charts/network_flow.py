"""What the network's diagram shows, as plain data."""

from dataclasses import dataclass

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.data.dataset import sample_of
from perceptron_gui.learning.model import Model, activated
from perceptron_gui.learning.step import Visit
from perceptron_gui.plots.charts.neuron_flow import shown_outputs
from perceptron_gui.plots.charts.panes import has_told, told_visit
from perceptron_gui.plots.paint.viewport import Viewport, span
from perceptron_gui.session.frame import Beat, Frame

_NODES = 32
_MOST_INPUTS = 6


@dataclass(frozen=True, slots=True, eq=False)
class Unit:
    index: int
    weights: Floats
    """Bias first. Those from before the step, so that its numbers add up."""
    response: Floats
    """Its output now, over `NetworkFlow.view`, with the top row first."""
    value: float | None
    delta: float | None


@dataclass(frozen=True, slots=True, eq=False)
class NetworkFlow:
    """Only the inputs and units that there is room for."""

    inputs: dict[int, float | None]
    """By feature."""
    hidden: list[Unit]
    outputs: list[Unit]
    view: Viewport
    """The plane's features, around the points. Other features are held at their means."""
    remarks: list[str]
    visit: Visit | None


@np.errstate(all="ignore")
def network_flow(frame: Frame, model: Model, room: int, racing: bool) -> NetworkFlow:
    """With `room` for so many hidden units. While `racing`, a step's numbers would only flicker."""
    view = _around_points(frame)
    hidden_maps, output_maps = _responses(frame, model, view)
    step, axes = frame.told_step, frame.project.shown_axes
    visit = None if racing else told_visit(frame)
    if step and visit:
        work = visit.layers[0]
        inputs = visit.inputs[1:].tolist()
        scored, moved = has_told(frame, Beat.SCORE), frame.beat is None and step.updated
        values = (work.values, model.outputs_of(visit.scores)) if scored else (None, None)
        deltas = (work.gains, visit.gains) if moved else (None, None)
        hidden = _units(step.layers[0].before, hidden_maps, values[0], deltas[0])
        outputs = _units(step.before, output_maps, values[1], deltas[1])
    else:
        inputs = [None] * len(model.features)
        hidden, outputs = _units(model.layers[0], hidden_maps), _units(model.matrix, output_maps)
    features = sorted([*dict.fromkeys([*axes, *range(len(inputs))])][:_MOST_INPUTS])
    pull = np.abs([unit.weights[1:] for unit in outputs]).max(axis=0)
    strongest = sorted(np.argsort(-pull, kind="stable")[:room].tolist())
    rows = shown_outputs(model, visit)
    parts = (
        (features, inputs, "{} of {} inputs"),
        (strongest, hidden, "the strongest {} of {} units"),
        (rows, outputs, "{} of {} classes"),
    )
    remarks = [
        text.format(len(some), len(every)) for some, every, text in parts if len(some) < len(every)
    ]
    if visit and model.settings.standardize:
        remarks.append("standardized")
    return NetworkFlow(
        {feature: inputs[feature] for feature in features},
        [hidden[index] for index in strongest],
        [outputs[row] for row in rows],
        view,
        remarks,
        visit,
    )


def plane_places(frame: Frame, points: Floats) -> tuple[Floats, Floats]:
    first, *second = frame.project.shown_axes
    return points[:, first], points[:, second[0]] if second else np.zeros(len(points))


def _units(
    weights: Floats, maps: Floats, values: Floats | None = None, deltas: Floats | None = None
) -> list[Unit]:
    numbers = [[None] * len(weights) if own is None else own.tolist() for own in (values, deltas)]
    return [
        Unit(index, *own) for index, own in enumerate(zip(weights, maps, *numbers, strict=True))
    ]


def _around_points(frame: Frame) -> Viewport:
    x, y = plane_places(frame, sample_of(frame.run.data.points))
    margin = 0.3 if len(x) <= 8 else 0.08
    return Viewport(*span(x, margin), *span(y, margin), _NODES, _NODES)


def _responses(frame: Frame, model: Model, view: Viewport) -> tuple[Floats, Floats]:
    """The features that are held count as a bias, so that thousands cost no more than two."""
    project, slopes = frame.project, model.layers[0][:, 1:]
    axes, held = list(project.shown_axes), project.means[list(project.used)]
    held[axes] = 0.0
    middles, (dx, dy) = np.arange(_NODES) + 0.5, view.per_pixel
    nodes = np.meshgrid(view.left + middles * dx, view.top + middles * dy)[: len(axes)]
    sums = np.einsum("ua,ayx->uyx", slopes[:, axes], nodes)
    sums += (model.layers[0][:, 0] + (slopes * held).sum(axis=1))[:, None, None]
    values = activated(sums, model.settings.activation)
    scores = np.einsum("ou,uyx->yxo", model.weights, values) + model.bias
    return np.nan_to_num(values), np.nan_to_num(model.outputs_of(scores)).transpose(2, 0, 1)
