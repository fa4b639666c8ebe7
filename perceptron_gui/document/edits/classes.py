"""The edits that add, name, order and remove classes."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import count

import numpy as np

from perceptron_gui.base.errors import InputError
from perceptron_gui.base.limits import MAX_CLASSES
from perceptron_gui.data.classes import class_name, class_order, find_class, has_own_order
from perceptron_gui.document.edits.edit import (
    Edit,
    Effect,
    reshaped,
    starting_at,
    with_class_order,
    with_each_dataset,
    without_misfits,
)
from perceptron_gui.document.edits.points import delete_points, relabel
from perceptron_gui.document.project import ClassStyle, Project, unused_class_name
from perceptron_gui.learning.inputs import given_layers
from perceptron_gui.learning.settings import MIRRORED_TIES


def add_class(project: Project) -> Edit:
    classes = project.data.classes
    if len(classes) >= MAX_CLASSES:
        raise InputError(f"There can be {MAX_CLASSES} classes at most.")
    taken = {style.slot for style in project.styles}
    style = ClassStyle(next(slot for slot in count() if slot not in taken))
    named = _with_class_names(project, (*classes, unused_class_name(classes)))
    return _with_class_count(replace(named, styles=(*project.styles, style)), len(classes))


def rename_class(project: Project, label: int, typed: str, weights_follow: bool = True) -> Edit:
    name, classes = class_name(typed), list(project.data.classes)
    if not name:
        raise InputError("A class needs a name.")
    if name.casefold() in (other.casefold() for other in classes[:label] + classes[label + 1 :]):
        raise InputError(f"There is a class called {name} already. Choose another name.")
    classes[label] = name
    project = _with_class_names(project, tuple(classes))
    if not has_own_order(classes):
        return Edit(project, Effect.KEEP_PLACE)
    # Whoever names the classes −1 and 1 expects 1 to be the positive one.
    order = [classes.index(name) for name in class_order(classes)]
    if weights_follow or order == sorted(order):
        return _reorder_classes(project, order)
    return Edit(with_class_order(project, order), Effect.RESTART)


def relabel_by_name(project: Project, row: int, typed: str) -> Edit:
    """Put a point in the named class. A new name goes to an empty class, or else to a new one."""
    rows = np.array([row])
    with suppress(InputError):
        return relabel(project, rows, find_class(project.data.classes, typed))
    edit, counts = Edit(project, Effect.KEEP_PLACE), project.data.class_counts()
    counts[project.data.labels[row]] -= 1
    if 0 not in counts:
        edit, counts = add_class(project), [*counts, 0]
    label = 1 if class_name(typed) in ("1", "+") and counts[1:] == [0] else counts.index(0)
    unnamed = project.data.classes == ("A", "B") and not any(counts)
    if unnamed and class_name(typed) == "1" and project.settings.symbols.zero_one:
        edit = edit.then(rename_class, 0, "0")  # Otherwise a guess of 0 would read as class A.
    # Weights typed before the points are meant for the classes in their usual order.
    return edit.then(relabel, rows, label).then(
        partial(rename_class, weights_follow=False), label, typed
    )


def recolour_class(project: Project, label: int, colour: str) -> Edit:
    styles = list(project.styles)
    styles[label] = replace(styles[label], colour=colour)
    return Edit(replace(project, styles=tuple(styles)), Effect.KEEP_PLACE)


def remove_class(project: Project, label: int) -> Edit:
    """Remove a class together with its points."""
    if len(project.styles) <= 2:
        raise InputError("A perceptron needs two classes, so this one has to stay.")
    project = delete_points(project, np.flatnonzero(project.data.labels == label)).project
    if (test := project.test_file) is not None:
        project = replace(project, test_file=test.with_rows(test.labels != label))
    others = [other for other in range(len(project.styles)) if other != label]
    return _with_class_count(with_class_order(project, others), len(others) + 1)


def make_positive(project: Project, label: int) -> Edit:
    return _reorder_classes(project, [1 - label, label])


def _with_class_count(project: Project, before: int) -> Edit:
    """Fit the settings to a new number of classes. The rule stays if an option needs it."""
    settings = project.settings
    if set(settings.misfits(len(project.styles))) - {"alpha"}:
        project = replace(project, settings=replace(settings, rule=settings.rule_for(before).name))
    return without_misfits(project).then(reshaped)


def _reorder_classes(project: Project, order: Sequence[int]) -> Edit:
    """Reorder the classes. Given weights follow theirs, and so go on predicting the same."""
    if list(order) == sorted(order):
        return Edit(project, Effect.KEEP_PLACE)
    project, settings = with_class_order(project, order), project.settings
    if not (settings.has_given_start or settings.alpha):
        return Edit(project, Effect.RESTART)
    *hidden, last = given_layers(settings, project.layer_shapes) or [np.zeros((1, 1))]
    if len(last) > 1:
        last = last[list(order)]
        note = f"The weights follow their classes. A tie now goes to {project.data.classes[0]}."
    else:
        last = 0.0 - last
        settings = replace(settings, tie=MIRRORED_TIES[settings.tie], threshold=-settings.threshold)
        note = "The given weights and the rule for z = 0 are mirrored, so they predict as before."
    if not settings.has_given_start:  # Counts multiply t x, and so turn round by themselves.
        return Edit(replace(project, settings=settings), Effect.SHOW_START, note)
    weights = np.concatenate([*hidden, last], axis=None)
    return Edit(starting_at(project, settings, weights), Effect.SHOW_START, note)


def _with_class_names(project: Project, names: tuple[str, ...]) -> Project:
    return with_each_dataset(project, lambda data: replace(data, classes=names))
