"""What the names of a row's cells say: which hold the weights, and which tell the point."""

import re
from itertools import pairwise

import numpy as np

from perceptron_gui.base.arrays import Mask
from perceptron_gui.homework.checker.answer.cells import Cell, negated, plain_name
from perceptron_gui.homework.checker.answer.readings import AnswerShape
from perceptron_gui.runs.run import Run
from perceptron_gui.text.numbers import parse_number

_BIASES = {"b", "bias", "w0", "θ0", "theta0", "a0", "wb", "intercept", "threshold", "offset"}
_WEIGHT = re.compile(r"(?:w|θ|theta|weights?)[0-9]*|a[0-9]+|(?:α|alpha)[0-9]*")
_DECORATION = re.compile(r"\(.*\)|^new|new$|after$|'")
THRESHOLDS = {"θ", "theta", "threshold"}
_UNCHANGED = re.compile(r'(?i)no (?:change|update)|same|unchanged|[-"]+')
_POINTS = {"point", "sample", "example", "pattern"}
_INPUTS = {"x", "input", "inputs"}
_RATES = {"α", "alpha"}
_REMARKS = {"step", "mistake", "conventions"}


def holds_weights(cell: Cell) -> bool:
    name = _DECORATION.sub("", cell.name)
    return name in _BIASES or bool(_WEIGHT.fullmatch(name))


def with_repeats_filled(rows: list[list[Cell]]) -> list[list[Cell]]:
    """Copy down the weights that a table marks as unchanged or leaves out, but drop unused rows."""

    def is_blank(row: list[Cell]) -> bool:
        weights = [cell.text for cell in row if holds_weights(cell)]
        return bool(weights) and not any(weights)

    while rows and is_blank(rows[-1]) and sum(bool(cell.text) for cell in rows[-1]) == 1:
        rows.pop()
    for above, row in pairwise(rows):
        is_left_out = is_blank(row)
        for place, (earlier, cell) in enumerate(zip(above, row, strict=False)):
            if (
                cell.name == earlier.name
                and holds_weights(cell)
                and (is_left_out or _UNCHANGED.fullmatch(cell.text))
            ):
                row[place] = earlier
    return rows


def weights_in(row: list[Cell], run: Run, shape: AnswerShape) -> tuple[list[str], bool]:
    """Return the numbers that may be weights, and whether their names have put each bias first."""
    neurons, each = shape.neurons, shape.width - 1
    row = [cell for place, cell in enumerate(row) if not (place and cell.name in _REMARKS)]
    everything = [figure for cell in row for figure in cell.figures]
    if not shape.per_input:
        return everything, False
    names = _BIASES | {plain_name(run.settings.symbols.weight_names(each)[0])}
    if any(cell.name.startswith("w") for cell in row):
        # The rate may be restated beside the weights, and so may a threshold beside a bias.
        restated = _RATES | (
            THRESHOLDS if any(cell.name in ("b", "bias") for cell in row) else set()
        )
        row = [cell for cell in row if cell.name not in restated]
        # Beside weights called w, θ is not one of them, and b7 is the bias after step 7.
        names |= THRESHOLDS | {cell.name for cell in row if re.fullmatch("b[0-9]+", cell.name)}
    biases: list[str] = []
    weights: list[str] = []
    if neurons == 1 and len({cell.name for cell in row}) == len(row):
        row = _in_numbered_order(row)
    for cell in row:
        if (name := _DECORATION.sub("", cell.name)) in names:
            biases += map(negated, cell.figures) if is_minus_bias(name, run) else cell.figures
        elif _WEIGHT.fullmatch(name):
            weights += cell.figures
    # A row may have the weights before and after its step. The later ones count.
    if len(biases) >= neurons and len(weights) >= neurons * each:
        slopes = np.reshape(weights[-neurons * each :], (neurons, each))
        return np.column_stack([biases[-neurons:], slopes]).ravel().tolist(), True
    if len(biases) == 1 and len(weights) == each:
        return biases + weights, True
    return (weights if len(weights) >= each and not biases else everything), False


def is_minus_bias(name: str, run: Run) -> bool:
    """Tell whether a number of this name is subtracted. Some books write θ for the bias itself."""
    return name == "threshold" and run.settings.bias_input > 0


def _in_numbered_order(row: list[Cell]) -> list[Cell]:
    """Put w2, w1 as w1, w2, after all the cells that have no such name."""

    def number(cell: Cell) -> int:
        found = re.fullmatch("(?:w|θ)([0-9]{1,6})", cell.name)
        return int(found[1]) if found else -1

    is_plain = all(number(cell) >= 0 for cell in row if _WEIGHT.match(cell.name))
    return sorted(row, key=number) if is_plain else row


def points_in(rows: list[list[Cell]], run: Run) -> Mask | None:
    """Find the points that each row may be about, by their coordinates or by their numbers."""
    features = [plain_name(run.settings.symbols.feature(name)) for name in run.data.features]
    if len(rows) * run.data.points.size > 10_000_000:
        return None
    spellings = [features, *([f"{x}{n + 1}" for n in range(len(features))] for x in "xp")]
    # An input vector may have the bias input at either end.
    leads = {cell.figures[:1] for row in rows for cell in row if cell.name in _INPUTS} - {()}
    unpadded = slice(1, None) if leads in ({("1",)}, {("-1",)}) else slice(-1)
    named = np.ones((len(rows), len(run.data)), np.bool_)
    for place, row in enumerate(rows):
        cells = {cell.name: [*map(parse_number, cell.figures)] for cell in row if cell.name}
        listed = [cells[name] for name in _POINTS & cells.keys()]
        columns = next((names for names in spellings if cells.keys() >= set(names)), [])
        typed = [value for name in columns for value in cells[name]]
        vectors = [cells[name] for name in sorted(_INPUTS & cells.keys())]
        vectors = [each[unpadded] if len(each) > len(features) else each for each in vectors]
        for numbers in (typed, *vectors, *listed):
            if len(numbers) == len(features) and (features[1:] or numbers is typed):
                found = np.isclose(run.data.points, numbers).all(axis=1)
            elif len(numbers) == 1 and numbers in listed:
                found = run.row_numbers == numbers[0]
            else:
                continue
            if (found & named[place]).any():
                named[place] &= found
    return None if named.all() else named
