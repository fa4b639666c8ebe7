"""How a run's error is measured, compared and worded: as wrong points, or as the RMSE."""

import math
from functools import cached_property

import numpy as np

from perceptron_gui.base.errors import Progress
from perceptron_gui.data.dataset import Dataset
from perceptron_gui.learning.evaluation import evaluate, fit_of, root_mean_square
from perceptron_gui.learning.inputs import InputSpace
from perceptron_gui.learning.model import Model
from perceptron_gui.learning.settings import Settings
from perceptron_gui.runs.cross_validation import cross_fit, cross_validate
from perceptron_gui.runs.snapshot import Snapshot
from perceptron_gui.text.numbers import counted, show

_FOLDS = 4


class Measure:
    """The error on some training points, as the number that are wrong."""

    name, guessing = "wrong", "guessing"
    fewest_to_validate = 40

    def __init__(self, data: Dataset) -> None:
        self.data = data

    @cached_property
    def by_guessing(self) -> float:
        """The error of always giving the same answer, the best one."""
        return len(self.data) - max(self.data.class_counts())

    @property
    def nil(self) -> float:
        """An error that leaves nothing to cure."""
        return 0

    @property
    def small(self) -> float:
        """An error that makes another shape of boundary needless."""
        return 0.02 * len(self.data)

    def of(self, model: Model, data: Dataset) -> float:
        return len(data) - evaluate(model, data).right

    def at(self, end: Snapshot) -> float:
        """Return the training error of the kept weights, as cheaply as it can be had."""
        return end.kept_wrong

    def when_unseen(self, settings: Settings, progress: Progress) -> float:
        folds = cross_validate(self.data, settings, _FOLDS, 1, progress)
        return folds.tested - folds.right

    def beats_guessing(self, error: float) -> bool:
        return error < max(self.by_guessing, 1)

    def clearly_less(self, error: float, than: float, points: int | None = None) -> bool:
        """Tell whether an error fell by more than chance, and by a tenth at least."""
        if not error < than < math.inf:
            return error < than
        return error <= min(than - self._chance(than, points or len(self.data)), 0.9 * than)

    def _chance(self, error: float, points: int) -> float:
        return math.sqrt(error)

    def number(self, error: float) -> str:
        return f"{error:,}"

    def text(self, error: float) -> str:
        return f"{error:,} wrong"

    def beside_guessing(self, error: float) -> str:
        commonest = self.data.classes[int(np.argmax(self.data.class_counts()))]
        return (
            f"it gets {counted(int(error), 'point')} wrong, "
            f"and always answering class {commonest} gets {self.by_guessing:,}"
        )


class Rmse(Measure):
    """The root mean squared error of numeric targets, in the data's units."""

    name, guessing = "rmse", "predicting the mean"
    fewest_to_validate = 2 * _FOLDS

    @cached_property
    def by_guessing(self) -> float:
        assert self.data.targets
        offsets = self.data.targets.values - self.data.targets.values[0]
        return root_mean_square(offsets - offsets.mean(axis=0))

    @property
    def nil(self) -> float:
        assert self.data.targets
        # Targets that are all alike have no spread to go by.
        return 0.03 * (self.by_guessing or root_mean_square(self.data.targets.values) or 1.0)

    @property
    def small(self) -> float:
        return 3 * self.nil

    def of(self, model: Model, data: Dataset) -> float:
        return fit_of(model, data).rmse

    def at(self, end: Snapshot) -> float:
        is_recorded = end.step and not end.step % end.epoch_steps and end.kept is end.model
        if is_recorded and (unit := rmse_per_root_loss(end.space)):
            return unit * math.sqrt(end.history.losses[end.epochs_done - 1])
        return self.of(end.kept, self.data)

    def when_unseen(self, settings: Settings, progress: Progress) -> float:
        return cross_fit(self.data, settings, _FOLDS, 1, progress).rmse

    def beats_guessing(self, error: float) -> bool:
        return error < (1 - 1e-9) * self.by_guessing or error <= self.nil

    def _chance(self, error: float, points: int) -> float:
        return max(error / math.sqrt(max(points, 4)), self.nil / 2)

    def number(self, error: float) -> str:
        return show(error, 3)

    def text(self, error: float) -> str:
        return f"RMSE {show(error, 3)}"

    def beside_guessing(self, error: float) -> str:
        return f"its RMSE is {show(error, 3)}, and the mean’s is {show(self.by_guessing, 3)}"


def measure_for(data: Dataset) -> Measure:
    return Rmse(data) if data.targets else Measure(data)


def rmse_per_root_loss(space: InputSpace) -> float | None:
    """Return what turns the root of a recorded loss into the RMSE in the data's units, if any does.

    None does for the cross-entropy, or for a sum over z-scores of targets with unlike spreads.
    """
    settings = space.settings
    scales = space.target_units[1] if space.target_units else np.ones(1)
    if not (settings.targets and settings.has_squared_loss) or np.ptp(scales) > 0:
        return None
    return float(scales[0]) / math.sqrt(settings.targets)
