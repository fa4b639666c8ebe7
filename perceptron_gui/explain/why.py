"""The way in to the verdict on whether a run can converge, and why."""

from itertools import count

import numpy as np

from perceptron_gui.base.errors import Progress, unwatched
from perceptron_gui.data.classes import require_trainable
from perceptron_gui.data.dataset import Dataset
from perceptron_gui.explain.advice.measures import measure_for
from perceptron_gui.explain.kinds import explainer_for
from perceptron_gui.explain.separability.setup import Setup
from perceptron_gui.explain.separability.verdict import Verdict
from perceptron_gui.explain.separability.witness import clashing_rows
from perceptron_gui.learning.evaluation import root_mean_square
from perceptron_gui.learning.inputs import InputSpace
from perceptron_gui.learning.settings import Settings

_MOST_VALUES_TO_PROVE = 2000
_MOST_WORK_TO_FIT = 50_000_000


def explain(data: Dataset, settings: Settings, progress: Progress = unwatched) -> Verdict:
    require_trainable(data)
    settings = settings.for_targets(data.target_names)
    pauses = count(1)

    def pause() -> None:
        # The length of a search is not known beforehand, so the share only creeps towards 1.
        progress(1 - 500 / (500 + next(pauses)))

    # A search that overflows gives an answer that fails its check.
    with np.errstate(all="ignore"):
        verdict = _judge(Setup(data, settings.for_classes(len(data.classes)), pause))
    progress(1.0)
    return verdict


def cannot_converge(data: Dataset, settings: Settings) -> bool:
    """Tell whether it is quickly proved that no weights of the rule separate the points.

    Only a lucky tie can then end a run that waits for a clean epoch, and that comes soon or never.
    """
    return data.points.size <= _MOST_VALUES_TO_PROVE and explain(data, settings).separable is False


def _judge(setup: Setup) -> Verdict:
    # Values that no run accepts are refused here too.
    InputSpace.fit(setup.data, setup.changed(standardize=False).settings)
    if setup.data.targets:
        return Verdict(separable=None, sentence=_yardsticks(setup.data))
    if len(clash := clashing_rows(setup.data, setup.pause)):
        first, second = (setup.data.classes[label] for label in np.sort(setup.data.labels[clash]))
        sentence = (
            f"Two identical points are in different classes, {first} and {second}, "
            "so no boundary of any shape can separate them."
        )
        return Verdict(separable=False, sentence=sentence, witness=clash)
    return explainer_for(setup.settings).verdict(setup)


def _yardsticks(data: Dataset) -> str:
    """Say what errors numeric targets are to be judged by, as they have no classes to separate."""
    assert data.targets
    measure, (count, features) = measure_for(data), data.points.shape
    if not measure.by_guessing:
        return ""
    sentence = (
        "On the training points, always predicting the mean gives an RMSE of "
        + measure.number(measure.by_guessing)
    )
    if count * features * (features + len(data.target_names)) > _MOST_WORK_TO_FIT:
        return f"{sentence}."
    inputs, values = (each - each[0] for each in (data.points, data.targets.values))
    inputs = np.column_stack([np.ones(count), inputs / (np.abs(inputs).max(axis=0) + 1e-300)])
    left = root_mean_square(values - inputs @ np.linalg.lstsq(inputs, values)[0])
    least = measure.number(left if left > 1e-10 * measure.by_guessing else 0)
    shape = "straight line" if features == 1 else "linear fit"
    return f"{sentence}, and the best {shape}, by least squares, gives {least}."
