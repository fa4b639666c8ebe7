"""The terms that weights multiply: the features and, when lifted, their squares and products."""

from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement
from typing import Literal

from perceptron_gui.base.arrays import Floats
from perceptron_gui.base.errors import stop_if_cancelled

Lift = Literal["none", "quadratic"]
Term = tuple[int, ...]
"""The features whose product the term is."""


def terms(feature_count: int, lift: Lift) -> list[Term]:
    """List the terms in the order of scikit-learn's PolynomialFeatures: a, b, a², a·b, b²."""
    plain: list[Term] = [(feature,) for feature in range(feature_count)]
    if lift == "none":
        return plain
    return [*plain, *combinations_with_replacement(range(feature_count), 2)]


def term_count(feature_count: int, lift: Lift) -> int:
    return feature_count if lift == "none" else feature_count * (feature_count + 3) // 2


def term_names(features: Sequence[str], lift: Lift) -> list[str]:
    if lift == "none":
        return list(features)
    return [
        f"{features[term[0]]}²"
        if term == term[:1] * 2
        else "·".join(features[feature] for feature in term)
        for term in terms(len(features), lift)
    ]


def term_columns(points: Floats, lift: Lift) -> Iterator[Floats]:
    for first, *others in terms(points.shape[1], lift):
        stop_if_cancelled()
        yield points[:, first] * points[:, others[0]] if others else points[:, first]


def term_order(places: Sequence[int], lift: Lift) -> list[int]:
    """Return the old index of each term, once each feature has moved to its place in `places`."""
    every = terms(len(places), lift)
    moved = {tuple(sorted(places[feature] for feature in term)): i for i, term in enumerate(every)}
    return [moved[term] for term in every]
