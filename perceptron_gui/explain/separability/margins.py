"""The margin, radius and mistake bound of separable points, and their widest boundary."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from perceptron_gui.base.arrays import Floats, Indices
from perceptron_gui.explain.separability.constraints import ROUNDING, Constraints
from perceptron_gui.explain.separability.setup import Setup
from perceptron_gui.explain.separability.solver import shortest_weights
from perceptron_gui.learning.inputs import InputSpace
from perceptron_gui.learning.model import Model

_OFF_THE_ORIGIN = 1e-6
"""The share of the margin by which a boundary must miss the origin to be w·x = θ."""
_FREE_BIAS = 1e4
"""A bias input of this many times the points' spread lets a bias add no length to the weights."""
_ON_THE_EDGE = 1e-4


class Figures(NamedTuple):
    """The fields of the same names in a `Verdict`."""

    radius: float
    margin: float | None = None
    mistake_bound: float | None = None
    widest: Floats | None = None


def measure(setup: Setup) -> Figures:
    data, threshold = setup.data, setup.fixed_threshold
    space = InputSpace.fit(data, setup.settings)
    inputs = space.inputs(data.points)
    if threshold:
        inputs[:, 0] = 1.0
    constraints = Constraints(inputs, data.labels, setup.rows_at_once, setup.pause)
    radius, margins, rows = constraints.radius(), [], []
    for _, labels in setup.problems():
        if not (found := _widest_margin(replace(constraints, labels=labels))):
            return Figures(radius)
        margins.append(found[0])
        rows.append(found[1])
    weights = space.to_data_units(np.vstack(rows))
    if not threshold:
        # The bias takes up any threshold, so the boundary is where it would be without one.
        widest = Model.of(data, replace(setup.settings, threshold=0.0), weights).matrix
    elif (-np.sign(threshold) * weights[:, 0] > _OFF_THE_ORIGIN * np.array(margins)).all():
        widest = weights * (-threshold / weights[:, :1])
    else:
        # The margin grows as w·x = θ nears the origin, which it never reaches: none is widest.
        return Figures(radius)
    # An update moves one neuron at least, so their bounds add.
    bound = sum((radius / margin) * (radius / margin) for margin in margins)
    return Figures(radius, min(margins), bound if math.isfinite(bound) else None, widest)


@dataclass(frozen=True, slots=True, eq=False)
class Ruler:
    """The margin and radius that a ruler finds on the plane, in the data's own units.

    Unlike γ and R, they count no bias input. `support` and `furthest` are rows of the data.
    """

    line: Floats
    """The widest line, as a constant and then weights of length 1, so that its score is a distance.
    """
    margin: float
    support: Indices
    radius: float
    furthest: int


def ruler_obstacle(setup: Setup) -> str:
    """Say why the points cannot be measured from one straight line on a plane, if they cannot."""
    if len(setup.data.classes) > 2:
        return "there are several classes"
    if setup.settings.lift != "none":
        return "γ and R count the squares and products too"
    if len(setup.data.features) > 2:
        return f"γ and R count all {len(setup.data.features)} features"
    return ""


def ruler_of(setup: Setup) -> Ruler | None:
    """Measure separable points. Return None if no line that the rule can have is the widest."""
    points, labels, free = setup.data.points, setup.data.labels, not setup.through_origin
    if ruler_obstacle(setup) or (free and np.ptp(labels) == 0):
        return None
    centre = points.mean(axis=0) * free
    moved = points - centre
    inputs = np.column_stack([np.full(len(points), _FREE_BIAS * free), moved / np.abs(moved).max()])
    if not (found := _widest_margin(Constraints(inputs, labels, 1, setup.pause))):
        return None
    normal = found[1][0, 1:] / np.linalg.norm(found[1][0, 1:])
    along = np.einsum("ij,j->i", moved, normal)
    middle = (along[labels == 1].min() + along[labels == 0].max()) / 2 if free else 0.0
    distances, constant = (along - middle) * (2.0 * labels - 1), -middle - centre @ normal
    if (margin := float(distances.min())) <= 0:
        return None
    if setup.fixed_threshold and np.sign(constant) != -np.sign(setup.fixed_threshold):
        return None
    lengths = np.linalg.norm(points, axis=1)
    support = np.flatnonzero(distances <= margin * (1 + _ON_THE_EDGE))
    line = np.array([constant, *normal])
    return Ruler(line, margin, support, float(lengths.max()), int(lengths.argmax()))


def _widest_margin(constraints: Constraints) -> tuple[float, Floats] | None:
    """Return the margin γ and its unit weights, if bounds on γ from below and above agree."""
    from scipy.linalg import norm

    weights, numbers, shares = shortest_weights(constraints, enough=1 - 1e-9)
    weights = weights / norm(weights, check_finite=False)
    at_least = float(constraints.leads(weights)[0].min())
    parts = (shares / shares.sum())[:, None] * constraints.vectors(numbers)
    beyond_rounding = np.abs(parts.sum(axis=0)) - 16 * ROUNDING * np.abs(parts).sum(axis=0)
    at_most = norm(np.maximum(beyond_rounding, 0), check_finite=False)
    if at_least > (1 - 1e-5) * at_most and constraints.separated_by(weights):
        return at_least, weights.reshape(constraints.rows, -1)
    return None
