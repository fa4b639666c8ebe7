"""What a worksheet and its key say."""

import math
from dataclasses import replace
from fractions import Fraction
from itertools import count
from typing import NamedTuple

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.explain.equation import weights_text
from perceptron_gui.explain.kinds import table_for
from perceptron_gui.explain.statement import Statement
from perceptron_gui.explain.step_table import Cell, Row, rows
from perceptron_gui.homework.worksheets import lines
from perceptron_gui.homework.worksheets.assignment import Assignment, Variant
from perceptron_gui.homework.worksheets.exercises import SheetKind
from perceptron_gui.homework.worksheets.forms import Form, NetworkForms
from perceptron_gui.learning.loop.schedules import SHUFFLES
from perceptron_gui.learning.loop.shuffle import draw
from perceptron_gui.learning.settings import Settings
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.timeline import Timeline
from perceptron_gui.text.names import joined
from perceptron_gui.text.numbers import counted, show

DECIMALS = 4
"""How many decimals a sheet asks for, where the numbers do not come out even."""
TOLERANCE = 2 * 10.0**-DECIMALS
"""How far such a number may be from the key's, after rounding on the way."""

_SHUFFLED = "Take the points in the order that the table gives. An epoch has each point once."
_DRAWN = (
    "At each step, list the points that are mistakes, from the top. If there are m, multiply the "
    "step’s r by m, round down and add 1: take the mistake that has that place among "
    "them. Each step counts as an epoch."
)
_MOST_NAMED = 9


class Blank(NamedTuple):
    """One of the numbers that a student hands in."""

    name: str
    value: float

    @property
    def is_even(self) -> bool:
        """Whether it needs no rounding."""
        return math.isclose(self.value, round(self.value, DECIMALS), abs_tol=1e-11)


class Sheet:
    """One exercise on paper. The student gets the `blank` rows, and the key the `worked` ones."""

    task: str
    statement: Statement
    answer: str
    boundary: Floats | None = None
    """The weights whose boundary the key draws, as they were learnt."""

    def __init__(self, assignment: Assignment, variant: Variant) -> None:
        self.assignment, self.variant, self.run = assignment, variant, variant.run
        request, data = assignment.request, variant.run.data
        self.reach = request.reach if request else None
        self.is_numbered = bool(request or assignment.variants[1:])
        self.has_grid = True
        self.table = table = table_for(variant.run)
        features = map(table.symbols.feature, data.features)
        self.point_header = ["point", *features, *table.truth_names()]
        truths: list[list[Cell]] = [[table.truth(label)] for label in data.labels.tolist()]
        truths = data.targets.values.tolist() if data.targets else truths
        listed = zip(self.run.row_numbers.tolist(), data.points.tolist(), truths, strict=True)
        self.points: list[list[Cell]] = [[row, *point, *truth] for row, point, truth in listed]
        self.answer_lines: list[str] = []
        """The captions of the lines on which the student writes the result."""
        self.header: list[str] = []
        self.blank: list[Row] = []
        self.worked: list[Row] = []
        self.marks_mistakes = False
        """Whether the table needs a column for them. A batch has one that counts them."""
        self.start: Form | None = None
        self.forms: list[Form] = []
        """A network has a form for its `start` and one for each step, in place of the rows."""


class TrainingSheet(Sheet):
    """An exercise to train by hand, for one step or to the end."""

    def __init__(self, assignment: Assignment, variant: Variant) -> None:
        super().__init__(assignment, variant)
        run, table, timeline = self.run, self.table, Timeline(self.run, may_compile=False)
        settings, data, room = timeline.settings, run.data, assignment.workload.room
        self.worked = list(rows(table, timeline, 0, room))
        self.end = end = timeline.snapshot()
        # The table may end at the stated limits, since the student knows those too.
        room = min(room, settings.epoch_limit * timeline.epoch_steps, settings.stop_after or room)
        self.statement, rule = table.statement, settings.named_rule
        self._rule_the_table(settings, room)
        if not (table.names_classes or table.is_numeric):
            truth = settings.symbols.truth
            self.statement["Classes"] = f"Each point’s truth {truth} is in the list below."
        is_one_step = assignment.kind is SheetKind.ONE_STEP
        is_flat = len(data.features) == 2 and not data.targets and rule.is_linear
        self.has_grid = is_flat and not is_one_step
        self.boundary = end.kept.learnt[0] if self.has_grid else None
        self.marks_mistakes = not (settings.takes_batches or data.targets)
        self.task, result = _task(settings, self.has_grid), weights_text(end.kept)
        what = f"The {'new' if is_one_step else 'final'} weights"
        if "hidden" in rule.options:
            network, steps = NetworkForms(run), [*timeline.steps(1, room)]
            self.task, self.statement = network.task, network.completed(self.statement)
            self.start, self.forms = network.start(steps[0]), [*map(network.step, steps)]
            result = network.weights_text(end.kept.learnt)
            self.blanks = [*map(Blank._make, network.named_weights(end.kept.learnt))]
        elif rule.is_linear:
            self.blanks = self._last_columns(end.kept.learnt[0])
            self._define_the_loss(settings)
        else:  # One count alone could be guessed, so the score is asked for too.
            cells = dict(zip(self.header, self.worked[1].cells, strict=True))
            score, count = cells[table.score_name], self.header[-len(data)]
            self.blanks = [
                Blank(settings.symbols.score, float(score)),
                Blank(count, float(cells[count])),
            ]
            what = "Point 1’s score and its new count"
            result = ", ".join(f"{name} = {show(value)}" for name, value in self.blanks)
        self.answer = f"{result}. {end.ending}, with {counted(end.updates, 'update')}."
        if is_one_step:
            self._keep_to_one_step(settings)
            self.answer = f"{result}."
        self._ask_for(what, settings, is_one_step)

    def _rule_the_table(self, settings: Settings, room: int) -> None:
        self.header, given = self.table.header, _given_cells(self.run, settings, room)
        gaps = [""] * (len(self.header) - len(given[0]))
        self.blank = [self.worked[0]]
        self.blank += [Row(step, [*own, *gaps], False) for step, own in enumerate(given, 1)]
        self.order_by_step: list[str] = [str(own[-1]) for own in given if own]
        """What the blank table says of each step's point, if a student cannot work that out."""
        if given[0]:
            self.statement["Order"] = _SHUFFLED
        elif settings.order == "random-mistake":
            self.statement["Order"], self.header = _DRAWN, ["r", *self.header]
            self.order_by_step = [_draw(settings.seed, n, len(self.run.data)) for n in range(room)]
            draws = ["", *self.order_by_step]
            self.blank, self.worked = (
                [row._replace(cells=[draws[row.number], *row.cells]) for row in each]
                for each in (self.blank, self.worked)
            )

    def _define_the_loss(self, settings: Settings) -> None:
        is_sigmoid, written = settings.named_rule.activation == "sigmoid", settings.symbols.written
        if is_sigmoid:
            self.statement["Rule"] += written(" σ(z) = 1 / (1 + exp(−z)).")
        if "loss" in self.header:
            loss = "(t − σ(z))²" if is_sigmoid else "(t − z)²"
            if not settings.has_squared_loss:
                loss = "−t ln σ(z) − (1 − t) ln(1 − σ(z))"
            summed = ", summed over the neurons" * (not self.table.has_one_neuron)
            self.statement["Loss"] = f"{written(loss)}{summed}, before the update."

    def _last_columns(self, weights: Floats) -> list[Blank]:
        values = [value for row in weights.tolist() for value in self.table.arranged(row)]
        return [*map(Blank, self.header[-len(values) :], values)]

    def _keep_to_one_step(self, settings: Settings) -> None:
        points = "all the points" if settings.takes_batches else "point 1"
        lead = f"Take one step of training by hand, with {points}."
        rest = self.task.partition("For each step, f")[2]
        self.task = f"{lead} F{rest}" if rest else f"{lead} Row 0 is the start: fill in row 1."
        for topic in ("Order", "Stop"):
            del self.statement[topic]

    def _ask_for(self, what: str, settings: Settings, is_one_step: bool) -> None:
        """Say in which order, and to how many digits, the result is handed in."""
        names = [blank.name for blank in self.blanks]
        order = f"({', '.join(names)})"
        if len(names) > _MOST_NAMED:
            order = f"({', '.join(names[: _MOST_NAMED - 2])}, …, {names[-1]})"
        order += ", or your whole table" * (not is_one_step and not self.forms)
        # Every sheet of a set says the same, whether or not its own numbers come out even.
        is_even = settings.named_rule.by_sign and not (
            settings.takes_batches and settings.combine == "mean"
        )
        if not is_even or settings.keep == "averaged" or not settings.named_rule.is_linear:
            order += f". Keep six digits as you work, and round to {DECIMALS} decimals at the end"
        self.statement["Hand in"] = f"{what}, in the order {order}."
        if not self.forms:
            caption = what.removeprefix("The ")
            self.answer_lines = [caption[0].upper() + caption[1:], *["Updates"] * (not is_one_step)]


class LineSheet(Sheet):
    """An exercise to find a line that separates the classes, or to show that there is none."""

    def __init__(self, assignment: Assignment, variant: Variant) -> None:
        super().__init__(assignment, variant)
        data = self.run.data
        first, second, truth = self.point_header[1:]
        self.task = (
            "Plot the points. Find a line that separates the classes, or show that none can."
        )
        self.statement = {
            "A line": f"It has all the points with one {truth} on one side, all the others on the "
            "other side, and no point on the line itself. Any such line is right.",
            "No line": "Then some three or four of the points already cannot be separated: the "
            "segments or the triangle that join the points of each class meet.",
            "Hand in": f"An equation, such as 2{first} − 3{second} + 1 = 0; or the word “none” and "
            "the numbers of those three or four points, such as “none: 1, 2, 4, 5”.",
        }
        self.answer_lines = ["Answer"]
        self.lines = lines.simplest_lines(data)
        """Lines that touch no point, each after its number of wrong points, from the best."""
        wrong, best = self.lines[0]
        self.witness = [row + 1 for row in lines.witness(data)] if wrong else []
        if wrong:
            self.answer = f"None: no line separates points {joined([*map(str, self.witness)])}."
        else:
            self.answer = f"{self.equation(best)}, or any other line that separates the classes."
            self.boundary = np.array([best], float) / (self.run.settings.bias_input, 1, 1)

    def equation(self, line: lines.WholeLine) -> str:
        constant, *slopes = line
        terms = zip([*slopes, constant], [*self.point_header[1:3], ""], strict=True)
        text = " ".join(
            f"{'−' if n < 0 else '+'} {'' if abs(n) == 1 and name else abs(n)}{name}"
            for n, name in terms
            if n
        )
        return f"{text[0].replace('+', '')}{text[2:]} = 0"


def sheet_of(assignment: Assignment, variant: Variant) -> Sheet:
    is_a_line = assignment.kind is SheetKind.SEPARABLE
    return (LineSheet if is_a_line else TrainingSheet)(assignment, variant)


def _task(settings: Settings, has_grid: bool) -> str:
    spare = "" if settings.named_rule.moves_when_right else " You may not need every row."
    drawing = " Then plot the points, and draw the final boundary." if has_grid else ""
    marking = "" if settings.targets else ", and mark each mistake"
    return (
        f"Train by hand, a row for each step{marking}. Score with the weights from "
        f"the row above, and end the row with the new ones.{spare}{drawing}"
    )


def _given_cells(run: Run, settings: Settings, room: int) -> list[list[Cell]]:
    """Fill in each row's epoch and point if they are shuffled, which a student cannot redo."""
    if settings.named_rule.batch or settings.order not in SHUFFLES:
        return [[] for _ in range(room)]
    endless = replace(run, settings=replace(settings, all_epochs=settings.has("all_epochs", 2)))
    return [row.cells[:2] for row in rows(table_for(run), Timeline(endless), 1, room)]


def _draw(seed: int, step: int, points: int) -> str:
    """Return a short decimal r such that, of any m mistakes, the run takes the one at ⌊r m⌋."""
    with np.errstate(over="ignore"):  # Its arithmetic wraps round on purpose.
        taken = {m: int(draw(m, seed, step)) for m in range(1, points + 1)}
    low = max(Fraction(place, m) for m, place in taken.items())
    high = min(Fraction(place + 1, m) for m, place in taken.items())
    digits = next(n for n in count(2) if math.ceil(low * 10**n) < high * 10**n)
    return f"0.{math.ceil(low * 10**digits):0{digits}d}"
