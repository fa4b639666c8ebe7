"""The radius, margin and mistake bound of separable points, and their widest boundary."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.explain.separability.case import Case
from perceptron_gui.explain.separability.constraints import Constraints
from perceptron_gui.explain.separability.proofs import widest_margin
from perceptron_gui.learning.inputs import InputSpace
from perceptron_gui.learning.model import Model

_OFF_THE_ORIGIN = 1e-6
"""The share of the margin by which a boundary must miss the origin to be w·x = θ."""


class Figures(NamedTuple):
    radius: float
    margin: float | None = None
    mistake_bound: float | None = None
    widest: Floats | None = None


def measure(case: Case) -> Figures:
    data, threshold = case.data, case.fixed_threshold
    space = InputSpace.fit(data, case.settings)
    inputs = space.inputs(data.points)
    if threshold:
        inputs[:, 0] = 1.0
    constraints = Constraints(inputs, data.labels, case.rows_at_once, case.pause)
    radius, margins, rows = constraints.radius(), [], []
    for _, labels in case.problems():
        if not (found := widest_margin(replace(constraints, labels=labels))):
            return Figures(radius)
        margins.append(found[0])
        rows.append(found[1])
    weights = space.to_data_units(np.vstack(rows))
    if not threshold:
        # The bias takes up any threshold, so the boundary is where it would be without one.
        widest = Model.of(data, replace(case.settings, threshold=0.0), weights).matrix
    elif (-np.sign(threshold) * weights[:, 0] > _OFF_THE_ORIGIN * np.array(margins)).all():
        widest = weights * (-threshold / weights[:, :1])
    else:
        # The margin grows as w·x = θ nears the origin, which it never reaches: none is widest.
        return Figures(radius)
    # An update moves one neuron at least, so their bounds add.
    bound = sum((radius / margin) * (radius / margin) for margin in margins)
    return Figures(radius, min(margins), bound if math.isfinite(bound) else None, widest)
