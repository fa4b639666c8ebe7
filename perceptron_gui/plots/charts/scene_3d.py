"""What the 3-D companion shows of a frame, as plain data."""

from functools import lru_cache

import numpy as np

from perceptron_gui.base.arrays import Floats, Indices
from perceptron_gui.base.errors import InputError
from perceptron_gui.data.dataset import Dataset
from perceptron_gui.geometry.cube import Border, borders_of, within_height
from perceptron_gui.geometry.sample import sample_rows
from perceptron_gui.learning.model import Model
from perceptron_gui.plots.charts.panes import shown_visit
from perceptron_gui.plots.paint.strokes import Key
from perceptron_gui.plots.paint.viewport import span
from perceptron_gui.session.frame import Frame

MOST_POINTS = 1000
TOO_LARGE = "These values are too large to draw in 3-D."
_MOST_CLASSES = 8
_MOST_SEEN_SINGLY = 16
_MARGIN = 0.1
_MESH_LINES, _PIECES_PER_CELL = 9, 3


class Scene3D:
    """The points and borders of a frame that has no `scene_obstacle`, in a cube from −1 to 1.

    The cube stands for the ranges from `low` to `high`. `places`, `labels` and `wrong` go with
    `rows`, and `current` is an index into them.
    """

    def __init__(self, frame: Frame, marks_the_step: bool) -> None:
        data, model, snapshot = frame.run.data, frame.model, frame.snapshot
        self.styles = frame.project.styles
        self.rows, self.low, self.high = _layout(data)
        self.current = None
        if marks_the_step and frame.rests_on_a_step and (visit := shown_visit(frame)):
            self.rows = np.union1d(self.rows, [visit.point])
            self.current = int(np.searchsorted(self.rows, visit.point))
        wrong = np.zeros(len(data), np.bool_)
        if snapshot and (frame.step or not model.is_blank):
            wrong[snapshot.wrong_rows] = True
        self.labels, self.wrong = data.labels[self.rows], wrong[self.rows]
        self.names = tuple(map(model.settings.symbols.feature, data.features))
        self.places = data.points[self.rows]
        self.mesh = np.empty((0, 2, 3))
        """The segments of a grid on the surface that the points are lifted onto."""
        scores, note = _flat_scores(model) if len(self.names) == 3 else self._lift(model)
        self.places = self._in_cube(self.places)
        middle, half = (self.high + self.low) / 2, (self.high - self.low) / 2
        self.scores = np.column_stack([scores[:, 0] + scores[:, 1:] @ middle, scores[:, 1:] * half])
        """A row of coefficients for each class, or a single row of zeros if no border is drawn."""
        self.borders = borders_of(self.scores)
        self.keys = [Key(note)]
        if len(data) > MOST_POINTS:
            self.keys.append(Key(f"A random {MOST_POINTS:,} of {len(data):,} points"))

    def _lift(self, model: Model) -> tuple[Floats, str]:
        """Give points of two features a third axis. Return the scores in space, and a note."""
        count = (_MESH_LINES - 1) * _PIECES_PER_CELL + 1
        nodes = np.dstack(np.meshgrid(*np.linspace(self.low, self.high, count).T))
        points = np.vstack([self.places, nodes.reshape(-1, 2)])
        heights, scores, name, note = _heights(model, points)
        if not np.abs(heights).max() < 1e150:  # `span` goes no further.
            raise InputError(TOO_LARGE)
        own, of_nodes = np.split(heights, [len(self.places)])
        # The plane is in the box at its middle, even while all the points are on one side.
        level = -(scores[-1, 0] + scores[-1, 1:3] @ (self.low + self.high) / 2)
        floor, ceiling = span(np.append(own, level), _MARGIN)
        self.low, self.high = np.append(self.low, floor), np.append(self.high, ceiling)
        self.names, self.places = (*self.names, name), np.column_stack([self.places, own])
        nodes = self._in_cube(np.dstack([nodes, of_nodes.reshape(count, count)]))
        lines = np.vstack([nodes[::_PIECES_PER_CELL], nodes.swapaxes(0, 1)[::_PIECES_PER_CELL]])
        segments = np.stack([lines[:, :-1], lines[:, 1:]], axis=2)
        self.mesh = within_height(segments.reshape(-1, 2, 3))
        return scores, note

    def _in_cube(self, places: Floats) -> Floats:
        return np.asarray(2 * (places - self.low) / (self.high - self.low) - 1)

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
    if data.targets:
        return "The 3-D view is for classes, and these points have numeric targets."
    if len(data.features) != 3 and (len(data.features) != 2 or frame.model.outputs != 1):
        return "The 3-D view needs three features, or two features and one score for two classes."
    if not len(data):
        return "The 3-D view needs some points."
    _, low, high = _layout(data)
    return "" if np.abs([low, high]).max() < 1e100 else TOO_LARGE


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
