"""Which two features to show a file on."""

import numpy as np

from perceptron_gui.core.arrays import Floats, Indices, Labels
from perceptron_gui.core.dataset import Dataset

_SAMPLE = 5_000
_SHORTLIST = 40
_RIDGE = 1e-9


def best_pair(data: Dataset) -> tuple[int, ...]:
    """Shortlist pairs by Wilks' lambda, then take the one a linear discriminant does best on."""
    if len(data.features) <= 2:
        return tuple(range(len(data.features)))
    sample = data.with_rows(np.random.default_rng(0).permutation(len(data))[:_SAMPLE])
    points = _z_scores(sample.points)
    labels = np.unique(sample.labels, return_inverse=True)[1].astype(np.uint8)
    means = np.array([points[labels == label].mean(axis=0) for label in range(labels.max() + 1)])
    residuals = points - means[labels]
    within = residuals.T @ residuals / len(points) + _RIDGE * np.eye(points.shape[1])
    total = points.T @ points / len(points) + _RIDGE * np.eye(points.shape[1])

    pairs = np.column_stack(np.triu_indices(points.shape[1], 1))
    wilks = _determinants(within, pairs) / _determinants(total, pairs)
    # A feature with gaps costs rows, which count as wrong.
    present = ~np.isnan(sample.points)

    def correct(pair: Indices) -> int:
        guesses = _discriminant(points[:, pair], means[:, pair], within[np.ix_(pair, pair)])
        return int(np.count_nonzero((guesses == labels) & present[:, pair].all(axis=1)))

    return tuple(max(pairs[np.argsort(wilks, kind="stable")[:_SHORTLIST]], key=correct).tolist())


def _z_scores(points: Floats) -> Floats:
    present = ~np.isnan(points)
    filled = np.where(present, points, 0.0)
    filled /= np.maximum(np.abs(filled).max(axis=0), 1e-300)
    centred = np.where(present, filled - filled.sum(axis=0) / np.maximum(present.sum(axis=0), 1), 0)
    return np.asarray(centred / np.maximum(centred.std(axis=0), 1e-12))


def _determinants(matrix: Floats, pairs: Indices) -> Floats:
    first, second = pairs.T
    return np.asarray(matrix[first, first] * matrix[second, second] - matrix[first, second] ** 2)


def _discriminant(points: Floats, means: Floats, covariance: Floats) -> Labels:
    directions = np.linalg.solve(covariance, means.T)
    scores = points @ directions - (means.T * directions).sum(axis=0) / 2
    return np.asarray(scores.argmax(axis=1), np.uint8)
