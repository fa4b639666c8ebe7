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
from perceptron_gui.document.edits import hold_out, use_test_file
from perceptron_gui.document.project import Project, automatic_after, new_project
from perceptron_gui.learning.automatic import CHOOSABLE, chosen
from perceptron_gui.learning.evaluation import held_out
from perceptron_gui.learning.inputs import given_layers
from perceptron_gui.learning.options import Number
from perceptron_gui.learning.presets import settings_for
from perceptron_gui.learning.settings import DEFAULTS, OPTIONS, Settings
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.seeds import USUAL_SEEDS, SeedRuns, repeat_run
from perceptron_gui.runs.timeline import trained

_SHARE = Number("Test share", "The share of each class to hold out", blank="none")


def train(
    X: ArrayLike,
    y: ArrayLike | None = None,
    *,
    targets: ArrayLike | None = None,
    test: tuple[ArrayLike, ArrayLike] | None = None,
    features: Sequence[str] | None = None,
    all_classes: Sequence[object] | None = None,
    positive: object = None,
    preset: str | None = None,
    test_share: float | Fraction | str = 0.0,
    **options: Any,
) -> Perceptron:
    """Train on the rows of X, whose classes y are numbers, text or booleans.

    `targets` takes the place of y: numbers to predict, or the names of a data frame's columns.
    `features` names the columns of X, or picks among a data frame's. `all_classes` lists the
    classes in order, with any that have no points. `positive` is the one that is +1.
    `test_share` of each class is left out, as the window holds test points out.
    Those, or the pair `test`, choose the weights under keep="best-test".
    The training options override the `preset`. Bad input raises `InputError`.
    """
    settings = settings_for(preset, Settings(targets=int(targets is not None)), **options)
    data, label_type = labelled_points(X, y, targets, features, all_classes, positive)
    run, share = _split_run(data, settings, preset, test_share, test, options)
    end = trained(run if settings.keep == "best-test" else replace(run, test=None)).snapshot()
    return Perceptron(end.exported(test_share=share), label_type)


def repeat(
    X: ArrayLike,
    y: ArrayLike | None = None,
    *,
    targets: ArrayLike | None = None,
    test: tuple[ArrayLike, ArrayLike] | None = None,
    seeds: int = USUAL_SEEDS,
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
    settings = settings_for(preset, Settings(targets=int(targets is not None)), **options)
    data, _ = labelled_points(X, y, targets, features, all_classes, positive)
    run, share = _split_run(data, settings, preset, test_share, test, options)
    if share and len(run.data) == len(data):
        raise InputError(
            f"A test_share of {share:g} holds out none of the {len(data):,} points. "
            "Use a larger share or more points."
        )
    return repeat_run(run, seeds)


def project_of(
    X: ArrayLike,
    y: ArrayLike | None = None,
    *,
    targets: ArrayLike | None = None,
    test: tuple[ArrayLike, ArrayLike] | None = None,
    features: Sequence[str] | None = None,
    all_classes: Sequence[object] | None = None,
    positive: object = None,
    preset: str | None = None,
    test_share: float | Fraction | str = 0.0,
    **options: Any,
) -> Project:
    """Make the project whose run is the one that `train` would make, or refuse as it would."""
    settings = settings_for(preset, Settings(targets=int(targets is not None)), **options)
    data, _ = labelled_points(X, y, targets, features, all_classes, positive)
    # The caller may go on to change its array.
    project = new_project(replace(data, points=data.points.copy()), settings)
    automatic = automatic_after(CHOOSABLE, options, has_course=bool(preset))
    project = replace(project, automatic=automatic)
    _warn_of_unused(options, project.settings, project.data)
    given_layers(project.settings.for_classes(len(project.styles)), project.layer_shapes)
    share = _share(test_share, test)
    if test is None:
        return hold_out(project, share).project
    tested = points_to_test(test, project.data)
    return use_test_file(project, replace(tested, points=tested.points.copy())).project


def _share(asked: object, test: object) -> float:
    if (share := _SHARE.checked(asked)) and test is not None:
        raise InputError("Give test or test_share, not both.")
    return share or 0.0


def _warn_of_unused(typed: Iterable[str], settings: Settings, data: Dataset) -> None:
    """Warn of options that the rule lacks. The defaults that every model file lists pass."""
    classes = len(data.classes)
    named = settings.for_classes(classes)
    for name in typed:
        is_listed = OPTIONS[name].lenient or name == "order"
        is_filler = is_listed and getattr(settings, name) == DEFAULTS[name]
        if not (settings.has(name, classes) or is_filler):
            warnings.warn(f"{named.why_unused(name, classes, name)}.", stacklevel=4)


def _split_run(
    data: Dataset,
    settings: Settings,
    preset: str | None,
    asked: object,
    test: object,
    typed: Collection[str],
) -> tuple[Run, float]:
    """Return the run, and the test share that was `asked` for as a number."""
    settings = settings.for_targets(data.target_names)
    _warn_of_unused(typed, settings, data)
    automatic = automatic_after(CHOOSABLE, typed, has_course=bool(preset))
    tested, rows = None if test is None else points_to_test(test, data), None
    if share := _share(asked, test):
        is_test = held_out(data.labels, share, settings.seed)
        tested = None if settings.has_learnt_before else data.with_rows(is_test)
        data, rows = data.with_rows(~is_test), np.flatnonzero(~is_test) + 1
    if settings.keep == "best-test" and not tested:
        raise InputError(
            'keep="best-test" needs test points. Give test=(X, y), or a test_share that holds '
            "some out of a run without given starting weights."
        )
    return Run(data, chosen(settings, automatic, data), tested, rows), share
