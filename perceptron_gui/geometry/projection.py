"""Ways to lay points of any number of features on a plane, with their classes' scores."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from perceptron_gui.base.arrays import Floats, Indices, largest_sizes
from perceptron_gui.base.ties import snapped
from perceptron_gui.data.dataset import Dataset, sample_of
from perceptron_gui.data.terms import Lift, term_columns, terms
from perceptron_gui.geometry.sample import Spread
from perceptron_gui.geometry.wheel import Wheel, wheel_of, wheel_of_scores
from perceptron_gui.learning.model import Model, decide
from perceptron_gui.learning.notation import NOTATIONS, Notation
from perceptron_gui.text.names import short_names
from perceptron_gui.text.numbers import show

_PRODUCT = [[0, 1, 2], [1, 3, 4], [2, 4, 5]]
"""The index among 1, x, y, x², xy, y² of the product of any two of 1, x, y."""


_quietly = np.errstate(all="ignore")
"""Values that training is about to refuse may overflow here first, and are then not drawn."""
_POINTS_AT_ONCE = 1 << 13


def per_class(weights: Floats) -> Floats:
    """Return a row for each class. The negative class of a single neuron scores 0."""
    return np.vstack([np.zeros_like(weights), weights]) if len(weights) == 1 else weights


@dataclass(frozen=True, eq=False)
class FeaturePlane:
    """A plane with one or two features as its axes. Any others are held at their means.

    Against one feature, a numeric `target` goes up.
    """

    data: Dataset
    axes: tuple[int, ...]
    means: Floats
    symbols: Notation = NOTATIONS["standard"]
    target: int = 0

    @property
    def is_graph(self) -> bool:
        return len(self.axes) == 1 and self.data.targets is not None

    @property
    def truth(self) -> Floats:
        """Each point's value of the numeric target."""
        assert self.data.targets
        return self.data.targets.values[:, self.target]

    @cached_property
    def truth_range(self) -> tuple[float, float]:
        return (float(self.truth.min()), float(self.truth.max())) if len(self.data) else (0.0, 0.0)

    @property
    def target_name(self) -> str:
        return self.data.target_names[self.target]

    @cached_property
    def places(self) -> tuple[Floats, Floats]:
        columns = [self.data.points[:, axis] for axis in self.axes]
        if len(self.data.features) > 2:  # A column of wide rows is slow to read at every pan.
            columns = [np.ascontiguousarray(column) for column in columns]
        if self.is_graph:
            return columns[0], self.truth
        return columns[0], columns[1] if len(columns) > 1 else np.zeros(len(self.data))

    @cached_property
    def origin(self) -> Floats:
        """The point at (0, 0)."""
        origin = self.means.copy()
        origin[list(self.axes)] = 0.0
        return origin

    @property
    def axis_features(self) -> list[str]:
        up = [self.data.target_names[self.target]] if self.is_graph else []
        return [*(self.data.features[axis] for axis in self.axes), *up]

    @property
    def axis_names(self) -> tuple[str, str]:
        first, second, *_ = [*map(self.symbols.feature, self.axis_features), ""]
        return first, self.target_name if self.is_graph else second

    @property
    def caption(self) -> str:
        hidden = [index for index in range(len(self.data.features)) if index not in self.axes]
        if len(hidden) > 2:
            return f"Slice: the other {len(hidden)} features at their means"
        held = (
            f"{self.symbols.feature(self.data.features[i])} = {show(self.origin[i], 3)}"
            for i in hidden
        )
        return f"Slice at {', '.join(held)}" if hidden else ""

    def point_at(self, x: float, y: float) -> Floats:
        point = self.origin.copy()
        point[list(self.axes)] = (x, y)[: len(self.axes)]
        return point

    def scores(self, weights: Floats, lift: Lift) -> Floats:
        """Return each class's score as a polynomial on the plane; see `geometry.regions`."""
        return self.polynomials(per_class(weights), lift)

    @_quietly
    def polynomials(self, weights: Floats, lift: Lift) -> Floats:
        """Return a polynomial on the plane for each row of weights."""
        # A feature is a number times one of 1, x and y, and a term is a product of features.
        kind = np.zeros(len(self.origin), np.intp)
        kind[list(self.axes)] = (1, 2)[: len(self.axes)]
        factor = np.where(kind, 1.0, self.origin)
        on_plane = np.zeros((weights.shape[1], 6))
        on_plane[0, 0] = 1.0
        for row, (first, *others) in enumerate(terms(len(kind), lift), start=1):
            if others:
                monomial = _PRODUCT[kind[first]][kind[others[0]]]
                on_plane[row, monomial] = factor[first] * factor[others[0]]
            else:
                on_plane[row, kind[first]] = factor[first]
        return weights @ on_plane


@dataclass(frozen=True, slots=True, eq=False)
class DecisionPlane:
    """The plane that holds all differences between the classes' weights, so nothing is hidden.

    Each axis is centred on the points and measured in their standard deviations, which keeps
    them in view while the weights turn.
    """

    places: tuple[Floats, Floats]
    class_scores: Floats
    axis_names: tuple[str, str]
    caption: str


@dataclass(frozen=True, slots=True, eq=False)
class PredictionPlane:
    """The plane on which each point lies at its target and its prediction."""

    places: tuple[Floats, Floats]
    axis_names: tuple[str, str]
    caption: str = ""

    @classmethod
    @_quietly
    def of(cls, features: FeaturePlane, model: Model) -> "PredictionPlane":
        scores, name = _scores_and_guesses(model, features.data.points)[0], features.target_name
        predicted = model.outputs_of(scores)[:, features.target]
        return cls((features.truth, predicted), (f"true {name}", f"predicted {name}"))


Projection = FeaturePlane | DecisionPlane | Wheel | PredictionPlane


class Cloud:
    """What the decision view needs to know of the points, whatever the weights."""

    @_quietly
    def __init__(self, data: Dataset, lift: Lift) -> None:
        lifted = np.column_stack([*term_columns(data.points, lift)]) if lift != "none" else None
        self._points = data.points
        self._terms = data.points if lifted is None else lifted

    @cached_property
    def _spread(self) -> Spread:
        return Spread(self._terms)

    @cached_property
    def _largest(self) -> Floats:
        largest = largest_sizes(self._terms)
        return np.fmax.reduce(np.abs(self._terms)) if np.isnan(largest).any() else largest

    @_quietly
    def by_weights(self, model: Model) -> DecisionPlane | Wheel:
        """Lay the points out along a linear model's weights."""
        if len(model.classes) > 3 and model.matrix.any():
            return wheel_of(model, self._points, self._terms, self._largest)
        gaps = per_class(model.matrix) - per_class(model.matrix)[0]
        slopes = gaps[:, 1:] * self._spread.deviations
        axes = self._two_axes([*slopes[1:], *self._spread.main_directions])
        directions = axes / self._spread.deviations
        x, y = directions @ self._terms.T - (directions @ self._spread.mean)[:, None]
        scores = np.zeros((len(gaps), 6))
        scores[:, 0] = gaps[:, 0] + gaps[:, 1:] @ self._spread.mean
        scores[:, 1:3] = slopes @ self._spread.covariance @ axes.T
        names = "along the weights (st. dev.)", "main direction across them (st. dev.)"
        if not slopes.any():
            names = "main direction of the points (st. dev.)", "second direction (st. dev.)"
        elif len(gaps) == 3 and slopes[1].any():
            first, second, third = short_names(model.classes, 14)
            names = (
                f"from {first} towards {second} (st. dev.)",
                f"across that, towards {third} (st. dev.)",
            )
        caption = "exact for every feature" if gaps.any() else "no boundary yet"
        return DecisionPlane((x, y), scores, names, f"Decision view: {caption}")

    @_quietly
    def by_scores(self, model: Model) -> DecisionPlane | Wheel:
        """Place each point by its own scores, since no flat cut holds a curved boundary."""
        if model.is_blank:
            zeros = np.zeros((model.outputs, 1 + len(self._spread.mean)))
            return self.by_weights(model.with_layers(zeros))
        scores, guesses = _scores_and_guesses(model, self._points)
        if model.outputs > 1:
            return wheel_of_scores(scores, guesses)
        unit, sides = _usual_size(scores[:, 0]), np.zeros((2, 6))
        sides[1, 1] = unit
        names = (
            f"score {model.settings.symbols.score} ÷ its usual size",
            "main direction of the points (st. dev.)",
        )
        places = scores[:, 0] / unit, self._along_main_direction
        return DecisionPlane(places, sides, names, "Decision view: each point at its own score")

    @cached_property
    def _along_main_direction(self) -> Floats:
        direction = self._normalised(self._spread.main_directions[0]) / self._spread.deviations
        return np.asarray(np.einsum("pt,t->p", self._terms - self._spread.mean, direction))

    def _two_axes(self, candidates: list[Floats]) -> Floats:
        """Find two axes by Gram–Schmidt, on which the points are uncorrelated and of spread 1."""
        axes = np.zeros((2, len(self._spread.mean)))
        found = 0
        for candidate in candidates:
            if found < 2 and candidate.any():
                unit = self._normalised(candidate / np.abs(candidate).max())
                rest = unit - axes.T @ (axes @ (self._spread.covariance @ unit))
                if rest @ self._spread.covariance @ rest > 1e-18:
                    axes[found] = self._normalised(rest)
                    found += 1
        return axes

    def _normalised(self, direction: Floats) -> Floats:
        return np.asarray(direction / np.sqrt(direction @ self._spread.covariance @ direction))


def _scores_and_guesses(model: Model, points: Floats) -> tuple[Floats, Indices]:
    """Return the scores, with a row a point and NaN where there are none, and the guesses."""
    scores, guesses = np.empty((len(points), model.outputs)), np.empty(len(points), np.intp)
    for start in range(0, len(points), _POINTS_AT_ONCE):
        rows = slice(start, start + _POINTS_AT_ONCE)
        sums, sizes = model.sums(points[rows])
        scores[rows] = np.where(np.isfinite(sizes), snapped(sums, sizes), np.nan).T
        guesses[rows] = decide(sums, sizes, model.settings.tie_is_positive)
    return scores, guesses


def _usual_size(scores: Floats) -> float:
    sizes = np.abs(sample_of(scores[np.isfinite(scores)]))
    if not (largest := sizes.max(initial=0.0)):
        return 1.0
    return float(largest * np.sqrt(np.square(sizes / largest).mean()))
