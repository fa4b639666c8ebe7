"""The ways in which a student's text can be read as weights."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from perceptron_gui.base.arrays import Floats, Indices, Mask
from perceptron_gui.base.errors import InputError
from perceptron_gui.homework.checker.cells import Cell, plain_name, rows_of
from perceptron_gui.runs.run import Run
from perceptron_gui.text.names import shortened
from perceptron_gui.text.numbers import NUMBER, counted, parse_number

NOISE = 1e-9
"""Numbers that differ by this share of their size are equal on paper."""

_BIASES = {"b", "bias", "w0", "θ0", "theta0", "a0", "wb", "intercept", "threshold", "offset"}
_WEIGHT = re.compile(r"(?:w|θ|theta|weights?)[0-9]*|a[0-9]+|(?:α|alpha)[0-9]*")
_DECORATION = re.compile(r"\(.*\)|^new|new$|after$|'")
_THRESHOLDS = {"θ", "theta", "threshold"}
_UNCHANGED = re.compile(r'(?i)no (?:change|update)|same|unchanged|[-"]+')
_LABEL = re.compile(
    r"(?:final|my|the|new|answer|weights?|vector|bias|is|are|and|[wbθ][0-9]*|[^\w]|\s)*"
)
"""The words that may stand beside final weights. Any other may be a mistyped number."""
_POINTS = {"point", "sample", "example", "pattern"}
_INPUTS = {"x", "input", "inputs"}
_REMARKS = {"step", "mistake", "conventions"}
_COUNTERS = {"", "#", "step", "epoch", "row", "update", "iteration", "iter", "k", "n", "i", "t"}


@dataclass(frozen=True, eq=False, kw_only=True)
class Reading:
    """A row for each of the student's, with the numbers in the program's order."""

    values: Floats
    slack: Floats
    """How far each may have been rounded."""
    texts: list[str]
    is_table: bool
    points: Mask | None = None
    """For each row, the points that it may be about, if the table tells."""
    turned: bool = False
    """`texts` have the bias last."""
    bias_last: bool = False
    """They do though nothing said so, and it is therefore a convention to report."""
    lacks_bias: bool = False
    rough: bool = False
    """Whole numbers are taken as rounded, which is too little to infer a rate or a stop from."""
    scaled: bool = False
    """The weights are for standardized inputs."""
    threshold: float | None = None
    """A fixed threshold, which the student wrote in the place of the bias."""
    bias_as_threshold: bool = False
    """Nothing but its never changing says that this number is a threshold."""

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def bounds(self) -> tuple[Floats, Floats]:
        largest_so_far = np.maximum.accumulate(np.abs(self.values).max(axis=1))
        reach = self.slack + NOISE * largest_so_far[:, None]
        return self.values - reach, self.values + reach

    @cached_property
    def last_digit(self) -> float:
        """The finest decimal place that was typed, or 0 if the numbers have no decimals."""
        decimals = self.slack[(self.slack > 0) & (self.slack < 0.1)]
        return 2 * float(decimals.min()) if len(decimals) else 0.0

    @cached_property
    def picks(self) -> list[int]:
        """The point that each row is about, or nothing unless every row tells."""
        if self.points is None or (self.points.sum(axis=1) != 1).any():
            return []
        return list(self.points.argmax(axis=1).tolist())

    def matches(self, row: int, weights: Floats, leeway: float = 0.0) -> bool:
        """Tell whether a row is these weights, give or take a share `leeway` of its slack."""
        low, high = self.bounds[0][row], self.bounds[1][row]
        if leeway:
            low, high = low - leeway * self.slack[row], high + leeway * self.slack[row]
        return not np.count_nonzero(~((low <= weights) & (weights <= high)))

    def is_exactly(self, row: int, weights: Floats) -> bool:
        return bool(np.abs(weights - self.values[row]).max() <= NOISE * np.abs(weights).max())

    def may_have_drifted(self, weights: Floats, steps: Indices) -> Mask:
        """Tell for each set of weights whether rounding at so many steps could make it row 0."""
        reach = self.slack[0] + self.last_digit * np.sqrt(steps)[:, None]
        is_near: Mask = (np.abs(weights - self.values[0]) <= reach).all(axis=1)
        if not self.last_digit:
            return np.zeros_like(is_near)
        # Weights with no more decimals than were typed have needed no rounding.
        digits = weights / self.last_digit
        return np.asarray(is_near & (np.abs(digits - digits.round()) > 1e-6).any(axis=1))

    def after(self, rows: int) -> "Reading":
        return self._part(slice(rows, None))

    def first(self, rows: int) -> "Reading":
        return self._part(slice(rows))

    def _part(self, rows: slice) -> "Reading":
        return replace(
            self,
            values=self.values[rows],
            slack=self.slack[rows],
            texts=self.texts[rows],
            points=None if self.points is None else self.points[rows],
        )


@dataclass(frozen=True, slots=True)
class Answer:
    """The likeliest reading comes first."""

    readings: list[Reading]
    has_row_zero: bool = False
    """A first row is marked as the start."""
    counts_from_zero: bool = False


def shape_of(run: Run) -> tuple[int, int]:
    """Of the numbers to check: a row a neuron, or else all of a network's, or a kernel's counts."""
    shapes = run.settings.layer_shapes(len(run.data.features), len(run.data.classes))
    if len(shapes) == 1:
        return shapes[0]
    return 1, sum(rows * width for rows, width in shapes) or len(run.data)


def read_answer(text: str, run: Run, is_table: bool | None = None) -> Answer:
    """Unless `is_table` says, several rows are a table, and the bias may be where the course
    has it.
    """
    if not (rows := _with_repeats_filled(rows_of(text, run.data.features))):
        raise InputError(f"There are no numbers to check. {wanted(run)}")
    for number, row in enumerate(rows, 1):
        if odd := _unread([cell for cell in row if _holds_weights(cell)]):
            where = f" in line {number:,} of the numbers" * (len(rows) > 1)
            raise InputError(f'"{odd}"{where} is not a number. {wanted(run)}')
    picked = [_weights_in(row, run) for row in rows]
    lines, places = [figures for figures, _ in picked], {place for _, place in picked}
    neurons, width = shape_of(run)
    rule = run.settings.rule_for(len(run.data.classes))
    linear = rule.is_linear
    sizes = [neurons * width, neurons * (width - 1)] if linear else [width]
    by_course = is_table is None and run.settings.symbols.bias_last
    is_one_set = not is_table and sum(map(len, lines)) in sizes
    unnamed = [cell for row in rows for cell in row if not cell.name]
    if not is_table and (is_one_set or len(rows) == 1) and (odd := _unread(unnamed)):
        raise InputError(f'"{odd}" is not a number. {wanted(run)}')
    if is_one_set:
        if len(lines) != neurons:  # One set of weights may be spread over several lines.
            whole, place = _weights_in([cell for row in rows for cell in row], run)
            lines, places = [whole], {place}
        lines, rows = [[figure for line in lines for figure in line]], rows[:1]
    elif neurons > 1 and len(lines) % neurons == 0 and len(lines[-1]) < sizes[-1]:
        groups = (lines[at : at + neurons] for at in range(0, len(lines), neurons))
        lines = [[figure for line in group for figure in line[-width:]] for group in groups]
        rows = rows[::neurons]
    is_table = len(lines) > 1 if is_table is None else is_table
    if len(lines) > 1 and not is_table:
        raise InputError(f"These are {len(lines):,} rows of numbers. Give them with --table.")
    if is_table and "init" not in rule.options and len(run.data.classes) > 2:
        raise InputError(
            "For a kernel on several classes, only the end can be checked: give the number of "
            "updates that each point has caused."
        )
    usual = _usual_length(lines, rows, sizes, is_table, run)
    counted_rows = is_table and usual in sizes and _counts_up([line[0] for line in lines])
    usable = [usual] if usual in sizes else sizes[:: 1 if run.settings.bias else -1]
    if counted_rows and usual - 1 in sizes and "first" not in places:
        usable = [usual, usual - 1][:: 1 if run.settings.bias else -1]
    place = places.pop() if len(places) == 1 and linear else "" if linear else "first"
    points = _points_in(rows, run)
    readings = [
        replace(reading, is_table=is_table, points=points)
        for size in usable
        if size <= usual
        for reading in _readings([line[-size:] for line in lines], run, place, by_course)
    ]
    if neurons == 1 and "threshold" in rule.options:
        is_named = any(cell.name in _THRESHOLDS for cell in rows[-1])
        is_bias = not is_named or any(_is_minus_bias(cell.name, run) for cell in rows[-1])
        fixed = [_with_fixed_threshold(each, is_named, is_bias) for each in readings]
        readings += filter(None, fixed)
    if run.settings.standardize and linear:
        readings += [replace(reading, scaled=True) for reading in readings]
    lead = rows[0][0]
    is_counter = lead.name in _COUNTERS and bool(lead.name or usual > max(usable)) and len(rows) > 1
    return Answer(
        readings, is_counter and _is_row_zero(rows), is_counter and lead.figures == ("0",)
    )


def wanted(run: Run) -> str:
    """Which numbers can be checked."""
    (neurons, width), rule = shape_of(run), run.settings.rule_for(len(run.data.classes))
    if "init" not in rule.options:
        return f"For a kernel, give the count α of each of the {width:,} points."
    if not rule.is_linear:
        return (
            f"For this network, give all {width:,} weights: each hidden unit’s, then each "
            "output’s, with the bias first."
        )
    weights = counted(width - 1, "weight")
    each = f", for each of {neurons} classes" if neurons > 1 else ""
    return f"These points need {'the bias and ' * run.settings.bias}{weights}{each}."


def _usual_length(
    lines: list[list[str]], rows: list[list[Cell]], sizes: list[int], is_table: bool, run: Run
) -> int:
    lengths = [len(line) for line in lines]
    usual = max(reversed(lengths), key=np.bincount(lengths).__getitem__)
    for number, (length, row) in enumerate(zip(lengths, rows, strict=True), 1):
        spare = (
            is_table and min(length, usual) >= sizes[0] and (number == 1 or usual > sizes[0] + 1)
        )
        if spare or (length == usual and (length in sizes or (is_table and length > sizes[-1]))):
            continue
        where = f"Line {number:,} of the numbers has" if is_table else "That is"
        cause = f', as "{odd}" is not one' if (odd := _unread(row)) else ""
        if length != usual:
            cause += f", and the others have {usual:,}"
        commas = " With decimal commas, put ; between the numbers." * (length > sizes[0])
        raise InputError(f"{where} {counted(length, 'number')}{cause}. {wanted(run)}{commas}")
    return usual


def _unread(cells: list[Cell]) -> str:
    """Return the first word in these cells that is neither a number nor a label."""
    words = (
        word
        for cell in cells
        if not cell.figures
        for word in re.findall(r"[^\s,;()\[\]]+", cell.text.rpartition("=")[2])
    )
    odd = (word for word in words if not (NUMBER.fullmatch(word) or _LABEL.fullmatch(word.lower())))
    return shortened(next(odd, ""), 20)


def _holds_weights(cell: Cell) -> bool:
    name = _DECORATION.sub("", cell.name)
    return name in _BIASES or bool(_WEIGHT.fullmatch(name))


def _with_repeats_filled(rows: list[list[Cell]]) -> list[list[Cell]]:
    """Copy down the weights that a table marks as unchanged."""
    for above, row in pairwise(rows):
        for place, (earlier, cell) in enumerate(zip(above, row, strict=False)):
            if (
                cell.name == earlier.name
                and _holds_weights(cell)
                and _UNCHANGED.fullmatch(cell.text)
            ):
                row[place] = earlier
    return rows


def _with_fixed_threshold(reading: Reading, is_named: bool, is_bias: bool) -> Reading | None:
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


def _weights_in(row: list[Cell], run: Run) -> tuple[list[str], str]:
    """The numbers that may be weights, and where their names put each neuron's bias, if they do."""
    neurons, width = shape_of(run)
    row = [cell for place, cell in enumerate(row) if not (place and cell.name in _REMARKS)]
    everything = [figure for cell in row for figure in cell.figures]
    if not run.settings.rule_for(len(run.data.classes)).is_linear:
        return everything, ""
    names = _BIASES | {plain_name(run.settings.symbols.weight_names(width - 1)[0])}
    if any(cell.name.startswith("w") for cell in row):
        # Beside weights called w, θ is not one of them, and b7 is the bias after step 7.
        names |= _THRESHOLDS | {cell.name for cell in row if re.fullmatch("b[0-9]+", cell.name)}
    biases: list[str] = []
    weights: list[str] = []
    if neurons == 1 and len({cell.name for cell in row}) == len(row):
        row = _in_numbered_order(row)
    for cell in row:
        if (name := _DECORATION.sub("", cell.name)) in names:
            biases += map(_negated, cell.figures) if _is_minus_bias(name, run) else cell.figures
        elif _WEIGHT.fullmatch(name):
            weights += cell.figures
    # Of weights before and after a step, the later ones count.
    each = width - 1
    if len(biases) >= neurons and len(weights) >= neurons * each:
        slopes = np.reshape(weights[-neurons * each :], (neurons, each))
        return np.column_stack([biases[-neurons:], slopes]).ravel().tolist(), "first"
    if len(biases) == 1 and len(weights) == each:
        return biases + weights, "first"
    return (weights if len(weights) >= each and not biases else everything), ""


def _is_minus_bias(name: str, run: Run) -> bool:
    """A score is w·x less the threshold. Some books write θ for the bias itself."""
    return name == "threshold" and run.settings.bias_input > 0


def _negated(figure: str) -> str:
    return figure[1:] if figure.startswith("-") else f"-{figure.lstrip('+')}"


def _in_numbered_order(row: list[Cell]) -> list[Cell]:
    """Put w2, w1 as w1, w2, after all the cells that have no such name."""

    def number(cell: Cell) -> int:
        found = re.fullmatch("(?:w|θ)([0-9]{1,6})", cell.name)
        return int(found[1]) if found else -1

    is_plain = all(number(cell) >= 0 for cell in row if _WEIGHT.match(cell.name))
    return sorted(row, key=number) if is_plain else row


def _readings(lines: list[list[str]], run: Run, place: str, by_course: bool) -> Iterator[Reading]:
    neurons, width = shape_of(run)
    values = np.array([[parse_number(figure) for figure in line] for line in lines])
    if np.abs(values).max() > 1e100:
        raise InputError("Some of the numbers are too large to check. Keep them below 1e100.")
    texts = [f"({', '.join(line)})".replace("-", "−") for line in lines]
    lacks_bias = values.shape[1] < neurons * width

    def arranged(numbers: Floats, last: bool) -> Floats:
        numbers = numbers.reshape(len(lines), neurons, -1)
        if lacks_bias:
            numbers = np.pad(numbers, ((0, 0), (0, 0), (1, 0)))
        return np.roll(numbers, int(last), axis=2).reshape(len(lines), -1)

    ends = [False] if place or lacks_bias else [by_course, not by_course]
    for rough, slack in enumerate(_slacks(lines, values)):
        for last in ends:
            yield Reading(
                values=arranged(values, last),
                slack=arranged(slack, last),
                texts=texts,
                is_table=False,
                turned=last,
                bias_last=last and not by_course,
                lacks_bias=lacks_bias,
                rough=bool(rough),
            )


def _slacks(lines: list[list[str]], values: Floats) -> Iterator[Floats]:
    """Half of the last digit typed. Whole numbers count as rounded only in company that says so."""
    halves = np.array([[_half_digit(figure) for figure in line] for line in lines])
    whole = halves == 0.5
    decimals = halves[(halves > 0) & (halves < 0.5)]
    # Spreadsheets drop zeros: beside 0.25, a 1 stands for 1.00.
    fine = np.where(whole, decimals.min() if len(decimals) else 0.0, halves)
    # Nothing but zeros would match any small weights, and says nothing about them.
    yield fine * values.any()
    sizes = np.abs(values)
    large = sizes >= 10 if len(decimals) else (sizes >= 2) & (sizes.max(axis=1)[:, None] >= 5)
    large |= not len(decimals) and sizes.max(axis=1)[:, None] >= 10
    if (whole & large).any():
        yield np.where(whole & large, 0.499, fine)


def _half_digit(figure: str) -> float:
    digits, _, exponent = figure.lower().partition("e")
    if "/" in figure:
        return 0.0
    return float(0.5 * 10.0 ** min(float(exponent or 0) - len(digits.partition(".")[2]), 99))


def _counts_up(figures: list[str]) -> bool:
    return any(figures == [*map(str, range(first, first + len(figures)))] for first in (0, 1))


def _is_row_zero(rows: list[list[Cell]]) -> bool:
    lead = rows[0][0]
    if re.match("start|init", lead.text.lower()):
        return True
    # A table may also count its steps from 0, and then the first row is as full as the second.
    filled = [sum(bool(cell.figures) for cell in row) for row in rows[:2]]
    return lead.figures == ("0",) and filled[0] < filled[1]


def _points_in(rows: list[list[Cell]], run: Run) -> Mask | None:
    """By their coordinates, or by their numbers."""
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
