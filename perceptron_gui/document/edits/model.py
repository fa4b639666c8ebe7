"""The edit that starts a run from the weights of a model file."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from perceptron_gui.base.arrays import Indices
from perceptron_gui.base.errors import InputError
from perceptron_gui.base.limits import MAX_COUNTED_POINTS
from perceptron_gui.data.terms import term_order
from perceptron_gui.document.edits.edit import Edit, with_class_order
from perceptron_gui.document.edits.points import use_features
from perceptron_gui.document.edits.training import start_from, start_from_counts
from perceptron_gui.document.project import Project
from perceptron_gui.learning.inputs import InputSpace
from perceptron_gui.learning.model import Model
from perceptron_gui.learning.rules.rule import ModelKind


def load_model(project: Project, model: Model) -> Edit:
    """Start from a model's weights. Features and outputs match by name, or else by position."""
    data = project.data
    columns = _match(model.features, data.features, project.used)
    if columns is None:
        raise InputError(
            f"The model needs the features {', '.join(model.features)}, and these points have "
            f"{', '.join(data.features)}. Open the model's data first."
        )
    wanted, own = model.targets or model.classes, data.target_names or data.classes
    outputs = _match(wanted, own, range(len(own)))
    if outputs is None or len(outputs) != len(own) or bool(model.targets) != bool(data.targets):
        kind, own_kind = ("targets" if each.targets else "classes" for each in (model, data))
        other = "" if kind == own_kind else f"the {own_kind} "
        raise InputError(
            f"The model has the {kind} {', '.join(wanted)}, and these points have "
            f"{other}{', '.join(own)}. Open the model's data first."
        )
    # The seed stays, since it has drawn the test points.
    settings = replace(model.settings, seed=project.settings.seed, stop_after=None)
    if isinstance(settings.order, tuple):
        settings = settings.without(["order"])
    project = replace(project, settings=settings, automatic=frozenset())
    project = use_features(project, columns).project
    places = [project.used.index(column) for column in columns]
    project = project if data.targets else with_class_order(project, outputs)
    if settings.kind is ModelKind.KERNEL:
        project = replace(project, settings=replace(project.settings, gamma=model.kernel.gamma))
        return start_from_counts(project, _counts(project, model, columns))
    inputs = [0, *(1 + term for term in term_order(places, model.settings.lift))]
    layers = list(model.learnt)
    if data.targets:
        layers[-1] = layers[-1][np.argsort(outputs)]
    if any(layer[:, 0].any() for layer in layers):
        project = replace(project, settings=replace(project.settings, bias=True))
    return start_from(project, np.concatenate([layers[0][:, inputs], *layers[1:]], axis=None))


def _counts(project: Project, model: Model, columns: Sequence[int]) -> Indices:
    """Convert a kernel model to counts on the project's rows, the only form it can go on in."""
    data, rows, kernel = project.data, project.split.train_rows, model.kernel
    known = {
        (tuple(data.points[row, columns]), 2 * int(data.labels[row]) - 1): row
        for row in rows[:MAX_COUNTED_POINTS]
    }
    counts = np.zeros(len(data), np.intp)
    for point, weight in zip(kernel.points, model.weights[0].tolist(), strict=True):
        row = known.get((tuple(point), 1 if weight > 0 else -1))
        if row is None or model.outputs > 1 or not weight.is_integer():
            raise InputError(
                "A kernel model opens here only as whole counts, for two classes, on the points "
                "that it was trained on. Open its project, or use the predict command."
            )
        counts[row] += abs(int(weight))
    if model.settings.standardize:
        space = InputSpace.fit(project.split.train, project.settings)
        places = [project.used.index(column) for column in columns]
        if not np.allclose(
            [space.centre[places], space.scale[places]], [kernel.centre, kernel.scale], atol=0
        ):
            raise InputError(
                "This kernel model was standardized on other points. Open those first."
            )
    return counts


def _match(
    wanted: Sequence[str], names: Sequence[str], by_position: Sequence[int]
) -> list[int] | None:
    for spelling in (str, str.casefold):
        index = {spelling(name): place for place, name in enumerate(names)}
        found = [index[spelling(name)] for name in wanted if spelling(name) in index]
        if len(set(found)) == len(wanted):
            return found
    return list(by_position) if not found and len(by_position) == len(wanted) else None
