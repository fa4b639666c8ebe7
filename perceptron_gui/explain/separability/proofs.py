"""Checked answers: weights that separate, points that nothing separates, the widest margin."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from perceptron_gui.base.arrays import NO_ROWS, Floats, Indices
from perceptron_gui.data.dataset import Dataset
from perceptron_gui.explain.separability.balance import balances
from perceptron_gui.explain.separability.centring import Centred
from perceptron_gui.explain.separability.constraints import ROUNDING, Constraints
from perceptron_gui.explain.separability.solver import Solution, shortest_weights

MAX_UNKNOWNS = 1_100
"""The solver's time grows with the cube of the number of weights."""

_MOST_TO_PRUNE = 24
_LABEL_BITS = np.uint64(255)


class Answer(NamedTuple):
    separable: bool | None
    witness: Indices = NO_ROWS


def decide(constraints: Centred) -> Answer:
    if constraints.rows > 1:
        answer = _overlapping_pair(constraints)
        if answer.separable is False or constraints.unknowns > MAX_UNKNOWNS:
            return answer
    answer = _solve(constraints)
    # One vector a point makes a minimal witness. With several, a point may be spare.
    if constraints.rows > 1 and len(answer.witness) <= _MOST_TO_PRUNE:
        for row in answer.witness:
            others = answer.witness[answer.witness != row]
            if 0 < len(others) < len(answer.witness):
                smaller = _solve_among(constraints, others)
                answer = smaller if smaller.separable is False else answer
    return answer


def widest_margin(constraints: Constraints) -> tuple[float, Floats] | None:
    """γ and its unit weights, if bounds on γ from below and from above agree."""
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


def clashing_rows(data: Dataset, pause: Callable[[], None]) -> Indices:
    """Two identical points of different classes, if there are any."""
    points = data.points
    keys = np.zeros(len(points), np.uint64)
    for column in points.T:
        pause()
        keys ^= (column + 0.0).view(np.uint64)  # Adding 0 turns −0 into 0.
        keys ^= keys >> np.uint64(32)
        keys *= np.uint64(0x9E3779B97F4A7C15)
    # With the label as its last byte, keys can be sorted without their rows, which is far faster.
    keys &= ~_LABEL_BITS
    ordered = keys | data.labels
    pause()
    ordered.sort()
    pause()
    changes = ordered[1:] ^ ordered[:-1]
    for place in np.flatnonzero((changes > 0) & (changes <= _LABEL_BITS)):
        pause()
        rows = np.flatnonzero(keys == ordered[place] & ~_LABEL_BITS)
        same = rows[(points[rows] == points[rows[0]]).all(axis=1)]
        if (other := data.labels[same] != data.labels[same[0]]).any():
            return np.array([same[0], same[other.argmax()]])
    return NO_ROWS


def _overlapping_pair(constraints: Centred) -> Answer:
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
        answer = _solve_among(pair, np.flatnonzero((labels == first) | (labels == second)))
        if answer.separable is False:
            return answer
    return Answer(None)


def _solve_among(constraints: Centred, rows: Indices) -> Answer:
    answer = _solve(constraints.among(rows))
    return Answer(answer.separable, rows[answer.witness])


def _solve(constraints: Centred) -> Answer:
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
        return Answer(True)
    # Far from the origin, a plain gap can be too few digits wide to check. That is no overlap.
    gap = found.shares @ conditioned.vectors(found.numbers)
    if not np.abs(gap).max() <= 1e-6 * found.shares.sum():
        return Answer(None)
    return _witness(constraints, found, lengths)


def _typical(inputs: Floats) -> tuple[Floats, Floats]:
    """A centre and a scale for each input that outliers cannot spoil. No bias, no centring."""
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


def _witness(constraints: Centred, found: Solution, lengths: Floats) -> Answer:
    for negligible in (1e-6, 1e-11, 0.0):
        used = found.shares > negligible * found.shares.max()
        points = found.numbers[used] // constraints.rows
        shares = found.shares[used] / found.shares.max() / lengths[points]
        if used.any() and balances(constraints, found.numbers[used], shares):
            return Answer(False, np.unique(points))
    return Answer(None)
