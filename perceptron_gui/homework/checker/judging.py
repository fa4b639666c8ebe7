"""This module compares a student's numbers with the run, and gives the verdict on them."""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from functools import partial

from perceptron_gui.base.errors import InputError, Progress, unwatched
from perceptron_gui.homework.checker import final_weights, tables
from perceptron_gui.homework.checker.answer.readings import Answer, Reading
from perceptron_gui.homework.checker.conventions import vector
from perceptron_gui.homework.checker.exercise import Exercise
from perceptron_gui.homework.checker.trials import Effort, Trial
from perceptron_gui.homework.checker.values import judging as values
from perceptron_gui.homework.checker.verdict import CheckVerdict, Kind
from perceptron_gui.runs.run import Run

_MOST_STARTS = 2
"""A first row is tried as the start with its bias at either end."""


def check(
    run: Run,
    answer: Answer,
    stated: Collection[str],
    progress: Progress = unwatched,
    fixed: Collection[str] = (),
) -> CheckVerdict:
    """Judge the answer to the exercise that `run` sets.

    `stated` names the settings that the user has given, with "positive" for the positive class.
    No approval goes against them. No explanation of any kind changes what `fixed` names.
    """
    is_table = any(reading.is_table for reading in answer.readings)
    given = Trial(run, Effort(progress), kept=not is_table)
    exercise_for = partial(Exercise, given, stated, fixed)
    if answer.values:
        return values.judge_named(exercise_for([]), answer.values)
    if not is_table:
        return _with_values(exercise_for(answer.readings), final_weights.judge)
    readings = past_the_start(answer, given)
    verdict = _with_values(exercise_for(readings), tables.judge) if readings else None
    if verdict and not _may_lack_a_start(verdict):
        return verdict
    found = []
    if "init" not in stated and run.settings.has("init", len(run.data.classes)):
        for reading in [each for each in answer.readings if len(each) > 1][:_MOST_STARTS]:
            with suppress(InputError):
                exercise = exercise_for([reading[1:]], init=tuple(reading.values[0].tolist()))
                found.append(tables.judge_from_first_row(exercise, answer.has_row_zero))
    if best := max(filter(None, found), key=_merit, default=None):
        return replace(best, first_difference=best.first_difference or 1)
    if verdict:
        return verdict
    raise InputError(
        f"Your table starts from {answer.readings[0].texts[0]}, and this run from "
        f"{vector(given.start.tolist())}. Give your starting weights as Start (--init), bias first."
    )


def _with_values(exercise: Exercise, search: Callable[[Exercise], CheckVerdict]) -> CheckVerdict:
    """Judge weights by a `search` of conventions and, down a slope, by the values of each step."""
    rule = exercise.given.rule
    if not (rule.has_loss or exercise.given.settings.l2):
        return search(exercise)
    # A network's slips hide in the last digits, so they are ruled out before anything is searched.
    own = None if rule.is_linear else values.judge_weights(exercise)
    if own and (own.is_explained or (own.first_difference or 0) > 1):
        return own
    verdict = search(exercise)
    if verdict.kind.approves:
        return values.confirmed(exercise, verdict)
    if rule.is_linear and not verdict.is_explained:
        own = values.judge_weights(exercise)
        return own if own and own.slip and own.slip.cause else verdict
    return verdict if verdict.explanations or not own else own


def _may_lack_a_start(verdict: CheckVerdict) -> bool:
    """Tell whether nothing accounts for the first rows, as when the first of them is the start."""
    slip = verdict.slip
    if verdict.kind not in (Kind.SLIP, Kind.DIFFERS):
        return False
    return slip is None or slip.row == 2 or (slip.row == 1 and not slip.cause)


def _merit(verdict: CheckVerdict) -> tuple[bool, bool, int]:
    return verdict.kind.approves, bool(verdict.explanations), verdict.first_difference or 0


def past_the_start(answer: Answer, given: Trial) -> list[Reading]:
    """Add readings without a first row that has the starting weights, as it may be row 0."""
    begun = [
        reading[1:]
        for reading in answer.readings
        if len(reading) > 1 and reading.matches(0, given.start_in(reading))
    ]
    if answer.has_row_zero:
        return begun
    return begun + answer.readings if answer.counts_from_zero else answer.readings + begun
