"""The edits that change the points, and choose which features train and which rows test."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np

from perceptron_gui.base.arrays import NO_ROWS, Floats, Indices, Mask
from perceptron_gui.base.errors import InputError
from perceptron_gui.base.limits import MAX_CELLS, MAX_ROWS
from perceptron_gui.data.dataset import Dataset, same_points
from perceptron_gui.data.pixels import Shape
from perceptron_gui.data.shifting import shifted_name, subtract
from perceptron_gui.document.edits.edit import Edit, Effect, reshaped, with_each_dataset
from perceptron_gui.document.project import Project
from perceptron_gui.learning import evaluation
from perceptron_gui.learning.settings import Settings


def add_points(project: Project, points: Floats, label: int, targets: Floats | None = None) -> Edit:
    """Add training points. None is held out, so no point that has trained becomes a test point."""
    data, held_out = project.data, project.held_out
    most = min(MAX_ROWS, MAX_CELLS // len(data.features))
    if len(data) + len(points) > most:
        raise InputError(f"These features have room for {most:,} points. Delete some first.")
    added = replace(data, points=points, labels=np.full(len(points), label, np.uint8))
    if data.targets:
        values = np.zeros((len(points), len(data.target_names))) if targets is None else targets
        added = replace(added, targets=replace(data.targets, values=values))
    data = data.followed_by(added)
    if held_out is not None:
        held_out = np.concatenate([held_out, np.zeros(len(points), np.bool_)])
    settings = project.settings
    if settings.alpha is not None:
        settings = replace(
            settings, alpha=settings.alpha + (0,) * (len(data) - len(settings.alpha))
        )
    edit = _with_points(project, NO_ROWS, data=data, held_out=held_out, settings=settings)
    if isinstance(settings.order, tuple):
        return replace(edit, note="The order is a list of rows, which does not visit new points.")
    return edit


def set_values(project: Project, rows: Indices, columns: Sequence[int], values: Floats) -> Edit:
    """Set some cells. The columns of any targets follow those of the features."""
    data, places = project.data, np.array(columns)
    values, width = np.broadcast_to(values, (len(rows), len(places))), len(data.features)
    if (own := places < width).any():
        data = replace(data, points=data.points.copy())
        data.points[np.ix_(rows, places[own])] = values[:, own]
    if data.targets and not own.all():
        targets = data.targets.values.copy()
        targets[np.ix_(rows, places[~own] - width)] = values[:, ~own]
        data = replace(data, targets=replace(data.targets, values=targets))
    return _with_points(project, rows, data=data)


def delete_points(project: Project, rows: Indices) -> Edit:
    kept = np.ones(len(project.data), np.bool_)
    kept[rows] = False
    held_out = None if project.held_out is None else project.held_out[kept]
    data, settings = project.data.with_rows(kept), _renumbered(project.settings, kept)
    edit = _with_points(project, rows, data=data, held_out=held_out, settings=settings)
    if isinstance(project.settings.order, tuple) and settings.order == "file":
        return replace(edit, note="No row of your order is left, so the points go in file order.")
    return edit


def relabel(project: Project, rows: Indices, label: int) -> Edit:
    labels = project.data.labels.copy()
    labels[rows] = label
    return _with_points(project, NO_ROWS, data=replace(project.data, labels=labels))


def shift_points(project: Project, amounts: Sequence[float]) -> Edit:
    """Subtract an amount from each feature in use, and name the feature for what it now holds."""
    names, every = list(project.data.features), [0.0] * len(project.data.features)
    for feature, amount in zip(project.used, amounts, strict=True):
        if amount:
            every[feature], names[feature] = amount, shifted_name(names[feature], amount, names)

    def shifted(data: Dataset) -> Dataset:
        return replace(data, points=subtract(data.points, every)[0], features=tuple(names))

    return reshaped(with_each_dataset(project, shifted))


def _with_points(project: Project, touched: Indices, **changes: Any) -> Edit:
    """Change the points. The cursor keeps its place if the training points stay the same."""
    edited, count = replace(project, **changes), len(project.data)
    untouched = count, 0
    if len(touched):
        untouched = int(np.min(touched)), count - 1 - int(np.max(touched))
    same = same_points(project.split.train, edited.split.train)
    return Edit(edited, Effect.KEEP_PLACE if same else Effect.CARRY, untouched=untouched)


def _renumbered(settings: Settings, kept: Mask) -> Settings:
    """Renumber the rows that the settings name, now that only the `kept` ones are left."""
    if settings.alpha is not None:
        settings = replace(settings, alpha=tuple(compress(settings.alpha, kept)) or None)
    if isinstance(settings.order, tuple):
        numbers = kept.cumsum()
        rows = [numbers[row - 1] for row in settings.order if row <= len(kept) and kept[row - 1]]
        settings = replace(settings, order=tuple(rows) or "file")
    return settings


def use_features(project: Project, used: Sequence[int]) -> Edit:
    if not used:
        raise InputError("A perceptron needs one feature at least.")
    axes = list(dict.fromkeys([*(axis for axis in project.axes if axis in used), *used]))[:2]
    changed = replace(project, used=tuple(sorted(used)), axes=tuple(axes))
    return Edit(changed, Effect.KEEP_PLACE) if changed.used == project.used else reshaped(changed)


def see_as_picture(project: Project, shape: Shape | None) -> Edit:
    """Take the features as pixels, row after row, or with None as plain features again."""
    changed = with_each_dataset(project, lambda data: replace(data, image=shape))
    return Edit(changed, Effect.KEEP_PLACE)


def show_axis(project: Project, axis: int, feature: int) -> Edit:
    """Put a feature on an axis. If only the features on show train, that stays so."""
    axes = list(project.axes)
    if feature in axes:
        axes[axes.index(feature)] = axes[axis]
    axes[axis] = feature
    edit = use_features(project, axes if len(project.used) <= 2 else [*{*project.used, feature}])
    return replace(edit, project=replace(edit.project, axes=tuple(axes)))


def hold_out(project: Project, share: float) -> Edit:
    """Draw the test points anew; a share of 0 leaves none."""
    held_out = None
    if share:
        complete = project.data.with_features(project.used).complete_rows()
        held_out = np.zeros(len(project.data), np.bool_)
        labels = project.data.labels[complete]
        held_out[complete] = evaluation.held_out(labels, share, project.settings.seed)
    # The weights on screen may have learnt from the points now held out, so they are not carried.
    effect = Effect.RESTART if share or project.test_share else Effect.KEEP_PLACE
    edit = Edit(replace(project, test_share=share, held_out=held_out, test_file=None), effect)
    return edit if held_out is None else edit.then(_without_test_rows, held_out)


def _without_test_rows(project: Project, held_out: Mask) -> Edit:
    """Take the held-out rows out of the order and the starting counts."""
    settings = project.settings

    def is_tested(row: int) -> bool:
        return row <= len(held_out) and bool(held_out[row - 1])

    if isinstance(settings.order, tuple):
        order = tuple(row for row in settings.order if not is_tested(row))
        settings = replace(settings, order=order or "file")
    if settings.alpha is not None:
        alpha = tuple(0 if is_tested(row) else n for row, n in enumerate(settings.alpha, 1))
        settings = replace(settings, alpha=alpha if any(alpha) else None)
    listed = "order" if settings.order != project.settings.order else "starting counts"
    note = f"Rows that are now held out have left your {listed}."
    changed = settings != project.settings
    return Edit(replace(project, settings=settings), Effect.KEEP_PLACE, note if changed else "")


def use_test_file(project: Project, test: Dataset) -> Edit:
    edit = hold_out(project, 0.0)
    return replace(edit, project=replace(edit.project, test_file=test))
