"""What the plane lays over its points and regions, as plain data."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

import numpy as np

from perceptron_gui.base.arrays import NO_ROWS, Floats, Indices
from perceptron_gui.base.errors import InputError
from perceptron_gui.data.generators import Generation
from perceptron_gui.document.project import Project
from perceptron_gui.document.scene import Show
from perceptron_gui.learning.model import Model
from perceptron_gui.learning.settings import Settings
from perceptron_gui.plots.kinds import drawing_for
from perceptron_gui.plots.picture import Picture, has_neuron_a_class
from perceptron_gui.session.frame import Frame

_MOST_NEURON_LINES = 10


@dataclass(frozen=True, slots=True, eq=False)
class Boundary:
    """A boundary other than that of the moving weights."""

    kind: Literal["previous", "fan", "target", "pin", "widest", "kept"]
    name: str
    model: Model


@dataclass(frozen=True, slots=True, eq=False)
class NeuronLine:
    """The line on which one class's neuron, against the rest, scores 0."""

    label: int
    weights: Floats


@dataclass(frozen=True, slots=True, eq=False)
class Marks:
    """The marks of one painting. Rows are those of `project.split.shown`."""

    wrong_rows: Indices
    current_row: int | None
    boundaries: tuple[Boundary, ...]
    band: float
    """The largest score that leaves the one neuron undecided, or 0 if there is no band to draw."""
    left_out: str
    """A note of what belongs in the picture, but is not drawn."""
    has_slopes: bool
    """Whether the scores differ from place to place, so that there may be a boundary."""
    has_weight_vectors: bool
    """Whether each score has a weight vector. Only then can any of the marks below apply."""
    shows_vectors: bool = False
    has_neuron_lines: bool = False
    neuron_lines: tuple[NeuronLine, ...] = ()
    through_origin: bool = False
    """Whether the boundary passes through (0, 0), whatever is learnt."""


def marks_of(picture: Picture, marker_rows: Indices, model: Model) -> Marks:
    """Work out the marks. Test points are judged only among `marker_rows`, to keep frames quick.

    `model` is the moving one as drawn, which may be on its way from one step to the next.
    """
    frame, boundaries, has_vectors = picture.frame, _boundaries(picture), model.is_linear
    has_slopes = drawing_for(model).has_slopes(frame.model)
    marks = Marks(
        wrong_rows=_wrong_rows(frame, marker_rows),
        current_row=frame.current_row if frame.rests_on_a_step and not picture.too_fast else None,
        boundaries=boundaries,
        band=model.settings.margin if model.outputs == 1 and has_slopes else 0.0,
        left_out=_left_out(picture, boundaries, has_vectors),
        has_slopes=has_slopes,
        has_weight_vectors=has_vectors,
    )
    if picture.decision_view or not has_vectors:
        return marks
    has_lines = has_neuron_a_class(model) and model.outputs <= _MOST_NEURON_LINES
    lines = enumerate(model.matrix) if has_lines else ()
    return replace(
        marks,
        shows_vectors=Show.VECTORS in picture.shown,
        has_neuron_lines=has_lines,
        neuron_lines=tuple(NeuronLine(label, own) for label, own in lines if own[1:].any()),
        through_origin=_is_through_origin(frame.project),
    )


def _left_out(picture: Picture, boundaries: tuple[Boundary, ...], has_vectors: bool) -> str:
    model, hidden = picture.frame.model, []
    if has_vectors and has_neuron_a_class(model):
        if model.outputs <= _MOST_NEURON_LINES:
            hidden.append("each neuron’s line")
        elif not picture.decision_view:
            return f"Each neuron’s line is drawn for up to {_MOST_NEURON_LINES} classes"
    if model.hidden_layers:
        hidden.append("each hidden unit’s line")
    hidden += dict.fromkeys(line.name for line in boundaries if line.kind != "previous")
    if Show.VECTORS in picture.shown:
        if not has_vectors:
            return "No vectors: this rule has no single weight vector"
        hidden.append("vectors")
    return (
        f"Not in the decision view: {', '.join(hidden)}" if hidden and picture.decision_view else ""
    )


def _is_through_origin(project: Project) -> bool:
    # A threshold keeps the boundary away, and so may features that a slice holds at their means.
    if project.settings.bias or project.settings.threshold:
        return False
    return not any(project.means[held] for held in project.used if held not in project.axes)


def _wrong_rows(frame: Frame, marker_rows: Indices) -> Indices:
    """Return the rows that the full model gets wrong, or none before there is a boundary."""
    split = frame.project.split
    if frame.snapshot is None or (not frame.step and frame.model.is_blank):
        return NO_ROWS
    rows = frame.snapshot.wrong_rows
    if split.train is not split.shown:
        rows = split.train_rows[rows]
    if split.test is None or not len(marker_rows):
        return rows
    tests = np.intersect1d(split.test_rows, marker_rows, assume_unique=True)
    try:
        missed = frame.model.guesses(split.shown.points[tests]) != split.shown.labels[tests]
    except InputError:
        return rows
    return np.concatenate([rows, tests[missed]])


def _previous(picture: Picture) -> list[Boundary]:
    frame, snapshot = picture.frame, picture.frame.snapshot
    if not (snapshot and snapshot.previous and frame.last_step and frame.last_step.updated):
        return []
    # Down a slope every step moves a little, so in play a dashed twin would only shimmer.
    stepping = not picture.playing and (frame.rests_on_a_step or snapshot.divergence)
    if picture.too_fast or (frame.model.settings.named_rule.has_loss and not stepping):
        return []
    return [Boundary("previous", "previous", snapshot.previous)]


@lru_cache(maxsize=2)
def _target(generation: Generation) -> tuple[Boundary, ...]:
    if (weights := generation.target()) is None:
        return ()
    line = Model(("x1", "x2"), ("A", "B"), Settings(), (weights[None],))
    return (Boundary("target", "target line", line),)


def _boundaries(picture: Picture) -> tuple[Boundary, ...]:
    frame, found = picture.frame, _previous(picture)
    model, keep = frame.model, frame.project.settings.keep
    if fan := picture.fan:
        found += [Boundary("fan", fan.caption, end) for end in fan.models]
    if frame.project.generation and len(frame.project.used) == len(frame.project.data.features):
        found += _target(frame.project.generation)
    for pin in picture.pinned:
        found.append(Boundary("pin", pin.label, pin.end.kept))
    if picture.widest is not None:
        own = picture.widest[:, None] if has_neuron_a_class(frame.model) else [picture.widest]
        lines = map(model.with_layers, own)
        name = "widest margin" if picture.ruler else "boundary with margin γ"
        found += [Boundary("widest", name, line) for line in lines]
    if keep != "last":
        found.append(Boundary("kept", keep, frame.kept))
    return tuple(found)
