"""What to tell the student."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.base.errors import InputError, Progress, unwatched
from perceptron_gui.checking import conventions, slips
from perceptron_gui.checking.answers import Answer, Reading, shape_of, wanted
from perceptron_gui.checking.conventions import Changes, changed, condition
from perceptron_gui.checking.search import MOST_POINTS_ORDERED, Find, Search
from perceptron_gui.checking.slips import CAUSES, Misstep
from perceptron_gui.checking.suspects import Suspect, suspects
from perceptron_gui.checking.trials import Effort, Fit, Spent, Trial, best_fit
from perceptron_gui.engine.run import Run
from perceptron_gui.engine.step_lines import Line, step_lines
from perceptron_gui.engine.timeline import END
from perceptron_gui.text.numbers import counted, show

_ENDINGS = {"stop_after", "epochs"}
_MOST_EXPLANATIONS = 3
_MOST_SHOWN = 12
_MOVES_FOR_SLIPS = 6_000
_NO_FIRST_ROW = (
    "No convention gives even your first row, so this step has the settings as they are. "
    "Check the points and the start, and set your rate and order."
)


@dataclass(frozen=True, slots=True)
class Explanation:
    """`changes` to the run give the student's numbers, which it has at `step`."""

    sentence: str
    changes: Changes
    courses: list[str]
    step: int
    restated: "Explanation | None" = None
    """The same steps with the rate that a book would state, where that takes one more change."""

    @property
    def options(self) -> list[str]:
        return conventions.options_for(self.changes)


@dataclass(frozen=True, slots=True, kw_only=True)
class Slip:
    """Where the student's numbers leave the run with these `changes`."""

    headline: str
    detail: str
    row: int | None
    step: int
    cause: str
    changes: Changes
    lines: list[Line]
    """The step's arithmetic, and then the student's numbers."""

    @property
    def sentence(self) -> str:
        return f"{self.headline} {self.detail}".strip()

    @property
    def options(self) -> list[str]:
        return conventions.options_for(self.changes)


@dataclass(frozen=True, slots=True, kw_only=True)
class Verdict:
    agrees: bool
    sentence: str
    first_difference: int | None = None
    explanations: tuple[Explanation, ...] = ()
    slip: Slip | None = None
    notes: tuple[str, ...] = ()


def check(
    run: Run, answer: Answer, progress: Progress = unwatched, fixed: Collection[str] = ()
) -> Verdict:
    """No explanation changes what `fixed` names."""
    effort, is_table = Effort(progress), answer.readings[0].is_table
    given = Trial(run, effort, kept=not is_table)
    readings = _past_the_start(answer, given)
    stated = [reading for reading in readings if not reading.bias_last]
    if is_table:
        if (fit := best_fit(given, stated)).is_whole:
            return _agreement(given, fit)
    else:
        end = given.go(END)[1]
        if any(reading.matches(0, given.seen(end, reading)) for reading in stated):
            return Verdict(agrees=True, sentence="These agree.")
    search = Search(given, readings, effort, fixed)
    search.run()
    if is_table:
        verdict = _on_table(Find({}, fit, given), search, effort)
        return _on_unknown_start(run, readings, verdict, effort, fixed) or verdict
    return _on_weights(given, stated, search, effort)


def _past_the_start(answer: Answer, given: Trial) -> list[Reading]:
    """A first row with the starting weights may be row 0, or a step that changed nothing."""
    begun = [
        reading.after(1)
        for reading in answer.readings
        if len(reading) > 1 and reading.matches(0, given.seen(given.start, reading))
    ]
    if answer.has_row_zero and not begun:
        raise InputError(
            f"Your table starts from {answer.readings[0].texts[0]}, and this run from "
            f"{_vector(given.start)}. Give your starting weights as Start (--init), bias first."
        )
    if answer.has_row_zero:
        return begun
    return begun + answer.readings if answer.counts_from_zero else answer.readings + begun


def _agreement(given: Trial, fit: Fit) -> Verdict:
    notes = [f"Your {counted(fit.rows, 'row')} match, read as one for each {fit.pace}."]
    if fit.rows == 1:
        notes = [f"Your row matches the first {fit.pace}."]
    given.go(fit.reached)
    if (further := given.go(END, given.timeline.updates + 1)[0]) > fit.reached and (
        (step := given.timeline.last_step()) and step.updated
    ):
        notes.append(f"The run goes on: its next update is at step {further:,}.")
        return Verdict(agrees=True, sentence="These agree so far.", notes=tuple(notes))
    return Verdict(agrees=True, sentence="These agree.", notes=tuple(notes))


def _on_table(given: Find, search: Search, effort: Effort) -> Verdict:
    (suspect, misstep, only_slip), *rivals = suspects(given, search, effort)
    # Some order suits almost any rows, so one slip of a usual kind is the better account.
    is_last = suspect.fit.rows + 1 == len(suspect.fit.reading)
    slipped = misstep.cause and (only_slip or is_last) and not suspect.lists_rows
    finds = [find for find in search.whole if not (find.guessed_order and slipped)]
    explanations = _explanations(given.trial.run, finds)
    if explanations and not (suspect.cost == 0 and misstep.cause and suspect.fit.rows):
        suspect, misstep = given, slips.misstep_in(given.trial, given.fit)
    booked = conventions.as_in_books(given.trial.run, suspect.changes)
    booked = booked | _room_for(misstep.step, suspect.trial, given.trial.run)
    if booked != suspect.changes:
        restated = Trial(changed(given.trial.run, booked), effort)
        suspect = replace(suspect, changes=booked, trial=restated)
        misstep = slips.misstep_in(restated, suspect.fit)
    slip = _slip_in_table(suspect, misstep)
    if explanations:
        notes = _unfinished(given.trial.run, explanations[0], effort)
    else:
        notes = [
            *_other_slip(given.trial.run, misstep, rivals),
            *_left_out(given.trial, search, suspect.fit.reading),
        ]
    if not explanations and not suspect.fit.rows and not misstep.cause:
        notes.insert(0, _NO_FIRST_ROW)
    return Verdict(
        agrees=False,
        sentence=explanations[0].sentence if explanations else slip.sentence,
        first_difference=(given if explanations else suspect).fit.rows + 1,
        explanations=explanations,
        slip=slip,
        notes=tuple(notes),
    )


def _room_for(step: int, trial: Trial, run: Run) -> Changes:
    """The limits to raise, so that the step can be shown."""
    epochs, last = -(-step // trial.timeline.epoch_steps), run.settings.stop_after
    room: Changes = {"epochs": epochs} if epochs > run.settings.epochs else {}
    return room | ({"stop_after": step} if last is not None and last < step else {})


def _on_unknown_start(
    run: Run, readings: list[Reading], verdict: Verdict, effort: Effort, fixed: Collection[str]
) -> Verdict | None:
    """A first row that nothing explains may be a start that the student has not given."""
    slip, first = verdict.slip, readings[0]
    if verdict.explanations or not slip or (slip.row or 0) > 2 or len(first) < 3:
        return None
    if (slip.cause and slip.row == 1) or first.lacks_bias or not run.settings.has("init", 2):
        return None
    with suppress(InputError):
        begun = Trial(changed(run, {"init": tuple(first.values[0].tolist())}), effort)
        search = Search(begun, [first.after(1)], effort, [*fixed, "positive"])
        search.run()
        finds = (find for find in search.whole + search.partial if not find.lists_rows)
        rows = max((find.fit.rows for find in finds), default=0)
        # One update would fit by chance.
        if np.diff(first.values[: 1 + rows], axis=0).any(axis=1).sum() > 1:
            sentence = (
                f"Your first row seems to be the starting weights, since the next ones follow "
                f"from it. Give {_vector(begun.start)} as the start (--init)."
            )
            return Verdict(agrees=False, sentence=sentence, first_difference=1)
    return None


def _other_slip(run: Run, chosen: Misstep, rivals: list[Suspect]) -> Iterator[str]:
    """Two rows that treat a tie differently do not say which of them is the slip."""
    for find, misstep, is_only in rivals:
        if is_only and misstep.cause and misstep.step != chosen.step and not find.lists_rows:
            changes = conventions.as_in_books(run, find.changes)
            under = f"if {condition(changes)}" if changes else "with the settings as they are"
            cause = CAUSES[misstep.cause]
            yield f"Or, {under}, step {misstep.step:,} is where they part. {cause}"
            return


def _unfinished(run: Run, explanation: Explanation, effort: Effort) -> list[str]:
    trial = Trial(changed(run, explanation.changes), effort)
    if explanation.changes.keys().isdisjoint(_ENDINGS) or trial.rule.always_moves:
        return []
    trial.go(explanation.step)
    wrong = counted(count := len(trial.timeline.snapshot().wrong_rows), "point")
    return [f"Training is not finished: your last weights get {wrong} wrong."] * bool(count)


def _standing(run: Run, reading: Reading, effort: Effort) -> list[str]:
    """Of weights that no run gives."""
    with suppress(InputError):
        if run.settings.has("init", len(run.data.classes)):
            trial = Trial(changed(run, {"init": tuple(reading.values[0].tolist())}), effort)
            if wrong := len(trial.timeline.snapshot().wrong_rows):
                return [f"Yours get {counted(wrong, 'point')} wrong."]
            return ["Yours do put every point on its own side."]
    return []


def _slip_in_table(find: Find, misstep: Misstep) -> Slip:
    fit, row, trial = find.fit, find.fit.rows + 1, find.trial
    headline = f"Step {misstep.step:,} is where they part."
    details = [CAUSES.get(misstep.cause, "")]
    is_epoch = fit.pace == "epoch" and trial.timeline.epoch_steps > 1
    if fit.parting is None or misstep.step <= fit.reached:
        headline = f"Your row {row:,} is where they part."
        details.append(f"The run has ended by then, at step {fit.reached:,}.")
    elif is_epoch:
        headline = f"Epoch {row:,} is where they part."
    elif row != misstep.step:
        details.insert(0, f"That is row {row:,} of your table.")
    told = {name: value for name, value in find.changes.items() if name not in _ENDINGS}
    if told or fit.reading.bias_last:
        lead = {1: "That is so", 2: "The row before it is right"}
        before = lead.get(row, "The rows before it are right")
        details.append(f"{before} if {condition(told, fit.reading.bias_last)}.")
        details.append(_as_in(conventions.courses(trial.run) if told else []))
    lines = _arithmetic(trial, misstep.step, fit.reading, fit.rows)
    return Slip(
        headline=headline,
        detail=" ".join(filter(None, details)),
        row=row,
        step=misstep.step,
        cause=misstep.cause,
        changes=find.changes,
        lines=lines[-2:] if is_epoch else lines,  # Its last step need not be the one at fault.
    )


def _on_weights(given: Trial, stated: list[Reading], search: Search, effort: Effort) -> Verdict:
    explanations = _explanations(given.run, search.whole)
    end = given.go(END)[1]
    notes = [f"The settings as they are give {_vector(_as_typed(given, end, stated[0]))}."]
    missteps: list[Misstep] = []
    if min((find.cost for find in search.whole), default=2) > 1 and given.settings.keep == "last":
        effort.allow(_MOVES_FOR_SLIPS)
        with suppress(Spent, InputError):
            missteps.extend(slips.missteps_to(given, stated, effort))  # Keeps what came in time.
        effort.allow(np.inf)
    slip = _possible_slip(given, missteps) if missteps else None
    if explanations:
        notes = _unfinished(given.run, explanations[0], effort) + notes
    else:
        notes += _standing(given.run, stated[0], effort)
        notes.append("Final weights cannot show where a slip was. A row for each step can.")
        notes += _left_out(given, search, stated[0])
    return Verdict(
        agrees=False,
        sentence=explanations[0].sentence
        if explanations
        else "These differ, and none of the conventions tried gives your weights.",
        explanations=explanations,
        slip=slip,
        notes=tuple(notes),
    )


def _possible_slip(given: Trial, missteps: list[Misstep]) -> Slip:
    first, others = missteps[0], len(missteps) - 1
    more = f" So would {counted(others, 'other single slip')}." if others else ""
    given.go(first.step)
    step = given.timeline.last_step()
    return Slip(
        headline=f"One slip at step {first.step:,} would give your weights.",
        detail=CAUSES[first.cause] + more,
        row=None,
        step=first.step,
        cause=first.cause,
        changes={},
        lines=step_lines(step, given.run) if step else [],
    )


def _explanations(run: Run, finds: list[Find]) -> tuple[Explanation, ...]:
    def plainness(find: Find) -> tuple[object, ...]:
        stops = not find.changes.keys().isdisjoint(_ENDINGS)
        return (
            find.cost,
            find.fit.reading.rough,
            find.lists_rows,
            stops,
            not conventions.courses(find.trial.run),
        )

    kept: list[Find] = []
    for find in sorted(finds, key=plainness):
        needless = any(
            other.changes.items() <= find.changes.items()
            or (find.lists_rows and other.cost <= find.cost)
            or (find.changes.get("margin") and other.trial.settings.tie_is_mistake)
            for other in kept
        )
        if not needless and (not kept or find.cost <= kept[0].cost):
            kept.append(find)
    told = []
    for find in kept[:_MOST_EXPLANATIONS]:
        booked = conventions.as_in_books(run, find.changes)
        restated = None if booked == find.changes else _explanation(run, find, booked)
        told.append(replace(_explanation(run, find, find.changes), restated=restated))
    return tuple(told)


def _explanation(run: Run, find: Find, changes: Changes) -> Explanation:
    courses = conventions.courses(changed(run, changes)) if changes.keys() - _ENDINGS else []
    # That a table has only the first rows is no convention.
    told = {name: value for name, value in changes.items() if name != "stop_after"}
    told = told if find.fit.reading.is_table and (told or find.fit.reading.bias_last) else changes
    sentence = f"These are right if {condition(told, find.fit.reading.bias_last)}."
    return Explanation(f"{sentence} {_as_in(courses)}".strip(), changes, courses, find.fit.reached)


def _as_in(courses: list[str]) -> str:
    return f"That matches {conventions.course_titles(courses)}." if courses else ""


def _arithmetic(trial: Trial, number: int, reading: Reading, row: int) -> list[Line]:
    right = _as_typed(trial, trial.go(number)[1], reading)
    step = trial.timeline.last_step()
    lines = step_lines(step, trial.run) if step else []
    theirs = Line("You have", reading.texts[row], "wrong")
    return [
        *lines,
        Line("Should be", _vector(right) + ", bias last" * reading.turned, "right"),
        theirs,
    ]


def _as_typed(trial: Trial, numbers: Floats, reading: Reading) -> Floats:
    """In the student's own order."""
    rows = trial.seen(numbers, reading).reshape(shape_of(trial.run))
    if reading.lacks_bias and not trial.settings.bias:
        return rows[:, 1:].ravel()
    return np.roll(rows, -int(reading.turned), axis=1).ravel()


def _vector(numbers: Floats) -> str:
    more = ", …" if len(numbers) > _MOST_SHOWN else ""
    return f"({', '.join(map(show, numbers[:_MOST_SHOWN].tolist()))}{more})"


def _left_out(given: Trial, search: Search, reading: Reading) -> Iterator[str]:
    if reading.lacks_bias and given.settings.bias:
        yield "Your numbers have no bias. If your exercise has one, add it."
    if not given.rule.is_linear:
        yield wanted(given.run)
    if search.untried:
        yield (
            f"To answer quickly, the search left out {counted(search.untried, 'combination')} "
            "of conventions, the least usual ones."
        )
    if reading.is_table and len(given.run.data) > MOST_POINTS_ORDERED:
        yield f"An order of your own is looked for only up to {MOST_POINTS_ORDERED} points."
    if given.rule.has_loss and not reading.is_table:
        yield "For this rule’s final weights, only the usual rates were tried."
