"""Points as the rules see them: the bias input, then the terms, standardized if asked."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from perceptron_gui.base.arrays import Floats, largest_sizes
from perceptron_gui.base.chance import Stream, uniform
from perceptron_gui.base.errors import InputError
from perceptron_gui.base.limits import MAX_CELLS, MAX_FEATURES
from perceptron_gui.base.ties import snapped
from perceptron_gui.data.dataset import Dataset
from perceptron_gui.data.terms import Lift, term_columns, term_count, term_names
from perceptron_gui.learning.loop.state import Points
from perceptron_gui.learning.settings import Settings
from perceptron_gui.text.numbers import counted

# Scores multiply two inputs, and must stay within a float's range of about 1e±308.
LARGEST_INPUT = 1e140
SMALLEST_INPUT = 1e-140
_OVERFLOW = (
    "The rate, the starting weights or the values are too large: scores would overflow. "
    "Use smaller ones."
)


@dataclass(frozen=True, slots=True, eq=False)
class InputSpace:
    """The map from the data's own units to inputs, and back for weights.

    An input is (term − centre) / scale. Without a bias the bias input is 0. Unless the bias is
    learnt, standardizing only scales: moving the centre would change it by the back door. The
    numeric targets of linear outputs may be standardized along with the inputs.
    """

    settings: Settings
    centre: Floats
    scale: Floats
    target_units: tuple[Floats, Floats] | None = None
    """The centre and scale of each target, if they are standardized."""

    @classmethod
    def fit(cls, data: Dataset, settings: Settings) -> Self:
        width = _checked_width(data, settings)
        centre, scale = np.zeros(width), np.ones(width)
        names = term_names(data.features, settings.lift)
        sizes = largest_sizes(data.points)
        _check_size("the bias input", abs(settings.bias_input))
        with np.errstate(over="ignore"):
            for index, column in enumerate(term_columns(data.points, settings.lift)):
                size = sizes[index] if index < len(sizes) else np.abs(column).max(initial=0.0)
                _check_size(names[index], size)
                if settings.standardize and len(column):
                    centre[index], scale[index] = _centre_and_scale(column, size, settings)
        if data.targets is None:
            return cls(settings, centre, scale)
        sizes = largest_sizes(data.targets.values)
        for name, size in zip(data.targets.names, sizes, strict=True):
            _check_size(name, size)
        if not (settings.scales_targets and len(data)):
            return cls(settings, centre, scale)
        columns = zip(data.targets.values.T, sizes, strict=True)
        centres, scales = np.transpose([_centre_and_scale(*each, settings) for each in columns])
        return cls(settings, centre, scale, (centres, scales))

    def points(self, data: Dataset, first: int = 0) -> Points:
        targets = data.targets.values if data.targets else None
        if targets is not None and self.target_units:
            targets = (targets - self.target_units[0]) / self.target_units[1]
        return Points.of(self.inputs(data.points), data.labels, targets, first)

    def inputs(self, points: Floats) -> Floats:
        inputs = np.empty((len(points), 1 + len(self.scale)))
        inputs[:, 0] = self.settings.bias_input if self.settings.bias else 0.0
        # numpy copies a few long columns faster than many short rows, and wide rows faster still.
        copied = points.shape[1] if points.shape[1] > 4 else 0
        inputs[:, 1 : 1 + copied] = points[:, :copied]
        for index, column in enumerate(term_columns(points, self.settings.lift)):
            if self.settings.standardize:
                centre = self.centre[index]
                inputs[:, 1 + index] = snapped(column - centre, abs(centre)) / self.scale[index]
            elif index >= copied:
                inputs[:, 1 + index] = column
        return inputs

    @property
    def _shift_per_bias(self) -> Floats:
        return self.centre / self.settings.bias_input

    def to_data_units(self, weights: Floats) -> Floats:
        return self.layers_to_data_units([weights])[0]

    def from_data_units(self, weights: Floats) -> Floats:
        return self.layers_from_data_units([weights])[0]

    def layers_to_data_units(self, layers: Sequence[Floats]) -> list[Floats]:
        layers = [layer.copy() for layer in layers]
        if self.settings.standardize:
            slopes = layers[0][:, 1:] / self.scale
            layers[0] = _with_bias(layers[0][:, 0], -slopes * self._shift_per_bias, slopes)
        if self.target_units:
            layers[-1] *= self.target_units[1][:, None]
            layers[-1][:, 0] += self.target_units[0] / self.settings.bias_input
        return layers

    def layers_from_data_units(self, layers: Sequence[Floats]) -> list[Floats]:
        layers = [layer.copy() for layer in layers]
        if self.target_units:
            layers[-1][:, 0] -= self.target_units[0] / self.settings.bias_input
            layers[-1] /= self.target_units[1][:, None]
        if self.settings.standardize:
            bias, slopes = layers[0][:, 0], layers[0][:, 1:]
            layers[0] = _with_bias(bias, slopes * self._shift_per_bias, slopes * self.scale)
        return layers

    def starting_weights(self, rows: int) -> Floats:
        settings, shape = self.settings, (rows, 1 + len(self.scale))
        if settings.init == "zeros":
            return np.zeros(shape)
        if settings.init == "random":
            weights = 2 * uniform(rows * shape[1], Stream.WEIGHTS, settings.seed).reshape(shape) - 1
        else:
            try:
                with np.errstate(over="raise"):
                    weights = self.from_data_units(*given_layers(settings, [shape]))
            except FloatingPointError:
                raise InputError(_OVERFLOW) from None
        if not settings.bias:
            weights[:, 0] = 0.0
        return weights

    def check_range(self, weights: Floats, move: float, points: Points, tests: Points) -> None:
        """Refuse up front a run that could leave the range of a float, in either set of units.

        No step adds more than `move` times a point.
        """
        if np.isnan(tests.largest).any():
            raise InputError("Some test points have missing values. Fill them in, or remove them.")
        settings = self.settings
        largest = float(max(points.largest.max(), tests.largest.max(), 1.0))
        with np.errstate(over="ignore"):
            shifts = np.maximum(np.abs(self._shift_per_bias), 1)
            unscaling = float((shifts / self.scale).max(initial=0.0))
        scores = (float(np.abs(weights).max()) + move * largest) * max(largest, unscaling)
        if not scores + abs(settings.threshold) + settings.margin <= 1e285:
            raise InputError(_OVERFLOW)
        smallest = float(points.largest[points.largest > 0].min(initial=1.0))
        if (
            settings.effective_rate * smallest * min(smallest, 1 / self.scale.max(initial=1.0))
            < 5e-291
        ):
            raise InputError("The rate is too small: updates would vanish. Use a larger one.")


def within_limits(data: Dataset, lift: Lift) -> bool:
    width = term_count(len(data.features), lift)
    return width <= MAX_FEATURES and width * len(data) <= MAX_CELLS


def given_layers(settings: Settings, shapes: Sequence[tuple[int, int]]) -> list[Floats]:
    """Return `settings.init` as matrices, or zeros. With the bias off, it may omit each bias."""
    layers = _filled(settings, shapes)
    if not settings.bias and any(layer[:, 0].any() for layer in layers):
        raise InputError(
            "The starting weights (init) have a bias other than 0, but the bias is off. "
            "Leave it out, and give a fixed one as --threshold."
        )
    return layers


def without_ignored_bias(settings: Settings, shapes: Sequence[tuple[int, int]]) -> Settings:
    """With the bias off, put 0 for each bias of the given weights, or for each that they omit."""
    if settings.bias or not settings.has_given_start:
        return settings
    layers = _filled(settings, shapes)
    for layer in layers:
        layer[:, 0] = 0.0
    return replace(settings, init=tuple(np.concatenate(layers, axis=None).tolist()))


def _filled(settings: Settings, shapes: Sequence[tuple[int, int]]) -> list[Floats]:
    layers = [np.zeros(shape) for shape in shapes]
    if not settings.has_given_start:
        return layers
    numbers, wanted = np.array(settings.init), sum(layer.size for layer in layers)
    omitted = not settings.bias and len(numbers) == wanted - sum(map(len, layers))
    if not omitted and len(numbers) != wanted:
        raise InputError(_how_many(settings, shapes, len(numbers)))
    for layer in layers:
        given = layer[:, int(omitted) :]
        given[:], numbers = numbers[: given.size].reshape(given.shape), numbers[given.size :]
    return layers


def _how_many(settings: Settings, shapes: Sequence[tuple[int, int]], given: int) -> str:
    """Say how many starting weights each layer needs."""
    is_network, bias = "hidden" in settings.rule_for(2).options, int(settings.bias)
    names = ["hidden unit"] * (len(shapes) - 1)
    names.append("output" if is_network or settings.targets else "class")
    parts: list[str] = []
    for (rows, width), name in zip(shapes, names, strict=True):
        each = f"the bias and {width - 1} more" if bias else counted(width - 1, "weight")
        whose = f"each of {counted(rows, name)}" if rows > 1 else f"the {name}"
        if shapes[1:]:
            parts.append(
                f"{rows * (width - 1 + bias)} in layer {len(parts) + 1}, {each} for {whose}"
            )
        else:
            parts.append(f"{each}, for {whose}" if rows > 1 else each)
    wanted = sum(rows * (width - 1 + bias) for rows, width in shapes)
    return f"The starting weights (init) need {wanted} numbers, not {given}: {'; '.join(parts)}."


def _centre_and_scale(column: Floats, size: float, settings: Settings) -> tuple[float, float]:
    # Running sums have a fixed order; np.sum's varies with the machine.
    mean = snapped(column.cumsum()[-1] / len(column), size)
    spread = np.sqrt(np.square(column - mean).cumsum()[-1] / len(column))
    return float(mean) if settings.learns_bias else 0.0, float(snapped(spread, size)) or 1.0


def _with_bias(bias: Floats, shifts: Floats, slopes: Floats) -> Floats:
    parts = np.column_stack([bias, shifts])
    return np.column_stack(
        [snapped(parts.cumsum(axis=1)[:, -1], np.abs(parts).max(axis=1)), slopes]
    )


def _checked_width(data: Dataset, settings: Settings) -> int:
    width = term_count(len(data.features), settings.lift)
    if not within_limits(data, settings.lift):
        raise InputError(
            f"Training on {len(data):,} points with {width:,} terms each is past the limit of "
            f"{MAX_FEATURES:,} terms and {MAX_CELLS:,} values. Use fewer features."
        )
    return width


def _check_size(name: str, size: float) -> None:
    if np.isnan(size):
        raise InputError(f"Some values of {name} are missing. Fill them in, or remove those rows.")
    if size > LARGEST_INPUT:
        raise InputError(
            f"The values of {name} are too large: scores would overflow. "
            f"Use units that keep them below {LARGEST_INPUT:.0e}."
        )
    if 0 < size < SMALLEST_INPUT:
        raise InputError(
            f"The values of {name} are too small: scores would vanish. "
            f"Use units that bring them above {SMALLEST_INPUT:.0e}."
        )
