"""From settings to what the compiled loop takes."""

import math
from collections.abc import Callable, Mapping
from functools import cache

import numpy as np

from perceptron_gui.base.arrays import Counts, Indices
from perceptron_gui.base.errors import InputError
from perceptron_gui.base.limits import MAX_COUNTED_POINTS
from perceptron_gui.learning.compiled.activations import ACTIVATIONS
from perceptron_gui.learning.compiled.loop import advance
from perceptron_gui.learning.compiled.state import Recipe
from perceptron_gui.learning.rules.rule import Ending, Rule
from perceptron_gui.learning.schedules import (
    BY_MISTAKE_ORDERS,
    SHUFFLES,
    batch,
    by_mistake,
    point_by_point,
)
from perceptron_gui.learning.settings import Settings


def compiled_for(
    settings: Settings, shortcuts: Mapping[str, bool]
) -> tuple[Callable[..., int], Callable[..., int]]:
    """`loop.advance` and `hooks.find_wrong`, for this rule, schedule and kind of points alone."""
    constants = *shortcuts.items(), ("KEEPS_MORE", settings.keep != "last")
    return _compiled(settings.named_rule, settings.order in BY_MISTAKE_ORDERS, constants)


@cache
def _compiled(
    rule: Rule, picks_mistakes: bool, constants: tuple[tuple[str, bool], ...]
) -> tuple[Callable[..., int], Callable[..., int]]:
    from perceptron_gui.learning.compiled.compiler import compiled

    schedule = batch if rule.batch else by_mistake if picks_mistakes else point_by_point
    code = {**rule.learner.code, **dict(constants), **rule.code, "take_steps": schedule.take_steps}
    return compiled(advance, code), compiled(code["find_wrong"], code)


def gain_multiple(settings: Settings) -> int:
    """On a mistake, t − y is twice t."""
    return 2 if settings.update == "difference" and "update" in settings.named_rule.options else 1


def epoch_limit(settings: Settings) -> int:
    return 1 if settings.named_rule.ending is Ending.ONE_EPOCH else settings.epochs


def recipe_for(settings: Settings, count: int) -> Recipe:
    """For `count` points."""
    rule, order = settings.named_rule, settings.order
    epoch_steps = len(order) if isinstance(order, tuple) else max(count, 1)
    return Recipe(
        rate=settings.rate * gain_multiple(settings),
        threshold=settings.threshold,
        margin=settings.margin,
        tie_is_positive=settings.tie_is_positive,
        tie_is_mistake=settings.tie_is_mistake,
        all_rivals=settings.rivals == "all",
        summed=settings.combine == "sum",
        gamma=settings.gamma or 1.0,
        coef0=settings.coef0,
        degree=settings.degree if settings.kernel == "polynomial" else 0,
        hidden=settings.hidden,
        activation=ACTIVATIONS.index(settings.activation),
        squared=settings.loss == "squared",
        ceiling=math.inf,
        epoch_steps=1 if rule.batch or order in BY_MISTAKE_ORDERS else epoch_steps,
        stops_when_clean=rule.ending is Ending.CLEAN_EPOCH and not settings.all_epochs,
        listed=order != "file",
        shuffle=order in SHUFFLES,
        reshuffle=order == "shuffle",
        random_mistake=order == "random-mistake",
        seed=settings.seed,
        pocket=settings.keep == "pocket",
        average=settings.keep == "averaged",
    )


def first_order(settings: Settings, rows: Indices) -> Counts:
    """A typed order as points, or else room for an order. `rows` numbers the points, ascending."""
    if isinstance(settings.order, str) or not len(rows):
        return np.full(len(rows) + 1, -1, np.int32)
    return _points_of(np.array(settings.order), rows, "The order").astype(np.int32)


def starting_counts(settings: Settings, rows: Indices) -> Indices:
    """For each point, or for none if there are too many."""
    counted = len(rows) <= MAX_COUNTED_POINTS
    if settings.alpha is None or not len(rows):
        return np.zeros(len(rows) if counted else 0, np.intp)
    if not counted:
        raise InputError(f"Starting counts (alpha) are for up to {MAX_COUNTED_POINTS:,} points.")
    counts = np.array(settings.alpha, np.intp)
    if len(counts) < rows[-1]:
        raise InputError(
            f"The starting counts (alpha) need one for each of {rows[-1]:,} rows, "
            f"not {len(counts):,}."
        )
    _points_of(np.flatnonzero(counts) + 1, rows, "The list of starting counts (alpha)")
    return np.asarray(counts[rows - 1])


def _points_of(wanted: Indices, rows: Indices, what: str) -> Indices:
    if len(absent := wanted[~np.isin(wanted, rows)]):
        why = "is a test point, or lacks a value"
        if absent[0] > rows[-1]:
            why = f"comes after the last one that trains, row {rows[-1]:,}"
        raise InputError(f"{what} has row {absent[0]}, which {why}. Leave it out.")
    return np.searchsorted(rows, wanted)
