"""An exercise that is checked a row at a time, and never shows a row before it is earned."""

from dataclasses import dataclass

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.base.errors import InputError, unwatched
from perceptron_gui.explain.step_table import Cell
from perceptron_gui.homework.checker.slips import wrong_steps
from perceptron_gui.homework.checker.trials import Effort, Trial
from perceptron_gui.homework.worksheets.assignment import Assignment
from perceptron_gui.homework.worksheets.exercises import SheetRequest, by_hand
from perceptron_gui.homework.worksheets.sheet import TrainingSheet
from perceptron_gui.learning.presets import settings_for
from perceptron_gui.text.numbers import counted, parse_number

_NOT_SAID = "Classes", "Hand in"


@dataclass(frozen=True, slots=True)
class RowCheck:
    """Whether each cell is right, or None if it is not judged yet; and a hint with no answer."""

    cells: tuple[bool | None, ...]
    hint: str = ""


class Practice:
    """The student types each step's score, if it has one, and the weights that follow."""

    def __init__(self, course: str, seed: int) -> None:
        settings = settings_for(course, **by_hand(course, None, is_made_up=True))
        request = SheetRequest(settings, seed, points=4, updates=(3, 5), is_equal=False)
        assignment = Assignment.made_up(request).given_to([], 1)
        self.sheet = sheet = TrainingSheet(assignment, assignment.variants[0])
        self._trial = Trial(sheet.run, Effort(unwatched))
        header, score = sheet.header, sheet.table.score_name
        self.weight_names = [blank.name for blank in sheet.blanks]
        self.asked = [score] * (score in header) + self.weight_names
        self.given = [name for name in header if name in ("epoch", *sheet.point_header)]
        self.statement = {t: text for t, text in sheet.statement.items() if t not in _NOT_SAID}
        if sheet.order_by_step:
            self.statement["Order"] = "Each row says which point it takes."
        self.step = 1
        """The step that is to be typed next."""
        self.slips = 0
        self._faulted = 0

    @property
    def is_done(self) -> bool:
        """Whether no row is left. A last search that finds no mistake has none."""
        return self.step >= len(self.sheet.worked) or "" in self.row(self.step, self.asked)

    @property
    def ending(self) -> str:
        tries = f"{counted(self.slips, 'row')} took another try." if self.slips else "No slips."
        return f"Done: {self.sheet.answer} {tries}"

    def row(self, step: int, names: list[str]) -> list[Cell]:
        cells = dict(zip(self.sheet.header, self.sheet.worked[step].cells, strict=True))
        return [cells[name] for name in names]

    def weights(self) -> Floats:
        """Return the weights that the student has reached, with the bias first."""
        return self._trial.go(self.step - 1)[1][None]

    def check(self, texts: list[str]) -> RowCheck:
        """Judge the cells that are filled in. If the whole row is right, go on to the next.

        The weights are judged together, so that they cannot be guessed one at a time.
        """
        try:
            typed = [parse_number(text) if text.strip() else None for text in texts]
        except InputError as error:
            return RowCheck((None,) * len(texts), str(error))
        cells = [
            None if own is None else bool(np.isclose(own, float(due), 1e-9, 1e-9))
            for own, due in zip(typed, self.row(self.step, self.asked), strict=True)
        ]
        first = len(self.asked) - len(self.weight_names)
        if None in cells[first:]:
            cells[first:] = [None] * len(self.weight_names)
        if all(cells):
            self.step += 1
        if False not in cells:
            return RowCheck(tuple(cells))
        self.slips, self._faulted = self.slips + (self._faulted != self.step), self.step
        if False in cells[:first]:
            hint = "The score is not right. Use the weights of the row above, with the bias."
            return RowCheck((False, *[None] * len(self.weight_names)), hint)
        return RowCheck(
            (*cells[:first], *[False] * len(self.weight_names)), self._hint(typed[first:])
        )

    def _hint(self, typed: list[float | None]) -> str:
        for slip in wrong_steps(self._trial, self.step):
            if np.allclose(
                self.sheet.table.arranged(slip.weights.tolist()), np.array(typed, float)
            ):
                return slip.sentence
        return "These are not the new weights. See what Rule and Guess say about this step."
