"""Choosing the scaling, rate, epochs and hidden units that let a rule with a loss learn.

The choice is a formula of the training points. Nothing is trained to make it, and their classes
play no part in it.
"""

import math
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.data.dataset import Dataset
from perceptron_gui.data.terms import Lift, term_count, terms
from perceptron_gui.learning.inputs import within_limits
from perceptron_gui.learning.settings import Settings, described
from perceptron_gui.learning.setups import setup_class
from perceptron_gui.text.numbers import counted, rounded_down

CHOOSABLE = frozenset({"standardize", "standardize_targets", "rate", "epochs", "hidden"})
MOST_UNITS = 32

_MARKS_AN_EXERCISE = frozenset({"rate", "init", "preset"})
_VALUES_AT_ONCE = 1 << 17
_MOST_HANDY_TERMS = 9
_LARGEST_HANDY_TARGET, _LEAST_HANDY_RANGE = 3, 0.5
_FEWEST_EPOCHS, _MOST_EPOCHS = 5, 2_000
_MOST_WORK = 3e9
"""A run is planned to take at most this many multiplications, which is a few seconds."""


def left_automatic(automatic: frozenset[str], given: Collection[str]) -> frozenset[str]:
    """Return the settings that are still left to the program once these options are given.

    A rate, a start or a course marks an exercise, which has to replay exactly as it is written.
    Each takes "rate" out of the set, and without that the rest of the set lies dormant.
    """
    marks_an_exercise = not _MARKS_AN_EXERCISE.isdisjoint(given)
    return automatic.difference(given, ["rate"] if marks_an_exercise else [])


def in_force(automatic: frozenset[str], settings: Settings, class_count: int) -> list[str]:
    """List the automatic settings that this rule uses. The perceptron's are never chosen."""
    if "rate" not in automatic or not settings.rule_for(class_count).has_loss:
        return []
    # Given starting weights are for a certain number of units.
    names = automatic - {"hidden"} if settings.has_given_start else automatic
    if "standardize" in names and settings.targets:  # It may bring the targets' option with it.
        settings = replace(settings, standardize=True)
    return [name for name in sorted(names, reverse=True) if settings.has(name, class_count)]


def chosen(settings: Settings, automatic: frozenset[str], data: Dataset) -> Settings:
    """Return `settings` with a number that suits `data` for each of the `automatic` ones."""
    names = in_force(automatic, settings, len(data.classes))
    if "hidden" in names:
        settings = replace(settings, hidden=units_for(len(data.features), len(data.classes)))
    if not (names and len(data) and within_limits(data, settings.lift)):
        return settings
    # Values that overflow here are refused, with a reason, when training starts.
    with np.errstate(all="ignore"):
        mean, spread = _moments(data.points, settings.lift)
        if "standardize" in names:
            settings = replace(settings, standardize=not _are_handy(settings, data, mean, spread))
        if "standardize_targets" in names:
            settings = replace(settings, standardize_targets=settings.standardize)
        centre = mean if settings.standardize and settings.learns_bias else np.zeros_like(mean)
        scale = np.where(spread > 0, spread, 1.0) if settings.standardize else np.ones_like(mean)
        lengths = _squared_lengths(data.points, settings, centre, scale)
    if not 1e-280 < lengths.mean() < 1e280:
        return settings
    pace: dict[str, Any] = _pace(settings, data, lengths)
    return replace(settings, **{name: pace[name] for name in names if name in pace})


def needs_scaling(settings: Settings, data: Dataset) -> bool:
    """Tell whether the values are of unlike or unhandy sizes, or far from 0."""
    with np.errstate(all="ignore"):
        return not _are_handy(settings, data, *_moments(data.points, settings.lift))


def choices_in_words(settings: Settings, names: Collection[str]) -> str:
    """Describe the named settings, as in "standardized values, rate 0.01, 200 epochs"."""
    words = {
        "standardize": "standardized values" if settings.standardize else "unscaled values",
        "standardize_targets": "standardized targets" * settings.scales_targets,
        "rate": described("rate", settings.rate),
        "epochs": counted(settings.epochs, "epoch"),
        "hidden": units_in_words(settings),
    }
    return ", ".join(text for name, text in words.items() if text and name in names)


def units_in_words(settings: Settings, kind: str = "hidden unit") -> str:
    """Write "4 hidden units" or "4 + 2 hidden units"."""
    *first, last = settings.hidden_units or (0,)
    return " + ".join([*map(str, first), f"{last} {kind}s"]) if first else counted(last, kind)


def units_for(features: int, classes: int) -> int:
    wanted = max(features, 3 * classes)
    return 8 if wanted <= 9 else 16 if wanted <= 24 else MOST_UNITS


def _are_handy(settings: Settings, data: Dataset, mean: Floats, spread: Floats) -> bool:
    """Tell whether the values train well as they are, which keeps a step's arithmetic readable."""
    # Only a linear output's targets are standardized, so only theirs are a reason to do it.
    is_linear = settings.rule_for(2).activation == "linear"
    if data.targets and is_linear and not _are_handy_targets(data.targets.values):
        return False
    sizes = np.where(spread > 0, spread, 1.0)
    if len(sizes) > _MOST_HANDY_TERMS or sizes.min() < 0.4 or (np.abs(mean) > 1.01 * sizes).any():
        return False
    return setup_class(settings).trains_unscaled(sizes, len(data))


def _are_handy_targets(values: Floats) -> bool:
    """A network starts with outputs of about 1, which would drown targets that differ by little."""
    ranges = np.ptp(values, axis=0)
    is_narrow = ((ranges > 0) & (ranges < _LEAST_HANDY_RANGE)).any()
    return bool(np.abs(values).max() <= _LARGEST_HANDY_TARGET and not is_narrow)


def _pace(settings: Settings, data: Dataset, lengths: Floats) -> dict[str, Any]:
    """Choose the rate and the epochs. `lengths` holds each point's ‖x‖²."""
    width = 1 + term_count(len(data.features), settings.lift)
    shapes = settings.layer_shapes(len(data.features), len(data.classes))
    passes = 4 if shapes[1:] else 1
    work = len(data) * sum(rows * (columns + 40) for rows, columns in shapes) * passes
    affordable = min(max(_MOST_WORK / work, _FEWEST_EPOCHS), _MOST_EPOCHS)
    rate, epochs = setup_class(settings).pace(settings, lengths, width, affordable)
    # Each of these multiplies the steps that the rate was chosen for.
    summed = min(len(data) if settings.rule_for(2).batch else settings.batch_size, len(data))
    times = (summed if settings.combine == "sum" else 1) / (1 - settings.momentum)
    times *= settings.error_factor if settings.has_squared_loss else 1
    if times != 1 or rate * settings.l2 > 0.5:
        rate = rounded_down(min(rate / times, 0.5 / (settings.l2 or 1e-300)))
    return {"rate": rate, "epochs": int(rounded_down(epochs))}


def _blocks(points: Floats, lift: Lift) -> Iterator[Floats]:
    """Yield the terms of a few rows at a time, so that a large set is never copied whole."""
    products = np.array(terms(points.shape[1], lift)[points.shape[1] :], np.intp).reshape(-1, 2)
    rows = math.ceil(_VALUES_AT_ONCE / (points.shape[1] + len(products)))
    for start in range(0, len(points), rows):
        block = points[start : start + rows]
        if points.shape[1] <= 4:  # numpy is faster along a few long columns than many short rows.
            block = np.asfortranarray(block)
        yield np.hstack([block, block[:, products].prod(axis=2)]) if len(products) else block


def _moments(points: Floats, lift: Lift) -> tuple[Floats, Floats]:
    """Return each term's mean and standard deviation."""
    # Measuring from the first point keeps the digits of values that are far from 0.
    first = next(_blocks(points[:1], lift))[0]
    sums, squares = np.zeros((2, len(first)))
    for block in _blocks(points, lift):
        offsets = block - first
        sums += np.einsum("ij->j", offsets)
        squares += np.einsum("ij,ij->j", offsets, offsets)
    shift = sums / len(points)
    return first + shift, np.sqrt(np.maximum(squares / len(points) - shift * shift, 0.0))


def _squared_lengths(points: Floats, settings: Settings, centre: Floats, scale: Floats) -> Floats:
    """Return ‖x‖² of every point, since one outlier is enough to make Adaline diverge."""
    lengths = [np.square(block - centre) @ scale**-2.0 for block in _blocks(points, settings.lift)]
    bias_input = settings.bias_input if settings.bias else 0.0
    return np.asarray(np.concatenate(lengths) + bias_input * bias_input)
