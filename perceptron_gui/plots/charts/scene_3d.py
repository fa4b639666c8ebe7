"""What the 3-D companion shows of a frame, as plain data."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from perceptron_gui.base.arrays import Floats, Indices, Labels, Mask
from perceptron_gui.base.errors import InputError
from perceptron_gui.data.dataset import Dataset
from perceptron_gui.geometry.cube import Border, borders_of, within_height
from perceptron_gui.geometry.sample import sample_rows
from perceptron_gui.learning.model import Model
from perceptron_gui.plots.charts.panes import shown_visit
from perceptron_gui.plots.paint.viewport import span
from perceptron_gui.session.frame import Frame

MOST_POINTS = 1000
TOO_LARGE = "These values are too large to draw in 3-D."
_MOST_CLASSES = 8
_MOST_SEEN_SINGLY = 16
_MARGIN = 0.1
_MESH_LINES, _PIECES_PER_CELL = 9, 3


@dataclass(frozen=True, slots=True, eq=False)
class AxisRanges:
    """The ranges of the three axes, which become the cube from −1 to 1."""

    names: tuple[str, ...]
    low: Floats
    high: Floats

    def in_cube(self, places: Floats) -> Floats:
        return np.asarray(2 * (places - self.low) / (self.high - self.low) - 1)

    def scores_in_cube(self, scores: Floats) -> Floats:
        middle, half = (self.high + self.low) / 2, (self.high - self.low) / 2
        return np.column_stack([scores[:, 0] + scores[:, 1:] @ middle, scores[:, 1:] * half])


@dataclass(frozen=True, eq=False, kw_only=True)
class Scene3D:
    """The points and borders in the cube. `places`, `labels` and `wrong` go with `rows`."""

    box: AxisRanges
    rows: Indices
    places: Floats
    labels: Labels
    wrong: Mask
    current: int | None
    """The index in `places` of the current point."""
    scores: Floats
    """A row of coefficients for each class, or a single row of zeros if no border is drawn."""
    mesh: Floats
    """The segments of a grid on the surface that the points are lifted onto."""
    notes: tuple[str, ...]

    @cached_property
    def borders(self) -> list[Border]:
        return borders_of(self.scores)

    @property
    def gap(self) -> float:
        """The distance from a lone border to the nearest of a few separated points, or infinity."""
        if len(self.borders) != 1 or self.wrong.any() or len(self.rows) > _MOST_SEEN_SINGLY:
            return np.inf
        [border] = self.borders
        return float(np.abs((self.places - border.corners[0]) @ border.normal).min())

    def likely_borders(self) -> list[Border]:
        """Estimate the final borders by least squares, so that a view can be chosen early."""
        if len(self.mesh):  # The heights are still to be learnt too.
            return self.borders
        inputs = np.column_stack([np.ones(len(self.places)), self.places])
        targets = self.labels[:, None] == np.unique(self.labels)[:_MOST_CLASSES]
        return borders_of(np.linalg.lstsq(inputs, targets.astype(np.float64))[0].T)


def scene_obstacle(frame: Frame) -> str:
    data = frame.run.data
    if len(data.features) != 3 and (len(data.features) != 2 or frame.model.outputs != 1):
        return "The 3-D view needs three features, or two features and one score for two classes."
    if not len(data):
        return "The 3-D view needs some points."
    _, low, high = _layout(data)
    return "" if np.abs([low, high]).max() < 1e100 else TOO_LARGE


def scene_of(frame: Frame, marks_the_step: bool) -> Scene3D:
    """Work out what to show of a frame that has no `scene_obstacle`."""
    data, model, snapshot = frame.run.data, frame.model, frame.snapshot
    rows, low, high = _layout(data)
    current = None
    if marks_the_step and frame.rests_on_a_step and (visit := shown_visit(frame)):
        rows = np.union1d(rows, [visit.point])
        current = int(np.searchsorted(rows, visit.point))
    wrong = np.zeros(len(data), np.bool_)
    if snapshot and (frame.step or not model.is_blank):
        wrong[snapshot.wrong_rows] = True
    names = tuple(map(model.settings.symbols.feature, data.features))
    places, mesh = data.points[rows], np.empty((0, 2, 3))
    if len(names) == 3:
        box, (scores, note) = AxisRanges(names, low, high), _flat_scores(model)
    else:
        nodes = _mesh_nodes(low, high)
        heights, scores, name, note = _heights(model, np.vstack([places, nodes.reshape(-1, 2)]))
        if not np.abs(heights).max() < 1e150:  # `span` goes no further.
            raise InputError(TOO_LARGE)
        own, of_nodes = np.split(heights, [len(places)])
        # The plane is in the box at its middle, even while all the points are on one side.
        level = -(scores[-1, 0] + scores[-1, 1:3] @ (low + high) / 2)
        floor, ceiling = span(np.append(own, level), _MARGIN)
        box = AxisRanges((*names, name), np.append(low, floor), np.append(high, ceiling))
        places = np.column_stack([places, own])
        mesh = _mesh(box.in_cube(np.dstack([nodes, of_nodes.reshape(nodes.shape[:2])])))
    thinned = f"A random {MOST_POINTS:,} of {len(data):,} points" if len(data) > MOST_POINTS else ""
    return Scene3D(
        box=box,
        rows=rows,
        places=box.in_cube(places),
        labels=data.labels[rows],
        wrong=wrong[rows],
        current=current,
        scores=box.scores_in_cube(scores),
        mesh=mesh,
        notes=tuple(filter(None, (note, thinned))),
    )


@lru_cache(maxsize=1)
def _layout(data: Dataset) -> tuple[Indices, Floats, Floats]:
    low, high = np.transpose([span(column, _MARGIN) for column in data.points.T])
    return sample_rows(len(data), MOST_POINTS), low, high


def _flat_scores(model: Model) -> tuple[Floats, str]:
    """Return the classes' scores over three features, and a note on what is drawn."""
    if not model.is_flat:
        return np.zeros((1, 4)), "Only the points: this boundary is curved"
    if model.outputs > _MOST_CLASSES:
        return np.zeros((1, 4)), f"Borders are drawn for up to {_MOST_CLASSES} classes"
    if model.is_blank:
        return np.zeros((1, 4)), "No plane yet: all the weights are 0"
    if model.outputs == 1:
        return np.vstack([np.zeros(4), model.matrix]), "On the plane, the score is 0"
    return model.matrix, "On each border, two classes tie for the lead"


def _heights(model: Model, points: Floats) -> tuple[Floats, Floats, str, str]:
    """Lift points of two features. Return heights, scores in space, the axis's name and a note."""
    if model.settings.lift == "quadratic":
        flat, (xx, xy, yy), (x, y) = model.matrix[0, :3], model.matrix[0, 3:], points.T
        heights, name = xx * x * x + xy * x * y + yy * y * y, "quadratic part"
        note = "Lifted by the score’s quadratic part, cut by a plane"
        if not (xx or xy or yy):
            note = "Flat until the quadratic weights leave 0"
    else:
        flat, heights, name = np.zeros(3), model.scores(points)[:, 0], "score"
        note = "Lifted by the score, which is 0 on the plane"
    if model.is_blank:
        return heights, np.zeros((1, 4)), name, "All heights are 0 until the first update"
    return heights, np.array([np.zeros(4), [*flat, 1.0]]), name, note


def _mesh_nodes(low: Floats, high: Floats) -> Floats:
    count = (_MESH_LINES - 1) * _PIECES_PER_CELL + 1
    return np.dstack(np.meshgrid(*np.linspace(low, high, count).T))


def _mesh(nodes: Floats) -> Floats:
    lines = np.vstack([nodes[::_PIECES_PER_CELL], nodes.swapaxes(0, 1)[::_PIECES_PER_CELL]])
    return within_height(np.stack([lines[:, :-1], lines[:, 1:]], axis=2).reshape(-1, 2, 3))
