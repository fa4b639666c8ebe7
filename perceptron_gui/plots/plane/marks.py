"""What the plane lays over its points and regions, as plain data."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np

from perceptron_gui.base.arrays import NO_ROWS, Floats, Indices
from perceptron_gui.base.errors import InputError
from perceptron_gui.data.generators import Generation
from perceptron_gui.document.scene import Show
from perceptron_gui.learning.model import Model
from perceptron_gui.learning.settings import Settings
from perceptron_gui.plots.picture import Picture, has_neuron_a_class
from perceptron_gui.session.frame import Frame

_MOST_NEURON_LINES = 10


@dataclass(frozen=True, slots=True, eq=False)
class Boundary:
    """One besides that of the moving weights."""

    kind: Literal["previous", "fan", "target", "pin", "widest", "kept"]
    name: str
    model: Model


@dataclass(frozen=True, slots=True, eq=False)
class NeuronLine:
    """Where the neuron of one class, against the rest, scores 0."""

    label: int
    weights: Floats


@dataclass(frozen=True, slots=True, eq=False)
class Marks:
    """Rows are those of `project.split.shown`."""

    wrong_rows: Indices
    current_row: int | None
    boundaries: tuple[Boundary, ...]
    neuron_lines: tuple[NeuronLine, ...]
    band: float
    """Scores up to this size leave the one neuron undecided. 0 where there is no band to draw."""
    left_out: str
    """What belongs in the picture, but is not drawn."""
    through_origin: bool
    """Whatever is learnt, the boundary passes through (0, 0)."""


def marks_of(picture: Picture, marker_rows: Indices, model: Model) -> Marks:
    """Test points are judged only among `marker_rows`, since that is work for every frame.

    `model` is the moving one as drawn, which may be on its way from one step to the next.
    """
    frame, boundaries = picture.frame, _boundaries(picture)
    lines = []
    if model.is_linear and has_neuron_lines(model):
        lines = [NeuronLine(label, own) for label, own in enumerate(model.matrix) if own[1:].any()]
    return Marks(
        wrong_rows=_wrong_rows(frame, marker_rows),
        current_row=frame.current_row if frame.rests_on_a_step and not picture.racing else None,
        boundaries=boundaries,
        neuron_lines=() if picture.decision_view else tuple(lines),
        band=model.settings.margin if model.outputs == 1 and has_slopes(frame.model) else 0.0,
        left_out=_left_out(picture, boundaries),
        through_origin=_through_origin(picture),
    )


def has_neuron_lines(model: Model) -> bool:
    few = model.outputs <= _MOST_NEURON_LINES
    return model.is_linear and has_neuron_a_class(model) and few


def has_slopes(model: Model) -> bool:
    """Whether the scores differ from place to place, so that there may be a boundary."""
    return bool(model.weights.any()) if model.is_linear else not model.is_blank


def _left_out(picture: Picture, boundaries: tuple[Boundary, ...]) -> str:
    model, hidden = picture.frame.model, []
    if model.is_linear and has_neuron_a_class(model):
        if model.outputs <= _MOST_NEURON_LINES:
            hidden.append("each neuron’s line")
        elif not picture.decision_view:
            return f"Each neuron’s line is drawn for up to {_MOST_NEURON_LINES} classes"
    if model.hidden_layers:
        hidden.append("each hidden unit’s line")
    hidden += dict.fromkeys(line.name for line in boundaries if line.kind != "previous")
    if Show.VECTORS in picture.shown:
        if not model.is_linear:
            return "No vectors: this rule has no single weight vector"
        hidden.append("vectors")
    return (
        f"Not in the decision view: {', '.join(hidden)}" if hidden and picture.decision_view else ""
    )


def _through_origin(picture: Picture) -> bool:
    """A threshold keeps it away, and so may the features that a slice holds at their means."""
    project = picture.frame.project
    if not picture.frame.model.is_linear:
        return False
    if project.settings.bias or project.settings.threshold or picture.decision_view:
        return False
    return not any(project.means[held] for held in project.used if held not in project.axes)


def _wrong_rows(frame: Frame, marker_rows: Indices) -> Indices:
    """By the full model, whatever is on show. None while there is no boundary to speak of."""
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
    if picture.racing or (frame.model.settings.named_rule.has_loss and not stepping):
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
