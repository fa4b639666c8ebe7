"""The verdict on the weights at which a student's training ended."""

from collections.abc import Iterator
from contextlib import suppress

from perceptron_gui.base.errors import InputError
from perceptron_gui.homework.checker.conventions import condition
from perceptron_gui.homework.checker.exercise import Exercise
from perceptron_gui.homework.checker.explanations import arithmetic, explanations, weights_as_typed
from perceptron_gui.homework.checker.fits import ends_at
from perceptron_gui.homework.checker.search import chance
from perceptron_gui.homework.checker.search.base import Match, likeliest_first
from perceptron_gui.homework.checker.search.for_weights import WeightsSearch
from perceptron_gui.homework.checker.slips import WrongStep, wrong_steps_to
from perceptron_gui.homework.checker.trials import OutOfEffort
from perceptron_gui.homework.checker.verdict import CheckVerdict, Kind, Slip
from perceptron_gui.runs.timeline import END
from perceptron_gui.text.numbers import counted

_MOVES_FOR_SLIPS = 6_000
_ASK_FOR_TABLE = "To be sure, give your table, with a row for each step or update."


def judge(exercise: Exercise) -> CheckVerdict:
    given = exercise.given
    plain = [reading for reading in exercise.readings if not reading.assumes_bias_last]
    with suppress(InputError):  # A run that diverges has no weights to agree with.
        if any(ends_at(given, reading) for reading in plain) and (
            exercise.states_the_stop(given) or not given.wrong_count()
        ):
            return CheckVerdict(
                kind=Kind.AGREES, headline="These agree.", notes=_not_stated(exercise)
            )
    search = WeightsSearch(exercise)
    matches = search.whole
    if sure := [match for match in matches if match.is_convincing and not match.is_unfinished]:
        named = explanations(exercise, sure, "These are right")
        return CheckVerdict(kind=Kind.RIGHT_IF, headline=named[0].sentence, explanations=named)
    matches = likeliest_first(match for match in matches if match.is_worth_naming)
    named = explanations(exercise, matches, "They would follow")
    slip = None if matches and matches[0].surprise < chance.OVERRIDE else _possible_slip(exercise)
    if matches and not (slip and matches[0].overridden):
        return CheckVerdict(
            kind=Kind.COULD_BE,
            headline="These are not confirmed.",
            detail=_ASK_FOR_TABLE,
            explanations=named,
            slip=slip,
            notes=tuple(_doubts(matches[0])),
            solution=_solution(exercise),
        )
    hints = [*search.caveats(), *given.shape.hints]
    return CheckVerdict(
        kind=Kind.SLIP if slip else Kind.DIFFERS,
        headline=f"These differ. {slip.headline}" if slip else "These differ.",
        detail=slip.detail if slip else "No likely conventions give your weights.",
        explanations=named,
        slip=slip,
        notes=(*_standing(exercise), "A table, with a row for each step, shows where.", *hints),
        solution=_solution(exercise),
    )


def _not_stated(exercise: Exercise) -> tuple[str, ...]:
    """Name the program's defaults that gave the weights, where work by hand seldom has them."""
    defaults = {
        name: value
        for name in ("order", "rate", "update")
        if (value := getattr(exercise.given.settings, name)) != exercise.assumed.get(name, value)
    }
    note = f"That is with the program’s defaults: {condition(defaults)}. Your exercise may differ."
    return (note,) if defaults else ()


def _doubts(match: Match) -> Iterator[str]:
    if match.is_unfinished:
        fault = (
            f"get {counted(match.wrong, 'point')} wrong" if match.wrong else "would still change"
        )
        yield f"Your weights {fault}, so they are final only if you were told to stop."
    elif not match.overridden:
        yield "With so few digits, a match may be chance, even after a slip."


def _solution(exercise: Exercise) -> str:
    usual, reading = exercise.usual, exercise.readings[0]
    try:
        end = weights_as_typed(usual, END, reading)
    except InputError:
        return ""
    assumed = exercise.condition({}, reading)
    lead = f"If {assumed}, training" if assumed else "With the settings as they are, training"
    return f"{lead} ends at {end}."


def _standing(exercise: Exercise) -> list[str]:
    """Say how weights that no run gives do on the points."""
    reading, usual = exercise.readings[0], exercise.usual
    with suppress(InputError):
        # A network's biases may have been left out, and numeric targets are never separated.
        is_whole = usual.shape.per_input or not (reading.lacks_bias and usual.settings.bias)
        if "init" in usual.rule.options and is_whole and not usual.settings.targets:
            start = {"init": tuple(reading.values[0].tolist()), "alpha": None}
            if wrong := usual.changed(start).wrong_count():
                return [f"Yours get {counted(wrong, 'point')} wrong."]
            return ["Yours separate the points, but so do many other weights."]
    return []


def _possible_slip(exercise: Exercise) -> Slip | None:
    """Look for one usual slip after which the usual run would end at the student's weights."""
    usual, found = exercise.usual, list[WrongStep]()
    plain = [reading for reading in exercise.fine_readings if not reading.assumes_bias_last]
    if usual.settings.keep == "last" and not any(each.matches(0, usual.start) for each in plain):
        with usual.effort.limited(_MOVES_FOR_SLIPS), suppress(OutOfEffort, InputError):
            found.extend(wrong_steps_to(usual, plain))  # An error keeps those found before it.
    if not found:
        return None
    first, others = found[0], len(found) - 1
    details = [first.sentence]
    details += [f"So would {counted(others, 'other single slip')}."] * bool(others)
    if assumed := exercise.condition({}, plain[0]):
        details.append(f"That is so if {assumed}.")
    return Slip(
        headline=f"One slip at step {first.number:,} would give your weights.",
        detail=" ".join(details),
        row=None,
        step=first.number,
        cause=first.cause,
        changes=exercise.in_full({}),
        lines=arithmetic(usual, first.number),
    )
