"""The usual slips of arithmetic, and the step at which one was made."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.homework.checker.answers import Reading
from perceptron_gui.homework.checker.conventions import step_size
from perceptron_gui.homework.checker.trials import Effort, Fit, Trial, best_fit, resumed
from perceptron_gui.learning.step import Step
from perceptron_gui.runs.timeline import END

CAUSES = {
    "missed-update": "This step is a mistake, but its update was missed.",
    "wrong-sign": "The update has the wrong sign.",
    "forgotten-bias": "The bias was not updated.",
    "forgotten-rate": "The update was not multiplied by the rate.",
    "bias-sign": "The bias moved the wrong way.",
    "weight-sign": "One weight moved the wrong way.",
    "forgotten-rival": "The true class gained, but the others did not lose.",
    "needless-update": "The guess was no mistake, so the weights should have stayed as they were.",
}

_MOST_STEPS_SCANNED = 400


@dataclass(frozen=True, slots=True, eq=False)
class Misstep:
    """`cause` is a key of `CAUSES`, or empty. `weights` are what the student had after `step`."""

    step: int
    cause: str
    weights: Floats


def slipped(trial: Trial, number: int) -> Iterator[Misstep]:
    """What each of the usual slips would make of a step."""
    trial.go(number)
    step = trial.timeline.last_step()
    if step is not None and trial.rule.is_linear:
        for cause, change in _slipped_changes(trial, step):
            if not np.array_equal(change, step.change):
                weights = trial.timeline.space.to_data_units(step.before + change)
                yield Misstep(step.number, cause, weights.ravel())


def _slipped_changes(trial: Trial, step: Step) -> Iterator[tuple[str, Floats]]:
    change, visit = step.change, step.visit
    if not step.updated:
        if visit is not None and len(change) == 1:
            size = step_size(trial.settings, len(trial.run.data.classes))
            yield "needless-update", size * np.outer(visit.targets, visit.inputs)
            yield "needless-update", -size * np.outer(visit.targets, visit.inputs)
        return
    columns = np.arange(change.shape[1])
    yield "missed-update", 0 * change
    yield "wrong-sign", -change
    yield "forgotten-bias", change * (columns > 0)
    yield "forgotten-rate", change / trial.settings.rate
    for column in columns[:8]:
        yield "weight-sign" if column else "bias-sign", np.where(columns == column, -change, change)
    if visit is not None and len(change) > 1:
        yield "forgotten-rival", change * (visit.gains > 0)[:, None]


def misstep_in(trial: Trial, fit: Fit) -> Misstep:
    """At the first row that differs. Between two updates, it may lie at any of the steps."""
    reading, row = fit.reading, fit.rows
    last = fit.parting[0] if fit.parting else fit.reached
    if fit.pace != "epoch":
        for number in [last, *range(fit.reached + 1, last)[:_MOST_STEPS_SCANNED]]:
            for misstep in slipped(trial, number):
                if reading.matches(row, trial.seen(misstep.weights, reading)):
                    return misstep
    return Misstep(last, "", reading.values[row])


def goes_on_rightly(trial: Trial, fit: Fit, misstep: Misstep, effort: Effort) -> bool:
    """Whether the rest of the table follows from the slip."""
    rest = fit.reading.after(fit.rows + 1)
    if not len(rest) or fit.pace == "epoch" or not trial.rule.is_linear:
        return False
    run = resumed(trial, misstep.step, misstep.weights)
    return run is not None and best_fit(Trial(run, effort), [rest], (fit.pace,)).is_whole


def missteps_to(trial: Trial, readings: list[Reading], effort: Effort) -> Iterator[Misstep]:
    """Each single slip after which the run ends at these weights."""
    for number in range(1, trial.go(END)[0] + 1):
        for misstep in list(slipped(trial, number)):
            if (run := resumed(trial, number, misstep.weights)) is None:
                return
            end = Trial(run, effort).go(END)[1]
            if any(trial.shows(end, reading) for reading in readings):
                yield misstep
