"""The verdict on named values, or on weights that can be worked by hand."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from perceptron_gui.base.errors import InputError
from perceptron_gui.homework.checker.answer.readings import Reading
from perceptron_gui.homework.checker.conventions import Changes, changed
from perceptron_gui.homework.checker.exercise import Exercise
from perceptron_gui.homework.checker.explanations import reminder
from perceptron_gui.homework.checker.search import chance
from perceptron_gui.homework.checker.search.inference import USUAL_RATES
from perceptron_gui.homework.checker.trials import Trial
from perceptron_gui.homework.checker.values import wording
from perceptron_gui.homework.checker.values.by_hand import Paper, is_hand_work
from perceptron_gui.homework.checker.values.comparing import Marking, could_match
from perceptron_gui.homework.checker.values.names import Value, ValueNames
from perceptron_gui.homework.checker.verdict import CheckVerdict, Explanation, Kind
from perceptron_gui.learning.automatic import units_in_words
from perceptron_gui.runs.timeline import END

_OTHER_STEPS = 12
"""Values of no stated step are also looked for among so many first steps."""
_STEPS_FOR_CONVENTIONS = 600


class Attempt(NamedTuple):
    """The student's numbers, taken for certain steps of a trial."""

    trial: Trial
    marking: Marking
    reading: Reading | None

    @property
    def rank(self) -> int:
        """A key that sorts the attempt which explains the most first."""
        marking = self.marking
        if marking.right.is_whole:
            return 0 if marking.is_convincing() else 1
        return 2 if marking.is_near or marking.slips else 3


def judge_named(exercise: Exercise, named: Sequence[Value]) -> CheckVerdict:
    attempts = (_best(_named_attempts(exercise, trial, named)) for trial in _trials(exercise))
    return _verdict(exercise, [*filter(None, attempts)])


def judge_weights(exercise: Exercise) -> CheckVerdict | None:
    """Judge the exercise's readings, unless they are more than can be worked by hand."""
    attempts = [
        _best(_weight_attempts(exercise, trial, _likely_ends(exercise, trial)))
        for trial in _trials(exercise)
    ]
    return _verdict(exercise, [*filter(None, attempts)]) if attempts[-1] else None


def confirmed(exercise: Exercise, verdict: CheckVerdict) -> CheckVerdict:
    """Withdraw the approval of weights whose digits a usual slip would give as well."""
    changes = verdict.explanations[0].changes if verdict.explanations else {}
    trial = exercise.given.changed(changes)
    for _, marking, _ in _weight_attempts(exercise, trial, [trial.timeline.length]):
        if marking.right.is_whole:
            is_sure = marking.is_convincing()
            return verdict if is_sure else wording.doubt(marking, ValueNames(trial.run))
    # A run that is too long to replay with slips must still have moved the digits.
    last, start = exercise.readings[0][-1:], trial.start_in(exercise.readings[0])
    is_hidden = last.matches(0, start) and not np.array_equal(trial.go(END)[1], trial.start)
    return wording.UNMOVED if is_hidden else verdict


def _trials(exercise: Exercise) -> list[Trial]:
    """Return the given run, and then the usual one if that is another."""
    given = exercise.given
    is_usual = all(getattr(given.settings, name) == own for name, own in exercise.assumed.items())
    return [given] if is_usual else [given, exercise.usual]


def _verdict(exercise: Exercise, attempts: list[Attempt]) -> CheckVerdict:
    if approved := [attempt for attempt in attempts if not attempt.rank]:
        return _approval(exercise, approved[0], {})
    attempt = min(reversed(attempts), key=lambda attempt: attempt.rank)
    names = ValueNames(attempt.trial.run)
    if attempt.marking.is_near:
        return wording.doubt(attempt.marking, names)
    return _difference(exercise, attempt, names)


def _best(attempts: Iterator[Attempt]) -> Attempt | None:
    """Take the first attempt that explains the numbers, or else the one that gets furthest."""
    tried = []
    for attempt in attempts:
        if attempt.rank < 3:
            return attempt
        tried.append(attempt)
    return max(tried, key=lambda attempt: attempt.marking.first_miss, default=None)


def _named_attempts(exercise: Exercise, trial: Trial, named: Sequence[Value]) -> Iterator[Attempt]:
    """Take values that name no step for the first step, and for the last if that is stated."""
    likely, end = [1], trial.timeline.length
    is_open = exercise.states_the_stop(trial) and not any(value.step for value in named)
    if is_open and end > 1 and is_hand_work(trial, end):
        likely = [end, 1] if all(value.place.kind == "weight" for value in named) else [1, end]
    for step in likely:
        values = [replace(value, step=value.step or step) for value in named]
        paper = Paper.of(trial, max(value.step for value in values))
        yield Attempt(trial, Marking(paper, meant(values, paper)), None)


def _likely_ends(exercise: Exercise, trial: Trial) -> list[int]:
    early = [] if exercise.states_the_stop(trial) else [1, trial.timeline.epoch_steps]
    return [*early, trial.timeline.length]


def _weight_attempts(exercise: Exercise, trial: Trial, ends: list[int]) -> Iterator[Attempt]:
    for reading in _usable(exercise, trial):
        for steps in steps_of_rows(reading, trial, ends):
            values = values_in(reading, trial, steps)
            with suppress(InputError):  # The run may diverge first.
                yield Attempt(trial, Marking(Paper.of(trial, steps[-1]), values), reading)


def _usable(exercise: Exercise, trial: Trial) -> list[Reading]:
    settings = trial.settings
    if settings.standardize or settings.why_untrainable:
        return []
    is_last = exercise.is_table or settings.keep == "last"
    return [reading for reading in exercise.fine_readings if is_last and not reading.scaled]


def steps_of_rows(reading: Reading, trial: Trial, ends: list[int]) -> list[range]:
    """List the steps that the rows may be for. Final weights are for one of the `ends`."""
    found = [range(end, end + 1) for end in dict.fromkeys(ends)]
    if reading.is_table:
        strides = dict.fromkeys([1, trial.timeline.epoch_steps])
        found = [range(each, each * len(reading) + 1, each) for each in strides]
        found = [steps for steps in found if steps[-1] <= trial.timeline.length]
    return [steps for steps in found if is_hand_work(trial, steps[-1])]


def values_in(reading: Reading, trial: Trial, steps: range) -> list[Value]:
    places = ValueNames(trial.run).weights()
    return [
        Value(place, number, slack, step=step)
        for step, *row in zip(steps, reading.values.tolist(), reading.slack.tolist(), strict=True)
        for place, number, slack in zip(places, *row, strict=True)
        if place.column or not reading.lacks_bias
    ]


def meant(values: list[Value], paper: Paper) -> list[Value]:
    """Refuse values that the run does not have. Among step units, an output may be a step too."""
    settings, found = paper.settings, []
    for value in values:
        place = value.place
        if settings.why_untrainable and not place.is_forwards:
            raise InputError(f"{settings.why_untrainable} Give sums, outputs or the error only.")
        if len(paper.turns[value.step - 1].inputs) > 1 and not place.is_of_a_weight:
            raise InputError(
                "A step takes several points here, and each has its own sums, outputs and δ. "
                "Give gradients or new weights."
            )
        is_output = place[:2] == ("value", len(paper.start) - 1) and paper.output == "sigmoid"
        is_answer = settings.why_untrainable and is_output and value.number in (0, 1)
        found.append(replace(value, place=place._replace(kind="answer")) if is_answer else value)
    return found


def _approval(exercise: Exercise, attempt: Attempt, changes: Changes) -> CheckVerdict:
    marking, reading = attempt.marking, attempt.reading
    notes = (wording.scope(marking), *wording.conventions_used(marking))
    goes_on = marking.values[-1].step < attempt.trial.timeline.length
    so_far = " so far" * (goes_on and all(value.place.kind == "weight" for value in marking.values))
    is_as_given = attempt.trial is exercise.given and not changes
    if is_as_given and not (reading and reading.assumes_bias_last):
        return CheckVerdict(kind=Kind.AGREES, headline=f"These agree{so_far}.", notes=notes)
    named = _explanation(exercise, attempt, changes, f"These are right{so_far}")
    return CheckVerdict(
        kind=Kind.RIGHT_IF, headline=named.sentence, explanations=(named,), notes=notes
    )


def _explanation(exercise: Exercise, attempt: Attempt, changes: Changes, lead: str) -> Explanation:
    step, lasting = attempt.marking.values[-1].step, _in_full(exercise, attempt, changes)
    condition = exercise.condition(changes, attempt.reading) or "the settings are as assumed"
    sentence = f"{lead} if {condition}. {reminder(exercise.usual, exercise.overridden(changes))}"
    stop = {"stop_after": step} if step < attempt.trial.timeline.length else {}
    return Explanation(sentence.strip(), lasting | stop, [], step, lasting)


def _in_full(exercise: Exercise, attempt: Attempt, changes: Changes) -> Changes:
    return {} if attempt.trial is exercise.given and not changes else exercise.in_full(changes)


def _difference(exercise: Exercise, attempt: Attempt, names: ValueNames) -> CheckVerdict:
    """Name the first wrong value, unless other conventions or another step account for them all."""
    marking, trial = attempt.marking, attempt.trial
    verdict = wording.difference(marking, names, _in_full(exercise, attempt, {}))
    verdict = replace(verdict, notes=tuple(_assumptions(exercise, attempt)))
    if exercise.is_table and verdict.slip:
        row = verdict.slip.step // marking.values[0].step
        verdict = replace(verdict, first_difference=row, slip=replace(verdict.slip, row=row))
    for surprise, changes in _conventions(exercise, trial, marking.values[-1].step):
        paper = replace(
            marking.paper,
            settings=changed(trial.run, changes).settings.for_classes(marking.paper.classes),
        )
        if not could_match(paper, marking.values):
            continue
        other = attempt._replace(marking=Marking(paper, marking.values))
        if not other.marking.right.is_whole:
            continue
        is_slip = bool(marking.slips)
        if not (is_slip or exercise.overridden(changes)) and other.marking.is_convincing(surprise):
            return _approval(exercise, other, changes)
        if other.marking.evidence(other.marking.right) >= surprise + chance.OVERRIDE:
            named = (
                _explanation(
                    exercise,
                    other,
                    changes,
                    "They would also follow" if is_slip else "They would follow",
                ),
            )
            if is_slip:
                return replace(verdict, explanations=named)
            return replace(
                verdict,
                kind=Kind.COULD_BE,
                headline=wording.UNCONFIRMED,
                detail="",
                explanations=named,
            )
    if not (marking.slips or exercise.is_table) and (step := _other_step(attempt)):
        unit = "point" if trial.settings.why_untrainable else "step"
        detail = f"They match {unit} {step}, and not {unit} {marking.values[-1].step}."
        advice = "give it as Stop after" if attempt.reading else f"write “{unit} {step}” above them"
        detail += f" If that is the {unit} that you were asked for, {advice}."
        return CheckVerdict(kind=Kind.COULD_BE, headline=wording.UNCONFIRMED, detail=detail)
    return verdict


def _assumptions(exercise: Exercise, attempt: Attempt) -> Iterator[str]:
    if condition := exercise.condition({}, attempt.reading):
        yield f"That is so if {condition}."
    settings = attempt.trial.settings
    if (start := settings.init) == "random" or (start == "zeros" and "init" not in exercise.stated):
        where = "at 0" if start == "zeros" else "at random"
        yield f"The weights were taken to start {where}. If your exercise gives a start, add it."
    is_trained = settings.hidden_units and not settings.why_untrainable
    if is_trained and not {"activation", "output"} <= {*exercise.stated}:
        hidden = units_in_words(settings, f"hidden {settings.activation} unit")
        yield (
            f"The network was taken to have {hidden}, {attempt.marking.paper.output} outputs "
            f"and the {settings.loss_name} loss."
        )
    if attempt.reading and not attempt.marking.slips:
        yield from attempt.trial.shape.hints


def _conventions(exercise: Exercise, trial: Trial, steps: int) -> list[tuple[float, Changes]]:
    """List other ways to take a step, each after its surprise, from the likeliest."""
    settings, classes = trial.settings, len(trial.run.data.classes)
    if settings.why_untrainable:
        return []
    others: dict[str, list[Any]] = {
        "error_factor": [3 - settings.error_factor],
        "loss": ["cross-entropy" if settings.has_squared_loss else "squared"],
        "activation": ["sigmoid"] * (settings.activation != "sigmoid"),
        "output": ["sigmoid"] * bool(settings.targets and settings.output == "auto"),
        "fixed_bias": [not settings.fixed_bias] * settings.bias,
        "combine": ["sum" if settings.combine == "mean" else "mean"] * settings.takes_batches,
        "rate": [
            rate for rate in USUAL_RATES if rate != settings.rate and "rate" not in exercise.stated
        ],
    }
    found = []
    for parts in product(*([None, *values] for values in others.values())):
        changes = {name: own for name, own in zip(others, parts, strict=True) if own is not None}
        if changes.keys() >= {"rate", "error_factor"} or not changes:
            continue
        varied = replace(settings, **changes)
        if varied.misfits(classes) or not all(varied.has(name, classes) for name in changes):
            continue
        if settings.targets or varied.output_function(classes) == settings.output_function(classes):
            surprise = chance.surprise(changes) + chance.OVERRIDE * len(
                exercise.overridden(changes)
            )
            surprise += chance.rate_surprise(changes["rate"], True) if "rate" in changes else 0
            # Where no rate is stated, another rate is the simpler account of a doubled step.
            surprise += 3 * ("error_factor" in changes and "rate" not in exercise.stated)
            found.append((surprise, changes))
    return sorted(found, key=lambda each: each[0])[: _STEPS_FOR_CONVENTIONS // steps]


def _other_step(attempt: Attempt) -> int | None:
    values = attempt.marking.values
    if values[0].step < values[-1].step:
        return None
    with suppress(InputError):  # The steps may run out, or grow too many.
        for step in range(1, _OTHER_STEPS + 1):
            moved = [replace(value, step=step) for value in values]
            if could_match(paper := Paper.of(attempt.trial, step), moved):
                other = Marking(paper, moved)
                enough = chance.CONVINCING + chance.OVERRIDE
                if other.right.is_whole and other.evidence(other.right) >= enough:
                    return step
    return None
