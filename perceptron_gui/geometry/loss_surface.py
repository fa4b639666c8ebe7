"""One neuron's mean loss as a function of its weights: its lowest point, and its contours."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from perceptron_gui.base.arrays import Floats, Labels
from perceptron_gui.base.errors import Progress, unwatched
from perceptron_gui.geometry.regions import rings_between
from perceptron_gui.geometry.sample import sample_rows

Loss = Callable[[float, float], float]
"""A function that gives the loss for a target of ±1 and a score."""

_MOST_POINTS = 500
_LOSSES_PER_PICTURE = 80_000
_FINE_NODES = 160
_LEVELS = 11
_NEWTON_STEPS = 40
_TABLE_REACH, _TABLE_NODES = 32.0, 16_001
"""Scores are tabulated at sinh(−32) … sinh(32): closely near 0, and out to 4e13."""


@dataclass(frozen=True, slots=True, eq=False)
class Contour:
    """A level of the loss. `rings` enclose, by the even-odd rule, where the loss is below it."""

    level: float
    lines: list[Floats]
    rings: list[Floats]


class LossSurface:
    """The loss over weight space. `inputs` and weights are as the rule sees them, bias first.

    With no `loss`, the `labels` are numeric targets, and the loss is the squared error.
    `lowest` is None where the loss falls for ever, or where it `has_level_floor`.
    """

    def __init__(
        self,
        loss: Loss | None,
        inputs: Floats,
        labels: Labels | Floats,
        threshold: float = 0.0,
        progress: Progress = unwatched,
    ) -> None:
        self._threshold = threshold
        self._losses, self._slopes, self._bends = _tables(loss) if loss else _SQUARES
        self.has_level_floor = False
        self.lowest = self._find_lowest(inputs, labels, progress)
        rows = sample_rows(len(labels), _MOST_POINTS)
        self._inputs, self._labels = inputs[rows], labels[rows]
        self.sampled = len(rows) if len(rows) < len(labels) else 0
        self._tilt = np.zeros(inputs.shape[1])
        if self.sampled and self.lowest is not None:
            # Tilted by this, the sample's bowl has its bottom where that of all the points is.
            slopes = self._slopes(self._labels, self._inputs @ self.lowest - threshold)
            self._tilt = -slopes @ self._inputs / len(rows)

    def heights(self, weights: Floats) -> Floats:
        """Return the loss for each row of weights."""
        scores = np.einsum("wk,pk->wp", weights, self._inputs) - self._threshold
        means = self._losses(self._labels, scores).mean(axis=1)
        from_lowest = weights if self.lowest is None else weights - self.lowest
        return np.asarray(means + from_lowest @ self._tilt)

    def contours(
        self, held: Floats, axes: tuple[int, int], bounds: tuple[float, float, float, float]
    ) -> list[Contour]:
        """Return the contours, lowest first, as two weights vary and any other is as in `held`."""
        import contourpy

        nodes = min(int((_LOSSES_PER_PICTURE / len(self._labels)) ** 0.5), 40)
        coarse, fine, smoothing = _refinement(nodes)
        left, right, bottom, top = bounds
        weights = np.tile(held, (nodes, nodes, 1))
        weights[:, :, axes[0]] = left + (right - left) * coarse
        weights[:, :, axes[1]] = bottom + (top - bottom) * coarse[:, None]
        heights = self.heights(weights.reshape(-1, len(held))).reshape(nodes, nodes)
        heights = smoothing @ heights @ smoothing.T
        low, high = float(heights.min()), float(heights.max())
        if not high - low > 1e-12 * abs(high):
            return []
        tracer = contourpy.contour_generator(
            left + (right - left) * fine, bottom + (top - bottom) * fine, heights
        )
        contours = []
        # A bowl rises with the square of the distance, so these lie evenly apart.
        for level in (low + (high - low) * (np.arange(0.6, _LEVELS) / _LEVELS) ** 2).tolist():
            rings = rings_between(tracer, -np.inf, level)
            lines = [np.asarray(line, np.float64) for line in tracer.lines(level)]
            contours.append(Contour(level, lines, rings))
        return contours

    def _find_lowest(
        self, inputs: Floats, labels: Labels | Floats, progress: Progress
    ) -> Floats | None:
        """Find the lowest point by Newton's method, in a basis free of units and offsets."""
        sizes = np.abs(inputs).max(axis=0)
        used = np.flatnonzero(sizes)
        basis, spreads, turn = np.linalg.svd(inputs[:, used] / sizes[used], full_matrices=False)
        # Without a bias its input is 0, and its weight is not learnt.
        weight_count = inputs.shape[1] - (sizes[0] == 0)
        learnt = int(np.count_nonzero(spreads > 1e-9 * spreads.max(initial=0.0)))
        basis = basis[:, :learnt]
        place, scores = np.zeros(learnt), np.full(len(labels), -self._threshold)
        for _ in range(_NEWTON_STEPS):
            progress(0.0)
            bend = np.einsum("pi,pj->ij", basis * self._bends(labels, scores)[:, None], basis)
            # Far out on a flat shoulder there is no bend to go by, and the slope must do.
            damped = bend + 1e-9 * np.eye(learnt)
            step = -np.linalg.solve(damped, self._slopes(labels, scores) @ basis)
            shift, before = basis @ step, self._losses(labels, scores).mean()
            if np.abs(shift).max() < 1e-7 * (np.abs(labels).max() or 1.0):
                if (np.linalg.eigvalsh(bend) < 1e-9).any():
                    return None
                if learnt < weight_count:  # Some change of the weights changes no score.
                    self.has_level_floor = True
                    return None
                weights = np.zeros(inputs.shape[1])
                weights[used] = (place + step) / spreads @ turn / sizes[used]
                return weights
            share, allowed = 1.0, before + 1e-3 * abs(before)  # The table is not exact.
            while self._losses(labels, scores + share * shift).mean() > allowed:
                share /= 2
            place, scores = place + share * step, scores + share * shift
        return None


_SCORES = np.sinh(np.linspace(-_TABLE_REACH, _TABLE_REACH, _TABLE_NODES))


class _TabulatedLoss:
    """A function of the score for each of the two classes, read for whole arrays at once."""

    def __init__(self, values: Floats) -> None:
        self._values = values[:, :-1].ravel()
        self._rises = (np.diff(values) / np.diff(_SCORES)).ravel()

    def __call__(self, labels: Labels | Floats, scores: Floats) -> Floats:
        cells = _TABLE_NODES - 1
        places = (np.arcsinh(scores) + _TABLE_REACH) * (cells / (2 * _TABLE_REACH))
        cell = places.clip(0, cells - 1).astype(np.intp)
        entry = cell + cells * labels.astype(np.intp)
        return np.asarray(self._values[entry] + self._rises[entry] * (scores - _SCORES[cell]))


_OfScores = Callable[[Labels | Floats, Floats], Floats]
_SQUARES: tuple[_OfScores, ...] = (
    lambda targets, scores: np.square(scores - targets),
    lambda targets, scores: 2 * (scores - targets),
    lambda _, scores: np.full_like(scores, 2.0),
)


@lru_cache(maxsize=4)
def _tables(loss: Loss) -> tuple[_OfScores, ...]:
    """Tabulate the loss, its slope and its bend, as a rule's function takes one number a call."""
    values = np.array([[loss(t, z) for z in _SCORES.tolist()] for t in (-1.0, 1.0)])
    slopes = np.gradient(values, _SCORES, axis=1)
    bends = np.gradient(slopes, _SCORES, axis=1).clip(0)
    return tuple(map(_TabulatedLoss, (values, slopes, bends)))


@lru_cache(maxsize=4)
def _refinement(nodes: int) -> tuple[Floats, Floats, Floats]:
    """Return coarse and fine places around 0 to 1, and the Catmull–Rom map between them.

    It is exact for a parabola, so a narrow valley between two coarse nodes stays smooth.
    """
    coarse, fine = np.arange(-1, nodes - 1) / (nodes - 3), np.linspace(0, 1, _FINE_NODES)
    gaps = np.abs(fine[:, None] - coarse) * (nodes - 3)
    near, far = np.polyval([1.5, -2.5, 0, 1], gaps), np.polyval([-0.5, 2.5, -4, 2], gaps)
    return coarse, fine, np.select([gaps < 1, gaps < 2], [near, far])
