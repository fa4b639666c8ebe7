"""Whether any weights that the rule could reach put every point on its own side."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from perceptron_gui.base.arrays import NO_ROWS, Indices
from perceptron_gui.explain.separability.case import Case
from perceptron_gui.explain.separability.centring import Centred
from perceptron_gui.explain.separability.proofs import decide


class Finding(NamedTuple):
    separable: bool | None
    witness: Indices = NO_ROWS
    lone_class: int | None = None
    """The class that the witness cannot set apart from the rest."""
    needs_origin: bool = False
    """Whether the witness holds only because the origin's score is fixed."""


def find(case: Case) -> Finding:
    finding = _find_for_each_neuron(case)
    if finding.separable is None and not case.settings.bias:
        # What no boundary separates, none without a bias does.
        with_bias = _find_for_each_neuron(case.but(bias=True))
        if with_bias.separable is False:
            return with_bias
    return finding


def _find_for_each_neuron(case: Case) -> Finding:
    points, settings, threshold = case.data.points, case.settings, case.fixed_threshold
    if threshold:
        # Scaling turns any boundary into w·x = θ, if it has the origin on the side of −θ.
        # So this is the question with a bias, and with the origin as one more point.
        points = np.vstack([points, np.zeros(points.shape[1])])
        settings = replace(settings, bias=True)
    data = replace(case.data, points=points, labels=np.zeros(len(points), np.uint8))
    unlabelled = Centred.of(data, settings, case.rows_at_once, case.pause)
    finding = Finding(True)
    for lone_class, labels in case.problems():
        sides = np.append(labels, np.uint8(threshold < 0)) if threshold else labels
        separable, witness = decide(replace(unlabelled, labels=sides))
        if separable is None:
            finding = Finding(None)
        elif not separable:
            rows = witness[witness < len(labels)]
            return Finding(False, rows, lone_class, case.through_origin or len(rows) < len(witness))
    return finding
