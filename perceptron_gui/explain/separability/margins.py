"""The margin, radius and mistake bound of separable points, and their widest boundary."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from perceptron_gui.base.arrays import Floats, Indices
from perceptron_gui.data.terms import term_columns
from perceptron_gui.explain.separability.constraints import ROUNDING, Constraints
from perceptron_gui.explain.separability.setup import Setup
from perceptron_gui.explain.separability.solver import shortest_weights
from perceptron_gui.learning.inputs import InputSpace
from perceptron_gui.learning.model import Model

_OFF_THE_ORIGIN = 1e-6
"""The share of the margin by which a boundary must miss the origin to be w·x = θ."""
_FREE_BIAS = 1e4
"""A bias input of this many times the points' spread lets a bias add no length to the weights."""
_ON_THE_EDGE = 1e-6
_NEGLIGIBLE = 1e-10
"""A weight that moves no score by this share of the margin is 0 but for rounding."""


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
class Band:
    """The widest band between two classes in the data's own units: a hard-margin SVM.

    Unlike γ, its margin counts no bias input, since the bias is no part of the weights' length.
    """

    line: Floats
    """Its middle, as a constant and then weights of length 1, so that the score is a distance."""
    margin: float
    support: Indices
    """The rows of the data that lie on its edges."""

    @property
    def weights(self) -> list[float]:
        """The weights, scaled so that with `bias` the support points score ±1."""
        return [weight / self.margin + 0.0 for weight in self.line[1:].tolist()]

    @property
    def bias(self) -> float:
        return float(self.line[0]) / self.margin + 0.0


@dataclass(frozen=True, slots=True, eq=False)
class Ruler(Band):
    """A band that can be measured on the plane, with the distance and row of the furthest point."""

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


def band_of(setup: Setup) -> Band | None:
    """Measure two separable classes, over their terms. Return None if no band is the widest."""
    labels, free = setup.data.labels, not setup.through_origin
    if len(setup.data.classes) > 2 or (free and np.ptp(labels) == 0):
        return None
    points = setup.data.points
    if setup.settings.lift != "none":
        points = np.column_stack([*term_columns(points, setup.settings.lift)])
    centre, near = points.mean(axis=0) * free, np.arange(len(points))
    # A bias of 0 adds no length at all. So a second pass starts from the line of the first.
    for _ in range(1 + free):
        moved = points - centre
        scaled = moved[near] / np.abs(moved[near]).max()
        inputs = np.column_stack([np.full(len(near), _FREE_BIAS * free), scaled])
        if not (found := _widest_margin(Constraints(inputs, labels[near], 1, setup.pause))):
            return None
        parts = found[1][0, 1:] * np.ptp(np.vstack([scaled, scaled[0] * free]), axis=0)
        normal = found[1][0, 1:] * (np.abs(parts) > _NEGLIGIBLE * found[0])
        normal /= np.linalg.norm(normal)
        along = np.einsum("ij,j->i", moved, normal)
        middle = (along[labels == 1].min() + along[labels == 0].max()) / 2 if free else 0.0
        distances = (along - middle) * (2.0 * labels - 1)
        if not (margin := float(distances.min())) > 0:
            return None
        near, centre = np.flatnonzero(distances <= 2 * margin), centre + middle * normal
    constant = -float(centre @ normal)
    constant *= abs(constant) > _NEGLIGIBLE * margin
    if setup.fixed_threshold and np.sign(constant) != -np.sign(setup.fixed_threshold):
        return None
    support = np.flatnonzero(distances <= margin * (1 + _ON_THE_EDGE))
    return Band(np.array([constant, *normal]), margin, support)


def ruler_of(setup: Setup, band: Band | None) -> Ruler | None:
    if band is None or ruler_obstacle(setup):
        return None
    lengths = np.linalg.norm(setup.data.points, axis=1)
    return Ruler(band.line, band.margin, band.support, float(lengths.max()), int(lengths.argmax()))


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
