"""Labelled points."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from perceptron_gui.base.arrays import Floats, Indices, Labels, Mask
from perceptron_gui.data.words import WordColumn, words_among

Value = TypeVar("Value", bound=np.generic)

_SAMPLE = 20_000
_BLOCK = 4096
NO_CLASSES = ("",)
"""Points with numeric targets are all of this one class, which has no name."""


@dataclass(frozen=True, slots=True, eq=False)
class Targets:
    """The numbers to predict: a row a point and a column a name. None is missing."""

    values: Floats
    names: tuple[str, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Dataset:
    """Points, one a row, each with the index of its class. Nobody writes to the arrays.

    The order of `classes` matters: the second of two is +1, and the first wins a Kesler tie.
    A missing value is NaN; only complete rows can be trained on.
    """

    points: Floats
    labels: Labels
    features: tuple[str, ...]
    classes: tuple[str, ...]
    words: tuple[WordColumn, ...] = ()
    image: tuple[int, int] | None = None
    """The rows and columns of a picture, if the features are its pixels, row after row."""
    targets: Targets | None = None

    @classmethod
    def numeric(
        cls,
        points: Floats,
        features: tuple[str, ...],
        targets: Targets,
        words: tuple[WordColumn, ...] = (),
    ) -> Self:
        labels = np.zeros(len(points), np.uint8)
        return cls(points, labels, features, NO_CLASSES, words, targets=targets)

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def target_names(self) -> tuple[str, ...]:
        return () if self.targets is None else self.targets.names

    def is_copy_of(self, other: "Dataset") -> bool:
        """Tell whether the other has the very same arrays and names, and not just equal ones."""
        return all(getattr(self, name) is getattr(other, name) for name in self.__slots__)

    def class_counts(self) -> list[int]:
        return [int(np.count_nonzero(self.labels == label)) for label in range(len(self.classes))]

    def complete_rows(self) -> Mask:
        complete = np.ones(len(self), np.bool_)
        if np.isnan(self.points.min(initial=0.0)):
            complete[np.flatnonzero(np.isnan(self.points)) // len(self.features)] = False
        return complete

    def cells(self, rows: Indices, columns: Sequence[int]) -> Floats:
        """Return some values. The columns of any targets follow those of the features."""
        parts = [self.points[rows], *([self.targets.values[rows]] if self.targets else [])]
        return np.hstack(parts)[:, list(columns)]

    def with_rows(self, rows: Indices | Mask) -> Self:
        kept = np.flatnonzero(rows) if rows.dtype == np.bool_ else rows.astype(np.intp, copy=False)
        # `take` is several times faster on short rows, but first copies all of a strided array.
        points = self.points.take(kept, 0) if self.points.flags.c_contiguous else self.points[kept]
        targets = self.targets and replace(self.targets, values=self.targets.values.take(kept, 0))
        return replace(self, points=points, labels=self.labels.take(kept), targets=targets)

    def followed_by(self, more: "Dataset") -> Self:
        """Append the rows of points that have the same features, and classes or targets."""
        targets = self.targets
        if targets and more.targets:
            targets = replace(targets, values=np.concatenate([targets.values, more.targets.values]))
        points = np.concatenate([self.points, more.points])
        labels = np.concatenate([self.labels, more.labels])
        return replace(self, points=points, labels=labels, targets=targets)

    def with_features(self, columns: Sequence[int]) -> Self:
        if list(columns) == list(range(len(self.features))):
            return self
        names = tuple(self.features[column] for column in columns)
        points, words = self.points[:, list(columns)], words_among(self.words, names)
        return replace(self, points=points, features=names, words=words, image=None)

    def with_class_order(self, order: Sequence[int]) -> Self:
        """Keep the classes that `order` lists, in that order. No point may be of another."""
        new_label = np.zeros(len(self.classes), np.uint8)
        new_label[list(order)] = np.arange(len(order))
        names = tuple(self.classes[label] for label in order)
        return replace(self, labels=new_label[self.labels], classes=names)


def same_points(first: Dataset | None, second: Dataset | None) -> bool:
    if first is None or second is None:
        return first is second
    old, new = first.points, second.points
    if old.shape != new.shape or not np.array_equal(first.labels, second.labels):
        return False
    old_targets, new_targets = (
        each.targets.values if each.targets else () for each in (first, second)
    )
    if not np.array_equal(old_targets, new_targets):
        return False
    # Comparing in blocks stops at the first difference.
    blocks = (slice(start, start + _BLOCK) for start in range(0, len(old), _BLOCK))
    return old is new or all(np.array_equal(old[rows], new[rows]) for rows in blocks)


def sample_of(rows: NDArray[Value]) -> NDArray[Value]:
    """Take evenly spaced rows, few enough to work on between two frames."""
    return rows[:: len(rows) // _SAMPLE + 1]


def typical_point(points: Floats) -> Floats:
    """Return the mean of each feature, without its missing values."""
    with np.errstate(over="ignore", invalid="ignore"):
        sums = points.sum(axis=0)
    if np.isfinite(sums).all():
        return np.asarray(sums / max(len(points), 1))
    counts = np.maximum(np.count_nonzero(~np.isnan(points), axis=0), 1)
    return np.asarray(np.nansum(points / counts, axis=0))
