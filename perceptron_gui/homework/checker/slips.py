"""The usual slips of arithmetic, and the step at which one was made."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.homework.checker.answer.readings import Reading
from perceptron_gui.homework.checker.fits import RowFit, best_fit
from perceptron_gui.homework.checker.trials import Trial
from perceptron_gui.learning.step import Step
from perceptron_gui.runs.timeline import END

_CAUSES = {
    "missed-update": "This step is a mistake, but its update was missed.",
    "wrong-sign": "The update has the wrong sign.",
    "forgotten-bias": "The bias was not updated.",
    "forgotten-rate": "The update was not multiplied by the rate.",
    "forgotten-decay": "The weight decay was left out.",
    "bias-sign": "The bias moved the wrong way.",
    "weight-sign": "One weight moved the wrong way.",
    "forgotten-rival": "The true class gained, but the others did not lose.",
    "needless-update": "The guess was no mistake, so the weights should have stayed as they were.",
}
_CAUSES_WITHOUT_A_MISTAKE = {
    "missed-update": "This step is no mistake, but the rule still updates, and that was missed.",
    "needless-update": "The update is 0 here, so the weights should have stayed as they were.",
}
"""The wording for a rule whose updates do not go by whether the step is a mistake."""

_MOST_STEPS_SCANNED = 400


@dataclass(frozen=True, slots=True, eq=False)
class WrongStep:
    """A step as a student may have taken it."""

    number: int
    cause: str
    """A key of `_CAUSES`, or empty if the slip is of no usual kind."""
    weights: Floats
    """What the student had after the step."""
    sentence: str = ""
    """The cause in words."""


def wrong_step_in(trial: Trial, fit: RowFit) -> WrongStep:
    """Find the slip behind the first row that differs, at any step since the row before."""
    reading, row = fit.reading, fit.rows
    last = fit.reached if fit.differs_at is None else fit.differs_at
    if fit.pace != "epoch":
        for number in [last, *range(fit.reached + 1, last)[:_MOST_STEPS_SCANNED]]:
            for wrong in wrong_steps(trial, number):
                if reading.matches(row, trial.in_units_of(reading, wrong.weights)):
                    return wrong
    return WrongStep(last, "", reading.values[row])


def explains_the_rest(wrong: WrongStep, trial: Trial, fit: RowFit) -> bool:
    """Tell whether the rest of the table follows from the wrong step, with no further slip."""
    rest = fit.reading[fit.rows + 1 :]
    if not len(rest) or fit.pace == "epoch" or not trial.shape.per_input:
        return False
    onward = trial.resumed(wrong.number, wrong.weights)
    return onward is not None and best_fit(onward, [rest], (fit.pace,)).is_whole


def wrong_steps_to(trial: Trial, readings: list[Reading]) -> Iterator[WrongStep]:
    """Yield each single slip after which the run would end at the student's final weights."""
    for number in range(1, trial.go(END)[0] + 1):
        for wrong in wrong_steps(trial, number):
            if (onward := trial.resumed(number, wrong.weights)) is None:
                return
            end = onward.go(END)[1]
            if any(trial.shows(end, reading) for reading in readings):
                yield wrong


def wrong_steps(trial: Trial, number: int) -> Iterator[WrongStep]:
    """Yield what each of the usual slips would make of a recorded step."""
    step = trial.recorded_step(number)
    if step is not None and trial.shape.per_input:
        is_plain = not trial.rule.moves_when_right or (step.mistakes and step.updated)
        sentences = _CAUSES if is_plain else _CAUSES | _CAUSES_WITHOUT_A_MISTAKE
        for cause, change in _wrong_changes(trial, step):
            if not np.array_equal(change, step.change):
                weights = trial.timeline.space.to_data_units(step.before + change)
                yield WrongStep(step.number, cause, weights.ravel(), sentences[cause])


def _wrong_changes(trial: Trial, step: Step) -> Iterator[tuple[str, Floats]]:
    change, visit = step.change, step.visit
    if not step.updated:
        if visit is not None and len(change) == 1:
            update = trial.update_size * np.outer(visit.targets, visit.inputs)
            yield "needless-update", update
            yield "needless-update", -update
        return
    columns = np.arange(change.shape[1])
    yield "missed-update", 0 * change
    yield "wrong-sign", -change
    yield "forgotten-bias", change * (columns > 0)
    parts = step.layers[-1].parts
    if "rate" in trial.rule.options:
        yield "forgotten-rate", parts.carried + parts.g if parts else change / step.rate
    if parts and parts.decay.any():
        yield "forgotten-decay", change + step.rate * parts.decay
    for column in columns[:8]:
        yield "weight-sign" if column else "bias-sign", np.where(columns == column, -change, change)
    if visit is not None and len(change) > 1:
        yield "forgotten-rival", change * (visit.gains > 0)[:, None]
