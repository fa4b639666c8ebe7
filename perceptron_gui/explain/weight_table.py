"""A model's numbers laid out for the Weights panel, as plain data."""

from dataclasses import dataclass

from perceptron_gui.base.arrays import Floats, Indices
from perceptron_gui.learning.model import Model
from perceptron_gui.learning.step import Step
from perceptron_gui.runs.snapshot import Snapshot
from perceptron_gui.text.names import short_names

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
    return short_names(model.classes, 10) if model.outputs > 1 else (only,)


def values_and_changes(
    model: Model, snapshot: Snapshot | None, step: Step | None
) -> tuple[Floats, Floats]:
    """Return all of a model's weights in one row, and what the step has added to them."""
    previous = (snapshot.previous if snapshot and step and step.updated else None) or model
    values, earlier = model.start, previous.start
    assert values is not None and earlier is not None
    return values, values - earlier
