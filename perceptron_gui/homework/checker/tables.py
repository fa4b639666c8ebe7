"""The verdict on a table of weights, which has a row for each step, update or epoch."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from perceptron_gui.base.errors import InputError
from perceptron_gui.explain.step_lines import Line
from perceptron_gui.homework.checker.conventions import Changes, courses, matching
from perceptron_gui.homework.checker.exercise import Exercise
from perceptron_gui.homework.checker.explanations import arithmetic, explanations, weights_as_typed
from perceptron_gui.homework.checker.fits import RowFit, best_fit
from perceptron_gui.homework.checker.search import chance
from perceptron_gui.homework.checker.search.base import Match, likeliest_first
from perceptron_gui.homework.checker.search.for_table import TableSearch
from perceptron_gui.homework.checker.slips import WrongStep, explains_the_rest, wrong_step_in
from perceptron_gui.homework.checker.trials import Trial
from perceptron_gui.homework.checker.verdict import CheckVerdict, Kind, Slip
from perceptron_gui.runs.timeline import END
from perceptron_gui.text.numbers import counted

_UNCONFIRMED = "These are not confirmed."
_NO_FIRST_ROW = "Check the points, and add the rule, rate and start that your exercise gives."
_MOST_PARTIAL = 12


class Suspect(NamedTuple):
    """Conventions that give a table's first rows, and the step at which the student left them."""

    match: Match
    step: WrongStep
    is_only: bool
    """Whether the rest of the table follows from this one slip."""

    @property
    def accounts_for_all(self) -> bool:
        """Whether every row but the one with the slip is explained."""
        fit = self.match.fit
        is_last = fit.rows + 1 == len(fit.reading) and bool(fit.rows or self.step.cause)
        return (self.is_only or is_last) and not self.match.lists_rows


def judge(exercise: Exercise) -> CheckVerdict:
    given = exercise.given
    fit = best_fit(
        given, [reading for reading in exercise.readings if not reading.assumes_bias_last]
    )
    if fit.is_whole:
        return _agreement(given, fit)
    verdict = _searched(exercise)
    return replace(verdict, first_difference=verdict.first_difference or fit.rows + 1)


def judge_from_first_row(exercise: Exercise, is_marked: bool) -> CheckVerdict | None:
    """Judge the rows after the first, which is the start if `is_marked`, and otherwise may be."""
    if is_marked:
        return _searched(exercise)
    # A first row that is a slip would pass for a start as well, so this is never an approval.
    matches = [
        match
        for match in TableSearch(exercise).whole
        if match.is_beyond_chance and not (match.lists_rows or match.overridden)
    ]
    if not matches:
        return None
    return CheckVerdict(
        kind=Kind.COULD_BE,
        headline=_UNCONFIRMED,
        detail="If your first row is the start, give it as Start (--init). If not, it has a slip.",
        first_difference=1,
        explanations=explanations(exercise, matches, "The rows after the first would follow"),
    )


def _agreement(given: Trial, fit: RowFit) -> CheckVerdict:
    notes = [f"Your {counted(fit.rows, 'row')} match, read as one for each {fit.pace}."]
    if fit.rows == 1:
        notes = [f"Your row matches the first {fit.pace}."]
    given.go(fit.reached)
    wrong = 0 if given.rule.moves_when_right else given.wrong_count()
    further = given.go(END, given.timeline.updates + 1)[0]
    if further > fit.reached and (step := given.timeline.last_step()) and step.updated:
        notes.append("Training is not finished: the run has more updates.")
        return CheckVerdict(kind=Kind.AGREES, headline="These agree so far.", notes=tuple(notes))
    notes += [f"The run ends there, with {counted(wrong, 'point')} still wrong."] * bool(wrong)
    return CheckVerdict(kind=Kind.AGREES, headline="These agree.", notes=tuple(notes))


def _searched(exercise: Exercise) -> CheckVerdict:
    """Weigh the conventions that give every row against likelier ones with a single slip."""
    search = TableSearch(exercise)
    ranked, matches = _suspects(search), likeliest_first(search.whole)
    rivals = [each for each in ranked if each.accounts_for_all]
    rival = min(rivals, key=lambda each: each.match.surprise, default=None)
    bar = rival.match.surprise + chance.SLIP if rival else float("inf")
    if sure := [match for match in matches if match.is_convincing and match.surprise < bar]:
        return _approval(exercise, sure)
    matches = [match for match in matches if match.is_worth_naming or not match.overridden]
    if rival and rival.step.cause:
        # Some order suits almost any rows, so one slip of a usual kind is the better account.
        matches = [match for match in matches if match.is_worth_naming and not match.guessed_order]
    named = explanations(exercise, matches, "Your rows would follow")
    if matches and not matches[0].overridden:
        slip = _slip(exercise, rival) if rival else None
        return CheckVerdict(
            kind=Kind.COULD_BE,
            headline=_UNCONFIRMED,
            detail="To be sure, give a row for every step, with its point in columns x1, x2, …",
            first_difference=slip.row if slip else None,
            explanations=named,
            slip=slip,
        )
    if not ranked:
        return CheckVerdict(kind=Kind.DIFFERS, headline="These differ.", detail=_NO_FIRST_ROW)
    suspect, slip = ranked[0], _slip(exercise, ranked[0])
    notes = [] if named else [*_other_slip(exercise, suspect, ranked[1:])]
    if is_located := bool(suspect.match.fit.rows or slip.cause or suspect.is_only):
        notes += [] if slip.cause else search.caveats()
    else:
        notes += [*search.caveats(), *exercise.given.shape.hints]
    return CheckVerdict(
        kind=Kind.SLIP if is_located else Kind.DIFFERS,
        headline=slip.headline if is_located else "These differ from the first row on.",
        detail=slip.detail if is_located else _NO_FIRST_ROW,
        first_difference=slip.row,
        explanations=named,
        slip=slip,
        notes=tuple(notes),
    )


def _approval(exercise: Exercise, matches: list[Match]) -> CheckVerdict:
    best, notes = matches[0], []
    goes_on = best.is_unfinished
    if best.trial.rule.moves_when_right:  # Such a rule ends by its epochs, and not by its errors.
        goes_on = best.fit.reached % best.trial.timeline.epoch_steps > 0
    wrong = f"last weights get {counted(best.wrong, 'point')} wrong"
    if goes_on:
        reason = f"your {wrong}" if best.wrong else "the run has more updates"
        notes.append(f"Training is not finished: {reason}.")
    elif best.wrong:
        notes.append(f"Your {wrong}.")
    named = explanations(
        exercise, matches, "These are right so far" if goes_on else "These are right"
    )
    return CheckVerdict(
        kind=Kind.RIGHT_IF, headline=named[0].sentence, explanations=named, notes=tuple(notes)
    )


def _other_slip(exercise: Exercise, chosen: Suspect, others: list[Suspect]) -> Iterator[str]:
    """Name a second account, since two rows that treat a tie differently could each be the slip."""
    for match, step, is_only in others:
        is_close = (
            match.surprise <= chosen.match.surprise + chance.OVERRIDE and not match.lists_rows
        )
        if is_only and is_close and step.cause and step.number != chosen.step.number:
            condition = exercise.condition(match.changes, match.fit.reading)
            under = f"if {condition}" if condition else "with the settings as they are"
            yield f"Or, {under}, step {step.number:,} is where they part. {step.sentence}"
            return


def _slip(exercise: Exercise, suspect: Suspect) -> Slip:
    match, step, _ = suspect
    fit, row, trial = match.fit, match.fit.rows + 1, match.trial
    headline = f"Step {step.number:,} is where they part."
    details = [step.sentence]
    is_epoch = fit.pace == "epoch" and trial.timeline.epoch_steps > 1
    if fit.differs_at is None or step.number <= fit.reached:
        headline = f"Your row {row:,} is where they part."
        details.append("The run has ended by then.")
    elif is_epoch:
        headline = f"Epoch {row:,} is where they part."
    elif row != step.number:
        details.insert(0, f"That is row {row:,} of your table.")
    if condition := exercise.condition(match.changes, fit.reading):
        lead = {1: "That is so", 2: "The row before it follows"}
        details.append(f"{lead.get(row, 'The rows before it follow')} if {condition}.")
        details.append(matching(courses(trial.run)))
    should_be = weights_as_typed(trial, step.number, fit.reading)
    return Slip(
        headline=headline,
        detail=" ".join(filter(None, details)),
        row=row,
        step=step.number,
        cause=step.cause,
        changes=exercise.in_full(match.changes | _room_for(step.number, trial, exercise)),
        lines=[
            # An epoch's last step need not be the one at fault.
            *([] if is_epoch else arithmetic(trial, step.number)),
            Line("Should be", should_be, "right"),
            Line("You have", fit.reading.texts[fit.rows], "wrong"),
        ],
    )


def _room_for(step: int, trial: Trial, exercise: Exercise) -> Changes:
    """Return the limits to raise, so that the step can be shown."""
    needed = {"epochs": math.ceil(step / trial.timeline.epoch_steps), "stop_after": step}
    limits = {name: getattr(exercise.usual.settings, name) for name in needed}
    return {name: n for name, n in needed.items() if limits[name] is not None and limits[name] < n}


def _suspects(search: TableSearch) -> list[Suspect]:
    """List the accounts of a slip that contradict nothing stated, from the likeliest.

    The best is a slip of a usual kind from which all the rest follows. Failing that, it is the
    conventions that agree for the most rows.
    """
    usual = map(_suspect, search.usual_ways())
    plausible = [each for each in usual if each.step.cause or not each.match.changes]
    found = map(_suspect, sorted(search.partial, key=_rank)[:_MOST_PARTIAL])
    return sorted([*plausible, *filter(_is_founded, found)], key=_merit)


def _suspect(match: Match) -> Suspect:
    step, is_only = wrong_step_in(match.trial, match.fit), False
    with suppress(InputError):
        is_only = explains_the_rest(step, match.trial, match.fit)
    return Suspect(match, step, is_only)


def _is_founded(suspect: Suspect) -> bool:
    """Tell whether enough rows speak for the conventions. A row or two may match by chance."""
    fit, trial = suspect.match.fit, suspect.match.trial
    rows = len(fit.reading) if suspect.is_only else fit.rows + bool(suspect.step.cause)
    start = trial.start_in(fit.reading)
    return suspect.match.surprise <= chance.evidence(fit.reading[:rows], start, rows, None)


def _rank(match: Match) -> tuple[int, bool, float]:
    return match.fit.rows_left, match.lists_rows, match.surprise


def _merit(suspect: Suspect) -> tuple[object, ...]:
    left, listed, surprise = _rank(suspect.match)
    is_usual = bool(suspect.step.cause) and not listed
    if suspect.is_only and not listed:
        return 0, surprise - 2 * is_usual, left
    # An order made to measure gains a row or so by chance.
    return 1, left + listed - is_usual, not suspect.is_only, listed, surprise
