"""What the plane lays over its points and regions, as plain data."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np

from perceptron_gui.base.arrays import NO_ROWS, Indices
from perceptron_gui.base.errors import InputError
from perceptron_gui.data.generators import Generation
from perceptron_gui.document.project import Project
from perceptron_gui.document.scene import Show
from perceptron_gui.learning.loop.keepers import KEEPERS
from perceptron_gui.learning.model import Model
from perceptron_gui.learning.settings import Settings
from perceptron_gui.plots.kinds import drawing_for
from perceptron_gui.plots.picture import Picture, has_neuron_a_class
from perceptron_gui.session.frame import Frame

_MOST_HIDDEN_LINES = 4
"""More lines, or those of a deeper network, are seen one at a time by pointing at a unit."""
_MOST_NEURON_LINES = 10


@dataclass(frozen=True, slots=True, eq=False)
class Boundary:
    """A boundary other than that of the moving weights."""

    kind: Literal["previous", "fan", "target", "pin", "widest", "kept"]
    name: str
    model: Model


class Marks:
    """The marks of one painting. Rows are those of `project.split.shown`.

    Test points are judged only among `marker_rows`, to keep frames quick. `model` is the moving one
    as drawn, which may be on its way from one step to the next.
    """

    def __init__(self, picture: Picture, marker_rows: Indices, model: Model) -> None:
        frame = picture.frame
        self.wrong_rows = _wrong_rows(frame, marker_rows)
        is_readable = frame.rests_on_a_step and not picture.too_fast
        self.current_row = frame.current_row if is_readable else None
        self.batch_rows = frame.batch_rows if is_readable else NO_ROWS
        self.boundaries = _boundaries(picture)
        self.left_out = _left_out(picture, self.boundaries)
        """A note of what belongs in the picture, but is not drawn."""
        self.has_slopes = drawing_for(model).has_slopes(frame.model)
        """Whether the scores differ from place to place, so that there may be a boundary."""
        self.band = model.settings.margin if model.outputs == 1 and self.has_slopes else 0.0
        """The largest score that leaves the one neuron undecided, or 0 if there is no band."""
        has_vectors = model.is_linear and not picture.decision_view
        self.shows_vectors = has_vectors and Show.VECTORS in picture.shown
        self.through_origin = has_vectors and _is_through_origin(frame.project)
        """Whether the boundary passes through (0, 0), whatever is learnt."""
        few = model.outputs <= _MOST_NEURON_LINES
        self.has_neuron_lines = has_vectors and few and has_neuron_a_class(model)
        lines = enumerate(model.matrix) if self.has_neuron_lines else ()
        self.neuron_lines = {label: weights for label, weights in lines if weights[1:].any()}
        """The weights of each class whose neuron, against the rest, has a line to draw."""


def has_hidden_lines(model: Model) -> bool:
    layers = model.hidden_layers
    return len(layers) == 1 and len(layers[0]) <= _MOST_HIDDEN_LINES


def _left_out(picture: Picture, boundaries: tuple[Boundary, ...]) -> str:
    model, hidden = picture.frame.model, []
    if model.targets:
        names = dict.fromkeys(line.name for line in boundaries if line.kind != "previous")
        return f"Not in this view: {', '.join(names)}" if names and picture.decision_view else ""
    if model.is_linear and has_neuron_a_class(model):
        if model.outputs <= _MOST_NEURON_LINES:
            hidden.append("each neuron’s line")
        elif not picture.decision_view:
            return f"Each neuron’s line is drawn for up to {_MOST_NEURON_LINES} classes"
    if has_hidden_lines(model):
        hidden.append("each hidden unit’s line")
    hidden += dict.fromkeys(line.name for line in boundaries if line.kind != "previous")
    if Show.VECTORS in picture.shown:
        if not model.is_linear:
            return "No vectors: this rule has no single weight vector"
        hidden.append("vectors")
    note = f"Not in the decision view: {', '.join(hidden)}"
    return note if hidden and picture.decision_view else ""


def _is_through_origin(project: Project) -> bool:
    # A threshold keeps the boundary away, and so may features that a slice holds at their means.
    if project.settings.bias or project.settings.threshold:
        return False
    return not any(project.means[held] for held in project.used if held not in project.axes)


def _wrong_rows(frame: Frame, marker_rows: Indices) -> Indices:
    """Return the rows that the full model gets wrong, or none before there is a boundary."""
    split = frame.project.split
    if frame.snapshot is None or split.shown.targets or (not frame.step and frame.model.is_blank):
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
    model, keep = frame.model, frame.keep
    if fan := picture.fan:
        found += [Boundary("fan", fan.caption, end) for end in fan.models]
    if frame.project.generation and len(frame.project.used) == len(frame.project.data.features):
        found += _target(frame.project.generation)
    found += [Boundary("pin", pin.label, pin.end.kept) for pin in picture.pinned]
    if picture.widest is not None:
        own = picture.widest[:, None] if has_neuron_a_class(frame.model) else [picture.widest]
        lines = map(model.with_layers, own)
        name = "widest margin" if picture.ruler else "boundary with margin γ"
        found += [Boundary("widest", name, line) for line in lines]
    if keep != "last":
        found.append(Boundary("kept", KEEPERS[keep].lower(), frame.kept))
    return tuple(found)
