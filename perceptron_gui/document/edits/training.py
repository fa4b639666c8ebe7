"""The edits that change the settings of a run, where it starts and which point it takes next."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from perceptron_gui.base.arrays import Floats, Indices
from perceptron_gui.base.errors import InputError
from perceptron_gui.document.edits.edit import (
    UNDO,
    Edit,
    Effect,
    reshaped,
    starting_at,
    without_misfits,
)
from perceptron_gui.document.edits.points import hold_out
from perceptron_gui.document.project import Project, automatic_after
from perceptron_gui.learning.automatic import choices_in_words, in_force, left_automatic
from perceptron_gui.learning.inputs import without_ignored_bias
from perceptron_gui.learning.presets import conventions
from perceptron_gui.learning.settings import DEFAULTS, OPTIONS, described

_GOVERNING = {"rule", "kernel", "margin", "hidden", "output", "batch_size"}
"""The options that decide which others a run has."""


def change_settings(project: Project, **changes: Any) -> Edit:
    """Apply what the user gave, which is then no longer chosen automatically."""
    edit = with_settings(project, changes, left_automatic(project.automatic, changes))
    return _noting_lost_choices(project, edit, changes)


def choose_automatically(project: Project) -> Edit:
    """Take back a typed rate, and so choose again whatever else was never typed."""
    return with_settings(project, {"rate": DEFAULTS["rate"]}, project.automatic | {"rate"})


def with_settings(project: Project, changes: Mapping[str, Any], automatic: frozenset[str]) -> Edit:
    """Change the settings, and which of them are automatic, keeping the rest in step."""
    before, after = project.settings, replace(project.settings, **changes)
    changed = {name for name in changes if getattr(before, name) != getattr(after, name)}
    was, now = (
        in_force(each, after, len(project.styles)) for each in (project.automatic, automatic)
    )
    switched = set(was) ^ set(now)
    restarts = any(OPTIONS[name].changes_steps for name in (*changed, *switched))
    if before.has_given_start and "bias" in changed and "init" not in changed:
        after = replace(after, init=without_ignored_bias(before, project.layer_shapes).init)
    if "rule" in changed and "init" not in changes:
        after = after.after_rule(before)
    effect = Effect.RESTART if restarts else Effect.KEEP_PLACE
    edit = Edit(replace(project, settings=after, automatic=automatic), effect)
    if changed & _GOVERNING:
        edit = edit.then(without_misfits)
    edit.project.settings.for_classes(len(project.styles))
    if "seed" in changed and project.test_share:
        edit = edit.then(hold_out, project.test_share)
    if "init" in changed:
        return edit
    if edit.project.layer_shapes != project.layer_shapes:
        return edit.then(reshaped)
    if edit.project.settings.has_given_start and before.bias and not after.bias:
        return edit.then(_without_bias)
    return replace(edit, effect=Effect.SHOW_START) if changed == {"alpha"} else edit


def choose_course(project: Project, preset: str) -> Edit:
    before = project.settings
    own, wanted = conventions(before.notation), conventions(preset)
    rule = before.rule_for(len(project.styles))
    if not (rule.by_sign and rule.is_linear):
        # A course's rule and rate are for its perceptron. Its symbols go with any rule.
        kept = {name for name in wanted if not before.has(name, len(project.styles))}
        wanted = {name: wanted[name] for name in wanted.keys() - kept - {"rule", "rate"}}
    automatic = automatic_after(project.automatic, [], has_course=preset != "standard")
    edit = with_settings(project, wanted, automatic)
    typed = [
        described(name, value)
        for name in OPTIONS
        if name in wanted
        and name in own
        and (value := getattr(before, name)) not in (own[name], wanted[name])
    ]
    if not typed:
        return _noting_lost_choices(project, edit)
    rest = edit.note or UNDO.format("them" if typed[1:] else "it")
    return replace(edit, note=f"The course replaces {', '.join(typed)}. {rest}")


def start_from(project: Project, weights: Floats) -> Edit:
    """Start from `weights`, written as in a book. They take the place of any starting counts."""
    started = starting_at(project, replace(project.settings, alpha=None), weights)
    return _noting_lost_choices(project, Edit(started, Effect.SHOW_START), ["hidden"])


def start_from_counts(project: Project, counts: Indices) -> Edit:
    """Start as if each row of the project had caused so many updates."""
    settings = replace(project.settings, alpha=counts.tolist() if counts.any() else None)
    return Edit(replace(project, settings=settings), Effect.SHOW_START)


def _noting_lost_choices(before: Project, edit: Edit, given: Collection[str] = ()) -> Edit:
    """Say what an exercise's own rate, start or course has done to the automatic settings."""
    now = edit.project.settings
    lost = [
        name
        for name in in_force(before.automatic, now, len(before.styles))
        if name in before.choices
        and name not in edit.project.choices
        and name not in given
        and getattr(now, name) != getattr(before.run_settings, name)
    ]
    if not lost:
        return edit
    note = (
        f"Nothing is chosen automatically now, so the run has {choices_in_words(now, lost)}. "
        "Empty the Rate box to go back."
    )
    return replace(edit, note=f"{note} {edit.note}".strip())


def _without_bias(project: Project) -> Edit:
    settings = without_ignored_bias(project.settings, project.layer_shapes)
    lost = np.count_nonzero(settings.init) < np.count_nonzero(project.settings.init)
    note = "The bias that you gave is now 0."
    if settings.has("threshold", len(project.styles)):
        note += " To keep it fixed, type its negative as the Threshold."
    return Edit(replace(project, settings=settings), Effect.RESTART, note if lost else "")


def pick(project: Project, row: int, visited: Sequence[int]) -> Edit:
    """Visit a row of `project.split.shown` next. `visited` counts from 1, as an order does.

    The list is one epoch, so neither the epoch limit nor a rule of one pass can cut it short.
    """
    settings, note = project.settings, ""
    if not settings.has("order", len(project.styles)):
        raise InputError(
            "This rule takes all the points in each step, so there is none to pick. "
            "Choose another rule."
        )
    if settings.takes_batches:
        raise InputError("Each step takes a batch of points. To pick one, set Batch size to 1.")
    if settings.why_untrainable:
        raise InputError(settings.why_untrainable)
    if row not in project.split.train_rows:
        raise InputError("That is a test point, and test points never train. Pick a filled one.")
    order = (*visited, row + 1)
    if settings.stop_after is not None and settings.stop_after < len(order):
        settings = replace(settings, stop_after=len(order))
        note = f"Stop after is now {len(order):,}, so that this step is taken."
    return Edit(replace(project, settings=replace(settings, order=order)), Effect.STEP_ON, note)
