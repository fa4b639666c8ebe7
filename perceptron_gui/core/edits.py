"""The changes a user can make. Each takes a project and returns a new one."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np

from perceptron_gui.core import evaluation
from perceptron_gui.core.arrays import Floats, Indices
from perceptron_gui.core.classes import NUMBER, class_name, class_order, find_class
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.errors import InputError
from perceptron_gui.core.limits import MAX_CELLS, MAX_CLASSES, MAX_FEATURES, MAX_ROWS
from perceptron_gui.core.model import Model
from perceptron_gui.core.project import ClassStyle, Project, unused_class_name
from perceptron_gui.core.terms import term_count, term_order


def add_points(project: Project, points: Floats, label: int) -> Project:
    """New points always train, so that no point that has been trained on becomes a test point."""
    data, held_out = project.data, project.held_out
    most = min(MAX_ROWS, MAX_CELLS // len(data.features))
    if len(data) + len(points) > most:
        raise InputError(f"These features have room for {most:,} points. Delete some first.")
    labels = np.concatenate([data.labels, np.full(len(points), label, np.uint8)])
    data = replace(data, points=np.concatenate([data.points, points]), labels=labels)
    if held_out is not None:
        held_out = np.concatenate([held_out, np.zeros(len(points), np.bool_)])
    return replace(project, data=data, held_out=held_out)


def set_values(project: Project, rows: Indices, columns: Sequence[int], values: Floats) -> Project:
    points = project.data.points.copy()
    points[np.ix_(rows, np.array(columns))] = values
    return replace(project, data=replace(project.data, points=points))


def delete_points(project: Project, rows: Indices) -> Project:
    kept = np.ones(len(project.data), np.bool_)
    kept[rows] = False
    held_out = None if project.held_out is None else project.held_out[kept]
    return replace(project, data=project.data.with_rows(kept), held_out=held_out)


def relabel(project: Project, rows: Indices, label: int) -> Project:
    labels = project.data.labels.copy()
    labels[rows] = label
    return replace(project, data=replace(project.data, labels=labels))


def add_class(project: Project) -> Project:
    classes = project.data.classes
    if len(classes) >= MAX_CLASSES:
        raise InputError(f"There can be {MAX_CLASSES} classes at most.")
    taken = {style.slot for style in project.styles}
    style = ClassStyle(next(slot for slot in count() if slot not in taken))
    named = _with_class_names(project, (*classes, unused_class_name(classes)))
    settings = project.settings
    if settings.rule != "kesler":
        settings = replace(settings, rule="auto")
    return _reshaped(replace(named, styles=(*project.styles, style), settings=settings))


def rename_class(project: Project, label: int, typed: str) -> Project:
    name, classes = class_name(typed), list(project.data.classes)
    if not name:
        raise InputError("A class needs a name.")
    if name.casefold() in (other.casefold() for other in classes[:label] + classes[label + 1 :]):
        raise InputError(f"There is a class called {name} already. Choose another name.")
    classes[label] = name
    project = _with_class_names(project, tuple(classes))
    if not all(map(NUMBER.fullmatch, classes)):
        return project
    # Whoever names the classes −1 and 1 expects 1 to be the positive one.
    order = [classes.index(name) for name in class_order(classes)]
    return _with_class_order(project, order)


def relabel_by_name(project: Project, row: int, typed: str) -> Project:
    """A new name goes to a class that has no other points, or else to a new class."""
    rows = np.array([row])
    with suppress(InputError):
        return relabel(project, rows, find_class(project.data.classes, typed))
    counts = project.data.class_counts()
    counts[project.data.labels[row]] -= 1
    if 0 not in counts:
        project, counts = add_class(project), [*counts, 0]
    return rename_class(relabel(project, rows, counts.index(0)), counts.index(0), typed)


def recolour_class(project: Project, label: int, colour: str) -> Project:
    styles = list(project.styles)
    styles[label] = replace(styles[label], colour=colour)
    return replace(project, styles=tuple(styles))


def remove_class(project: Project, label: int) -> Project:
    """Remove a class together with its points."""
    if len(project.styles) <= 2:
        raise InputError("A perceptron needs two classes, so this one has to stay.")
    project = delete_points(project, np.flatnonzero(project.data.labels == label))
    if (test := project.test_file) is not None:
        project = replace(project, test_file=test.with_rows(test.labels != label))
    others = [other for other in range(len(project.styles)) if other != label]
    return _reshaped(_with_class_order(project, others))


def make_positive(project: Project, label: int) -> Project:
    return _with_class_order(project, [1 - label, label])


def use_features(project: Project, used: Sequence[int]) -> Project:
    if not used:
        raise InputError("A perceptron needs one feature at least.")
    axes = list(dict.fromkeys([*(axis for axis in project.axes if axis in used), *used]))[:2]
    changed = replace(project, used=tuple(sorted(used)), axes=tuple(axes))
    return changed if changed.used == project.used else _reshaped(changed)


def show_axis(project: Project, axis: int, feature: int) -> Project:
    """Put a feature on an axis. While the picture is exact, training follows so it stays so."""
    axes = list(project.axes)
    if feature in axes:
        axes[axes.index(feature)] = axes[axis]
    axes[axis] = feature
    used = axes if len(project.used) <= 2 else {*project.used, feature}
    return replace(use_features(project, list(used)), axes=tuple(axes))


def change_settings(project: Project, **changes: Any) -> Project:
    before, changed = project.settings, replace(project.settings, **changes)
    project, classes = replace(project, settings=changed), len(project.styles)
    if changed.seed != before.seed and project.test_share:
        project = hold_out(project, project.test_share)
    shapes = {(settings.lift, settings.weight_rows(classes)) for settings in (before, changed)}
    return _reshaped(project) if len(shapes) > 1 and "init" not in changes else project


def start_from(project: Project, weights: Floats) -> Project:
    return change_settings(project, init=tuple(weights.ravel().tolist()))


def hold_out(project: Project, share: float) -> Project:
    """Draw the test points anew; a share of 0 leaves none."""
    held_out = None
    if share:
        # New settings restart the run, whose weights have learnt from the points now held out.
        project = replace(project, settings=replace(project.settings.without_given_weights()))
        complete = project.data.with_features(project.used).complete_rows()
        held_out = np.zeros(len(project.data), np.bool_)
        labels = project.data.labels[complete]
        held_out[complete] = evaluation.held_out(labels, share, project.settings.seed)
    return replace(project, test_share=share, held_out=held_out, test_file=None)


def use_test_file(project: Project, test: Dataset) -> Project:
    return replace(hold_out(project, 0.0), test_file=test)


def load_model(project: Project, model: Model) -> Project:
    """Start from a model's weights. Features and classes match by name, or else by position."""
    data = project.data
    columns = _match(model.features, data.features, project.used)
    if columns is None:
        raise InputError(
            f"The model needs the features {', '.join(model.features)}, and these points have "
            f"{', '.join(data.features)}. Open the model's data first."
        )
    labels = _match(model.classes, data.classes, range(len(data.classes)))
    if labels is None or len(labels) != len(data.classes):
        raise InputError(
            f"The model has the classes {', '.join(model.classes)}, and these points have "
            f"{', '.join(data.classes)}. Open the model's data first."
        )
    project = _with_class_order(use_features(project, columns), labels)
    places = [project.used.index(column) for column in columns]
    weights = model.matrix[:, [0, *(1 + term for term in term_order(places, model.settings.lift))]]
    # The seed stays, since it has drawn the test points.
    settings = replace(model.settings, seed=project.settings.seed)
    return start_from(replace(project, settings=settings), weights)


def _match(
    wanted: Sequence[str], names: Sequence[str], by_position: Sequence[int]
) -> list[int] | None:
    for spelling in (str, str.casefold):
        index = {spelling(name): place for place, name in enumerate(names)}
        found = [index[spelling(name)] for name in wanted if spelling(name) in index]
        if len(set(found)) == len(wanted):
            return found
    return list(by_position) if not found and len(by_position) == len(wanted) else None


def _reshaped(project: Project) -> Project:
    """After a change in the number or meaning of the weights, given ones no longer fit."""
    settings = project.settings
    if term_count(len(project.used), settings.lift) > MAX_FEATURES:
        raise InputError(
            f"Squares and products of {len(project.used)} features would make more than "
            f"{MAX_FEATURES:,} terms. Use fewer features."
        )
    return replace(project, settings=settings.without_given_weights())


def _with_class_names(project: Project, names: tuple[str, ...]) -> Project:
    return _with_each_dataset(project, lambda data: replace(data, classes=names))


def _with_class_order(project: Project, order: Sequence[int]) -> Project:
    ordered = _with_each_dataset(project, lambda data: data.with_class_order(order))
    ordered = replace(ordered, styles=tuple(project.styles[label] for label in order))
    settings = project.settings
    if isinstance(settings.init, str) or list(order) == sorted(order):
        return ordered
    # Given weights follow their classes, and so go on predicting the same.
    weights = np.reshape(settings.init, (settings.weight_rows(len(order)), -1))
    return start_from(ordered, weights[list(order)] if len(weights) > 1 else 0.0 - weights)


def _with_each_dataset(project: Project, change: Callable[[Dataset], Dataset]) -> Project:
    test = None if project.test_file is None else change(project.test_file)
    return replace(project, data=change(project.data), test_file=test)
