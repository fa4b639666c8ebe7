"""A project that undo can bring back, without a second copy of the points that are unchanged."""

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
    """`rows` take the place of all but the `first` and the `last` so many."""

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
        """To points that lack so many of their `first` and `last` rows."""
        head, tail = points[: self.first - first], points[len(points) - (self.last - last) :]
        return np.concatenate([head, self.rows, tail])

    def after(self, other: "_Splice", points: Floats) -> "_Splice":
        """One that does to `points` what `other` and then this one do."""
        first, last = min(self.first, other.first), min(self.last, other.last)
        rows = other.applied(points[first : len(points) - last], first, last)
        return _Splice(first, self.applied(rows, first, last), last)


@dataclass(frozen=True, slots=True, eq=False)
class Earlier:
    """With a `_splice`, `_project` has no points: they are made from those of the next one."""

    _project: Project
    _splice: _Splice | None = None
    _original: "weakref.ref[Floats] | None" = None
    """A scene may still have them, and should then go on sharing them."""
    untouched: tuple[int, int] = (0, 0)
    """The first and last rows that the next one is known to share, which saves comparing them."""

    @classmethod
    def of(cls, project: Project, following: Project, untouched: tuple[int, int] = (0, 0)) -> Self:
        old, new = project.data.points, following.data.points
        if old.nbytes <= _SMALL_BYTES:
            return cls(project)
        if old.shape[1] != new.shape[1]:
            return cls(replace(project))  # Without the copies that it has cached.
        splice = _Splice.between(old, new, untouched)
        return cls(_with_points(project, old[:0].copy()), splice, weakref.ref(old))

    def swapped(self, following: Project, restored: Project) -> "Earlier":
        """The way back to `following`, once this one has been `restored`."""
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
        """The same project, for when the one that came `between` is forgotten."""
        if self._splice is None:
            return self
        if between._splice is None:
            return self.of(self.restored(between._project), following)
        return replace(self, _splice=self._splice.after(between._splice, following.data.points))


def _with_points(project: Project, points: Floats) -> Project:
    return replace(project, data=replace(project.data, points=points))


def _rows_alike(one: Floats, other: Floats, from_end: bool = False) -> int:
    """In an unbroken run, and bit for bit, so that a missing value is like another."""
    count, block = min(len(one), len(other)), _VALUES_AT_ONCE // one.shape[1]
    for start in range(0, count, block):
        stop = min(start + block, count)
        # numpy is slow to compare reversed arrays.
        rows = slice(-stop, -start or None) if from_end else slice(start, stop)
        differs = one[rows].view(np.uint64) != other[rows].view(np.uint64)
        if differs.any():
            return start + int(differs.any(axis=1)[:: -1 if from_end else 1].argmax())
    return count
