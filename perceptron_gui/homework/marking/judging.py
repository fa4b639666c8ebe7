"""The grade of one answer to one variant. No other conventions than the sheet's are ever tried."""

import re
from dataclasses import replace
from functools import cached_property
from itertools import islice

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.base.errors import InputError, unwatched
from perceptron_gui.explain.step_lines import Line
from perceptron_gui.homework.checker import read_answer
from perceptron_gui.homework.checker.answer.cells import rows_of
from perceptron_gui.homework.checker.answer.readings import Answer, Reading
from perceptron_gui.homework.checker.explanations import arithmetic
from perceptron_gui.homework.checker.fits import best_fit, ends_at
from perceptron_gui.homework.checker.judging import past_the_start
from perceptron_gui.homework.checker.trials import Effort, Trial
from perceptron_gui.homework.checker.values import wording
from perceptron_gui.homework.checker.values.by_hand import SLIPS, Paper, is_hand_work
from perceptron_gui.homework.checker.values.comparing import Marking
from perceptron_gui.homework.checker.values.judging import meant, steps_of_rows, values_in
from perceptron_gui.homework.checker.values.names import Value, ValueNames
from perceptron_gui.homework.marking.judgement import Grade, Judgement, right
from perceptron_gui.homework.marking.separating import judge_line
from perceptron_gui.homework.marking.tables import judge_table, slips_ending_at
from perceptron_gui.homework.worksheets.assignment import Assignment, Variant
from perceptron_gui.homework.worksheets.exercises import SheetKind
from perceptron_gui.homework.worksheets.sheet import DECIMALS, TOLERANCE, TrainingSheet
from perceptron_gui.runs.timeline import END
from perceptron_gui.text.numbers import parse_number

_COUNTS = re.compile(
    r"(?i)[,;.]? *\b(?:(?:with|after|converged after) )?[0-9]+ (?:update|epoch)s?\b\.?"
    r"|[,;.]? *\b(?:number of )?updates *[=:] *[0-9]+\.?"
)
"""What a student adds to final weights from the sheet's other line. It is not marked."""
_FINAL = re.compile(r"(?i)\s*final weights\b.*[0-9]")
_MATCHES = "Right: the weights are the key’s."
_TOO_ROUGH = f"The numbers are close to the key’s, but not to the {DECIMALS} decimals asked for."


def parts_of(text: str) -> list[str]:
    """Part a table from the final weights above or below it, and leave out any count of updates."""
    lines = [line for line in text.splitlines() if _COUNTS.sub("", line).strip()]
    finals = [line for line in lines if _FINAL.match(line)]
    table = [line for line in lines if line not in finals]
    if len(table) < 2 or not finals:
        return ["\n".join(lines) if lines[2:] else _COUNTS.sub("", text)]
    return [_COUNTS.sub("", finals[0]), "\n".join(table)]


class AnswerKey:
    """The key to one variant, which judges any number of answers."""

    def __init__(self, assignment: Assignment, variant: Variant) -> None:
        self._assignment, self._variant, self._run = assignment, variant, variant.run
        self._is_kernel = not variant.run.settings.has("init", len(variant.run.data.classes))

    @cached_property
    def _trial(self) -> Trial:
        return Trial(self._run, Effort(unwatched))

    @cached_property
    def _kept(self) -> Trial:
        is_last = self._run.settings.keep == "last"
        return self._trial if is_last else Trial(self._run, Effort(unwatched), kept=True)

    @cached_property
    def key(self) -> Floats:
        """The numbers that are asked for, or none where many answers are right."""
        if self._assignment.kind is SheetKind.SEPARABLE:
            return np.empty(0)
        if self._is_kernel:
            blanks = TrainingSheet(self._assignment, self._variant).blanks
            return np.array([blank.value for blank in blanks])
        return self._kept.go(END)[1]

    def is_key(self, numbers: Floats) -> bool:
        return len(numbers) == len(self.key) and bool(
            (np.abs(numbers - self.key) <= self._tolerance).all()
        )

    @cached_property
    def _tolerance(self) -> float:
        """How far a right number may be off. It is never enough to hide a layer's update."""
        if self._is_kernel:
            return TOLERANCE
        trial, data = self._trial, self._run.data
        if trial.rule.by_sign and np.allclose(self.key, self.key.round(DECIMALS), 0, 1e-11):
            return 1e-9
        shapes = trial.settings.layer_shapes(len(data.features), len(data.classes))
        ends = np.cumsum([units * width for units, width in shapes])[:-1]
        moves = [layer.max() for layer in np.split(np.abs(self.key - trial.start), ends)]
        return float(max(min([TOLERANCE, *(move / 8 for move in moves if move)]), 1e-12))

    def judge(self, text: str) -> Judgement:
        try:
            if self._assignment.kind is SheetKind.SEPARABLE:
                return judge_line(self._run, text)
            if self._is_kernel:
                return self._score_and_count(text)
            return self._judge_weights(read_answer(text, self._run))
        except InputError as error:
            return Judgement(Grade.UNREADABLE, f"The answer could not be read. {error}")

    def _score_and_count(self, text: str) -> Judgement:
        cells = [cell for row in rows_of(text, ()) for cell in row]
        if cells and re.fullmatch(r"(?:α|alpha|k|count)1?", cells[0].name):
            cells.reverse()
        numbers = np.array([parse_number(figure) for cell in cells for figure in cell.figures])
        if len(numbers) != 2:
            raise InputError("Give two numbers: the score, and then the new count.")
        if self.is_key(numbers):
            return right("Right: the score and the count are the key’s.")
        off = np.abs(numbers - self.key)
        if off[0] <= 0.05 and not off[1]:
            return Judgement(Grade.REVIEW, _TOO_ROUGH)
        slip = f"The {'score' if off[0] > TOLERANCE else 'count'} is not the key’s."
        lines = tuple(arithmetic(self._trial, 1))
        return Judgement(Grade.WRONG, slip, 0.0, 1, slip, lines, final=numbers)

    def _judge_weights(self, answer: Answer) -> Judgement:
        if answer.values:
            end = self._trial.go(END)[0]
            return self._by_values(
                [
                    replace(value, step=value.step or (end if value.place.is_of_a_weight else 1))
                    for value in answer.values
                ]
            )
        readings = answer.readings
        if is_table := readings[0].is_table:
            readings = past_the_start(answer, self._trial) or readings
        readings = [reading for reading in readings if not reading.rough]
        # Where the weights have names, no reading has the bias last.
        is_last = self._run.settings.symbols.bias_last and any(own.bias_last for own in readings)
        own = [each for each in readings if each.lacks_bias or each.bias_last == is_last]
        judgement = self._table(own) if is_table else self._final(own)
        if judgement.grade is not Grade.WRONG and not (is_table and judgement.step == 1):
            return judgement
        if any(self._is_right(reading) for reading in readings if reading not in own):
            here, there = ("last", "first") if is_last else ("first", "last")
            sentence = (
                f"These are the key’s numbers with the bias {there}, but the sheet has it {here}."
            )
            return Judgement(Grade.REVIEW, sentence)
        if self._trial.settings.learns_bias and all(reading.lacks_bias for reading in own):
            raise InputError(f"It has no bias. {self._trial.shape.wanted}")
        return judgement

    def _is_right(self, reading: Reading) -> bool:
        if reading.is_table and self._trial.shape.per_input:
            return best_fit(self._trial, [reading]).is_whole
        return self.is_key(self._with_fixed_biases(reading))

    def _with_fixed_biases(self, reading: Reading) -> Floats:
        numbers, biases = reading.values[-1].copy(), self._trial.shape.biases
        if reading.lacks_bias and not self._trial.settings.learns_bias:
            numbers[biases] = self._trial.start[biases]
        return np.asarray(numbers)

    def _table(self, readings: list[Reading]) -> Judgement:
        trial = self._trial
        if not trial.shape.per_input:
            return self._network_table(readings)
        judgement = judge_table(trial, readings, self._assignment.workload.room)
        if judgement.grade is Grade.RIGHT and trial.settings.keep != "last":
            reason = "The table agrees with the key, but does not say which weights are kept."
            return Judgement(Grade.REVIEW, reason)
        return judgement

    def _network_table(self, readings: list[Reading]) -> Judgement:
        for reading in readings:
            for steps in steps_of_rows(reading, self._trial, []):
                judgement = self._by_values(values_in(reading, self._trial, steps))
                if judgement.grade is Grade.WRONG and len(reading) > 1:
                    # Whether the later rows follow from a network's slip is not worked out.
                    return replace(judgement, grade=Grade.REVIEW, score=None)
                return judgement
        raise InputError("It has more rows than the exercise has steps.")

    def _final(self, readings: list[Reading]) -> Judgement:
        trial, kept = self._trial, self._kept
        for reading in readings:
            if trial.suits(reading) and self._is_right(reading):
                return right(_MATCHES, self.key)
        reading, end = readings[0], trial.go(END)[0]
        numbers, is_last = self._with_fixed_biases(reading), kept is trial
        if trial.rule.has_loss and is_last and is_hand_work(trial, end):
            judgement = self._by_values(values_in(reading, trial, range(end, end + 1)))
            return replace(judgement, weights=numbers, final=numbers)
        if ends_at(kept, reading):
            return Judgement(Grade.REVIEW, _TOO_ROUGH, weights=numbers)
        wrong = Judgement(Grade.WRONG, "These are not the key’s weights.", 0.0)
        wrong = replace(wrong, weights=numbers, final=numbers)
        if not (is_last and trial.shape.per_input):
            return wrong
        found = [*islice(slips_ending_at(trial, numbers, self._assignment.workload.room), 2)]
        # Final weights that several slips would give do not say which was made.
        if len(found) != 1:
            return replace(
                wrong, sentence=wrong.sentence + " A table would show where." * (end > 1)
            )
        [slip] = found
        would = f"One slip at step {slip.number} would give them." * (end > 1)
        return replace(
            wrong,
            sentence=" ".join(filter(None, [wrong.sentence, would, slip.sentence])),
            step=slip.number,
            slip=slip.sentence,
            lines=tuple(arithmetic(trial, slip.number)),
            weights=slip.weights,
        )

    def _by_values(self, values: list[Value]) -> Judgement:
        """Judge the values of steps down a slope, which must include all the last weights."""
        trial, names = self._trial, ValueNames(self._run)
        end, learns_bias = trial.go(END)[0], trial.settings.learns_bias
        paper = Paper.of(trial, max(value.step for value in values))
        given = {value.place: value.number for value in values if value.step == end}
        numbers = np.array(
            [
                given.get(place, np.nan if place.column or learns_bias else start)
                for place, start in zip(names.weights(), trial.start.tolist(), strict=True)
            ]
        )
        is_whole = not np.isnan(numbers).any()
        marking = Marking(paper, meant(values, paper))
        if is_whole and marking.is_near and self.is_key(numbers):
            return right(_MATCHES, self.key)
        if np.array_equal(numbers, trial.start):
            slip = "The weights are left as they were."
            return Judgement(Grade.WRONG, slip, 0.0, 1, slip, tuple(arithmetic(trial, 1)))
        if marking.is_near:
            partial = "The values agree with the key, but some of the new weights are not there."
            return Judgement(Grade.REVIEW, _TOO_ROUGH if is_whole else partial)
        verdict = wording.difference(marking, names, {})
        assert verdict.slip
        sentence = verdict.sentence.replace("Your numbers", "The numbers").replace("your ", "the ")
        if trial.shape.per_input:  # A lone neuron has no name on its sheet.
            sentence = re.sub(r" (?:of|to) [oa]\b", "", sentence)
        if is_whole and self.is_key(numbers):
            return Judgement(Grade.REVIEW, f"The weights are the key’s. {sentence}")
        cause, step = SLIPS.get(verdict.slip.cause, ""), verdict.slip.step
        should_be, has = verdict.slip.lines
        lines = (*arithmetic(trial, step), should_be, Line("Handed in", has.text, "wrong"))
        slip = cause and f"{cause[0].upper() if cause.isascii() else cause[0]}{cause[1:]}."
        return Judgement(Grade.WRONG, sentence, 0.0, step, slip, lines, final=numbers)
