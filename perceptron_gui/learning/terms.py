"""What a model's first layer multiplies: the features, or their similarities to stored points."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Self

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.base.errors import stop_if_cancelled
from perceptron_gui.data.terms import term_columns, term_names
from perceptron_gui.learning.settings import Settings
from perceptron_gui.text.names import numbered

_SIMILARITIES_AT_ONCE = 1 << 18


class Terms:
    """The features themselves, and the products of them that the settings' lift adds."""

    are_features = True
    """Whether the terms are the same whatever is learnt, so that weights alone make a model."""

    def names(self, features: Sequence[str], settings: Settings) -> list[str]:
        return term_names(features, settings.lift)

    def numbers(self) -> dict[str, Floats]:
        """Return the numbers that it takes to work out the terms, by their names in exports."""
        return {}

    def sums(self, layer: Floats, points: Floats, settings: Settings) -> tuple[Floats, Floats]:
        """Return the `weighted_sums` of a layer over the terms of some points."""
        return weighted_sums(layer, term_columns(points, settings.lift), len(points))

    def blend(self, old: "Terms", start: Floats, end: Floats, share: float) -> tuple[Floats, Self]:
        """Go `share` of the way from a layer over `old` terms to one over these."""
        return start + share * (end - start), self


@dataclass(frozen=True, eq=False)
class Kernel(Terms):
    """The stored points whose similarities K to a point are that point's terms.

    `points` are in the data's own units, and the kernel sees a point as (x − centre) / scale.
    """

    are_features = False

    points: Floats
    gamma: float
    centre: Floats
    scale: Floats

    @cached_property
    def scaled_points(self) -> Floats:
        return self.scaled(self.points)

    def scaled(self, points: Floats) -> Floats:
        return (points - self.centre) / self.scale

    def names(self, features: Sequence[str], settings: Settings) -> list[str]:
        return numbered("K", [len(self.points)], features)[0]

    def numbers(self) -> dict[str, Floats]:
        return {f"kernel_{part.name}": getattr(self, part.name) for part in fields(self)}

    def similarities(self, points: Floats, settings: Settings) -> Floats:
        """Return K, with a row for each stored point and a column for each of `points`."""
        own, others = self.scaled_points, self.scaled(points)
        total, is_polynomial = np.zeros((len(own), len(others))), settings.kernel == "polynomial"
        for first, second in zip(own.T[:, :, None], others.T, strict=True):
            total += first * second if is_polynomial else np.square(first - second)
        if is_polynomial:
            return np.asarray((self.gamma * total + settings.coef0) ** settings.degree)
        return np.exp(-self.gamma * total)

    def sums(self, layer: Floats, points: Floats, settings: Settings) -> tuple[Floats, Floats]:
        # A missing value must show, even while no point is stored.
        scores = layer[:, :1] + np.where(np.isnan(points).any(axis=1), np.nan, 0.0)
        sizes, block = np.abs(scores), _SIMILARITIES_AT_ONCE // max(len(self.points), 1)
        for start in range(0, len(points), block):
            stop_if_cancelled()
            rows = slice(start, start + block)
            similar = self.similarities(points[rows], settings)
            scores[:, rows] += np.einsum("rs,sp->rp", layer[:, 1:], similar)
            sizes[:, rows] += np.einsum("rs,sp->rp", np.abs(layer[:, 1:]), np.abs(similar))
        return scores, sizes

    def blend(self, old: Terms, start: Floats, end: Floats, share: float) -> tuple[Floats, Self]:
        assert isinstance(old, Kernel)
        # A point that both store is held once, or blends of blends would grow without end.
        points, places = np.unique(
            np.vstack([old.points, self.points]), axis=0, return_inverse=True
        )
        weights = np.zeros((len(points), len(end)))
        np.add.at(weights, places, np.vstack([(1 - share) * start.T[1:], share * end.T[1:]]))
        bias = start[:, 0] + share * (end[:, 0] - start[:, 0])
        return np.column_stack([bias, weights.T]), replace(self, points=points)


FEATURES = Terms()


def weighted_sums(matrix: Floats, columns: Iterable[Floats], count: int) -> tuple[Floats, Floats]:
    """Return each unit's sum for `count` points, and the summed sizes of its terms.

    Both have a row a unit. The order of addition is fixed: the bias first, then term by term.
    """
    scores = np.repeat(matrix[:, :1], count, axis=1)
    sizes = np.abs(scores)
    for weights, column in zip(matrix[:, 1:].T, columns, strict=True):
        products = weights[:, None] * column
        scores += products
        sizes += np.abs(products)
    return scores, sizes
