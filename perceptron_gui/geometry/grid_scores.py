"""A kernel's or a network's scores at every node of a grid, far faster than point by point."""

import math
from collections.abc import Sequence

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.base.ties import snapped
from perceptron_gui.geometry.projection import FeaturePlane
from perceptron_gui.learning.activations import activated
from perceptron_gui.learning.model import Model
from perceptron_gui.learning.terms import weighted_sums

RANGES = dict.fromkeys(("tanh", "bipolar"), (-1.0, 1.0))
"""All that a unit can give, for the activations that have limits."""
RANGES |= dict.fromkeys(("sigmoid", "softmax", "step"), (0.0, 1.0))

_ON_ONE_THREAD = 1 << 18
"""BLAS shares out a larger product, and its threads then spin through the rest of the frame."""
_TERMS_AT_ONCE = 64
_VALUES_AT_ONCE = 1 << 14
_MOST_WORK = 5e8
"""The multiplications that a network's grid may take, which is about one frame's time."""
_WORK_PER_UNIT = 40
_MOST_VALUES_IN_FULL = 50_000
"""More of a network's values are worked out in single precision, far finer than a pixel."""
_MOST_WEIGHTS_ON_ONE_THREAD = 1_000
_FAINTEST_POWER = -350.0
"""Two Gaussians fainter than this would multiply to a subnormal number, which is very slow."""


@np.errstate(all="ignore")
def kernel_grid(model: Model, plane: FeaturePlane, x: Floats, y: Floats) -> Floats:
    """Return a kernel's scores, indexed by output, y and x. An overflow is left as it comes."""
    kernel, own = model.kernel, model.kernel.scaled_points
    held = kernel.scaled(plane.origin)
    # With one feature, y is a feature on which all points agree.
    sides = [(np.zeros(len(own)), np.zeros(len(y)))] * 2
    for side, (axis, places) in enumerate(zip(plane.axes, (x, y), strict=False)):
        sides[side] = own[:, axis], (places - kernel.centre[axis]) / kernel.scale[axis]
    others = [feature for feature in range(len(held)) if feature not in plane.axes]
    summed = _polynomial if model.settings.kernel == "polynomial" else _gaussian
    return model.bias[:, None, None] + summed(
        model, kernel.gamma, own[:, others], held[others], sides
    )


def grid_layers(model: Model, plane: FeaturePlane, x: Floats, y: Floats) -> list[Floats]:
    """Return the `layer_values` over a grid, each indexed by unit, y and x."""
    return _over_grid(model.layers, model.settings.activation, plane, x, y)


@np.errstate(all="ignore")
def grid_sums(
    layers: Sequence[Floats], activation: str, plane: FeaturePlane, x: Floats, y: Floats
) -> Floats:
    """Return the last layer's sums over an even grid. A huge network's are partly interpolated."""
    work = sum(layer.size for layer in layers[1:]) + _WORK_PER_UNIT * sum(map(len, layers))
    share = math.sqrt(_MOST_WORK / (work * len(x) * len(y)))
    if share >= 1:
        return _over_grid(layers, activation, plane, x, y)[-1]
    (few_x, across), (few_y, down) = (_thinned(places, share) for places in (x, y))
    return np.asarray(down @ _over_grid(layers, activation, plane, few_x, few_y)[-1] @ across.T)


def _thinned(places: Floats, share: float) -> tuple[Floats, Floats]:
    """Return a share of some evenly spaced places, and the matrix that interpolates the rest."""
    count = max(int(share * len(places)), 2)
    among = np.linspace(0, count - 1, len(places))[:, None]
    shares = np.maximum(1 - abs(among - np.arange(count)), 0)
    return np.linspace(places[0], places[-1], count), shares


@np.errstate(all="ignore")
def _over_grid(
    layers: Sequence[Floats], activation: str, plane: FeaturePlane, x: Floats, y: Floats
) -> list[Floats]:
    # The features that are held count as a bias, so that thousands cost no more than two.
    constant, per_x, per_y = plane.polynomials(layers[0], "none").T[:3, :, None, None]
    return layer_values(layers, activation, constant + per_y * y[:, None] + per_x * x)


def layer_values(layers: Sequence[Floats], activation: str, sums: Floats) -> list[Floats]:
    """Return each hidden layer's values and then the last one's sums, given the first one's.

    The first axis of each is the units, and `sums` is overwritten. This is for drawing, and does
    not look out for ties.
    """
    found, shape = [], sums.shape[1:]
    sums = sums.reshape(len(sums), -1)
    if sums.shape[1] * sum(map(len, layers[:-1])) > _MOST_VALUES_IN_FULL:
        sums = sums.astype(np.float32)
    for layer in layers[1:]:
        units = max(1, _VALUES_AT_ONCE // max(sums.shape[1], 1))
        for first in range(0, len(sums), units):  # A few at a time, the units stay in the cache.
            sums[first : first + units] = activated(sums[first : first + units], activation)
        found.append(sums)
        weights, is_large = (
            layer[:, 1:].astype(sums.dtype),
            layer.size > _MOST_WEIGHTS_ON_ONE_THREAD,
        )
        sums = weights @ sums if is_large else np.einsum("ou,up->op", weights, sums)
        # The last bias has the size of a numeric target, which may dwarf its changes.
        sums = sums.astype(np.float64) if layer is layers[-1] else sums
        sums += layer[:, :1].astype(sums.dtype)
    return [each.reshape(len(each), *shape) for each in (*found, sums)]


@np.errstate(all="ignore")
def exact_layers(model: Model, points: Floats) -> list[tuple[Floats, Floats]]:
    """Return each layer's sums and values, with a column a point. A tie is exactly 0."""
    found, values = [], points.T
    for depth, layer in enumerate(model.layers, start=1):
        sums = snapped(*weighted_sums(layer, values, len(points)))
        is_last = depth == len(model.layers)
        values = activated(sums, model.output_function if is_last else model.settings.activation)
        found.append((sums, values))
    return found


def _gaussian(
    model: Model, gamma: float, own: Floats, held: Floats, sides: list[tuple[Floats, Floats]]
) -> Floats:
    """Sum the Gaussians. Each is a product of one along x, one along y and one over the rest."""
    weights = model.weights * np.exp(-gamma * np.square(own - held).sum(axis=1))
    total = np.zeros((len(weights), len(sides[1][1]), len(sides[0][1])))
    # A few bells at a time stay in the cache, and need no fresh memory.
    for first in range(0, len(own), _TERMS_AT_ONCE):
        terms = slice(first, first + _TERMS_AT_ONCE)
        across, down = (_bells(gamma, centres[terms], places) for centres, places in sides)
        for scores, row in zip(total, weights[:, terms], strict=True):
            if len(used := np.flatnonzero(row)):
                scores += _product(down[used].T * row[used], across[used])
    return total


def _bells(gamma: float, centres: Floats, places: Floats) -> Floats:
    bells: Floats = np.subtract.outer(centres, places)
    bells *= bells
    bells *= -gamma
    np.exp(np.maximum(bells, _FAINTEST_POWER, out=bells), out=bells)
    bells -= np.exp(_FAINTEST_POWER)
    return bells


def _polynomial(
    model: Model, gamma: float, own: Floats, held: Floats, sides: list[tuple[Floats, Floats]]
) -> Floats:
    """Sum the (a·x + b·y + c)ᵖ by multiplying each out, and gathering like powers of x and y."""
    degree, ((own_x, x), (own_y, y)) = model.settings.degree, sides
    constants = gamma * (own * held).sum(axis=1) + model.settings.coef0
    a, b, c, x, y = (
        np.vander(base, degree + 1, increasing=True)
        for base in (gamma * own_x, gamma * own_y, constants, x, y)
    )
    gathered = np.zeros((model.outputs, degree + 1, degree + 1))
    for i in range(degree + 1):
        for j in range(degree + 1 - i):
            terms = model.weights * (a[:, i] * b[:, j] * c[:, degree - i - j])
            gathered[:, j, i] = math.comb(degree, i) * math.comb(degree - i, j) * terms.sum(axis=1)
    return np.array([_product(_product(y, factors), x.T) for factors in gathered])


def _product(left: Floats, right: Floats) -> Floats:
    product = np.empty((len(left), right.shape[1]))
    height = max(1, _ON_ONE_THREAD // right.size)
    for top in range(0, len(left), height):
        np.matmul(left[top : top + height], right, out=product[top : top + height])
    return product
