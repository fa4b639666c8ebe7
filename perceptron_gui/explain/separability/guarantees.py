"""Whether a run on separable points is sure to converge, and whether it will be slow.

Each reason is a clause that follows "but" in the verdict.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

from perceptron_gui.base.errors import InputError
from perceptron_gui.base.limits import MAX_EPOCHS
from perceptron_gui.data.shifting import offsets, shifts_in_words, subtract
from perceptron_gui.explain.separability.margins import measure
from perceptron_gui.explain.separability.setup import Setup
from perceptron_gui.learning.inputs import InputSpace
from perceptron_gui.learning.rules.rule import Ending
from perceptron_gui.text.names import joined

SKIPPED_ROWS = "the order skips some rows, so the run may stop with those points wrong"

_SLOW_BOUND = 1_000
_MOST_SHIFTS_NAMED = 3
_WORTHWHILE_GAIN = 10


def doubt_about(setup: Setup) -> str:
    """Say why a run may end with separable points wrong, if so. A start or a margin only delays."""
    if setup.rule.ending is Ending.ONE_EPOCH:
        return "this rule makes just one pass through the points, and may leave some wrong"
    if setup.settings.l2:
        return "weight decay may give up a few points for the sake of smaller weights"
    if not setup.rule.converges:
        return "this rule is not sure to get every point right"
    if setup.settings.rivals == "all" and len(setup.data.classes) > 2:
        # Several rivals lose what the true class gains once, which need not be a step forward.
        return "when all rivals lose at once, the run is not sure to get every point right"
    if setup.fixed_threshold:
        return "with the bias off, too large a rate can jump past the right weights for ever"
    return SKIPPED_ROWS if setup.skips_rows else ""


def bound_applies(setup: Setup) -> bool:
    """Tell whether (R/γ)² holds. Its proof needs a start at 0, and a·w ≤ 0 at each update."""
    settings = setup.settings
    rows = settings.weight_rows(len(setup.data.classes))
    start = InputSpace.fit(setup.data, settings).starting_weights(rows)
    return (
        setup.rule.has_mistake_bound
        and doubt_about(setup) in ("", SKIPPED_ROWS)
        and not (start.any() or any(settings.alpha or ()) or settings.threshold or settings.margin)
    )


def slowness_of(setup: Setup, mistake_bound: float | None) -> str:
    """Say why a run will be slow and what would speed it up, or nothing if it will not be."""
    bound = mistake_bound or math.inf
    if bound <= _SLOW_BOUND:
        return ""
    amounts = offsets(setup.data.points)
    standardized = bound if setup.settings.standardize else _bound(setup.changed(standardize=True))
    if any(amounts) and (cure := _by_shifting(setup, amounts, bound, standardized)):
        return cure
    if _much_less(standardized, bound):
        return "the size of the values can make learning slow. Standardizing widens the margin"
    if bound == math.inf or (bound > MAX_EPOCHS and any(amounts)):
        return "the gap is so small, beside the size of the values, that a run may never find it"
    return ""


def _by_shifting(setup: Setup, amounts: Sequence[float], bound: float, standardized: float) -> str:
    """Propose a shift if it is the cure, or does a part of it that standardizing cannot."""
    settings = setup.settings
    if not settings.bias or (settings.standardize and settings.lift == "none"):
        return ""
    moved = replace(setup, data=replace(setup.data, points=subtract(setup.data.points, amounts)[0]))
    shifted = _bound(moved)
    both = shifted if settings.standardize else standardized
    if settings.lift != "none" and not settings.standardize:
        # Standardizing comes after the lift, too late to undo an offset.
        both = _bound(moved.changed(standardize=True))
    enough = _much_less(shifted, bound) and _about_as_fast(shifted, both)
    if not enough and _about_as_fast(standardized, both):
        return ""
    names = [name for name, amount in zip(setup.data.features, amounts, strict=True) if amount]
    steps = _listed(shifts_in_words(setup.data.features, amounts), "shift {} more")
    return (
        f"the values of {_listed(names, '{} more features')} are so far from 0 that learning "
        f"can stall. To bring them near 0, {steps}{'' if enough else ', then standardize'}"
    )


def _bound(setup: Setup) -> float:
    try:
        return measure(setup).mistake_bound or math.inf
    except InputError:  # Shifted values can be too small to train on.
        return math.inf


def _much_less(bound: float, other: float) -> bool:
    return bound < math.inf and bound * _WORTHWHILE_GAIN <= other


def _about_as_fast(bound: float, other: float) -> bool:
    return bound <= _SLOW_BOUND or not _much_less(other, bound)


def _listed(items: list[str], more: str) -> str:
    if len(items) > _MOST_SHIFTS_NAMED:
        named = _MOST_SHIFTS_NAMED - 1
        items = [*items[:named], more.format(len(items) - named)]
    return joined(items)
