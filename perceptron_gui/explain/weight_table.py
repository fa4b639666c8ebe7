"""A model's numbers laid out for the Weights panel, as plain data."""

from dataclasses import dataclass
from itertools import chain

import numpy as np

from perceptron_gui.base.arrays import Floats, Indices
from perceptron_gui.learning.model import Model
from perceptron_gui.learning.step import Step
from perceptron_gui.runs.snapshot import Snapshot
from perceptron_gui.text.names import short_names, shortened, unit_names
from perceptron_gui.text.numbers import counted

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
    biases: list[int] | None
    """The places of the biases, or None if no number can be typed."""
    heading: str
    """The boundary's equation, or what the model is."""
    remark: str = ""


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


def layer_grids(model: Model, snapshot: Snapshot | None, step: Step | None) -> WeightTable:
    """Give each hidden unit a row: any weights from the features, then those to later units."""
    values, changes = values_and_changes(model, snapshot, step)
    names = [*unit_names(model.hidden_layers), output_names(model, "output")]
    rows = [*chain(*names[:-1]), "bias"]
    features = (shortened(model.settings.symbols.feature(name), 10) for name in model.features)
    columns = ("bias", *features, *(f"to {name}" for name in chain(*names[1:])))
    ends = np.cumsum([layer.size for layer in model.hidden_layers])
    parts = zip(np.split(np.arange(values.size), ends), model.layers, strict=True)
    first, *later = (own.reshape(len(layer), -1) for own, layer in parts)
    places, top, left = np.full((len(rows), len(columns)), BLANK), 0, 1 + len(model.features)
    places[: len(first), :left] = first
    for layer in later:
        units, senders = len(layer), len(layer.T) - 1
        places[[-1, *range(top, top + senders)], left : left + units] = layer.T
        top, left = top + senders, left + units
    kind = f"{model.settings.activation} unit"
    return WeightTable(
        rows=rows,
        columns=columns,
        places=places,
        values=values,
        changes=changes,
        biases=[place for layer in (first, *later) for place in layer[:, 0].tolist()],
        heading="",
        remark=f"{counted(len(rows) - 1, kind)}, {counted(model.outputs, 'output')}",
    )
