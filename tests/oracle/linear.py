"""A row of weights a neuron. `Oracle` treats the weights as opaque, but for averaging them."""

from fractions import Fraction
from itertools import combinations_with_replacement
from math import sqrt
from operator import mul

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
        self.rows = len(data.classes) if entry.row_a_class or len(data.classes) > 2 else 1
        self.x0, self.threshold = self.number(settings.bias_input), self.number(settings.threshold)
        columns = list(zip(*map(self._terms, data.points), strict=True))
        self.centre, self.variance = [0] * len(columns), [1] * len(columns)
        for j, column in enumerate(columns):
            if settings.standardize and j:
                mean = sum(column) / len(column)
                self.centre[j] = mean if settings.bias else 0
                self.variance[j] = sum((x - mean) ** 2 for x in column) / len(column) or 1
        self.training = [*map(self.inputs, data.points)]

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
            weights = [[row[0] + dot(row, self.centre) / self.x0, *row[1:]] for row in given]
        return [[row[0] * settings.bias, *row[1:]] for row in weights]

    def scores(self, weights, x):
        if self.in_floats:
            return [Score([*map(mul, row, x), -self.threshold]) for row in weights]
        return [dot(row, x) - self.threshold for row in weights]

    def targets(self, label):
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

    def exported(self, weights):
        """In the data's own units, each row led by the constant of its score."""
        constants = [row[0] * self.x0 - dot(row, self.centre) - self.threshold for row in weights]
        return [
            [*map(float, (constant, *row[1:]))]
            for constant, row in zip(constants, weights, strict=True)
        ]

    @staticmethod
    def numbers_of(model):
        """What to hold to `exported`, out of the program's model."""
        return model.matrix
