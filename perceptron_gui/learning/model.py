"""The one model: layers of weights over the terms of a point.

The terms are a point's features, their lift, or its similarities to stored points. A linear model
has one layer over the features or their lift, and a network has hidden layers before its last.
"""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Self

import numpy as np

from perceptron_gui.base.arrays import Counts, Floats, Indices, Labels, Mask
from perceptron_gui.base.errors import InputError, stop_if_cancelled
from perceptron_gui.base.ties import TOLERANCE, snapped
from perceptron_gui.data.dataset import Dataset
from perceptron_gui.data.words import WordColumn
from perceptron_gui.learning.activations import activated, sigmoids
from perceptron_gui.learning.settings import Settings
from perceptron_gui.learning.terms import FEATURES, Kernel, Terms, weighted_sums
from perceptron_gui.text.names import numbered

_SCORES_AT_ONCE = 1 << 16
_VALUES_AT_ONCE = 1 << 19
_FEWEST_FOR_PRODUCT = 16
_MOST_WEIGHTS_ON_PAPER = 100
"""A larger network is scored by matrix products, whose order of addition is the machine's own."""


class Outcome(StrEnum):
    CONVERGED = auto()
    FINISHED = auto()
    """A rule that never looks for a clean epoch has taken all its steps."""
    LIMIT = auto()
    STOPPED = auto()
    DIVERGED = auto()


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class Training:
    """How a model came about. `wrong` is for the model's own weights."""

    class_counts: tuple[int, ...]
    skipped_rows: int
    test_share: float
    steps: int
    updates: int
    converged: bool
    outcome: Outcome
    wrong: int
    mistakes_per_epoch: Counts
    wrong_per_epoch: Counts
    loss_per_epoch: Floats | None = None
    best_epoch: int = 0
    """The epoch whose weights were kept for their lowest test loss, or else 0."""
    alpha: Indices | None = None
    """The number of updates that each row caused, starting counts included."""


@dataclass(frozen=True, eq=False)
class Model:
    """Layers of weights that score points. It sums in the order that the training loop does."""

    features: tuple[str, ...]
    classes: tuple[str, ...]
    settings: Settings
    layers: tuple[Floats, ...]
    """A matrix for each layer, in the data's own units. A row is a unit: its bias, then weights."""
    terms: Terms = FEATURES
    training: Training | None = field(default=None, kw_only=True)
    words: tuple[WordColumn, ...] = field(default=(), kw_only=True)
    """The columns of words that some features of an exported model stand for."""
    targets: tuple[str, ...] = field(default=(), kw_only=True)
    """The names of the numbers that it predicts, if it does that in place of a class."""
    _learnt: tuple[Floats, ...] | None = field(default=None, kw_only=True)

    @classmethod
    def of(cls, data: Dataset, settings: Settings, *learnt: Floats) -> Self:
        """Make a model from its `learnt` layers, each led by w₀."""
        layers = [*learnt]
        if settings.threshold or settings.bias_input != 1:
            layers, threshold = [layer.copy() for layer in learnt], settings.threshold
            for layer in layers:  # Only a model of one layer has a threshold.
                with np.errstate(over="ignore"):
                    constants = layer[:, 0] * settings.bias_input - threshold
                    layer[:, 0] = snapped(constants, abs(threshold))
        names = data.features, data.classes
        return cls(*names, settings, tuple(layers), targets=data.target_names, _learnt=learnt)

    def with_layers(self, *layers: Floats, terms: Terms = FEATURES) -> "Model":
        """Return a model of the same features, classes and settings, with other numbers."""
        return Model(
            self.features, self.classes, self.settings, layers, terms, targets=self.targets
        )

    @property
    def kernel(self) -> Kernel:
        """The terms of a model that is known to be a kernel's. Its weights are α t for each."""
        assert isinstance(self.terms, Kernel)
        return self.terms

    @property
    def hidden_layers(self) -> tuple[Floats, ...]:
        return self.layers[:-1]

    @property
    def matrix(self) -> Floats:
        """The output layer: a row an output, led by the constant of its score."""
        return self.layers[-1]

    @property
    def weights(self) -> Floats:
        return self.matrix[:, 1:]

    @property
    def bias(self) -> Floats:
        return self.matrix[:, 0]

    @property
    def learnt(self) -> tuple[Floats, ...]:
        """The layers as a book has them, led by w₀. The constant of a score is w₀ x₀ − θ."""
        return self._learnt or tuple(learnt_of(layer, self.settings) for layer in self.layers)

    @property
    def start(self) -> Floats | None:
        """The numbers that `init` takes to start a run from here. A kernel has none."""
        return np.concatenate(self.learnt, axis=None) if self.terms.are_features else None

    @property
    def outputs(self) -> int:
        """The number of scores: one whose sign decides between two classes, or one each."""
        return self.settings.weight_rows(len(self.classes))

    @property
    def is_linear(self) -> bool:
        """Whether each score is one weight vector times the features or their lift."""
        return self.terms.are_features and not self.hidden_layers

    @property
    def is_flat(self) -> bool:
        """Whether every boundary is a line or a plane among the features."""
        return self.is_linear and self.settings.lift == "none"

    @property
    def is_blank(self) -> bool:
        """Whether every number is 0, and so every score."""
        return not any(layer.any() for layer in self.layers)

    @property
    def input_names(self) -> list[list[str]]:
        """The names of what each layer multiplies: the terms, then hidden units h1, h2 and on."""
        terms = self.terms.names(self.features, self.settings)
        taken = self.features + self.targets
        return [terms, *numbered("h", [*map(len, self.hidden_layers)], taken)]

    def numbers(self) -> dict[str, Floats]:
        """Return copies of all the numbers, under the names that Python and the exports use."""
        numbers = {"weights": self.weights, "bias": self.bias}
        for prefix, layer in zip(layer_prefixes(len(self.layers)), self.layers[:-1], strict=False):
            numbers |= {f"{prefix}weights": layer[:, 1:], f"{prefix}bias": layer[:, 0]}
        numbers |= self.terms.numbers()
        # Adding 0 turns −0 into 0.
        return {name: np.asarray(values + 0.0) for name, values in numbers.items()}

    @property
    def output_function(self) -> str:
        return self.settings.output_function(len(self.classes))

    @property
    def has_softmax(self) -> bool:
        """Whether the outputs are a softmax of all the scores, rather than each of its own."""
        return self.output_function == "softmax"

    @property
    def has_probabilities(self) -> bool:
        return self.output_function in ("sigmoid", "softmax") and not self.targets

    def outputs_of(self, scores: Floats) -> Floats:
        """Return what the rule learns from, for scores whose last axis is the outputs."""
        function = self.output_function
        return scores if function == "step" else activated(scores, function, units_axis=-1)

    def summed_loss(self, scores: Floats, targets: Floats) -> float:
        """Add up a network's squared errors or cross-entropy. The last axis is the outputs."""
        if self.settings.has_squared_loss:
            return float(np.square(targets - self.outputs_of(scores)).sum())
        if self.has_softmax:
            totals = np.logaddexp.reduce(scores, axis=-1, keepdims=True)
            return float((targets * (totals - scores)).sum())
        return float((np.logaddexp(0, scores) - targets * scores).sum())

    def values(self, points: Floats) -> Floats:
        """Return the outputs, with a row a point. For numeric targets, they are the predictions."""
        return self.outputs_of(self.scores(points))

    def probabilities(self, points: Floats) -> Floats:
        """Return a row a point and a column a class. Several sigmoids are scaled to add up to 1."""
        if not self.has_probabilities:
            raise InputError(
                f"This {self.settings.rule} model gives {'numbers' if self.targets else 'scores'}, "
                "and no probabilities. For classes, logistic regression and a network with "
                "sigmoid or softmax outputs do."
            )
        scores = self.scores(points)
        if self.outputs == 1:
            return sigmoids(np.hstack([-scores, scores]))
        # Far below 0 a sigmoid is eᶻ, so a shift changes no share, and keeps them from vanishing.
        shares = self.outputs_of(scores - np.minimum(scores.max(axis=1, keepdims=True) + 50, 0))
        return np.asarray(shares / shares.sum(axis=1, keepdims=True))

    def sums(self, points: Floats) -> tuple[Floats, Floats]:
        """Return the scores and the summed sizes of their terms, each with a row an output."""
        is_large = sum(layer.size for layer in self.layers) > _MOST_WEIGHTS_ON_PAPER
        if self.hidden_layers and is_large and self.settings.activation != "step":
            return self._multiplied_out(points)
        sums = self.terms.sums(self.layers[0], points, self.settings)
        for layer in self.layers[1:]:
            values = activated(snapped(*sums), self.settings.activation)
            sums = weighted_sums(layer, values, len(points))
        return sums

    def _multiplied_out(self, points: Floats) -> tuple[Floats, Floats]:
        scores, sizes = np.empty((2, self.outputs, len(points)))
        block = _SCORES_AT_ONCE // max(map(len, self.layers))
        for start in range(0, len(points), block):
            stop_if_cancelled()
            rows = slice(start, start + block)
            values = points[rows].T
            for layer in self.hidden_layers:
                values = activated(layer[:, 1:] @ values + layer[:, :1], self.settings.activation)
            scores[:, rows] = self.weights @ values + self.matrix[:, :1]
            sizes[:, rows] = np.abs(self.weights) @ np.abs(values) + np.abs(self.matrix[:, :1])
        return scores, sizes

    def scores(self, points: Floats) -> Floats:
        """Return a row a point and a column an output. A score that ties with 0 is exactly 0."""
        return snapped(*self._finite_sums(points)).T

    def guesses(self, points: Floats) -> Labels:
        """Return the index of each point's predicted class."""
        if self.targets:
            raise InputError("This model predicts numbers, and has no classes.")
        if not self.is_flat or points.shape[1] < _FEWEST_FOR_PRODUCT:
            return self._summed_guesses(points)
        # On wide points a matrix product is far faster, and decides those clear of any tie.
        guesses, block = np.empty(len(points), np.uint8), _VALUES_AT_ONCE // points.shape[1]
        for start in range(0, len(points), block):
            stop_if_cancelled()
            rows = points[start : start + block]
            own, is_clear = self._estimated_guesses(rows)
            if not is_clear.all():
                own[~is_clear] = self._summed_guesses(rows[~is_clear])
            guesses[start : start + block] = own
        return guesses

    def _summed_guesses(self, points: Floats) -> Labels:
        guesses = np.empty(len(points), np.uint8)
        block = _SCORES_AT_ONCE // self.outputs
        for start in range(0, len(points), block):
            rows = slice(start, start + block)
            guesses[rows] = decide(*self._finite_sums(points[rows]), self.settings.tie_is_positive)
        return guesses

    @np.errstate(all="ignore")
    def _estimated_guesses(self, points: Floats) -> tuple[Indices, Mask]:
        """Return each guess, and whether it leads by more than a tie and any rounding together."""
        scores = points @ self.weights.T + self.bias
        if self.outputs == 1:
            scores = np.hstack([np.zeros_like(scores), scores])
        sizes = np.abs(self.matrix).sum(axis=1).max() * np.abs(points).max(axis=1, initial=1.0)
        second, top = np.partition(scores, -2, axis=1)[:, -2:].T
        return scores.argmax(axis=1), top - second > 4 * sizes * TOLERANCE + np.finfo(float).tiny

    def _finite_sums(self, points: Floats) -> tuple[Floats, Floats]:
        with np.errstate(over="ignore", invalid="ignore"):
            scores, sizes = self.sums(points)
        if not np.isfinite(sizes).all():
            if np.isnan(points).any():
                raise InputError("A point with a missing value cannot be scored. Fill it in.")
            raise InputError("A value is too large to score: the sum overflows. Use larger units.")
        return scores, sizes


def learnt_of(matrix: Floats, settings: Settings) -> Floats:
    """Return a layer with w₀ in place of each sum's constant."""
    learnt, threshold = matrix.copy(), settings.threshold
    learnt[:, 0] = snapped(matrix[:, 0] + threshold, abs(threshold)) / settings.bias_input + 0.0
    return learnt


def layer_prefixes(count: int) -> list[str]:
    """Return what the names of each layer's numbers start with: hidden_, hidden2_ … and nothing."""
    return [*("hidden_" if depth == 1 else f"hidden{depth}_" for depth in range(1, count)), ""]


def decide(scores: Floats, sizes: Floats, tie_is_positive: bool) -> Labels:
    """Guess by the sign of one score, or else the first class of those that score highest."""
    if len(scores) == 1:
        score = snapped(scores[0], sizes[0])
        return (score >= 0 if tie_is_positive else score > 0).astype(np.uint8)
    top = scores.argmax(axis=0), np.arange(scores.shape[1])
    ties_with_top = scores[top] - scores <= TOLERANCE * (sizes[top] + sizes)
    return np.asarray(ties_with_top.argmax(axis=0), np.uint8)
