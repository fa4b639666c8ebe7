"""The margin and radius as a ruler finds them on a plane, where no bias input is counted."""

from dataclasses import dataclass

import numpy as np

from perceptron_gui.base.arrays import Floats, Indices
from perceptron_gui.explain.separability.case import Case
from perceptron_gui.explain.separability.constraints import Constraints
from perceptron_gui.explain.separability.proofs import widest_margin

_FREE_BIAS = 1e4
"""With a bias input this many times the points' spread, a bias adds no length to the weights."""
_ON_THE_EDGE = 1e-4


@dataclass(frozen=True, slots=True, eq=False)
class Ruler:
    """In the data's own units. Rows are those of the data."""

    line: Floats
    """The widest line, as a constant and then weights of length 1: its score is a distance."""
    margin: float
    support: Indices
    radius: float
    furthest: int


def ruler_obstacle(case: Case) -> str:
    """Why the points do not lie on a plane with one straight line to measure from, if so."""
    if len(case.data.classes) > 2:
        return "there are several classes"
    if case.settings.lift != "none":
        return "γ and R count the squares and products too"
    if len(case.data.features) > 2:
        return f"γ and R count all {len(case.data.features)} features"
    return ""


def ruler_of(case: Case) -> Ruler | None:
    """For separable points. None if no line that the rule can have is the widest."""
    points, labels, free = case.data.points, case.data.labels, not case.through_origin
    if ruler_obstacle(case) or (free and np.ptp(labels) == 0):
        return None
    centre = points.mean(axis=0) * free
    moved = points - centre
    inputs = np.column_stack([np.full(len(points), _FREE_BIAS * free), moved / np.abs(moved).max()])
    if not (found := widest_margin(Constraints(inputs, labels, 1, case.pause))):
        return None
    normal = found[1][0, 1:] / np.linalg.norm(found[1][0, 1:])
    along = np.einsum("ij,j->i", moved, normal)
    middle = (along[labels == 1].min() + along[labels == 0].max()) / 2 if free else 0.0
    distances, constant = (along - middle) * (2.0 * labels - 1), -middle - centre @ normal
    if (margin := float(distances.min())) <= 0:
        return None
    if case.fixed_threshold and np.sign(constant) != -np.sign(case.fixed_threshold):
        return None
    lengths = np.linalg.norm(points, axis=1)
    support = np.flatnonzero(distances <= margin * (1 + _ON_THE_EDGE))
    line = np.array([constant, *normal])
    return Ruler(line, margin, support, float(lengths.max()), int(lengths.argmax()))
