"""The score of a table of weights, which may have a slip that was carried on correctly."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.explain.step_lines import Line
from perceptron_gui.homework.checker.answer.readings import Reading
from perceptron_gui.homework.checker.conventions import vector
from perceptron_gui.homework.checker.explanations import arithmetic
from perceptron_gui.homework.checker.fits import RowFit, best_fit
from perceptron_gui.homework.checker.slips import WrongStep, wrong_step_in, wrong_steps
from perceptron_gui.homework.checker.trials import Moment, Pace, Trial
from perceptron_gui.homework.marking.judgement import BEGUN, ONE_SLIP, Grade, Judgement, right
from perceptron_gui.homework.worksheets.paper import ROOMS
from perceptron_gui.runs.timeline import END
from perceptron_gui.text.numbers import counted

_PACES: tuple[Pace, ...] = "step", "update", "epoch"
_MISCALCULATED = "One weight is miscalculated."
_MISCOPIED = "One weight is miscopied."
_MOST_STEPS = 4 * ROOMS[-1]


def judge_table(trial: Trial, readings: list[Reading], room: int) -> Judgement:
    """Judge the rows that follow the start. `room` is how many steps the sheet has rows for."""
    end, key = trial.go(END)
    wanted, best = trial.timeline.updates, best_fit(trial, readings)
    trial.go(best.reached)
    done, last = trial.timeline.updates, best.reading.values[-1]
    if best.is_whole and done == wanted:
        return right(f"Right: {_rows(len(best.reading))} the key.", last)
    credit = round(BEGUN * done / max(wanted, 1), 3)
    grade, so_far = (
        Grade.PARTIAL if credit else Grade.WRONG,
        f"{done} of {counted(wanted, 'update')}",
    )
    if best.is_whole:
        sentence = f"Right as far as it goes, but it stops after {so_far}."
        return Judgement(grade, sentence, credit, best.reached, "The table stops early.", (), last)
    fits = sorted(
        (best_fit(trial, [reading], (pace,)) for reading in readings for pace in _PACES),
        key=lambda fit: (fit.pace == "epoch", fit.rank),
    )
    # With one update in all, a slip in it leaves nothing that was done correctly.
    for fit in fits if wanted > 1 else ():
        if found := _single_slip(trial, fit, room):
            slip, is_finished = found
            lead = f"Step {slip.number} has a slip. {slip.sentence}"
            if not is_finished:
                sentence = f"{lead} The table then stops early. Before the slip, it has {so_far}."
                return _at_slip(Judgement(grade, sentence, credit), trial, fit, slip)
            sentence = f"{lead} Every other row is worked correctly."
            return _at_slip(Judgement(Grade.PARTIAL, sentence, ONE_SLIP), trial, fit, slip)
    if trial.shows(key, best.reading, len(best.reading) - 1):
        sentence = f"The last row is the key’s, but row {best.rows + 1} does not lead there."
        return Judgement(
            Grade.REVIEW, sentence, step=min(best.differs_at or end, end), weights=last
        )
    slip = wrong_step_in(trial, best)
    if best.differs_at is None or slip.number <= best.reached:
        sentence = f"Row {best.rows + 1} changes the weights after training has ended."
        return Judgement(grade, sentence, credit, end, weights=last, final=last)
    where = f"Epoch {best.rows + 1}" if best.pace == "epoch" else f"Step {slip.number}"
    parts = [
        f"{where} is the first that differs from the key.",
        slip.sentence,
        "No single usual slip accounts for the table.",
        f"Before that, it has {so_far}." * bool(done),
    ]
    return _at_slip(Judgement(grade, " ".join(filter(None, parts)), credit), trial, best, slip)


def _rows(count: int) -> str:
    return "the row agrees with" if count == 1 else f"all {count} rows agree with"


def _as_on_the_sheet(trial: Trial, weights: Floats) -> str:
    rows, settings = weights.reshape(trial.shape.neurons, -1).tolist(), trial.settings
    return vector([w for row in rows for w in settings.symbols.arranged(row, settings.bias)])


def _at_slip(judgement: Judgement, trial: Trial, fit: RowFit, slip: WrongStep) -> Judgement:
    reading, lines = fit.reading, arithmetic(trial, slip.number)
    lines.append(Line("Should be", _as_on_the_sheet(trial, trial.go(slip.number)[1]), "right"))
    if fit.pace == "epoch" and not slip.sentence:
        del lines[:-1]  # An epoch's last step need not be the one at fault.
    if reading.matches(fit.rows, slip.weights):
        lines.append(Line("Handed in", _as_on_the_sheet(trial, slip.weights), "wrong"))
    return replace(
        judgement,
        step=slip.number,
        slip=slip.sentence,
        lines=tuple(lines),
        weights=slip.weights,
        final=reading.values[-1],
    )


def _single_slip(trial: Trial, fit: RowFit, room: int) -> tuple[WrongStep, bool] | None:
    """Find a slip from which all the later rows follow, and tell whether they reach the end."""
    reading, row, last = fit.reading, fit.rows, fit.differs_at
    if last is None or (fit.pace == "epoch" and len(reading) * trial.timeline.epoch_steps > room):
        return None
    due = trial.go(last)[1]
    slips = [each for n in range(fit.reached + 1, last + 1) for each in wrong_steps(trial, n)]
    # Any other change could leap to weights that need no more work.
    is_off_once = (
        np.count_nonzero(np.abs(due - reading.values[row]) > reading.slack[row] + 1e-9) == 1
    )
    if is_off_once and fit.pace != "epoch" and last > fit.reached:
        slips.append(WrongStep(last, "arithmetic", reading.values[row], _MISCALCULATED))
        slips.append(WrongStep(last, "copy", due, _MISCOPIED))
    for slip in slips:
        has_a_row = fit.pace == "step" or (fit.pace == "update" and slip.cause != "missed-update")
        if has_a_row and slip.cause != "copy" and not reading.matches(row, slip.weights):
            continue
        if fit.pace == "step" and slip.number != last:
            continue
        rows = _rows_after(trial, slip, fit.pace)
        own = [weights for _, weights in islice(rows, len(reading) - row)] or [slip.weights]
        # A student may go on past the end, and rounds what is carried from row to row.
        own += own[-1:] * (len(reading) - row - len(own))
        checked = range(slip.cause == "copy", len(own))
        if all(reading.matches(row + n, own[n], leeway=2) for n in checked):
            is_finished = all(np.array_equal(w, own[-1]) for step, w in rows if step <= room)
            if slip.cause == "copy":
                slip = replace(slip, weights=reading.values[row])
            return slip, is_finished
    return None


def _rows_after(trial: Trial, slip: WrongStep, pace: Pace) -> Iterator[Moment]:
    """Yield the rows from the slip on, until the student would see an epoch without a change."""
    size, settings = trial.timeline.epoch_steps, trial.settings
    stops_when_clean = not (trial.rule.moves_when_right or settings.all_epochs)
    trial.go((slip.number - 1) // size * size)
    updates, before = trial.timeline.updates, trial.go(slip.number - 1)[1]
    has_moved, weights = trial.timeline.updates > updates, slip.weights
    trial.go(slip.number)
    onward = trial.timeline.branch(weights)
    for step in range(slip.number, _MOST_STEPS):
        onward.seek(step)
        if onward.step < step or (start := onward.moving_model().start) is None:
            return
        moves, before = not np.array_equal(start, before), start
        has_moved |= moves
        if {"step": True, "update": moves, "epoch": step % size == 0}[pace]:
            yield step, start
        if step % size == 0:
            if stops_when_clean and not has_moved:
                return
            has_moved = False


def slips_ending_at(trial: Trial, weights: Floats, room: int) -> Iterator[WrongStep]:
    """Yield each usual slip after which the run would end at these weights, within the sheet."""
    for number in range(1, trial.go(END)[0] + 1):
        for slip in wrong_steps(trial, number):
            # Somebody who misses an epoch's only update takes that epoch for the last.
            if slip.cause == "missed-update" and np.allclose(slip.weights, weights, 1e-9, 1e-9):
                yield slip
                continue
            (onward := trial.timeline.branch(slip.weights)).seek(room)
            ends = onward.moving_model().start if onward.step == onward.length else None
            if ends is not None and np.allclose(ends, weights, 1e-9, 1e-9):
                yield slip
