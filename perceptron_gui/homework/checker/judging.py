"""This module compares a student's numbers with the run, and gives the verdict on them."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from functools import partial

from perceptron_gui.base.errors import InputError, Progress, unwatched
from perceptron_gui.homework.checker import final_weights, tables
from perceptron_gui.homework.checker.answer.readings import Answer, Reading
from perceptron_gui.homework.checker.conventions import vector
from perceptron_gui.homework.checker.exercise import Exercise
from perceptron_gui.homework.checker.trials import Effort, Trial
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
    is_table = answer.readings[0].is_table
    given = Trial(run, Effort(progress), kept=not is_table)
    exercise_for = partial(Exercise, given, stated, fixed)
    if not is_table:
        return final_weights.judge(exercise_for(answer.readings))
    readings = _past_the_start(answer, given)
    verdict = tables.judge(exercise_for(readings)) if readings else None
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


def _may_lack_a_start(verdict: CheckVerdict) -> bool:
    """Tell whether nothing accounts for the first rows, as when the first of them is the start."""
    slip = verdict.slip
    if verdict.kind not in (Kind.SLIP, Kind.DIFFERS):
        return False
    return slip is None or slip.row == 2 or (slip.row == 1 and not slip.cause)


def _merit(verdict: CheckVerdict) -> tuple[bool, bool, int]:
    return verdict.kind.approves, bool(verdict.explanations), verdict.first_difference or 0


def _past_the_start(answer: Answer, given: Trial) -> list[Reading]:
    """Add readings without a first row that has the starting weights, as it may be row 0."""
    begun = [
        reading[1:]
        for reading in answer.readings
        if len(reading) > 1 and reading.matches(0, given.start_in(reading))
    ]
    if answer.has_row_zero:
        return begun
    return begun + answer.readings if answer.counts_from_zero else answer.readings + begun
