"""The way in to the verdict on whether a run can converge, and why."""

from itertools import count

import numpy as np

from perceptron_gui.base.errors import Progress, unwatched
from perceptron_gui.data.classes import require_trainable
from perceptron_gui.data.dataset import Dataset
from perceptron_gui.explain.kinds import explainer_for
from perceptron_gui.explain.separability.setup import Setup
from perceptron_gui.explain.separability.verdict import Verdict
from perceptron_gui.explain.separability.witness import clashing_rows
from perceptron_gui.learning.inputs import InputSpace
from perceptron_gui.learning.settings import Settings

_MOST_VALUES_TO_PROVE = 2000


def explain(data: Dataset, settings: Settings, progress: Progress = unwatched) -> Verdict:
    require_trainable(data)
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
    if setup.data.targets:  # There are no classes to separate, and so nothing to say.
        return Verdict(separable=None, sentence="")
    # Values that no run accepts are refused here too.
    InputSpace.fit(setup.data, setup.changed(standardize=False).settings)
    if len(clash := clashing_rows(setup.data, setup.pause)):
        first, second = (setup.data.classes[label] for label in np.sort(setup.data.labels[clash]))
        sentence = (
            f"Two identical points are in different classes, {first} and {second}, "
            "so no boundary of any shape can separate them."
        )
        return Verdict(separable=False, sentence=sentence, witness=clash)
    return explainer_for(setup.settings).verdict(setup)
