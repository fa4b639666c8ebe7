"""This module tells from its last snapshot whether a run learnt anything."""

import numpy as np

from perceptron_gui.explain.advice.measures import measure_for, rmse_per_root_loss
from perceptron_gui.explain.advice.overfitting import turning_epoch
from perceptron_gui.learning.activations import activated
from perceptron_gui.learning.divergence import besides_the_rate
from perceptron_gui.learning.evaluation import root_mean_square
from perceptron_gui.learning.model import Outcome
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.snapshot import Snapshot
from perceptron_gui.text.numbers import counted, show

_WOBBLE = 1.01
"""A loss that starts at its lowest may end up to this factor higher, without any fault."""
_CLEAR_RISE = 1.25
_RANGES = {"sigmoid": (0, 1), "tanh": (-1, 1), "bipolar": (-1, 1)}
_POINTS_AT_ONCE = 1_000
_MOST_BY_HAND, _EPOCHS_BY_HAND = 10, 3


def shortcoming_in_brief(end: Snapshot) -> str:
    """Return a few words for a status line, or nothing if the run learnt something."""
    if not _ran_its_course(end):
        return ""
    if out_of_reach(end.run):
        return "some targets are out of the output’s reach"
    if _only_guesses(end):
        return f"no better than {measure_for(end.run.data).guessing}"
    if loss_rose(end):
        return "the loss did not fall"
    if not (epoch := overfits_from(end)):
        return ""
    # A loss also rises as the same errors are made more surely, which is no cause for alarm.
    then, now = end.history.test_wrong[[epoch - 1, end.epochs_done - 1]].tolist()
    is_harmful = end.run.data.targets or measure_for(end.run.data).clearly_less(then, now)
    return "overfitting" if is_harmful else ""


def shortcoming(end: Snapshot, with_figures: bool = True) -> str:
    """Say how the run failed, or nothing if it learnt something or has not ended."""
    if end.divergence:
        return end.divergence.sentence
    if not (_ran_its_course(end) and (with_figures or shortcoming_in_brief(end))):
        return ""
    if epoch := overfits_from(end):
        how = f": since epoch {epoch:,}, the training loss has fallen but the test loss has risen"
        return f"The run is overfitting{how * with_figures}."
    if reason := out_of_reach(end.run):
        return reason
    sentences = [] if with_figures else [f"{shortcoming_in_brief(end).capitalize()}."]
    if with_figures and _only_guesses(end):
        measure = measure_for(end.run.data)
        figures = measure.beside_guessing(measure.at(end))
        sentences.append(f"The run is no better than {measure.guessing}: {figures}.")
    if with_figures and loss_rose(end):
        sentences.append(_rise_in_words(end))
    if overshoots(end):
        cause = "the rate is too high for values of this size"
        if others := besides_the_rate(end.run.settings):
            cause = f"with {others}, they are too large for values of this size"
        sentences.append(f"The steps overshoot: {cause}.")
    return " ".join(sentences)


def _rise_in_words(end: Snapshot) -> str:
    name, losses = "loss", np.array([end.start_loss, end.history.losses[end.epochs_done - 1]])
    if unit := rmse_per_root_loss(end.space):
        name, losses = "RMSE", unit * np.sqrt(losses)
    first, last = (show(loss, 3) for loss in losses)
    change = f"did not fall from {first}" if first == last else f"rose from {first} to {last}"
    return f"The {name} {change}."


def is_exercise(end: Snapshot) -> bool:
    """Tell whether a run is there for its arithmetic, and was never meant to learn the points."""
    settings, points = end.model.settings, len(end.run.data)
    steps_by_hand = _EPOCHS_BY_HAND * end.epoch_steps if settings.named_rule.has_loss else 1
    is_by_hand = points <= _MOST_BY_HAND and end.step <= steps_by_hand
    is_one_pass = end.step <= end.epoch_steps and settings.has_given_start
    return points == 1 or end.step == 0 or is_one_pass or is_by_hand


def overshoots(end: Snapshot) -> bool:
    """Tell whether the loss clearly rose. Small steps go downhill, so these are too large."""
    if not loss_rose(end) or isinstance(end.run.settings.order, tuple):
        return False
    return bool(end.history.losses[end.epochs_done - 1] > _CLEAR_RISE * end.start_loss)


def loss_rose(end: Snapshot) -> bool:
    losses, settings = end.history.losses[: end.epochs_done], end.run.settings
    # Decay trades loss for smaller weights, unless they start as small as can be.
    if not (_ran_its_course(end) and len(losses)) or (settings.l2 and settings.init != "zeros"):
        return False
    allowed = 1 + 1e-9 if end.kept_wrong else _WOBBLE
    if not losses[-1] > allowed * end.start_loss + 1e-12:
        return False
    return not settings.targets or (measure := measure_for(end.run.data)).at(end) > measure.nil


def overfits_from(end: Snapshot) -> int:
    """Return the epoch since which a run that learns its points has overfitted them, or else 0."""
    if not (_ran_its_course(end) and end.run.settings.keep == "last"):
        return 0
    epoch = turning_epoch(end, end.epochs_done)
    is_the_trouble = epoch and not (out_of_reach(end.run) or _only_guesses(end) or loss_rose(end))
    return epoch if is_the_trouble else 0


def out_of_reach(run: Run) -> str:
    """Say so if the outputs cannot come near some numeric targets, whatever the weights."""
    function = run.settings.output_function(len(run.data.classes))
    if not (run.data.targets and function in _RANGES):
        return ""
    values, (low, high) = run.data.targets.values, _RANGES[function]
    if root_mean_square(values - values.clip(low, high)) <= measure_for(run.data).nil:
        return ""
    return (
        f"A {function} output stays between {show(low)} and {high}, but the targets go from "
        f"{show(values.min(), 4)} to {show(values.max(), 4)}."
    )


def alike_units(end: Snapshot) -> str:
    """Say so if a layer's units are copies of one another, as they are from a start of zeros."""
    if not any(len(layer) > 1 and (layer == layer[0]).all() for layer in end.model.hidden_layers):
        return ""
    return (
        "The units of a hidden layer all have the same weights, so they act as one. "
        "Units that start alike get the same updates, which a random start prevents."
    )


def dead_units(end: Snapshot) -> str:
    """Count the ReLU units that are off at every training point, if any are."""
    layers, points = end.model.hidden_layers, end.run.data.points
    if not layers or end.run.settings.activation != "relu":
        return ""
    alive = [np.zeros(len(layer), np.bool_) for layer in layers]
    for start in range(0, len(points), _POINTS_AT_ONCE):
        values = points[start : start + _POINTS_AT_ONCE].T
        for layer, own in zip(layers, alive, strict=True):
            values = activated(layer[:, 1:] @ values + layer[:, :1], "relu")
            own |= values.any(axis=1)
    is_alive = np.concatenate(alive)
    if not (dead := int(np.count_nonzero(~is_alive))):
        return ""
    verb, each = ("ends", "it") if dead == 1 else ("end", "each")
    return (
        f"{dead:,} of {counted(len(is_alive), 'ReLU unit')} {verb} up dead: {each} gives 0 at "
        "every training point, so no error reaches its weights."
    )


def _ran_its_course(end: Snapshot) -> bool:
    return end.outcome in (Outcome.FINISHED, Outcome.LIMIT) and not is_exercise(end)


def _only_guesses(end: Snapshot) -> bool:
    measure = measure_for(end.run.data)
    return not measure.beats_guessing(measure.at(end))
