"""A model's numbers laid out for the Weights panel, as plain data."""

from dataclasses import dataclass
from itertools import chain

import numpy as np

from perceptron_gui.base.arrays import Floats, Indices
from perceptron_gui.explain.equation import equation_lines, pretty_terms
from perceptron_gui.learning.model import Kernel, Model, unit_names
from perceptron_gui.learning.step import Step
from perceptron_gui.runs.snapshot import Snapshot
from perceptron_gui.session.frame import Frame
from perceptron_gui.text.markup import subscript
from perceptron_gui.text.names import short_names, shortened
from perceptron_gui.text.numbers import counted, show

BLANK = -1
MOST_TERMS = 5
_MOST_POINTS = 20
_MOST_EQUATIONS = 3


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


def weight_table(frame: Frame) -> WeightTable:
    model, snapshot = frame.model, frame.snapshot
    if model.kernel:
        return _kernel_table(model, model.kernel, snapshot, frame.last_step)
    moved = frame.last_step is not None and frame.last_step.updated
    previous = (snapshot.previous if snapshot and moved else None) or model
    values, earlier = model.start, previous.start
    assert values is not None and earlier is not None
    if model.hidden_layers:
        return _network_table(model, values, values - earlier)
    symbols = model.settings.symbols
    order = symbols.arranged(range(model.matrix.shape[1]))
    return WeightTable(
        rows=symbols.arranged(_row_names(model)),
        columns=_output_names(model, "weight"),
        places=np.arange(values.size).reshape(model.matrix.shape).T[order],
        values=values,
        changes=values - earlier,
        biases=list(range(0, values.size, len(order))),
        heading=_equation(model) if model.outputs == 1 else "",
        remark=f"the highest {symbols.written('w·x')} wins" if model.outputs > 1 else "",
    )


def headline(frame: Frame) -> str:
    """Write the model for large type: its equations if they are few and short, or else what it is.

    Where a pocket or an average is kept, that is the result, so it takes over at the end.
    """
    model, keep = frame.model, frame.run.settings.keep
    whose = "" if keep == "last" else "Moving weights:"
    if whose and frame.snapshot and frame.snapshot.finished and not frame.diverged:
        model, whose = frame.kept, f"{keep.capitalize()} weights:"
    if model.is_linear and model.outputs == 1:
        return f"{whose} {_equation(model)}".strip()
    is_short = [layer.shape for layer in model.layers] == [(2, 3), (1, 3)]
    if model.is_linear:
        is_short = model.outputs <= _MOST_EQUATIONS and model.weights.shape[1] <= 2
    if is_short:
        return "\n".join(filter(None, [whose, *equation_lines(model, 3)]))
    table = weight_table(frame)
    return table.heading or table.remark[:1].upper() + table.remark[1:]


def kept_note(frame: Frame) -> str:
    """Say that a pocket or an average is what is exported, with its equation if that is short."""
    kept = frame.kept
    is_short = kept.is_linear and kept.weights.size <= 2 and kept.outputs == 1
    written = f": {equation_lines(kept, 4)[0]}" if is_short else "."
    return f"Export takes the {frame.project.settings.keep} weights{written}"


def _network_table(model: Model, values: Floats, changes: Floats) -> WeightTable:
    """Give each hidden unit a row: any weights from the features, then those to later units."""
    names = [*unit_names(model.hidden_layers), _output_names(model, "output")]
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


def _kernel_table(
    model: Model, kernel: Kernel, snapshot: Snapshot | None, step: Step | None
) -> WeightTable:
    count, symbols = len(kernel.points), model.settings.symbols
    weight = f"{symbols.count} {symbols.truth}"
    largest = np.sort((-np.abs(model.weights).sum(axis=0)).argsort(kind="stable")[:_MOST_POINTS])
    weights = model.weights[:, largest]
    changes = np.zeros_like(weights)
    rows: list[str] = []
    if snapshot is not None and snapshot.alpha is not None:
        remembered = np.flatnonzero(snapshot.alpha)[largest]
        rows = [f"row {number:,}" for number in snapshot.run.row_numbers[remembered].tolist()]
        if step is not None:
            changes = step.change[:, 1 + remembered]
    bias = (
        f" {'−' if model.bias[0] < 0 else '+'} {show(abs(model.bias[0]))}" if model.bias[0] else ""
    )
    term = f"{symbols.count}ⱼ {symbols.written('tⱼ K(xⱼ, x)')}"
    heading = f"Σ {term}{bias} = 0" if rows else "No boundary yet"
    points = (
        f"the largest {len(rows)} of {count:,}" if len(rows) < count else counted(count, "point")
    )
    return WeightTable(
        rows=rows,
        columns=_output_names(model, weight),
        places=np.arange(weights.size).reshape(weights.shape).T,
        values=weights.ravel(),
        changes=changes.ravel(),
        biases=None,
        heading=heading if model.outputs == 1 else "",
        remark=f"{weight}: {points}; γ = {show(kernel.gamma)}" if snapshot else "",
    )


def _output_names(model: Model, only: str) -> tuple[str, ...]:
    return short_names(model.classes, 10) if model.outputs > 1 else (only,)


def _row_names(model: Model) -> list[str]:
    """Name each weight by its input or, in a book's notation, by its symbol."""
    terms, settings = pretty_terms(model), model.settings
    if settings.symbols.is_standard:
        return ["bias" if settings.bias_input == 1 else "w₀", *terms]
    bias, *weights = settings.symbols.weight_names(len(terms))
    plain = [settings.symbols.inputs + subscript(index + 1) for index in range(len(terms))]
    return [bias, *(weights if terms == plain else map("{}: {}".format, weights, terms))]


def _equation(model: Model) -> str:
    if not model.weights.any():
        return "No boundary yet"
    if model.weights.size > MOST_TERMS:
        product = model.settings.symbols.written("w·x")
        return f"{product} = 0, over {model.weights.size:,} terms and the bias"
    return equation_lines(model, 4)[0]
