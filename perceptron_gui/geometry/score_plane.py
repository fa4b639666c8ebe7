"""The scores by which the decision view places the points of a kernel or a network."""

import numpy as np

from perceptron_gui.base.arrays import Floats, Indices
from perceptron_gui.base.ties import snapped
from perceptron_gui.data.dataset import sample_of
from perceptron_gui.learning.model import Model, decide

_POINTS_AT_ONCE = 1 << 13


def judged(model: Model, points: Floats) -> tuple[Floats, Indices]:
    """Scores, a row a point and NaN where there are none; and the guesses."""
    scores, guesses = np.empty((len(points), model.outputs)), np.empty(len(points), np.intp)
    for start in range(0, len(points), _POINTS_AT_ONCE):
        rows = slice(start, start + _POINTS_AT_ONCE)
        sums, sizes = model.sums(points[rows])
        scores[rows] = np.where(np.isfinite(sizes), snapped(sums, sizes), np.nan).T
        guesses[rows] = decide(sums, sizes, model.settings.tie_is_positive)
    return scores, guesses


def usual_size(scores: Floats) -> float:
    sizes = np.abs(sample_of(scores[np.isfinite(scores)]))
    if not (largest := sizes.max(initial=0.0)):
        return 1.0
    return float(largest * np.sqrt(np.square(sizes / largest).mean()))
