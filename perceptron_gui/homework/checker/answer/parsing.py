"""This module turns the rows of a student's text into readings."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.base.errors import InputError
from perceptron_gui.homework.checker.answer import columns
from perceptron_gui.homework.checker.answer.cells import Cell, rows_of, slacks_of
from perceptron_gui.homework.checker.answer.named import named_values
from perceptron_gui.homework.checker.answer.readings import Answer, AnswerShape, Reading
from perceptron_gui.runs.run import Run
from perceptron_gui.text.names import shortened
from perceptron_gui.text.numbers import NUMBER, counted, parse_number

_LABEL = re.compile(
    r"(?:final|my|the|new|answer|weights?|vector|bias|is|are|and|[wbθ][0-9]*|[^\w]|\s)*"
)
"""The words that may stand beside final weights. Any other may be a mistyped number."""
_OF_A_UNIT = re.compile("[wθa][0-9]+of")
"""A heading of a network's step table, which has the bias where the course does."""
_COUNTERS = {"", "#", "step", "epoch", "row", "update", "iteration", "iter", "k", "n", "i", "t"}


def read_answer(text: str, run: Run, is_table: bool | None = None) -> Answer:
    """Parse the student's weights or named values, in every way that they may be meant.

    If `is_table` is None, several rows are a table, and the bias is where the course puts it.
    """
    if not run.settings.rule_for(len(run.data.classes)).is_linear:
        values = named_values(text, run)
        return Answer([], values=values) if values else _weights(text, run, is_table)
    # A neuron's weights have names too, and so may the cells of its table.
    try:
        values = named_values(text, run)
    except InputError as unnamed:
        with suppress(InputError):
            return _weights(text, run, is_table)
        raise unnamed
    if all(value.place.kind == "weight" for value in values):
        try:
            return _weights(text, run, is_table)
        except InputError:
            if not values:
                raise
    return Answer([], values=values)


def _weights(text: str, run: Run, is_table: bool | None) -> Answer:
    shape, rule = AnswerShape(run), run.settings.rule_for(len(run.data.classes))
    if reason := run.settings.why_untrainable:
        raise InputError(f"{reason} Give sums or outputs by name, such as h1 = 1.")
    rows, lines, named = _sets_of_weights(_rows_in(text, run, shape), run, shape, is_table)
    is_own_table = any(_OF_A_UNIT.match(cell.name) for cell in rows[-1])
    bias_last = (is_table is None or is_own_table) and run.settings.symbols.bias_last
    is_table = len(lines) > 1 if is_table is None else is_table
    if len(lines) > 1 and not is_table:
        raise InputError(f"These are {len(lines):,} rows of numbers. Give them with --table.")
    if is_table and "init" not in rule.options and len(run.data.classes) > 2:
        raise InputError(
            "For a kernel on several classes, only the end can be checked: give the number of "
            "updates that each point has caused."
        )
    usual = _usual_length(lines, rows, shape, is_table, run.settings.bias)
    sizes = [usual] if usual in shape.sizes else shape.sizes
    if is_table and {usual, usual - 1} <= {*shape.sizes} and not any(named) and _counts_up(lines):
        sizes = [usual, usual - 1]  # The first number may be a bias, or the number of the row.
    ends = [False] if all(named) or not shape.biases else [bias_last, not bias_last]
    points = columns.points_in(rows, run)
    readings = [
        replace(reading, is_table=is_table, points=points)
        for size in sizes[:: 1 if run.settings.bias else -1]
        if size <= min(map(len, lines))
        for reading in _readings([line[-size:] for line in lines], shape, ends)
    ]
    if shape.neurons == 1 and run.settings.has("threshold", len(run.data.classes)):
        is_named = any(cell.name in columns.THRESHOLDS for cell in rows[-1])
        is_bias = not is_named or any(columns.is_minus_bias(cell.name, run) for cell in rows[-1])
        readings += filter(None, [_as_threshold(each, is_named, is_bias) for each in readings])
    if run.settings.standardize and shape.per_input:
        readings += [replace(reading, scaled=True) for reading in readings]
    lead = rows[0][0]
    is_counter = lead.name in _COUNTERS and bool(lead.name or usual > max(sizes)) and len(rows) > 1
    return Answer(
        readings, is_counter and _is_row_zero(rows), is_counter and lead.figures == ("0",)
    )


def _rows_in(text: str, run: Run, shape: AnswerShape) -> list[list[Cell]]:
    """Split the text into rows of cells, and refuse it if a weight is not a number."""
    if not (rows := columns.with_repeats_filled(rows_of(text, run.data.features))):
        raise InputError(f"There are no numbers to check. {shape.wanted}")
    for number, row in enumerate(rows, 1):
        if odd := _stray_word([cell for cell in row if columns.holds_weights(cell)]):
            where = f" in line {number:,} of the numbers" * (len(rows) > 1)
            raise InputError(f'"{odd}"{where} is not a number. {shape.wanted}')
    return rows


def _sets_of_weights(
    rows: list[list[Cell]], run: Run, shape: AnswerShape, is_table: bool | None
) -> tuple[list[list[Cell]], list[list[str]], list[bool]]:
    """Gather the rows into whole sets of weights, since one set may take several rows.

    Return each set's first row, each set's numbers, and whether each row named its bias.
    """
    picked = [columns.weights_in(row, run, shape) for row in rows]
    lines, named = [figures for figures, _ in picked], [is_named for _, is_named in picked]
    cells, neurons = [cell for row in rows for cell in row], shape.neurons
    is_one_set = not is_table and sum(map(len, lines)) in shape.sizes
    unnamed = [cell for cell in cells if not cell.name]
    if not is_table and (is_one_set or len(rows) == 1) and (odd := _stray_word(unnamed)):
        raise InputError(f'"{odd}" is not a number. {shape.wanted}')
    if is_one_set and len(lines) != neurons:
        figures, is_named = columns.weights_in(cells, run, shape)
        return rows[:1], [figures], [is_named]
    if is_one_set:
        return rows[:1], [[figure for line in lines for figure in line]], named
    if neurons > 1 and len(lines) % neurons == 0 and len(lines[-1]) < shape.sizes[-1]:
        groups = (lines[at : at + neurons] for at in range(0, len(lines), neurons))
        lines = [[figure for line in group for figure in line[-shape.width :]] for group in groups]
        rows = rows[::neurons]
    return rows, lines, named


def _usual_length(
    lines: list[list[str]],
    rows: list[list[Cell]],
    shape: AnswerShape,
    is_table: bool,
    has_bias: bool,
) -> int:
    """Return how many numbers most lines have, and refuse a line that cannot hold the weights."""
    lengths, sizes = [len(line) for line in lines], shape.sizes
    fewest = sizes[0] if has_bias or shape.per_input else sizes[-1]
    usual = max(reversed(lengths), key=np.bincount(lengths).__getitem__)
    for number, (length, row) in enumerate(zip(lengths, rows, strict=True), 1):
        spare = is_table and min(length, usual) >= fewest and (number == 1 or usual > fewest + 1)
        if spare or (length == usual and (length in sizes or (is_table and length > sizes[-1]))):
            continue
        where = f"Line {number:,} of the numbers has" if is_table else "That is"
        cause = f', as "{odd}" is not one' if (odd := _stray_word(row)) else ""
        if length != usual:
            cause += f", and the others have {usual:,}"
        commas = " With decimal commas, put ; between the numbers." * (length > sizes[0])
        raise InputError(f"{where} {counted(length, 'number')}{cause}. {shape.wanted}{commas}")
    return usual


def _stray_word(cells: list[Cell]) -> str:
    """Return the first word in these cells that is neither a number nor a label."""
    words = (
        word
        for cell in cells
        if not cell.figures
        for word in re.findall(r"[^\s,;()\[\]]+", cell.text.rpartition("=")[2])
    )
    odd = (word for word in words if not (NUMBER.fullmatch(word) or _LABEL.fullmatch(word.lower())))
    return shortened(next(odd, ""), 20)


def _as_threshold(reading: Reading, is_named: bool, is_bias: bool) -> Reading | None:
    """Read a first number that never changes as a threshold: −θ if it `is_bias`, and else θ."""
    biases = reading.values[:, 0]
    if not biases[0] or (biases != biases[0]).any() or reading.rough:
        return None
    weights_only = np.arange(reading.values.shape[1]) > 0
    return replace(
        reading,
        values=reading.values * weights_only,
        slack=reading.slack * weights_only,
        lacks_bias=True,
        bias_as_threshold=not is_named,
        threshold=float(-biases[0] if is_bias else biases[0]),
    )


def _readings(lines: list[list[str]], shape: AnswerShape, ends: list[bool]) -> Iterator[Reading]:
    """Read the lines with each rounding. `ends` says in turn whether the bias is last."""
    values = np.array([[parse_number(figure) for figure in line] for line in lines])
    texts = [f"({', '.join(line)})".replace("-", "−") for line in lines]
    lacks_bias = values.shape[1] < shape.sizes[0]

    def arranged(numbers: Floats, last: bool) -> Floats:
        whole = np.zeros((len(lines), shape.sizes[0]))
        whole[:, shape.places(not lacks_bias, last)] = numbers
        return whole

    for rough, slack in enumerate(slacks_of(lines, values)):
        for last in [False] if lacks_bias else ends:
            yield Reading(
                values=arranged(values, last),
                slack=arranged(slack, last),
                texts=texts,
                bias_last=last,
                assumes_bias_last=last and not ends[0],
                lacks_bias=lacks_bias,
                rough=bool(rough),
            )


def _counts_up(lines: list[list[str]]) -> bool:
    figures = [line[0] for line in lines]
    return any(figures == [*map(str, range(first, first + len(figures)))] for first in (0, 1))


def _is_row_zero(rows: list[list[Cell]]) -> bool:
    lead = rows[0][0]
    if re.match("start|init", lead.text.lower()):
        return True
    # A table may also count its steps from 0, and then the first row is as full as the second.
    filled = [sum(bool(cell.figures) for cell in row) for row in rows[:2]]
    return lead.figures == ("0",) and filled[0] < filled[1]
