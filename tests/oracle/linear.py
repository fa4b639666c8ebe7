"""A row of weights a neuron. `Oracle` treats the weights as opaque, but for averaging them."""

from fractions import Fraction
from itertools import combinations_with_replacement
from math import sqrt
from operator import mul
from statistics import mean, pstdev, pvariance

import numpy as np

from perceptron_gui.base.chance import Stream, uniform
from tests.oracle.rounding import Score, first_of_the_highest


def exact(number):
    """The decimal that was typed, so 0.1 is one tenth."""
    return Fraction(repr(float(number)))


def dot(first, second):
    return sum(a * b for a, b in zip(first, second, strict=True))


class Linear:
    """Z-scores are irrational, but a run on them is not.

    Scores multiply two z-scores, so weights held on centred terms move by x / variance.
    """

    def __init__(self, data, settings, entry):
        self.settings, self.in_floats = settings, entry.tolerance > 0
        self.number = float if self.in_floats else exact
        a_row_each = entry.row_a_class or len(data.classes) > 2 or settings.output == "softmax"
        self.rows = len(data.target_names) or (len(data.classes) if a_row_each else 1)
        self.is_numeric, self.shift, self.stretch = (
            bool(data.targets),
            [0] * self.rows,
            [1] * self.rows,
        )
        centres = settings.bias and not settings.fixed_bias
        is_asked = settings.standardize and settings.standardize_targets
        if data.targets and is_asked and self.has_linear_output():
            targets = data.targets.values.T.tolist()
            self.shift = [mean(column) * centres for column in targets]
            self.stretch = [pstdev(column) or 1 for column in targets]
        self.x0, self.threshold = self.number(settings.bias_input), self.number(settings.threshold)
        columns = list(zip(*map(self._terms, data.points), strict=True))
        self.centre, self.variance = [0] * len(columns), [1] * len(columns)
        for j, column in enumerate(columns):
            if settings.standardize and j:
                self.centre[j] = mean(column) if centres else 0
                self.variance[j] = pvariance(column) or 1
        self.training = [*map(self.inputs, data.points)]

    def has_linear_output(self):
        return True

    def _terms(self, point):
        values = [exact(value) for value in point]
        if self.settings.lift == "quadratic":
            values += [a * b for a, b in combinations_with_replacement(values, 2)]
        return [exact(self.settings.bias_input) * self.settings.bias, *values]

    def inputs(self, point):
        return [x - centre for x, centre in zip(self._terms(point), self.centre, strict=True)]

    def squared_length(self, x):
        return float(sum(xj * xj / v for xj, v in zip(x, self.variance, strict=True)))

    def start(self):
        settings, shape = self.settings, (self.rows, len(self.centre))
        if settings.init == "zeros":
            return [[self.number(0)] * shape[1]] * shape[0]
        if settings.init == "random":
            drawn = 2 * uniform(shape[0] * shape[1], Stream.WEIGHTS, settings.seed) - 1
            slopes = drawn.reshape(shape) / [sqrt(variance) for variance in self.variance]
            weights = [[Fraction(w) for w in row] for row in slopes]
        else:
            given = [[*map(self.number, row)] for row in np.reshape(settings.init, (self.rows, -1))]
            given = [[0] * (shape[1] - len(row)) + row for row in given]
            weights = self.centred(self.for_scaled_targets(given))
        return [[row[0] * settings.bias, *row[1:]] for row in weights]

    def centred(self, rows):
        return [[row[0] + dot(row, self.centre) / self.x0, *row[1:]] for row in rows]

    def for_scaled_targets(self, rows):
        if not self.is_numeric:
            return rows
        parts = zip(rows, self.shift, self.stretch, strict=True)
        return [[(b - m / self.x0) / s, *(w / s for w in rest)] for (b, *rest), m, s in parts]

    def for_own_targets(self, rows):
        """Each row is led by the constant of its score."""
        parts = zip(rows, self.shift, self.stretch, strict=True)
        return [[b * s + m, *(w * s for w in rest)] for (b, *rest), m, s in parts]

    def scores(self, weights, x):
        if self.in_floats:
            return [Score([*map(mul, row, x), -self.threshold]) for row in weights]
        return [dot(row, x) - self.threshold for row in weights]

    def targets(self, label):
        """With numeric targets, a point's label is the list of them."""
        if self.is_numeric:
            return [(t - m) / s for t, m, s in zip(label, self.shift, self.stretch, strict=True)]
        if self.rows == 1:
            return [2 * label - 1]
        return [1 if row == label else -1 for row in range(self.rows)]

    def output(self, z):
        """A neuron's answer during a step: ±1, or 0 where it is undecided."""
        margin = self.number(self.settings.margin)
        slack = 1e-12 * (z.size + margin) if isinstance(z, Score) else 0
        if abs(z) <= margin + slack and (margin or "mistake" in self.settings.tie):
            return 0
        return 2 * self.guess([z]) - 1

    def guess(self, scores):
        if self.is_numeric:
            return 0
        if len(scores) > 1:
            return first_of_the_highest(scores) if self.in_floats else scores.index(max(scores))
        return int(scores[0] >= 0 if "positive" in self.settings.tie else scores[0] > 0)

    def moved(self, weights, point, gains, share=1):
        rate, x = (
            self.number(self.settings.rate if self.settings.has("rate", 2) else 1) * share,
            self.training[point],
        )
        add = Score if self.in_floats else sum
        return [
            [add([w, rate * gain * xj / v]) for w, xj, v in zip(row, x, self.variance, strict=True)]
            for row, gain in zip(weights, gains, strict=True)
        ]

    def descents(self, weights, point, gains):
        """What the point would add to each weight at a rate of 1."""
        x = self.training[point]
        return [[gain * xj / v for xj, v in zip(x, self.variance, strict=True)] for gain in gains]

    def is_bias(self, place):
        return place == 0

    def exported(self, weights):
        """In the data's own units, each row led by the constant of its score."""
        return self.for_own_targets(self.uncentred(weights))

    def uncentred(self, weights):
        constants = [row[0] * self.x0 - dot(row, self.centre) - self.threshold for row in weights]
        return [
            [*map(float, (constant, *row[1:]))]
            for constant, row in zip(constants, weights, strict=True)
        ]

    @staticmethod
    def numbers_of(model):
        """What to hold to `exported`, out of the program's model."""
        return model.matrix
