"""Whether a run on separable points is sure to converge, and whether it will be slow."""

import math
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

from perceptron_gui.base.errors import InputError
from perceptron_gui.base.limits import MAX_EPOCHS
from perceptron_gui.data.shifting import offsets, subtract
from perceptron_gui.explain.separability.margins import measure
from perceptron_gui.explain.separability.setup import Setup
from perceptron_gui.learning.inputs import InputSpace
from perceptron_gui.learning.rules.rule import Ending

_SLOW_BOUND = 1_000
_WORTHWHILE_GAIN = 10


class Doubt(StrEnum):
    """A reason that a run may end with separable points wrong, as a clause for the verdict."""

    ONE_PASS = "this rule makes just one pass through the points, and may leave some wrong"
    OTHER_RULE = "this rule is not sure to get every point right"
    ALL_RIVALS = "when all rivals lose at once, the run is not sure to get every point right"
    FIXED_THRESHOLD = "with the bias off, too large a rate can jump past the right weights for ever"
    SKIPPED_ROWS = "the order skips some rows, so the run may stop with those points wrong"


def doubt_about(setup: Setup) -> Doubt | None:
    """Return None if the run is sure to converge. A start or a margin only delays that."""
    if setup.rule.ending is Ending.ONE_EPOCH:
        return Doubt.ONE_PASS
    if not setup.rule.converges:
        return Doubt.OTHER_RULE
    if setup.settings.rivals == "all" and len(setup.data.classes) > 2:
        # Several rivals lose what the true class gains once, which need not be a step forward.
        return Doubt.ALL_RIVALS
    if setup.fixed_threshold:
        return Doubt.FIXED_THRESHOLD
    return Doubt.SKIPPED_ROWS if setup.skips_rows else None


def bound_applies(setup: Setup) -> bool:
    """Tell whether (R/γ)² holds. Its proof needs a start at 0, and a·w ≤ 0 at each update."""
    settings = setup.settings
    rows = settings.weight_rows(len(setup.data.classes))
    start = InputSpace.fit(setup.data, settings).starting_weights(rows)
    return (
        setup.rule.has_mistake_bound
        and doubt_about(setup) in (None, Doubt.SKIPPED_ROWS)
        and not (start.any() or any(settings.alpha or ()) or settings.threshold or settings.margin)
    )


class Slowness(NamedTuple):
    """What would speed up a slow run. With no `shifts` and no standardizing, nothing would."""

    standardizing_helps: bool = False
    shifts: tuple[float, ...] = ()
    shift_is_enough: bool = False


def slowness_of(setup: Setup, mistake_bound: float | None) -> Slowness | None:
    bound = mistake_bound or math.inf
    if bound <= _SLOW_BOUND:
        return None
    amounts = offsets(setup.data.points)
    standardized = bound if setup.settings.standardize else _bound(setup.changed(standardize=True))
    if any(amounts) and (cure := _by_shifting(setup, amounts, bound, standardized)):
        return cure
    if _much_less(standardized, bound):
        return Slowness(standardizing_helps=True)
    return Slowness() if bound == math.inf or (bound > MAX_EPOCHS and any(amounts)) else None


def _by_shifting(
    setup: Setup, amounts: tuple[float, ...], bound: float, standardized: float
) -> Slowness | None:
    """Propose a shift if it is the cure, or does a part of it that standardizing cannot."""
    settings = setup.settings
    if not settings.bias or (settings.standardize and settings.lift == "none"):
        return None
    moved = replace(setup, data=replace(setup.data, points=subtract(setup.data.points, amounts)[0]))
    shifted = _bound(moved)
    both = shifted if settings.standardize else standardized
    if settings.lift != "none" and not settings.standardize:
        # Standardizing comes after the lift, too late to undo an offset.
        both = _bound(moved.changed(standardize=True))
    enough = _much_less(shifted, bound) and _about_as_fast(shifted, both)
    if not enough and _about_as_fast(standardized, both):
        return None
    either = enough and _much_less(standardized, bound) and _about_as_fast(standardized, shifted)
    return Slowness(either, amounts, enough)


def _bound(setup: Setup) -> float:
    try:
        return measure(setup).mistake_bound or math.inf
    except InputError:  # Shifted values can be too small to train on.
        return math.inf


def _much_less(bound: float, other: float) -> bool:
    return bound < math.inf and bound * _WORTHWHILE_GAIN <= other


def _about_as_fast(bound: float, other: float) -> bool:
    return bound <= _SLOW_BOUND or not _much_less(other, bound)
