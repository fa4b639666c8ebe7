"""The edits that say what a point is: how many inputs it has, and a class or numeric targets."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count, islice

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.base.errors import InputError
from perceptron_gui.base.limits import MAX_CELLS, MAX_CLASSES
from perceptron_gui.data.classes import class_name
from perceptron_gui.data.dataset import Dataset, Targets
from perceptron_gui.document.edits.edit import UNDO, Edit, Effect, reshaped, with_each_dataset
from perceptron_gui.document.project import ClassStyle, Project
from perceptron_gui.learning.settings import described
from perceptron_gui.text.names import joined, listed
from perceptron_gui.text.numbers import NUMBER, show


def set_input_count(project: Project, inputs: int) -> Edit:
    """Drop the last features, or add some in which every point has 0."""
    old = project.data.features
    if inputs * len(project.split.shown) > MAX_CELLS:
        raise InputError(f"There is no room for {inputs} inputs on so many points.")
    names = _resized(old, inputs, "x", project.data.target_names)

    def resized(data: Dataset) -> Dataset:
        kept = data.with_features(range(min(inputs, len(old))))
        return replace(kept, points=_widened(kept.points, inputs), features=names, image=None)

    used = [each for each in range(inputs) if each in project.used or each >= len(old)] or [0]
    axes = list(dict.fromkeys([*(axis for axis in project.axes if axis in used), *used]))[:2]
    changed = replace(with_each_dataset(project, resized), used=tuple(used), axes=tuple(axes))
    note = _resizing_note(old, names) if len(project.split.shown) else ""
    return Edit(changed, Effect.RESTART, note).then(reshaped)


def set_target_count(project: Project, targets: int) -> Edit:
    """Give each point so many numbers to predict, or with 0 a class."""
    if not targets:
        changed, note = _with_classes(project)
    elif project.data.targets:
        changed, note = _with_resized_targets(project, targets)
    else:
        changed, note = _with_numbers(project, targets)
    styles = tuple(map(ClassStyle, range(len(changed.data.classes))))
    edit = Edit(replace(changed, styles=styles), Effect.RESTART, note * bool(len(project.data)))
    return edit.then(_with_fitting_settings).then(reshaped)


def show_target(project: Project, target: int) -> Edit:
    return Edit(replace(project, shown_target=target), Effect.KEEP_PLACE)


def _with_resized_targets(project: Project, targets: int) -> tuple[Project, str]:
    old = project.data.target_names
    names = _target_names(project, targets, () if old == ("t",) else old)

    def resized(data: Dataset) -> Dataset:
        assert data.targets
        values = _widened(data.targets.values[:, :targets], targets)
        return replace(data, targets=Targets(values, names))

    before = (*names[:1], *old[1:])  # The first target may only have been renamed.
    return with_each_dataset(project, resized), _resizing_note(before, names)


def _with_numbers(project: Project, targets: int) -> tuple[Project, str]:
    """Turn the classes into a target each if there are as many, or else into the first target."""
    classes, names = project.data.classes, _target_names(project, targets)
    if targets == len(classes):
        numbers = np.eye(targets)
        note = f"Each class now has a target, which is 1 for its own points: {joined(names)}."
    else:
        are_numbers = all(NUMBER.fullmatch(name) and np.isfinite(float(name)) for name in classes)
        first = np.array([*map(float, classes)] if are_numbers else range(len(classes)), np.float64)
        numbers = _widened(first[:, None], targets)
        pairs = [
            f"{name} is {show(value)}" for name, value in zip(classes[:3], first, strict=False)
        ]
        how = "" if are_numbers else f": {', '.join(pairs)}{'…' * (len(classes) > 3)}"
        rest = ", and any other target is 0" * (targets > 1)
        note = f"The classes are now the numbers in {names[0]}{how}{rest}."

    def numeric(data: Dataset) -> Dataset:
        values = Targets(numbers[data.labels], names)
        return Dataset.numeric(data.points, data.features, values, data.words)

    return with_each_dataset(project, numeric), f"{note} {UNDO.format('the classes')}"


def _with_classes(project: Project) -> tuple[Project, str]:
    """Make a class of each value of the shown target, if they are few and whole; or else two."""
    shown, target = project.split.shown, project.shown_target
    assert shown.targets
    name, values = shown.targets.names[target], np.unique(shown.targets.values[:, target])
    if 2 <= len(values) <= MAX_CLASSES and np.array_equal(values, np.floor(values)):
        classes, edges = tuple(map(class_name, values.tolist())), values[:-1]
        note = f"Each value of {name} is now a class."
    else:
        classes, edges = ("A", "B"), values[(len(values) - 1) // 2 :][:1]
        edge = show(edges[0], 10) if len(edges) else ""
        note = f"Points with {name} up to {edge} are now class A, and any others class B."

    def labelled(data: Dataset) -> Dataset:
        assert data.targets
        labels = np.searchsorted(edges, data.targets.values[:, target]).astype(np.uint8)
        return replace(data, labels=labels, classes=classes, targets=None)

    return with_each_dataset(project, labelled), f"{note} {UNDO.format('the targets')}"


def _with_fitting_settings(project: Project) -> Edit:
    before = settings = project.settings
    misfits: list[str] = []
    while found := settings.misfits(len(project.styles)):
        misfits, settings = misfits + found, settings.without(found)
    lost = [
        f"the rule {before.named_rule.title}"
        if name == "rule"
        else described(name, getattr(before, name))
        for name in misfits
    ]
    what = "Numeric targets" if settings.targets else "Classes"
    note = f"{what} have no use for {joined(lost)}." if lost else ""
    return Edit(replace(project, settings=settings), Effect.RESTART, note)


def _target_names(project: Project, targets: int, old: Sequence[str] = ()) -> tuple[str, ...]:
    taken = project.data.features
    is_lone = targets == 1 and tuple(old[:1]) in ((), ("t1",)) and "t" not in taken
    return ("t",) if is_lone else _resized(old, targets, "t", taken)


def _resized(
    names: Sequence[str], length: int, letter: str, taken: Sequence[str] = ()
) -> tuple[str, ...]:
    fresh = (f"{letter}{number}" for number in count(len(names) + 1))
    free = (name for name in fresh if name not in names and name not in taken)
    return *names[:length], *islice(free, max(length - len(names), 0))


def _widened(values: Floats, columns: int) -> Floats:
    return np.pad(values, ((0, 0), (0, columns - values.shape[1])))


def _resizing_note(old: Sequence[str], new: Sequence[str]) -> str:
    if gone := old[len(new) :]:
        return f"The values of {listed(gone, 4)} are removed. {UNDO.format('them')}"
    return f"Every point has 0 for {joined(new[len(old) :])}, until you type another value."
