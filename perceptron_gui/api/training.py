"""Training on arrays, once or over many seeds."""

import warnings
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from perceptron_gui.api.arrays import labelled_points, points_to_test
from perceptron_gui.api.perceptron import Perceptron
from perceptron_gui.base.errors import InputError
from perceptron_gui.data.dataset import Dataset
from perceptron_gui.document.edits import hold_out
from perceptron_gui.document.project import Project, automatic_after, new_project
from perceptron_gui.learning.automatic import CHOOSABLE, chosen
from perceptron_gui.learning.evaluation import held_out
from perceptron_gui.learning.inputs import given_layers
from perceptron_gui.learning.options import Number
from perceptron_gui.learning.presets import settings_for
from perceptron_gui.learning.settings import DEFAULTS, Settings
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.seeds import USUAL_SEEDS, SeedRuns, repeat_run
from perceptron_gui.runs.timeline import trained

_SHARE = Number("Test share", "The share of each class to hold out", blank="none")


def train(
    X: ArrayLike,
    y: ArrayLike,
    *,
    features: Sequence[str] | None = None,
    all_classes: Sequence[object] | None = None,
    positive: object = None,
    preset: str | None = None,
    test_share: float | Fraction | str = 0.0,
    **options: Any,
) -> Perceptron:
    """Train on the rows of X, whose classes y are numbers, text or booleans.

    `features` names the columns of X, or picks among a data frame's. `all_classes` lists the
    classes in order, with any that have no points. `positive` is the one that is +1.
    `test_share` of each class is left out, as the window holds test points out.
    The training options override the `preset`. Bad input raises `InputError`.
    """
    settings = settings_for(preset, **options)
    data, label_type = labelled_points(X, y, features, all_classes, positive)
    run, share = _split_run(data, settings, preset, test_share, options)
    end = trained(replace(run, test=None)).snapshot()
    return Perceptron(end.exported(test_share=share), label_type)


def repeat(
    X: ArrayLike,
    y: ArrayLike,
    *,
    seeds: int = USUAL_SEEDS,
    test: tuple[ArrayLike, ArrayLike] | None = None,
    features: Sequence[str] | None = None,
    all_classes: Sequence[object] | None = None,
    positive: object = None,
    preset: str | None = None,
    test_share: float | Fraction | str = 0.0,
    **options: Any,
) -> SeedRuns:
    """Train as `train` does, once for each of so many `seeds`, counting up from `seed`.

    Every run is tested on the same points: those of `test`, or the `test_share` held out.
    Given starting weights may have learnt from held-out points, and so are not tested on them.
    """
    settings = settings_for(preset, **options)
    data, _ = labelled_points(X, y, features, all_classes, positive)
    run, share = _split_run(data, settings, preset, test_share, options)
    if test is not None:
        if share:
            raise InputError("Give test or test_share, not both.")
        run = replace(run, test=points_to_test(test, data))
    elif share and len(run.data) == len(data):
        raise InputError(
            f"A test_share of {share:g} holds out none of the {len(data):,} points. "
            "Use a larger share or more points."
        )
    return repeat_run(run, seeds)


def project_of(
    X: ArrayLike,
    y: ArrayLike,
    *,
    features: Sequence[str] | None = None,
    all_classes: Sequence[object] | None = None,
    positive: object = None,
    preset: str | None = None,
    test_share: float | Fraction | str = 0.0,
    **options: Any,
) -> Project:
    """Make the project whose run is the one that `train` would make, or refuse as it would."""
    settings = settings_for(preset, **options)
    data, _ = labelled_points(X, y, features, all_classes, positive)
    # The caller may go on to change its array.
    project = new_project(replace(data, points=data.points.copy()), settings)
    automatic = automatic_after(CHOOSABLE, options, has_course=bool(preset))
    project = replace(project, automatic=automatic)
    _warn_of_unused(options, settings, project.data)
    given_layers(settings.for_classes(len(project.styles)), project.layer_shapes)
    return hold_out(project, _SHARE.checked(test_share) or 0.0).project


def _warn_of_unused(typed: Iterable[str], settings: Settings, data: Dataset) -> None:
    """Warn of options that the rule lacks. Defaults pass in silence, as a model file lists some."""
    classes = len(data.classes)
    rule = settings.for_classes(classes).rule
    for name in typed:
        if not settings.has(name, classes) and getattr(settings, name) != DEFAULTS[name]:
            warnings.warn(f"The {rule} rule has no use for {name}.", stacklevel=4)


def _split_run(
    data: Dataset, settings: Settings, preset: str | None, asked: object, typed: Collection[str]
) -> tuple[Run, float]:
    """Return the run, and the test share that was `asked` for as a number."""
    _warn_of_unused(typed, settings, data)
    automatic = automatic_after(CHOOSABLE, typed, has_course=bool(preset))
    if not (share := _SHARE.checked(asked)):
        return Run(data, chosen(settings, automatic, data)), 0.0
    is_test = held_out(data.labels, share, settings.seed)
    test = None if settings.has_learnt_before else data.with_rows(is_test)
    rest = data.with_rows(~is_test)
    return Run(rest, chosen(settings, automatic, rest), test, np.flatnonzero(~is_test) + 1), share
