"""This module finds the shortest w with a·w ≥ 1 for each a, by Goldfarb and Idnani's dual method.

scipy's nnls solves the same problem, but holds the GIL throughout and cannot be cancelled. Nothing
that comes from here is believed until it is checked.
"""

from collections import deque
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from perceptron_gui.base.arrays import NO_ROWS, Floats, Indices
from perceptron_gui.explain.separability.constraints import Constraints

_NOISE = 4e-15
_MOST_SCANS = 200


class Solution(NamedTuple):
    """The solver's result. Σ share · a points along `weights`, or is 0 if no weights exist."""

    weights: Floats
    numbers: Indices
    shares: Floats


def shortest_weights(constraints: Constraints, enough: float) -> Solution:
    """Solve until every a·w is `enough`. It works on a pool of the worst points, to save scans."""
    active = _ActiveSet(constraints)
    batch = max(256, constraints.unknowns)
    _, numbers = constraints.leads(active.solution().weights)
    pool = deque([numbers[:: max(1, len(numbers) // batch)]], maxlen=6)
    for _ in range(_MOST_SCANS):
        if not active.meet(np.concatenate(pool), enough):
            break
        leads, numbers = constraints.leads(active.solution().weights)
        unmet = np.flatnonzero(leads < enough)
        if len(unmet) > batch:
            unmet = unmet[np.argpartition(leads[unmet], batch)[:batch]]
        if not len(unmet):
            break
        pool.append(numbers[unmet])
    return active.solution()


class _ActiveSet:
    """Independent vectors held at a·w = 1, with a QR factorisation of them as columns."""

    def __init__(self, constraints: Constraints) -> None:
        self._constraints = constraints
        reach = constraints.reach()
        # With the largest coordinates first, rotations keep the digits of the smallest.
        self._order = np.argsort(-reach, kind="stable")
        self._reach = reach[self._order]
        self._q: NDArray[Any] = np.eye(len(reach), order="F")
        self._r: NDArray[Any] = np.empty((len(reach), 0))
        self._vectors = np.empty((0, len(reach)))
        self._weights = np.zeros(len(reach))
        self._numbers, self._shares = NO_ROWS, np.empty(0)

    def solution(self) -> Solution:
        return Solution(self._weights[np.argsort(self._order)], self._numbers, self._shares)

    def meet(self, numbers: Indices, enough: float) -> bool:
        """Meet these constraints too. Return False if that changed nothing, or cannot be done."""
        vectors = self._constraints.vectors(numbers).take(self._order, axis=1)
        for added in range(100 + 20 * len(self._weights)):
            leads = _times(vectors, self._weights)
            unmet = np.flatnonzero(leads < enough)
            noise = _NOISE * _times(np.abs(vectors[unmet]), np.abs(self._weights))
            unmet = unmet[leads[unmet] + noise < enough]
            if not len(unmet):
                return added > 0
            worst = unmet[leads[unmet].argmin()]
            if not self._add(numbers[worst], vectors[worst]):
                break
        return False

    def _add(self, number: int, vector: Floats) -> bool:
        """Raise a·w to 1, letting go of each active vector whose share falls to 0 on the way."""
        shortfall, share = 1 - float(vector @ self._weights), 0.0
        while True:
            self._constraints.pause()
            along, length = self._split(vector)
            falling = np.flatnonzero(along > (0 if length else 1e-11 * np.abs(along).sum()))
            if not length and not len(falling):
                self._numbers = np.append(self._numbers, number)
                self._shares = np.append(np.maximum(-along, 0), 1.0)
                return False
            limits = self._shares[falling] / along[falling]
            needed = shortfall / length / length if length else np.inf
            stride = min(needed, limits.min(initial=np.inf))
            if not np.isfinite(stride):
                return False
            self._shares = np.maximum(self._shares - stride * along, 0)
            share += stride
            if stride == needed:
                self._hold(number, vector, share)
                return True
            shortfall -= stride * length * length
            self._release(int(falling[limits.argmin()]))

    def _split(self, vector: Floats) -> tuple[Floats, float]:
        """Return `vector` as multiples of the active ones, and the length of what is left over."""
        from scipy.linalg import norm, solve_triangular

        count, turned = len(self._numbers), _times(self._q.T, vector)
        along = solve_triangular(self._r[:count], turned[:count], check_finite=False)
        rest = _times(self._q[:, count:], turned[count:])
        if (np.abs(rest) <= _NOISE * self._reach).all():
            return along, 0.0
        return along, float(norm(rest, check_finite=False))

    def _hold(self, number: int, vector: Floats, share: float) -> None:
        from scipy.linalg import qr_insert, solve_triangular

        place, count = len(self._numbers), len(self._numbers) + 1
        self._q, self._r = qr_insert(
            self._q, self._r, vector.copy(), place, "col", overwrite_qru=True, check_finite=False
        )
        self._vectors = np.vstack([self._vectors, vector])
        self._numbers = np.append(self._numbers, number)
        self._shares = np.append(self._shares, share)
        self._weights = np.zeros_like(vector)
        for _ in range(2):  # The second pass mends the rounding of the first.
            missing = 1 - _times(self._vectors, self._weights)
            turned = solve_triangular(self._r[:count], missing, trans="T", check_finite=False)
            self._weights += _times(self._q[:, :count], turned)

    def _release(self, place: int) -> None:
        from scipy.linalg import qr_delete

        self._q, self._r = qr_delete(
            self._q, self._r, place, 1, "col", overwrite_qr=True, check_finite=False
        )
        self._vectors = np.delete(self._vectors, place, axis=0)
        self._numbers = np.delete(self._numbers, place)
        self._shares = np.delete(self._shares, place)


def _times(matrix: Floats, vector: Floats) -> Floats:
    """Multiply without `@`, whose BLAS threads crawl on small products while the cores are busy."""
    return np.asarray(np.einsum("ij,j->i", matrix, vector))
