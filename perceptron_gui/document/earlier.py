"""The projects that undo keeps, without a copy of the points that an edit left unchanged.

Whole copies would cost 376 MB for each edit of a set the size of MNIST.
"""

import weakref
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.document.project import Project

_SMALL_BYTES = 4_000_000
_VALUES_AT_ONCE = 1 << 16


@dataclass(frozen=True, slots=True, eq=False)
class _Splice:
    """A change of points: keep the `first` and the `last` so many rows, and put `rows` between."""

    first: int
    rows: Floats
    last: int

    @classmethod
    def between(cls, wanted: Floats, points: Floats, untouched: tuple[int, int]) -> Self:
        first, last = (len(wanted), 0) if wanted is points else untouched
        if not (first or last):
            first = _rows_alike(wanted, points)
            last = _rows_alike(wanted[first:], points[first:], from_end=True)
        return cls(first, wanted[first : len(wanted) - last].copy(), last)

    def applied(self, points: Floats, first: int = 0, last: int = 0) -> Floats:
        """Apply the change to points from which so many `first` and `last` rows are cut off."""
        head, tail = points[: self.first - first], points[len(points) - (self.last - last) :]
        return np.concatenate([head, self.rows, tail])

    def after(self, other: "_Splice", points: Floats) -> "_Splice":
        """Return one splice that does to `points` what `other` and then this one do."""
        first, last = min(self.first, other.first), min(self.last, other.last)
        rows = other.applied(points[first : len(points) - last], first, last)
        return _Splice(first, self.applied(rows, first, last), last)


@dataclass(frozen=True, slots=True, eq=False)
class Earlier:
    """A project that undo or redo can bring back.

    A large one is stored without its points. `_splice` makes them from the points of the project
    that follows it in the history.
    """

    _project: Project
    _splice: _Splice | None = None
    _original: "weakref.ref[Floats] | None" = None
    """The points themselves, if another scene still has them, so that both go on sharing them."""
    untouched: tuple[int, int] = (0, 0)
    """How many first and last rows the following project shares, which saves comparing them."""

    @classmethod
    def of(cls, project: Project, following: Project, untouched: tuple[int, int] = (0, 0)) -> Self:
        old, new = project.data.points, following.data.points
        if old.nbytes <= _SMALL_BYTES:
            return cls(project)
        if old.shape[1] != new.shape[1]:
            return cls(replace(project))  # A copy drops what the project has cached.
        splice = _Splice.between(old, new, untouched)
        return cls(_with_points(project, old[:0].copy()), splice, weakref.ref(old))

    def swapped(self, following: Project, restored: Project) -> "Earlier":
        """Return the way back to `following`, now that this project has been `restored`."""
        known = (self._splice.first, self._splice.last) if self._splice else self.untouched
        return self.of(following, restored, known)

    def restored(self, following: Project) -> Project:
        if self._splice is None:
            return self._project
        points = self._original() if self._original else None
        if points is None:
            points = self._splice.applied(following.data.points)
        return _with_points(self._project, points)

    def skipping(self, between: "Earlier", following: Project) -> "Earlier":
        """Return this project as it is stored once the one that came `between` is forgotten."""
        if self._splice is None:
            return self
        if between._splice is None:
            return self.of(self.restored(between._project), following)
        return replace(self, _splice=self._splice.after(between._splice, following.data.points))


def _with_points(project: Project, points: Floats) -> Project:
    return replace(project, data=replace(project.data, points=points))


def _rows_alike(one: Floats, other: Floats, from_end: bool = False) -> int:
    """Count the rows up to the first difference. Bits are compared, so that NaN equals NaN."""
    count, block = min(len(one), len(other)), _VALUES_AT_ONCE // one.shape[1]
    for start in range(0, count, block):
        stop = min(start + block, count)
        # numpy is slow to compare reversed arrays.
        rows = slice(-stop, -start or None) if from_end else slice(start, stop)
        differs = one[rows].view(np.uint64) != other[rows].view(np.uint64)
        if differs.any():
            return start + int(differs.any(axis=1)[:: -1 if from_end else 1].argmax())
    return count
