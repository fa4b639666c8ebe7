"""The edits that choose which features train, and which are on show."""

from collections.abc import Sequence
from dataclasses import replace

from perceptron_gui.base.errors import InputError
from perceptron_gui.data.pixels import Shape
from perceptron_gui.document.edits.edit import Edit, Effect
from perceptron_gui.document.edits.fitting import reshaped, with_each_dataset
from perceptron_gui.document.project import Project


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
