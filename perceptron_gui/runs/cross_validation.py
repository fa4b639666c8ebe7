"""Repeated k-fold cross-validation, stratified where there are classes."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from perceptron_gui.base.arrays import Floats, Mask
from perceptron_gui.base.errors import InputError, Progress, stop_if_cancelled, unwatched
from perceptron_gui.data.classes import require_trainable
from perceptron_gui.data.dataset import Dataset
from perceptron_gui.learning.automatic import chosen
from perceptron_gui.learning.divergence import Divergence
from perceptron_gui.learning.evaluation import (
    Confusion,
    Fit,
    evaluate,
    fold_numbers,
    root_mean_square,
)
from perceptron_gui.learning.model import Model, Outcome
from perceptron_gui.learning.options import whole_number
from perceptron_gui.learning.settings import Settings
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.timeline import END, Timeline

MAX_TRAININGS = 100_000
FOLDS_KEEP_THE_LAST = "Each fold took its last weights, as its test points must not choose them."
"""What to say where the settings keep the weights with the lowest test loss."""


class FoldDiverged(InputError):
    def __init__(self, divergence: Divergence) -> None:
        super().__init__(*divergence.refusal().args)
        self.divergence = divergence


class FoldScores:
    __slots__ = ()
    scores: Floats

    @property
    def mean(self) -> float:
        return float(self.scores.mean())

    @property
    def spread(self) -> float:
        """The standard deviation of the scores."""
        return float(self.scores.std())


@dataclass(frozen=True, slots=True, eq=False)
class CrossValidation(Confusion, FoldScores):
    """The results of all folds. `scores` has each fold's accuracy, and `accuracy` pools them."""

    scores: Floats


@dataclass(frozen=True, slots=True, eq=False)
class CrossFit(FoldScores):
    """The same for numeric targets. `scores` has each fold's RMSE, and the rest pool the folds."""

    scores: Floats
    tested: int
    rmse: float
    r2: float | None


def cross_validate(
    data: Dataset,
    settings: Settings,
    folds: int,
    repeats: int,
    progress: Progress = unwatched,
    automatic: frozenset[str] = frozenset(),
) -> CrossValidation:
    """Test each fold once with a model trained on the others, which keep their order.

    The `automatic` settings are chosen anew for each fold, from the points that train.
    """
    scores, confusion = [], np.zeros((len(data.classes),) * 2, np.intp)
    for model, rows in _folds(data, settings, folds, repeats, progress, automatic):
        result = evaluate(model, data.with_rows(rows))
        scores.append(result.accuracy)
        confusion += result.confusion
    return CrossValidation(data.classes, confusion, np.array(scores))


def cross_fit(
    data: Dataset,
    settings: Settings,
    folds: int,
    repeats: int,
    progress: Progress = unwatched,
    automatic: frozenset[str] = frozenset(),
) -> CrossFit:
    """Cross-validate on numeric targets. R² is pooled, since a fold of one point has none."""
    assert data.targets
    truth, scores, rmses, r2s = data.targets.values, [], [], []
    whole = Fit(truth, np.empty_like(truth))
    for model, rows in _folds(data, settings, folds, repeats, progress, automatic):
        whole.predictions[rows] = model.values(data.points[rows])
        scores.append(Fit(truth[rows], whole.predictions[rows]).rmse)
        if len(scores) % folds == 0:
            rmses.append(whole.rmse)
            r2s += [] if (r2 := whole.r2) is None else [r2]
    rmse, r2 = root_mean_square(np.array(rmses)), sum(r2s) / repeats if r2s else None
    return CrossFit(np.array(scores), len(data) * repeats, rmse, r2)


def _folds(
    data: Dataset,
    settings: Settings,
    folds: int,
    repeats: int,
    progress: Progress,
    automatic: frozenset[str],
) -> Iterator[tuple[Model, Mask]]:
    """Yield each fold's model and rows. No run gets test points, so none can choose by them."""
    require_trainable(data)
    if reason := settings.why_untrainable:
        raise InputError(reason)
    if len(data) < 2:
        raise InputError("Cross-validation needs two points or more.")
    settings = settings.for_targets(data.target_names)
    if isinstance(settings.order, tuple) or settings.alpha is not None:
        raise InputError(
            "Each fold trains on other rows, so cross-validation cannot follow a list of rows "
            "(order) or starting counts (alpha). Leave them out."
        )
    whole_number("number of folds", folds, 2, min(len(data), MAX_TRAININGS))
    whole_number("number of repeats", repeats, 1, MAX_TRAININGS // folds)
    for done in range(folds * repeats):
        repeat, fold = divmod(done, folds)
        if fold == 0:
            numbers = fold_numbers(data.labels, folds, settings.seed, repeat)
        stop_if_cancelled()
        rest = _trainable(data.with_rows(numbers != fold))
        timeline = Timeline(Run(rest, chosen(settings, automatic, rest)), history=False)
        for _ in timeline.walk(END):
            progress((done + timeline.step / timeline.length) / (folds * repeats))
        if timeline.outcome is Outcome.DIVERGED:
            # A rate that is safe for this fold need not be for the point that it sets aside.
            raise FoldDiverged(Divergence.of(data, timeline.settings))
        yield timeline.model(), numbers == fold


def _trainable(rest: Dataset) -> Dataset:
    if not rest.targets and rest.labels.min() == rest.labels.max():
        raise InputError(
            f"Setting a fold aside leaves only class {rest.classes[rest.labels[0]]} to train on. "
            "Cross-validation needs two points or more of each class."
        )
    return rest
