"""Repeated stratified k-fold cross-validation."""

from dataclasses import dataclass

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.base.errors import InputError, Progress, stop_if_cancelled, unwatched
from perceptron_gui.data.classes import require_trainable
from perceptron_gui.data.dataset import Dataset
from perceptron_gui.learning.automatic import chosen
from perceptron_gui.learning.divergence import Divergence
from perceptron_gui.learning.evaluation import Confusion, evaluate, fold_numbers
from perceptron_gui.learning.model import Outcome
from perceptron_gui.learning.options import whole_number
from perceptron_gui.learning.settings import Settings
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.timeline import END, Timeline

MAX_TRAININGS = 100_000


class FoldDiverged(InputError):
    def __init__(self, divergence: Divergence) -> None:
        super().__init__(*divergence.refusal().args)
        self.divergence = divergence


@dataclass(frozen=True, slots=True, eq=False)
class CrossValidation(Confusion):
    """The results of all folds. `scores` has each fold's accuracy, and `accuracy` pools them."""

    scores: Floats

    @property
    def mean(self) -> float:
        return float(self.scores.mean())

    @property
    def spread(self) -> float:
        """The standard deviation of the scores."""
        return float(self.scores.std())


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
    require_trainable(data)
    if isinstance(settings.order, tuple) or settings.alpha is not None:
        raise InputError(
            "Each fold trains on other rows, so cross-validation cannot follow a list of rows "
            "(order) or starting counts (alpha). Leave them out."
        )
    whole_number("number of folds", folds, 2, min(len(data), MAX_TRAININGS))
    whole_number("number of repeats", repeats, 1, MAX_TRAININGS // folds)
    scores = np.empty(folds * repeats)
    confusion = np.zeros((len(data.classes),) * 2, np.intp)
    for done in range(len(scores)):
        repeat, fold = divmod(done, folds)
        if fold == 0:
            numbers = fold_numbers(data.labels, folds, settings.seed, repeat)
        stop_if_cancelled()
        rest = _trainable(data.with_rows(numbers != fold))
        timeline = Timeline(Run(rest, chosen(settings, automatic, rest)), history=False)
        for _ in timeline.walk(END):
            progress((done + timeline.step / timeline.length) / len(scores))
        if timeline.outcome is Outcome.DIVERGED:
            # A rate that is safe for this fold need not be for the point that it sets aside.
            raise FoldDiverged(Divergence.of(data, timeline.settings))
        result = evaluate(timeline.model(), data.with_rows(numbers == fold))
        scores[done] = result.accuracy
        confusion += result.confusion
    return CrossValidation(data.classes, confusion, scores)


def _trainable(rest: Dataset) -> Dataset:
    if rest.labels.min() == rest.labels.max():
        raise InputError(
            f"Setting a fold aside leaves only class {rest.classes[rest.labels[0]]} to train on. "
            "Cross-validation needs two points or more of each class."
        )
    return rest
