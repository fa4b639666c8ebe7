"""z = Σ αⱼ tⱼ K(xⱼ, x), summed afresh each time. The weights are α t: a row a neuron."""

from math import exp

import numpy as np

from tests.oracle.linear import Linear, exact
from tests.oracle.rounding import Score


class Kernel(Linear):
    def __init__(self, data, settings, entry):
        super().__init__(data, settings, entry)
        self.raw, self.known = data.points, {}

    def similarity(self, first, second):
        settings = self.settings
        triples = list(zip(first, second, self.variance, strict=True))[1:]
        if settings.kernel == "gaussian":
            return exp(-exact(settings.gamma) * sum((a - b) ** 2 / v for a, b, v in triples))
        product = sum(a * b / v for a, b, v in triples)
        return float((exact(settings.gamma) * product + exact(settings.coef0)) ** settings.degree)

    def start(self):
        return [[0] * len(self.training)] * self.rows

    def scores(self, weights, x):
        if (key := tuple(x)) not in self.known:
            self.known[key] = [self.similarity(own, x) for own in self.training]
        return [
            Score([self.bias(row), *(w * k for w, k in zip(row, self.known[key], strict=True))])
            for row in weights
        ]

    def bias(self, row):
        """The 1 that it adds to every K."""
        return sum(row) * self.settings.bias

    def moved(self, weights, point, gains, share=1):
        return [
            [w + gain * share * (j == point) for j, w in enumerate(row)]
            for row, gain in zip(weights, gains, strict=True)
        ]

    def exported(self, weights):
        held = np.array(weights, float).any(axis=0)
        bias = [self.bias(row) for row in weights]
        return [*bias, *np.array(weights)[:, held].ravel(), *self.raw[held].ravel()]

    @staticmethod
    def numbers_of(model):
        return np.concatenate([model.bias, model.weights, model.kernel.points], axis=None)
