"""What a worksheet and its key say."""

import math
from dataclasses import replace
from fractions import Fraction
from itertools import count

import numpy as np

from perceptron_gui.base.errors import InputError
from perceptron_gui.data.classes import require_trainable
from perceptron_gui.explain.equation import weights_text
from perceptron_gui.explain.kinds import table_for
from perceptron_gui.explain.step_table import Cell, Row, rows
from perceptron_gui.homework.worksheets.forms import MOST_STEPS, Form, NetworkForms, require_small
from perceptron_gui.learning.loop.schedules import SHUFFLES
from perceptron_gui.learning.loop.shuffle import draw
from perceptron_gui.learning.settings import Settings
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.timeline import Timeline
from perceptron_gui.text.numbers import counted

ROOMS = (25, 70, 115, 160, 205)
"""The steps that a table has room for, on one page to five."""

_MOST_POINTS = 40
_MOST_COLUMNS = 28
_MOST_SHUFFLED = 8
_SHUFFLED = "Take the points in the order that the table gives."
_DRAWN = (
    "At each step, list the points that are mistakes, from the top. If there are m, multiply the "
    "step’s r by m, round down and add 1: take that one of the list."
)


class Sheet:
    """One exercise on paper. The student gets the `blank` rows, and the key the `worked` ones."""

    def __init__(self, run: Run, room: int, number: int | None, reach: int | None) -> None:
        """Work the run. Only a sheet of a set has a `number`, and a `reach` for its grid."""
        table, timeline = table_for(run), Timeline(run)
        worked = list(rows(table, timeline, 0, room))
        end, settings, data = timeline.snapshot(), timeline.settings, run.data
        if end.divergence:
            raise end.divergence.refusal()
        if not worked:
            raise InputError(
                "The run stops at step 0, so there is nothing to work out. Let it go on."
            )
        # The table may end at the stated limits, since the student knows those too.
        room = min(room, settings.epoch_limit * timeline.epoch_steps, settings.stop_after or room)
        header, statement, symbols = table.header, table.statement, settings.symbols
        given = _given_cells(run, settings, room)
        gaps = [""] * (len(header) - len(given[0]))
        blank = [worked[0], *(Row(step, [*own, *gaps], False) for step, own in enumerate(given, 1))]
        if given[0]:
            statement["Order"] = _SHUFFLED
        elif settings.order == "random-mistake":
            statement["Order"], header = _DRAWN, ["r", *header]
            draws = ["", *(_draw(settings.seed, step, len(data)) for step in range(room))]
            blank, worked = (
                [row._replace(cells=[draws[row.number], *row.cells]) for row in each]
                for each in (blank, worked)
            )
        if not (table.names_classes or table.is_numeric):
            statement["Classes"] = f"Each point’s truth {symbols.truth} is in the list below."
        self.run, self.number, self.reach, self.end, self.model = run, number, reach, end, end.kept
        self.has_grid = (
            len(data.features) == 2 and not data.targets and settings.named_rule.is_linear
        )
        self.marks_mistakes = not (settings.takes_batches or data.targets)
        """Whether the table needs a column for them. A batch has one that counts them."""
        self.task, self.statement = _task(settings, self.has_grid), statement
        self.header, self.blank, self.worked = header, blank, worked
        self.point_header = ["point", *map(symbols.feature, data.features), *table.truth_names()]
        truths: list[list[Cell]] = [[table.truth(label)] for label in data.labels.tolist()]
        truths = data.targets.values.tolist() if data.targets else truths
        listed = zip(run.row_numbers.tolist(), data.points.tolist(), truths, strict=True)
        self.points: list[list[Cell]] = [[row, *point, *truth] for row, point, truth in listed]
        self.start: Form | None = None
        self.forms: list[Form] = []
        """A network has a form for its `start` and one for each step, in place of the rows."""
        weights = weights_text(self.model)
        if not settings.named_rule.is_linear:
            network, steps = NetworkForms(run), [*timeline.steps(1, room)]
            self.task, self.statement = network.task, network.completed(statement)
            self.start, self.forms = network.start(steps[0]), [*map(network.step, steps)]
            weights = network.weights_text(self.model.learnt)
        self.answer = f"{weights}. {end.ending}, with {counted(end.updates, 'update')}."


def require_paper_work(settings: Settings) -> None:
    """Refuse settings that cannot be worked by hand. They must name their rule."""
    if "init" not in settings.named_rule.options:
        raise InputError(
            f"A worksheet is for a network, or a rule with one weight for each input. The "
            f"{settings.rule} rule is neither. Choose another rule, or export the step table."
        )
    if settings.standardize:
        raise InputError("Standardized points cannot be worked by hand. Turn Standardize off.")
    if settings.init == "random":
        raise InputError(
            "Random starting weights have too many digits to work with by hand. "
            "Start from zeros, or from weights that you type."
        )


def room_for(steps: int) -> int:
    return next(room for room in ROOMS if steps <= room)


def own_sheet(run: Run) -> Sheet:
    """Make a sheet for the user's own points."""
    require_trainable(run.data)
    require_paper_work(settings := run.settings.for_classes(len(run.data.classes)))
    if len(run.data) > _MOST_POINTS:
        raise InputError(
            f"A worksheet holds {_MOST_POINTS} points at most, and there are {len(run.data):,}. "
            "Use fewer points, or export the step table."
        )
    is_one_table = settings.named_rule.is_linear
    most, usual = (ROOMS[-1], ROOMS[0]) if is_one_table else (MOST_STEPS, 1)
    if not is_one_table:
        require_small(run)
    elif settings.order in SHUFFLES and min(settings.batch_size, len(run.data)) > _MOST_SHUFFLED:
        raise InputError(
            f"A row can list {_MOST_SHUFFLED} shuffled points at most. Use smaller batches, or "
            "take the points in the order given."
        )
    elif (columns := len(table_for(run).header)) > _MOST_COLUMNS:
        raise InputError(
            f"The table would have {columns:,} columns, and a page holds {_MOST_COLUMNS}. "
            "Use fewer features or classes, or export the step table."
        )
    timeline = Timeline(run)
    timeline.seek(most + 1)
    if timeline.step > most:
        epochs = max(1, usual // timeline.epoch_steps)
        raise InputError(
            f"This run takes more than the {most} steps of a worksheet. "
            f"Use fewer points, or limit it to {counted(epochs, 'epoch')}."
        )
    return Sheet(run, room_for(timeline.step), None, None)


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
