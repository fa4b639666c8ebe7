"""The verdict on a table of weights, which has a row for each step, update or epoch."""

from collections.abc import Iterator
from dataclasses import replace

from perceptron_gui.explain.step_lines import Line
from perceptron_gui.homework.checker import chance, conventions
from perceptron_gui.homework.checker.answers import wanted
from perceptron_gui.homework.checker.case import Case, arithmetic, as_typed, plainness
from perceptron_gui.homework.checker.conventions import STOPS, Changes
from perceptron_gui.homework.checker.search import Find
from perceptron_gui.homework.checker.slips import CAUSES
from perceptron_gui.homework.checker.suspects import Suspect, suspects
from perceptron_gui.homework.checker.trials import Fit, Trial, best_fit
from perceptron_gui.homework.checker.verdict import Kind, Slip, Verdict
from perceptron_gui.runs.timeline import END
from perceptron_gui.text.numbers import counted

_UNCONFIRMED = "These are not confirmed."
_NO_FIRST_ROW = "Check the points, and add the rule, rate and start that your exercise gives."


def judge(case: Case, given: Trial) -> Verdict:
    fit = best_fit(given, [reading for reading in case.readings if not reading.bias_last])
    if fit.is_whole:
        return _agreement(given, fit)
    verdict = _searched(case)
    return replace(verdict, first_difference=verdict.first_difference or fit.rows + 1)


def judge_from_first_row(case: Case, is_marked: bool) -> Verdict | None:
    """Judge the rows after a first one that is, or unless `is_marked` only may be, the start."""
    if is_marked:
        return _searched(case)
    # A first row that is a slip would pass for a start as well, so this is never an approval.
    finds = [
        find
        for find in case.search.whole
        if find.evidence >= find.surprise + chance.CONVINCING
        and not (find.lists_rows or find.overridden)
    ]
    if not finds:
        return None
    return Verdict(
        kind=Kind.COULD_BE,
        headline=_UNCONFIRMED,
        detail="If your first row is the start, give it as Start (--init). If not, it has a slip.",
        first_difference=1,
        explanations=case.explanations(finds, "The rows after the first would follow"),
    )


def _agreement(given: Trial, fit: Fit) -> Verdict:
    notes = [f"Your {counted(fit.rows, 'row')} match, read as one for each {fit.pace}."]
    if fit.rows == 1:
        notes = [f"Your row matches the first {fit.pace}."]
    given.go(fit.reached)
    wrong = 0 if given.rule.always_moves else given.wrong_count()
    further = given.go(END, given.timeline.updates + 1)[0]
    if further > fit.reached and (step := given.timeline.last_step()) and step.updated:
        notes.append("Training is not finished: the run has more updates.")
        return Verdict(kind=Kind.AGREES, headline="These agree so far.", notes=tuple(notes))
    notes += [f"The run ends there, with {counted(wrong, 'point')} still wrong."] * bool(wrong)
    return Verdict(kind=Kind.AGREES, headline="These agree.", notes=tuple(notes))


def _searched(case: Case) -> Verdict:
    """Weigh the conventions that give every row against likelier ones with a single slip."""
    ranked = suspects(case.search, case.effort)
    finds = sorted(case.search.whole, key=plainness)
    rivals = [each for each in ranked if each.accounts_for_all]
    rival = min(rivals, key=lambda each: each.find.surprise, default=None)
    bar = rival.find.surprise + chance.SLIP if rival else float("inf")
    if sure := [find for find in finds if find.is_convincing and find.surprise < bar]:
        return _approval(case, sure)
    finds = [find for find in finds if find.is_worth_naming or not find.overridden]
    if rival and rival.misstep.cause:
        # Some order suits almost any rows, so one slip of a usual kind is the better account.
        finds = [find for find in finds if find.is_worth_naming and not find.guessed_order]
    told = case.explanations(finds, "Your rows would follow")
    if finds and not finds[0].overridden:
        slip = _slip(case, rival) if rival else None
        return Verdict(
            kind=Kind.COULD_BE,
            headline=_UNCONFIRMED,
            detail="To be sure, give a row for every step, with its point in columns x1, x2, …",
            first_difference=slip.row if slip else None,
            explanations=told,
            slip=slip,
        )
    if not ranked:
        return Verdict(kind=Kind.DIFFERS, headline="These differ.", detail=_NO_FIRST_ROW)
    suspect, slip = ranked[0], _slip(case, ranked[0])
    notes = [] if told else [*_other_slip(case, suspect, ranked[1:])]
    if is_located := bool(suspect.find.fit.rows or slip.cause or suspect.is_only):
        notes += [] if slip.cause else list(case.left_out())
    else:
        notes += [*case.left_out(), *([] if case.usual.rule.is_linear else [wanted(case.run)])]
    return Verdict(
        kind=Kind.SLIP if is_located else Kind.DIFFERS,
        headline=slip.headline if is_located else "These differ from the first row on.",
        detail=slip.detail if is_located else _NO_FIRST_ROW,
        first_difference=slip.row,
        explanations=told,
        slip=slip,
        notes=tuple(notes),
    )


def _approval(case: Case, finds: list[Find]) -> Verdict:
    best, notes = finds[0], []
    goes_on = best.is_unfinished
    if (
        best.trial.rule.always_moves
    ):  # Such a rule is finished by its epochs, and not by its errors.
        goes_on = best.fit.reached % best.trial.timeline.epoch_steps > 0
    wrong = f"last weights get {counted(best.wrong, 'point')} wrong"
    if goes_on:
        reason = f"your {wrong}" if best.wrong else "the run has more updates"
        notes.append(f"Training is not finished: {reason}.")
    elif best.wrong:
        notes.append(f"Your {wrong}.")
    told = case.explanations(finds, "These are right so far" if goes_on else "These are right")
    return Verdict(
        kind=Kind.RIGHT_IF, headline=told[0].sentence, explanations=told, notes=tuple(notes)
    )


def _other_slip(case: Case, chosen: Suspect, others: list[Suspect]) -> Iterator[str]:
    """Two rows that treat a tie differently do not say which of them is the slip."""
    for find, misstep, is_only in others:
        is_close = find.surprise <= chosen.find.surprise + chance.OVERRIDE and not find.lists_rows
        if is_only and is_close and misstep.cause and misstep.step != chosen.misstep.step:
            condition = case.condition(find.changes, find.fit.reading)
            under = f"if {condition}" if condition else "with the settings as they are"
            yield f"Or, {under}, step {misstep.step:,} is where they part. {CAUSES[misstep.cause]}"
            return


def _slip(case: Case, suspect: Suspect) -> Slip:
    find, misstep, _ = suspect
    fit, row, trial = find.fit, find.fit.rows + 1, find.trial
    headline = f"Step {misstep.step:,} is where they part."
    details = [CAUSES.get(misstep.cause, "")]
    is_epoch = fit.pace == "epoch" and trial.timeline.epoch_steps > 1
    if fit.parting is None or misstep.step <= fit.reached:
        headline = f"Your row {row:,} is where they part."
        details.append("The run has ended by then.")
    elif is_epoch:
        headline = f"Epoch {row:,} is where they part."
    elif row != misstep.step:
        details.insert(0, f"That is row {row:,} of your table.")
    if condition := case.condition(find.changes, fit.reading):
        lead = {1: "That is so", 2: "The row before it follows"}
        details.append(f"{lead.get(row, 'The rows before it follow')} if {condition}.")
        details.append(conventions.matching(conventions.courses(trial.run)))
    should_be = as_typed(trial, trial.go(misstep.step)[1], fit.reading)
    return Slip(
        headline=headline,
        detail=" ".join(filter(None, details)),
        row=row,
        step=misstep.step,
        cause=misstep.cause,
        changes=case.in_full(find.changes | _room_for(misstep.step, trial, case)),
        lines=[
            # An epoch's last step need not be the one at fault.
            *([] if is_epoch else arithmetic(trial, misstep.step)),
            Line("Should be", should_be, "right"),
            Line("You have", fit.reading.texts[fit.rows], "wrong"),
        ],
    )


def _room_for(step: int, trial: Trial, case: Case) -> Changes:
    """Return the limits to raise, so that the step can be shown."""
    settings, needed = case.usual.settings, (-(-step // trial.timeline.epoch_steps), step)
    limits = zip(sorted(STOPS), (settings.epochs, settings.stop_after), needed, strict=True)
    return {name: least for name, limit, least in limits if limit is not None and limit < least}
