"""Backpropagation, unit by unit. The weights are one row: hidden units, then outputs."""

from math import exp, log, log1p, sqrt, tanh

import numpy as np

from perceptron_gui.base.chance import Stream, uniform
from tests.oracle.linear import Linear, dot
from tests.oracle.rounding import Score


def sigmoid(z):
    return 1 / (1 + exp(-z)) if z > -700 else 0.0


def cross_entropy(t, z):
    """−log σ(t z), for t = ±1."""
    return max(-t * z, 0) + log1p(exp(-abs(z)))


ACTIVATIONS = {
    "tanh": (tanh, lambda z: 1 - tanh(z) ** 2),
    "sigmoid": (sigmoid, lambda z: sigmoid(z) * sigmoid(-z)),
    "relu": (lambda z: max(z, 0), lambda z: z > 0),
}
"""Each with its slope."""


def weighted(row, inputs):
    return Score([w * x for w, x in zip(row, inputs, strict=True)])


class Network(Linear):
    def __init__(self, data, settings, entry):
        super().__init__(data, settings, entry)
        self.activation, self.slope = ACTIVATIONS[settings.activation]
        self.widths = [len(self.centre)] * settings.hidden + [1 + settings.hidden] * self.rows
        self.softmax = self.rows > 1 and settings.loss == "cross-entropy"

    def layers(self, weights, lacking=0):
        numbers = iter(weights[0])
        units = [[0] * lacking + [next(numbers) for _ in range(n - lacking)] for n in self.widths]
        return units[: self.settings.hidden], units[self.settings.hidden :]

    def start(self):
        settings, count = self.settings, sum(self.widths)
        if settings.init == "zeros":
            return [[0.0] * count]
        if settings.init == "random":
            drawn = 2 * uniform(count, Stream.WEIGHTS, settings.seed) - 1
            limits = [min(1, sqrt(3 / width)) for width in self.widths for _ in range(width)]
            hidden, output = self.layers([drawn * limits])
            spreads = [*map(sqrt, self.variance)]
            hidden = [np.divide(row, spreads).tolist() for row in hidden]
        else:
            hidden, output = self.layers([settings.init], len(settings.init) < count)
            hidden = [[row[0] + dot(row, self.centre), *row[1:]] for row in hidden]
        return [[w for row in hidden + output for w in (row[0] * settings.bias, *row[1:])]]

    def values(self, hidden, x):
        """What the outputs take in, bias input first."""
        return [x[0], *(self.activation(weighted(row, x)) for row in hidden)]

    def scores(self, weights, x):
        hidden, output = self.layers(weights)
        values = self.values(hidden, x)
        return [weighted(row, values) for row in output]

    def squashed(self, scores):
        if not self.softmax:
            return [*map(sigmoid, scores)]
        powers = [exp(z - max(scores)) for z in scores]
        return [power / sum(powers) for power in powers]

    def errors(self, scores, label):
        pairs = zip(self.targets(label), self.squashed(scores), strict=True)
        return [(t > 0) - o for t, o in pairs]

    def judge(self, x, scores, label):
        deltas = self.errors(scores, label)
        if self.settings.loss == "squared":
            deltas = [e * o * (1 - o) for e, o in zip(deltas, self.squashed(scores), strict=True)]
        if self.rows > 1:
            return self.guess(scores) != label, deltas
        return [self.output(scores[0])] != self.targets(label), deltas

    def loss(self, scores, label):
        if self.settings.loss == "squared":
            return sum(error**2 for error in self.errors(scores, label))
        if self.softmax:
            return log(sum(exp(z - max(scores)) for z in scores)) + max(scores) - scores[label]
        return cross_entropy(*self.targets(label), *scores)

    def moved(self, weights, point, gains, share=1):
        (hidden, output), x = self.layers(weights), self.training[point]
        deltas = [
            self.slope(weighted(row, x)) * dot([out[1 + unit] for out in output], gains)
            for unit, row in enumerate(hidden)
        ]
        values = self.values(hidden, x)
        output = [
            [w + self.settings.rate * delta * value for w, value in zip(row, values, strict=True)]
            for row, delta in zip(output, gains, strict=True)
        ]
        return [[w for row in super().moved(hidden, point, deltas) + output for w in row]]

    def exported(self, weights):
        hidden, output = self.layers(weights)
        return [w for row in super().exported(hidden) + output for w in row]

    @staticmethod
    def numbers_of(model):
        return np.concatenate(model.layers, axis=None)
