"""The numbers that flow through the neuron, as plain data."""

from dataclasses import dataclass, replace

import numpy as np

from perceptron_gui.base.arrays import NO_ROWS, Floats
from perceptron_gui.explain.equation_style import pretty_terms
from perceptron_gui.learning.model import Model
from perceptron_gui.learning.step import Visit
from perceptron_gui.plots.charts.panes import has_reached, shown_visit
from perceptron_gui.plots.picture import has_neuron_a_class
from perceptron_gui.session.frame import Beat, Frame
from perceptron_gui.text.numbers import counted, show

_MOST_SUMS = 3
_MOST_REMEMBERED = 6


@dataclass(frozen=True, slots=True, eq=False)
class Flow:
    """What the neuron shows. It has only weights until there is a current point."""

    weights: Floats
    """The weights that made the guess, bias first, so that the numbers add up to its score."""
    names: dict[int, str]
    """The name of each column of `weights` that there is room for, in the book's order."""
    rows: tuple[int, ...]
    """The rows of `weights` that there is room for."""
    remarks: tuple[str, ...]
    inputs: Floats | None = None
    after: Floats | None = None
    """The weights that an update has just made."""
    scored: Visit | None = None
    """The step's visit, once the beats have come to its scores."""
    mistake: bool | None = None
    """Whether the step is a mistake, or None until the verdict."""


def shown_outputs(model: Model, visit: Visit | None) -> tuple[int, ...]:
    """Choose the outputs that a diagram has room for: of many, those that matter in this step."""
    if visit and model.outputs > _MOST_SUMS:
        return tuple(visit.contenders(_MOST_SUMS))
    return tuple(range(min(model.outputs, _MOST_SUMS)))


def judged(flow: Flow, frame: Frame) -> Flow:
    """Add the scores and the verdict to a flow, as far as the beats have come."""
    model, step = frame.model, frame.shown_step
    is_judged = step and step.visit and has_reached(frame, Beat.VERDICT)
    return replace(
        flow,
        remarks=(*flow.remarks, *_remarks(model, flow)),
        scored=shown_visit(frame) if has_reached(frame, Beat.SCORE) else None,
        mistake=bool(step.mistakes) if step and is_judged else None,
    )


def linear_flow(frame: Frame, room: int) -> Flow:
    """Gather what flows into the neuron, with `room` for so many inputs."""
    model = frame.model
    weights, inputs = model.learnt[0], None
    if (step := frame.shown_step) and step.visit:
        weights, inputs = step.before, step.visit.inputs
    names = _named(model, pretty_terms(model), room)
    count = model.weights.shape[1] + model.settings.bias
    remarks = (f"{len(names)} of {count} inputs",) if len(names) < count else ()
    after = step.after if step and step.visit and step.updated and not frame.beat else None
    return Flow(weights, names, shown_outputs(model, shown_visit(frame)), remarks, inputs, after)


def kernel_flow(frame: Frame, room: int) -> Flow:
    """Show the similarities to the stored points as the inputs, the most influential first."""
    model, step, bias = frame.model, frame.shown_step, frame.model.settings.bias
    rows = shown_outputs(model, shown_visit(frame))
    if step and step.visit:
        points = np.flatnonzero(step.before[:, 1:].any(axis=0))
        layer = step.before[:, np.append(0, 1 + points)]
        values = step.visit.layers[0].inputs[1 + points]
    else:
        alpha = frame.snapshot.alpha if frame.snapshot else None
        points = NO_ROWS if alpha is None else np.flatnonzero(alpha)
        layer, values = model.matrix, None
    terms = layer[list(rows), 1:] * (1.0 if values is None else values)
    order = np.argsort(-np.abs(terms).max(axis=0), kind="stable")
    strongest = order[: min(room - bias, _MOST_REMEMBERED)]
    titles = [f"K(row {row})" for row in frame.run.row_numbers[points[strongest]].tolist()]
    symbols = model.settings.symbols
    remarks = [f"K: how alike the point is to a row, weighted by {symbols.count} {symbols.truth}"]
    if not len(points):
        remarks = ["No point is remembered yet"]
    elif len(rest := order[len(strongest) :]):
        remarks.append(f"the strongest {len(strongest)} of {counted(len(points), 'row')}")
        if values is not None and len(rows) == 1:
            remarks.append(f"the rest add {show(terms[0, rest].sum(), 3)}")
    return Flow(
        layer[:, np.append(0, 1 + order)],
        _named(model, titles, room),
        rows,
        tuple(remarks),
        None if values is None else np.append(1.0, values[order]),
    )


def _named(model: Model, terms: list[str], room: int) -> dict[int, str]:
    settings = model.settings
    names = list(enumerate(["bias", *terms[: room - settings.bias]]))
    return dict(settings.symbols.arranged(names, settings.bias))


def _remarks(model: Model, flow: Flow) -> list[str]:
    settings, symbols, remarks = model.settings, model.settings.symbols, []
    if settings.threshold:
        theta = symbols.threshold
        remarks.append(
            f"{symbols.score} = Σ − {theta}, with {theta} = {show(settings.threshold, 3)}"
        )
    if settings.margin:
        remarks.append(f"margin {show(settings.margin, 3)}")
    if len(flow.rows) < len(flow.weights):
        remarks.append(f"{len(flow.rows)} of {len(flow.weights)} classes")
    if flow.inputs is not None and settings.standardize:
        remarks.append("standardized")
    if has_neuron_a_class(model):
        remarks.append(f"the highest {symbols.score} predicts")
    return remarks
