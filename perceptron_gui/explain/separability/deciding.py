"""This module decides whether any weights of the rule put every point on its own side."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from perceptron_gui.base.arrays import NO_ROWS, Floats, Indices
from perceptron_gui.explain.separability.constraints import Centred
from perceptron_gui.explain.separability.setup import Setup
from perceptron_gui.explain.separability.solver import Solution, shortest_weights
from perceptron_gui.explain.separability.witness import is_witness
from perceptron_gui.learning.inputs import InputSpace

MAX_UNKNOWNS = 1_100
"""The most weights to solve for. The solver's time grows with the cube of their number."""

_MOST_TO_PRUNE = 24


class Finding(NamedTuple):
    separable: bool | None
    """Whether the points can be separated, or None if neither answer passed its check."""
    witness: Indices = NO_ROWS
    """A few rows that cannot be separated even on their own."""
    lone_class: int | None = None
    """The class that the witness cannot set apart from the rest."""
    needs_origin: bool = False
    """Whether the witness holds only because the origin's score is fixed."""


def find(setup: Setup) -> Finding:
    finding = _find_for_each_neuron(setup)
    if finding.separable is None and not setup.settings.bias:
        # What no boundary separates, none without a bias does.
        with_bias = _find_for_each_neuron(setup.changed(bias=True))
        if with_bias.separable is False:
            return with_bias
    return finding


def find_with_fixed_bias(setup: Setup) -> Finding:
    """Decide for neurons whose biases stay as they start, so that each is just a threshold."""
    data, settings = setup.data, setup.settings
    start = InputSpace.fit(data, settings).starting_weights(settings.weight_rows(len(data.classes)))
    finding = Finding(True)
    for (lone_class, labels), bias in zip(setup.problems(), start[:, 0].tolist(), strict=True):
        neuron = replace(setup, data=replace(data, labels=labels, classes=data.classes[:2]))
        threshold = settings.threshold - bias * settings.bias_input
        own = find(neuron.changed(bias=False, threshold=threshold))
        if own.separable is False:
            return own._replace(lone_class=lone_class)
        finding = finding if own.separable else own
    return finding


def _find_for_each_neuron(setup: Setup) -> Finding:
    points, settings, threshold = setup.data.points, setup.settings, setup.fixed_threshold
    if threshold:
        # Scaling turns any boundary into w·x = θ, if it has the origin on the side of −θ.
        # So this is the question with a bias, and with the origin as one more point.
        points = np.vstack([points, np.zeros(points.shape[1])])
        settings = replace(settings, bias=True)
    data = replace(setup.data, points=points, labels=np.zeros(len(points), np.uint8))
    unlabelled = Centred.of(data, settings, setup.rows_at_once, setup.pause)
    finding = Finding(True)
    for lone_class, labels in setup.problems():
        sides = np.append(labels, np.uint8(threshold < 0)) if threshold else labels
        separable, witness, *_ = _decide(replace(unlabelled, labels=sides))
        if separable is None:
            finding = Finding(None)
        elif not separable:
            rows = witness[witness < len(labels)]
            return Finding(
                False, rows, lone_class, setup.through_origin or len(rows) < len(witness)
            )
    return finding


def _decide(constraints: Centred) -> Finding:
    if constraints.rows > 1:
        finding = _overlapping_pair(constraints)
        if finding.separable is False or constraints.unknowns > MAX_UNKNOWNS:
            return finding
    finding = _solve(constraints)
    # One vector a point makes a minimal witness. With several, a point may be spare.
    if constraints.rows > 1 and len(finding.witness) <= _MOST_TO_PRUNE:
        for row in finding.witness:
            others = finding.witness[finding.witness != row]
            if 0 < len(others) < len(finding.witness):
                smaller = _solve_among(constraints, others)
                finding = smaller if smaller.separable is False else finding
    return finding


def _overlapping_pair(constraints: Centred) -> Finding:
    """Try each class against its nearest: two overlapping hulls are the plainest witness."""
    labels = constraints.labels
    members = {label: np.flatnonzero(labels == label) for label in np.unique(labels)}
    means = {label: constraints.inputs[rows[:1000]].mean(axis=0) for label, rows in members.items()}
    pairs = set()
    for label, mean in means.items():
        distances = {other: np.abs(means[other] - mean).sum() for other in means if other != label}
        if distances:
            pairs.add(tuple(sorted((label, min(distances, key=distances.__getitem__)))))
    for first, second in sorted(pairs):
        pair = replace(constraints, labels=(labels == second).astype(np.uint8), rows=1)
        finding = _solve_among(pair, np.flatnonzero((labels == first) | (labels == second)))
        if finding.separable is False:
            return finding
    return Finding(None)


def _solve_among(constraints: Centred, rows: Indices) -> Finding:
    finding = _solve(constraints.among(rows))
    return Finding(finding.separable, rows[finding.witness])


def _solve(constraints: Centred) -> Finding:
    """Search in units that suit the arithmetic, then check the answer in the given ones."""
    centre, scale = _typical(constraints.inputs)
    inputs = constraints.inputs - centre
    constraints.pause()
    inputs /= scale
    constraints.pause()
    lengths = np.sqrt(np.einsum("ij,ij->i", inputs, inputs))
    lengths[lengths == 0] = 1.0
    constraints.pause()
    inputs /= lengths[:, None]
    conditioned = replace(constraints, inputs=inputs)
    found = shortest_weights(conditioned, enough=0.25)

    weights = found.weights.reshape(constraints.rows, -1) / scale
    weights[:, 0] -= weights @ centre
    if constraints.separated_by(weights):
        return Finding(True)
    # Far from the origin, a plain gap can be too few digits wide to check. That is no overlap.
    gap = found.shares @ conditioned.vectors(found.numbers)
    if not np.abs(gap).max() <= 1e-6 * found.shares.sum():
        return Finding(None)
    return _witness(constraints, found, lengths)


def _typical(inputs: Floats) -> tuple[Floats, Floats]:
    """Return each input's centre and scale, unspoilt by outliers. Without a bias, centres are 0."""
    sample = inputs[:: max(1, len(inputs) // 1000)]
    centre = np.sort(sample, axis=0)[len(sample) // 2] * inputs[0, 0]
    centre[0] = 0.0
    scale = np.ones_like(centre)
    for j in range(1, len(scale)):
        spread = np.abs(sample[:, j] - centre[j])
        spread = spread if spread.any() else np.abs(inputs[:, j] - centre[j])
        if spread.any():
            scale[j] = max(
                np.quantile(spread[spread > 0], 0.5, method="lower"), spread.max() / 1e100
            )
    return centre, scale


def _witness(constraints: Centred, found: Solution, lengths: Floats) -> Finding:
    for negligible in (1e-6, 1e-11, 0.0):
        used = found.shares > negligible * found.shares.max()
        points = found.numbers[used] // constraints.rows
        shares = found.shares[used] / found.shares.max() / lengths[points]
        if used.any() and is_witness(constraints, found.numbers[used], shares):
            return Finding(False, np.unique(points))
    return Finding(None)
