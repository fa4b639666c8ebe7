"""Choosing test points, and counting how a model does on them."""

from dataclasses import dataclass

import numpy as np

from perceptron_gui.base.arrays import Floats, Indices, Labels, Mask
from perceptron_gui.base.chance import Stream, uniform
from perceptron_gui.base.errors import InputError, stop_if_cancelled
from perceptron_gui.data.dataset import Dataset
from perceptron_gui.learning.model import Model
from perceptron_gui.text.numbers import show

OPTIMISTIC = "The test points chose these weights, so the test figure is optimistic."

_SORTED_AT_ONCE = 200_000


@dataclass(frozen=True, slots=True, eq=False)
class Confusion:
    """Counts of predictions, with a row for each true class and a column for each guess."""

    classes: tuple[str, ...]
    confusion: Indices

    @property
    def tested(self) -> int:
        return int(self.confusion.sum())

    @property
    def right(self) -> int:
        return int(self.confusion.trace())

    @property
    def accuracy(self) -> float:
        """The share of the tested points that are right, or 0 if there are none."""
        return self.right / max(self.tested, 1)


@dataclass(frozen=True, slots=True, eq=False)
class Evaluation(Confusion):
    """A model's test results. `truth` and `guesses` have an index into `classes` for each point."""

    truth: Labels
    guesses: Labels


def evaluate(model: Model, data: Dataset) -> Evaluation:
    """Test a model, matching classes by name. A class that the model lacks is listed last."""
    classes = tuple(dict.fromkeys([*model.classes, *data.classes]))
    truth = np.array([classes.index(name) for name in data.classes], np.uint8)[data.labels]
    guesses = model.guesses(data.points)
    stop_if_cancelled()
    size = len(classes)
    cells = np.bincount(truth.astype(np.intp) * size + guesses, minlength=size * size)
    return Evaluation(classes, cells.reshape(size, size), truth, guesses)


@dataclass(frozen=True, slots=True, eq=False)
class Fit:
    """How near predictions come to numeric targets. Both have a row a point, in data units."""

    truth: Floats
    predictions: Floats

    @property
    def tested(self) -> int:
        return len(self.truth)

    @property
    def rmse(self) -> float:
        """The root of the mean squared error, over all the points and targets."""
        return root_mean_square(self.truth - self.predictions)

    @property
    def r2(self) -> float | None:
        """R², as the mean over the targets that vary. Where none does, there is no R²."""
        shares = [
            root_mean_square(truth - predicted) / root_mean_square(truth - truth.mean())
            for truth, predicted in zip(self.truth.T, self.predictions.T, strict=True)
            if truth.min() < truth.max()
        ]
        return 1 - sum(share * share for share in shares) / len(shares) if shares else None

    def of_target(self, index: int) -> "Fit":
        return Fit(self.truth[:, [index]], self.predictions[:, [index]])


def root_mean_square(values: Floats) -> float:
    # In units of the largest, no square overflows or vanishes.
    largest = float(np.abs(values).max(initial=0.0))
    return largest and largest * float(np.sqrt(np.square(values / largest).mean()))


def fit_in_words(rmse: float, r2: float | None) -> str:
    """Write "RMSE 0.25, R² 0.93". An R² that is short of 1 is never rounded up to it."""
    if r2 is None:
        return f"RMSE {show(rmse, 4)}"
    written = show(r2, 4) if r2 == 1 or r2 <= 0.9999 else "above 0.9999"
    return f"RMSE {show(rmse, 4)}, R² {written}"


def fit_of(model: Model, data: Dataset) -> Fit:
    assert data.targets
    return Fit(data.targets.values, model.values(data.points))


def held_out(labels: Labels, share: float, seed: int) -> Mask:
    """Mark about `share` of each class for testing, but leave each class a point to train on."""
    if not 0 <= share < 1:
        raise InputError(f"The share to hold out must be between 0 and 1, not {show(share)}.")
    counts = np.bincount(labels)
    quotas = counts * share
    taken = quotas.astype(np.intp)
    # The classes that rounding down cost most make up the total.
    neediest = np.argsort(taken - quotas, kind="stable")
    can_spare = neediest[(taken + 1 < counts)[neediest]]
    taken[can_spare[: int(len(labels) * share + 0.5) - taken.sum()]] += 1

    lots = uniform(len(labels), Stream.SPLIT, seed)
    mask = np.zeros(len(labels), np.bool_)
    for label in np.flatnonzero(taken):
        rows = np.flatnonzero(labels == label)
        own = lots.take(rows)
        mask[rows] = own < np.partition(own, taken[label])[taken[label]]
    return mask


def fold_numbers(labels: Labels, folds: int, seed: int, repeat: int) -> Indices:
    """Return each point's fold. The folds' sizes and class counts differ by at most one."""
    numbers = np.empty(len(labels), np.intp)
    lots = uniform(len(labels), Stream.FOLDS, seed, repeat)
    parts = len(labels) // _SORTED_AT_ONCE + 1
    # By class and then by lot: roughly first, then a part at a time so that it can be cancelled.
    groups = labels * np.uint16(parts) + (lots * parts).astype(np.uint16)
    stop_if_cancelled()
    by_class = groups.argsort(kind="stable")
    for rows in np.split(by_class, np.bincount(groups).cumsum()[:-1]):
        stop_if_cancelled()
        rows[:] = rows[lots[rows].argsort(kind="stable")]
    numbers[by_class] = np.arange(len(labels)) % folds
    return numbers
