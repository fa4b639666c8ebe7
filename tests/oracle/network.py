"""Backpropagation, unit by unit. The weights are one row: layer after layer, unit after unit."""

from itertools import accumulate, pairwise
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
    "linear": (lambda z: z, lambda z: 1),
    "bipolar": (lambda z: 2 * sigmoid(z) - 1, lambda z: 2 * sigmoid(z) * sigmoid(-z)),
    "step": (lambda z: z >= 0, None),
}
"""Each with its slope."""


def weighted(row, inputs):
    return Score([w * x for w, x in zip(row, inputs, strict=True)])


class Network(Linear):
    def __init__(self, data, settings, entry):
        self.function, loss = settings.output, settings.loss
        if self.function == "auto":
            self.function = "softmax" if len(data.classes) > 2 and loss != "squared" else "sigmoid"
            if data.targets and loss != "cross-entropy":
                self.function = "linear"
        self.is_chance = self.function in ("sigmoid", "softmax")
        is_usual = loss == "auto" and data.targets and self.function != "softmax"
        self.is_squared = loss == "squared" or is_usual or not self.is_chance
        super().__init__(data, settings, entry)
        self.activation, self.slope = ACTIVATIONS[settings.activation]
        hidden = [units for units in np.atleast_1d(settings.hidden).tolist() if units]
        self.shapes = [*pairwise([len(self.centre) - 1, *hidden, self.rows])]
        self.widths = [1 + inputs for inputs, units in self.shapes for _ in range(units)]
        self.biases = {0, *accumulate(self.widths)}

    def has_linear_output(self):
        return self.function == "linear"

    def layers(self, weights, lacking=0):
        numbers = iter(weights[0])
        return [
            [
                [0] * lacking + [next(numbers) for _ in range(1 + inputs - lacking)]
                for _ in range(units)
            ]
            for inputs, units in self.shapes
        ]

    def start(self):
        settings, count = self.settings, sum(self.widths)
        if settings.init == "zeros":
            return [[0.0] * count]
        if settings.init == "random":
            drawn = 2 * uniform(count, Stream.WEIGHTS, settings.seed) - 1
            limits = [min(1, sqrt(3 / width)) for width in self.widths for _ in range(width)]
            layers = self.layers([drawn * limits])
            spreads = [*map(sqrt, self.variance)]
            layers[0] = [np.divide(row, spreads).tolist() for row in layers[0]]
        else:
            layers = self.layers([settings.init], len(settings.init) < count)
            layers[-1] = self.for_scaled_targets(layers[-1])
            layers[0] = self.centred(layers[0])
        return [[w for rows in layers for b, *rest in rows for w in (b * settings.bias, *rest)]]

    def forward(self, layers, x):
        """What each layer takes in, bias input first, and its sums."""
        passes = []
        for rows in layers:
            passes.append((x, [weighted(row, x) for row in rows]))
            x = [x[0], *map(self.activation, passes[-1][1])]
        return passes

    def scores(self, weights, x):
        return self.forward(self.layers(weights), x)[-1][1]

    def squashed(self, scores):
        if self.function != "softmax":
            return [*map(ACTIVATIONS[self.function][0], scores)]
        powers = [exp(z - max(scores)) for z in scores]
        return [power / sum(powers) for power in powers]

    def wanted(self, label):
        is_bit = self.is_chance and not self.is_numeric
        return [t > 0 if is_bit else t for t in self.targets(label)]

    def errors(self, scores, label):
        return [t - o for t, o in zip(self.wanted(label), self.squashed(scores), strict=True)]

    def judge(self, x, scores, label):
        deltas = self.errors(scores, label)
        if self.is_squared:
            factor, slope = self.settings.error_factor, ACTIVATIONS[self.function][1]
            deltas = [factor * e * slope(z) for e, z in zip(deltas, scores, strict=True)]
        if self.is_numeric:
            return False, deltas
        if self.rows > 1:
            return self.guess(scores) != label, deltas
        return [self.output(scores[0])] != self.targets(label), deltas

    def loss(self, scores, label):
        if self.is_squared:
            return sum(error**2 for error in self.errors(scores, label))
        pairs = zip(self.wanted(label), scores, strict=True)
        if self.function == "softmax":
            total = log(sum(exp(z - max(scores)) for z in scores)) + max(scores)
            return sum(t * (total - z) for t, z in pairs)
        return sum(t * cross_entropy(1, z) + (1 - t) * cross_entropy(-1, z) for t, z in pairs)

    def descents(self, weights, point, gains):
        layers = self.layers(weights)
        passes, deltas = self.forward(layers, self.training[point]), [gains]
        for following, (_, sums) in zip(layers[:0:-1], passes[-2::-1], strict=True):
            blames = [dot(column, deltas[0]) for column in zip(*following, strict=True)][1:]
            deltas.insert(0, [self.slope(z) * b for z, b in zip(sums, blames, strict=True)])
        rows = super().descents(weights, point, deltas[0])
        for (inputs, _), own in zip(passes[1:], deltas[1:], strict=True):
            rows += [[delta * value for value in inputs] for delta in own]
        return [[part for row in rows for part in row]]

    def is_bias(self, place):
        return place in self.biases

    def moved(self, weights, point, gains, share=1):
        pairs = zip(weights[0], self.descents(weights, point, gains)[0], strict=True)
        return [[Score([w, self.settings.rate * part]) for w, part in pairs]]

    def exported(self, weights):
        first, *later = self.layers(weights)
        layers = [self.uncentred(first), *([[b * self.x0, *w] for b, *w in rows] for rows in later)]
        layers[-1] = self.for_own_targets(layers[-1])
        return [w for rows in layers for row in rows for w in row]

    @staticmethod
    def numbers_of(model):
        return np.concatenate(model.layers, axis=None)
