"""This module tells from its last snapshot whether a run learnt anything."""

import numpy as np

from perceptron_gui.data.dataset import Dataset
from perceptron_gui.learning.model import Outcome
from perceptron_gui.runs.snapshot import Snapshot
from perceptron_gui.text.numbers import counted, show

_WOBBLE = 1.01
"""A loss that starts at its lowest may end up to this factor higher, without any fault."""
_CLEAR_RISE = 1.25


def wrong_by_guessing(data: Dataset) -> int:
    """Count the points that are wrong if the answer is always the commonest class."""
    return len(data) - max(data.class_counts())


def shortcoming_in_brief(end: Snapshot) -> str:
    """Return a few words for a status line, or nothing if the run learnt something."""
    if _only_guesses(end):
        return "no better than guessing"
    return "the loss did not fall" if loss_rose(end) else ""


def shortcoming(end: Snapshot, with_figures: bool = True) -> str:
    """Say how the run failed, or nothing if it learnt something or has not ended."""
    if end.divergence:
        return end.divergence.sentence
    sentences, data = [], end.run.data
    if not with_figures and (brief := shortcoming_in_brief(end)):
        sentences.append(f"{brief.capitalize()}.")
    if with_figures and _only_guesses(end):
        commonest = data.classes[int(np.argmax(data.class_counts()))]
        sentences.append(
            f"The run is no better than guessing: it gets {counted(end.kept_wrong, 'point')} "
            f"wrong, and always answering class {commonest} gets {wrong_by_guessing(data):,}."
        )
    if with_figures and loss_rose(end):
        first, last = show(end.start_loss, 3), show(end.history.losses[end.epochs_done - 1], 3)
        change = f"did not fall from {first}" if first == last else f"rose from {first} to {last}"
        sentences.append(f"The loss {change}.")
    if overshoots(end):
        sentences.append("The steps overshoot: the rate is too high for values of this size.")
    return " ".join(sentences)


def overshoots(end: Snapshot) -> bool:
    """Tell whether the loss clearly rose. Small steps go downhill, so the rate is then too high."""
    if not loss_rose(end) or isinstance(end.run.settings.order, tuple):
        return False
    return bool(end.history.losses[end.epochs_done - 1] > _CLEAR_RISE * end.start_loss)


def _ran_out_of_epochs(end: Snapshot) -> bool:
    return end.outcome in (Outcome.FINISHED, Outcome.LIMIT) and end.step > 0


def _only_guesses(end: Snapshot) -> bool:
    return _ran_out_of_epochs(end) and end.kept_wrong >= max(wrong_by_guessing(end.run.data), 1)


def loss_rose(end: Snapshot) -> bool:
    losses = end.history.losses[: end.epochs_done]
    if not (_ran_out_of_epochs(end) and len(losses)):
        return False
    allowed = 1 + 1e-9 if end.kept_wrong else _WOBBLE
    return bool(losses[-1] > allowed * end.start_loss + 1e-12)
