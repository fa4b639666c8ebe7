"""The verdict on the weights at which a student's training ended."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from perceptron_gui.base.errors import InputError
from perceptron_gui.homework.checker import chance, slips
from perceptron_gui.homework.checker.answers import wanted
from perceptron_gui.homework.checker.case import Case, arithmetic, as_typed, plainness
from perceptron_gui.homework.checker.conventions import changed, condition
from perceptron_gui.homework.checker.search import Find
from perceptron_gui.homework.checker.slips import CAUSES, Misstep
from perceptron_gui.homework.checker.stated import states_the_stop
from perceptron_gui.homework.checker.trials import Spent, Trial, ends_at
from perceptron_gui.homework.checker.verdict import Kind, Slip, Verdict
from perceptron_gui.runs.timeline import END
from perceptron_gui.text.numbers import counted

_MOVES_FOR_SLIPS = 6_000
_ASK_FOR_TABLE = "To be sure, give your table, with a row for each step or update."


def judge(case: Case, given: Trial) -> Verdict:
    plain = [reading for reading in case.readings if not reading.bias_last]
    with suppress(InputError):  # A run that diverges has no weights to agree with.
        if any(ends_at(given, reading) for reading in plain) and (
            states_the_stop(given, case.stated) or not given.wrong_count()
        ):
            return Verdict(kind=Kind.AGREES, headline="These agree.", notes=_not_stated(case))
    finds = case.search.whole
    if sure := [find for find in finds if find.is_convincing and not find.is_unfinished]:
        told = case.explanations(sure, "These are right")
        return Verdict(kind=Kind.RIGHT_IF, headline=told[0].sentence, explanations=told)
    finds = sorted((find for find in finds if find.is_worth_naming), key=plainness)
    told = case.explanations(finds, "They would follow")
    slip = None if finds and finds[0].surprise < chance.OVERRIDE else _possible_slip(case)
    if finds and not (slip and finds[0].overridden):
        return Verdict(
            kind=Kind.COULD_BE,
            headline="These are not confirmed.",
            detail=_ASK_FOR_TABLE,
            explanations=told,
            slip=slip,
            notes=tuple(_doubts(finds[0])),
            solution=_solution(case),
        )
    hints = [*case.left_out(), *([] if case.usual.rule.is_linear else [wanted(case.run)])]
    return Verdict(
        kind=Kind.SLIP if slip else Kind.DIFFERS,
        headline=f"These differ. {slip.headline}" if slip else "These differ.",
        detail=slip.detail if slip else "No likely conventions give your weights.",
        explanations=told,
        slip=slip,
        notes=(*_standing(case), "A table, with a row for each step, shows where.", *hints),
        solution=_solution(case),
    )


def _not_stated(case: Case) -> tuple[str, ...]:
    """Name the program's defaults that gave the weights, where work by hand seldom has them."""
    defaults = {
        name: value
        for name in ("order", "rate", "update")
        if (value := getattr(case.run.settings, name)) != case.assumed.get(name, value)
    }
    note = f"That is with the program’s defaults: {condition(defaults)}. Your exercise may differ."
    return (note,) if defaults else ()


def _doubts(find: Find) -> Iterator[str]:
    if find.is_unfinished:
        fault = f"get {counted(find.wrong, 'point')} wrong" if find.wrong else "would still change"
        yield f"Your weights {fault}, so they are final only if you were told to stop."
    elif not find.overridden:
        yield "With so few digits, a match may be chance, even after a slip."


def _solution(case: Case) -> str:
    usual, reading = case.usual, case.readings[0]
    try:
        end = as_typed(usual, usual.go(END)[1], reading)
    except InputError:
        return ""
    assumed = case.condition({}, reading)
    lead = f"If {assumed}, training" if assumed else "With the settings as they are, training"
    return f"{lead} ends at {end}."


def _standing(case: Case) -> list[str]:
    """Say how weights that no run gives do on the points."""
    reading, run = case.readings[0], case.usual.run
    with suppress(InputError):
        if run.settings.has("init", len(run.data.classes)):
            start = {"init": tuple(reading.values[0].tolist()), "alpha": None}
            if wrong := Trial(changed(run, start), case.effort).wrong_count():
                return [f"Yours get {counted(wrong, 'point')} wrong."]
            return ["Yours separate the points, but so do many other weights."]
    return []


def _possible_slip(case: Case) -> Slip | None:
    """Look for one usual slip after which the usual run would end at the student's weights."""
    usual, missteps = case.usual, list[Misstep]()
    plain = [reading for reading in case.readings if not (reading.bias_last or reading.rough)]
    if usual.settings.keep == "last" and not any(each.matches(0, usual.start) for each in plain):
        case.effort.allow(_MOVES_FOR_SLIPS)
        with suppress(Spent, InputError):
            missteps.extend(slips.missteps_to(usual, plain, case.effort))  # Keeps the early ones.
        case.effort.allow(np.inf)
    if not missteps:
        return None
    first, others = missteps[0], len(missteps) - 1
    details = [CAUSES[first.cause]]
    details += [f"So would {counted(others, 'other single slip')}."] * bool(others)
    if assumed := case.condition({}, plain[0]):
        details.append(f"That is so if {assumed}.")
    return Slip(
        headline=f"One slip at step {first.step:,} would give your weights.",
        detail=" ".join(details),
        row=None,
        step=first.step,
        cause=first.cause,
        changes=case.in_full({}),
        lines=arithmetic(usual, first.step),
    )
