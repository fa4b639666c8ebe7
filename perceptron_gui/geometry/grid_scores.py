"""A kernel's or a network's scores at every node of a grid, far faster than point by point."""

import math

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.geometry.projection import FeaturePlane
from perceptron_gui.learning.activations import activated
from perceptron_gui.learning.model import Model

_ON_ONE_THREAD = 1 << 18
"""BLAS shares out a larger product, and its threads then spin through the rest of the frame."""
_TERMS_AT_ONCE = 64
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


@np.errstate(all="ignore")
def grid_layers(model: Model, plane: FeaturePlane, x: Floats, y: Floats) -> list[Floats]:
    """Return the `layer_values` over a grid, each indexed by unit, y and x."""
    # The features that are held count as a bias, so that thousands cost no more than two.
    constant, per_x, per_y = plane.polynomials(model.layers[0], "none").T[:3, :, None, None]
    return layer_values(model, constant + per_y * y[:, None] + per_x * x)


def layer_values(model: Model, sums: Floats) -> list[Floats]:
    """Return each hidden layer's values and then the scores, given the first layer's sums.

    The first axis of each is the units, and `sums` is overwritten. This is for drawing, and does
    not look out for ties.
    """
    found = []
    for layer in model.layers[1:]:
        for unit in sums:  # Taken one at a time, the units stay in the cache.
            unit[...] = activated(unit, model.settings.activation)
        found.append(sums)
        sums = np.einsum("ou,u...->o...", layer[:, 1:], sums)
        np.add(sums.T, layer[:, 0], out=sums.T)
    return [*found, sums]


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
