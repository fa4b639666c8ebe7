"""A model's numbers laid out for the Weights panel, as plain data."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

import numpy as np

from perceptron_gui.base.arrays import Floats, Indices
from perceptron_gui.explain.equation_style import pretty_terms
from perceptron_gui.explain.step_parts import WeightPlace
from perceptron_gui.learning.model import Model
from perceptron_gui.learning.step import Step
from perceptron_gui.runs.snapshot import Snapshot
from perceptron_gui.text.markup import subscript
from perceptron_gui.text.names import short_names, shortened, unit_names

BLANK = -1
MOST_WRITTEN_TERMS = 5


@dataclass(frozen=True, slots=True, eq=False)
class WeightTable:
    """The cells of the Weights panel. `places` index `values` and `changes`, or are `BLANK`."""

    rows: list[str]
    columns: tuple[str, ...]
    places: Indices
    values: Floats
    changes: Floats
    can_be_typed: bool
    heading: str
    """The boundary's equation, or what the model is."""
    remark: str = ""
    captions: Mapping[int, tuple[str, ...]] = field(default_factory=dict)
    """The rows that name the columns of a network's later layers, and hold no weights."""


def output_names(model: Model, only: str) -> tuple[str, ...]:
    return short_names(model.targets or model.classes, 10) if model.outputs > 1 else (only,)


def values_and_changes(
    model: Model, snapshot: Snapshot | None, step: Step | None
) -> tuple[Floats, Floats]:
    """Return all of a model's weights in one row, and what the step has added to them."""
    previous = (snapshot.previous if snapshot and step and step.updated else None) or model
    values, earlier = model.start, previous.start
    assert values is not None and earlier is not None
    return values, values - earlier


def has_layers(model: Model) -> bool:
    """Tell whether the model is a network, even one without a hidden layer."""
    return "hidden" in model.settings.named_rule.options


def grid_inputs(model: Model, layer: int) -> list[int]:
    """List a unit's weights as they are shown. A network has its bias last, as in W x + b."""
    settings, inputs = model.settings, range(model.layers[layer].shape[1])
    if has_layers(model):
        return [*inputs[1:], *inputs[: settings.bias]]
    return settings.symbols.arranged(inputs, settings.bias)


def layer_names(model: Model) -> list[list[str]]:
    """Name the inputs, and then the units of each layer."""
    inputs = [shortened(term, 10) for term in pretty_terms(model)]
    outputs = [*output_names(model, symbol := model.settings.symbols.output)]
    if model.targets[1:]:
        outputs = [symbol + subscript(place + 1) for place in range(model.outputs)]
    return [inputs, *unit_names(model.hidden_layers), outputs]


def weight_in_words(model: Model, place: WeightPlace) -> str:
    senders, units = layer_names(model)[place.layer : place.layer + 2]
    if not place.input:
        return f"The bias of {units[place.unit]}"
    return f"The weight from {senders[place.input - 1]} to {units[place.unit]}"


def layer_grids(model: Model, snapshot: Snapshot | None, step: Step | None) -> WeightTable:
    """Stack a grid for each layer, in which a row is a unit and a column one of its inputs."""
    values, changes = values_and_changes(model, snapshot, step)
    settings, names = model.settings, layer_names(model)
    bias = ["bias" if settings.bias_input == 1 else "w₀"] * settings.bias
    places = _stacked(tuple(layer.shape for layer in model.layers), settings.bias)
    rows: list[str] = []
    captions = {}
    for senders, units in pairwise(names):
        captions[len(rows) - 1] = (*senders, *bias, *[""] * places.shape[1])[: places.shape[1]]
        rows += [*units, ""]
    sizes = shortened("–".join(f"{len(layer):,}" for layer in names), 16)
    return WeightTable(
        rows=rows[:-1],
        columns=captions.pop(-1),
        places=places,
        values=values,
        changes=changes,
        can_be_typed=True,
        heading="",
        remark=f"{sizes} {settings.activation} network" if names[2:] else f"{sizes} network",
        captions=captions,
    )


@lru_cache(maxsize=1)
def _stacked(shapes: tuple[tuple[int, int], ...], has_bias: bool) -> Indices:
    """Return the places of each layer's weights, with a blank row between two layers."""
    height, width = sum(units + 1 for units, _ in shapes) - 1, max(each for _, each in shapes)
    places, top, first = np.full((height, width - 1 + has_bias), BLANK), 0, 0
    for units, inputs in shapes:
        own = np.roll(first + np.arange(units * inputs).reshape(units, inputs), -1, axis=1)
        places[top : top + units, : inputs - 1 + has_bias] = own[:, : inputs - 1 + has_bias]
        top, first = top + units + 1, first + own.size
    return places
