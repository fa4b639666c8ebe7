"""Whether a run that converges in theory is slow in practice, and what is checked to cure it."""

import math
from dataclasses import replace
from typing import NamedTuple

from perceptron_gui.base.errors import InputError
from perceptron_gui.base.limits import MAX_EPOCHS
from perceptron_gui.data.shifting import offsets, subtract
from perceptron_gui.explain.separability.case import Case
from perceptron_gui.explain.separability.figures import measure

_SLOW_BOUND = 1_000
_WORTHWHILE_GAIN = 10


class Slowness(NamedTuple):
    """With no `shifts`, and no help from standardizing, there is no cure."""

    standardizing_helps: bool = False
    shifts: tuple[float, ...] = ()
    shift_is_enough: bool = False


def slowness_of(case: Case, mistake_bound: float | None) -> Slowness | None:
    bound = mistake_bound or math.inf
    if bound <= _SLOW_BOUND:
        return None
    amounts = offsets(case.data.points)
    standardized = bound if case.settings.standardize else _bound(case.but(standardize=True))
    if any(amounts) and (cure := _by_shifting(case, amounts, bound, standardized)):
        return cure
    if _much_less(standardized, bound):
        return Slowness(standardizing_helps=True)
    return Slowness() if bound == math.inf or (bound > MAX_EPOCHS and any(amounts)) else None


def _by_shifting(
    case: Case, amounts: tuple[float, ...], bound: float, standardized: float
) -> Slowness | None:
    """A shift, if it is the cure, or does a part of it that standardizing cannot."""
    settings = case.settings
    if not settings.bias or (settings.standardize and settings.lift == "none"):
        return None
    moved = replace(case, data=replace(case.data, points=subtract(case.data.points, amounts)[0]))
    shifted = _bound(moved)
    both = shifted if settings.standardize else standardized
    if settings.lift != "none" and not settings.standardize:
        # Standardizing comes after the lift, too late to undo an offset.
        both = _bound(moved.but(standardize=True))
    enough = _much_less(shifted, bound) and _about_as_fast(shifted, both)
    if not enough and _about_as_fast(standardized, both):
        return None
    either = enough and _much_less(standardized, bound) and _about_as_fast(standardized, shifted)
    return Slowness(either, amounts, enough)


def _bound(case: Case) -> float:
    try:
        return measure(case).mistake_bound or math.inf
    except InputError:  # Shifted values can be too small to train on.
        return math.inf


def _much_less(bound: float, other: float) -> bool:
    return bound < math.inf and bound * _WORTHWHILE_GAIN <= other


def _about_as_fast(bound: float, other: float) -> bool:
    return bound <= _SLOW_BOUND or not _much_less(other, bound)
