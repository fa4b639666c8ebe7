"""The grade of a line that is meant to separate the points, or of the claim that none does."""

import re

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.base.errors import InputError
from perceptron_gui.homework.checker import read_answer
from perceptron_gui.homework.checker.answer.cells import plain_name, plain_text
from perceptron_gui.homework.marking.equations import read_equation
from perceptron_gui.homework.marking.judgement import UNPROVEN, Grade, Judgement, right
from perceptron_gui.homework.worksheets.lines import can_separate
from perceptron_gui.runs.run import Run
from perceptron_gui.text.names import joined

_NONE = re.compile(
    r"\W*(?:(?:it|they|the points|the classes|there) (?:is|are) )?"
    r"(?:none|no(?: such)? lines?(?: exists?)?|no(?! *[^\W\d])|impossible"
    r"|(?:not |non-?|in)(?:linearly[ -])?(?:in)?separable)\b(.*)",
    re.IGNORECASE | re.DOTALL,
)
_A_LIST = re.compile(r"(?i)(?:[\s,;:.()\[\]{}&-]|[0-9]|points?|and)*")
_A_PLACE = re.compile(r"\( *(-?[0-9]+) *[,;] *(-?[0-9]+) *\)")
_EXAMPLE = "Give an equation such as 2x1 − 3x2 + 1 = 0, or “none” and the points that show it."


def judge_line(run: Run, text: str) -> Judgement:
    if denial := _NONE.match(plain_text(text)):
        return _judge_denial(run, denial[1])
    named = re.split(r"[\s,;]+", text.strip())
    lists_points = len({*named} & {*map(str, run.row_numbers)}) == len(named) > 2
    if lists_points and not can_separate(run.data):
        return Judgement(
            Grade.REVIEW, "These numbers could be a line, or points that show there is none."
        )
    candidates = _lines_in(run, text)
    first = _judge_weights(run, candidates[0])
    if first.score or not any(_judge_weights(run, other).score for other in candidates[1:]):
        return first
    return Judgement(
        Grade.REVIEW,
        "These numbers separate the points only with the bias at the other end than the course "
        "writes it. An equation would say which is meant.",
    )


def _judge_denial(run: Run, reason: str) -> Judgement:
    if can_separate(run.data):
        slip = "A line was overlooked."
        return Judgement(Grade.WRONG, "A line does separate these points.", 0.0, slip=slip)
    lead = "It is right that no line separates these points"
    numbers = {(x, y): str(row) for row, (x, y) in enumerate(run.data.points.tolist(), 1)}
    reason = _A_PLACE.sub(lambda at: numbers.get((int(at[1]), int(at[2])), "?"), reason)
    if not _A_LIST.fullmatch(reason):
        return Judgement(Grade.REVIEW, f"{lead}. The reason given for it needs reading.")
    rows = sorted({int(number) for number in re.findall("[0-9]{1,9}", reason)})
    if not rows:
        fault = "no points are given to show it"
    elif not (3 <= len(rows) <= 4 and rows[0] >= 1 and rows[-1] <= len(run.data)):
        fault = "the sheet asks for three or four of its points that show it"
    elif can_separate(run.data, [row - 1 for row in rows]):
        fault = f"a line does separate points {joined([*map(str, rows)])}"
    else:
        return right(f"Right: no line separates points {joined([*map(str, rows)])}.")
    return Judgement(Grade.PARTIAL, f"{lead}, but {fault}.", UNPROVEN, slip="It is not shown.")


def _judge_weights(run: Run, weights: Floats) -> Judgement:
    data = run.data
    terms = np.insert(data.points, 0, run.settings.bias_input, axis=1) * weights
    scores = terms.sum(axis=1)
    sides = np.sign(scores) * (np.abs(scores) > 1e-9 * np.abs(terms).sum(axis=1))
    agrees = sides * (2.0 * data.labels - 1)
    if agrees.sum() < 0:  # A line is the same line with all its signs changed.
        agrees, weights = -agrees, -weights
    if (agrees > 0).all():
        return right("Right: this line separates the classes.", weights)
    faults = [
        f"point{'s' * (len(rows) > 1)} {joined(rows)} {'are' if rows[1:] else 'is'} {where}"
        for where, own in (("on the line", agrees == 0), ("on the wrong side", agrees < 0))
        if (rows := [str(row + 1) for row in np.flatnonzero(own)])
    ]
    sentence = f"This line does not separate the classes: {joined(faults)}."
    slip = "A point is on the wrong side." if (agrees < 0).any() else "A point is on the line."
    if not can_separate(data):
        sentence, slip = f"{sentence} No line does.", "A line was given where there is none."
    return Judgement(Grade.WRONG, sentence, 0.0, slip=slip, weights=weights)


def _lines_in(run: Run, text: str) -> list[Floats]:
    """Read an equation, or else weights: first in the course's order, and then in any other."""
    if (equation := _equation(run, text)) is not None:
        found = [equation]
    else:
        try:
            readings = read_answer(text, run).readings
        except InputError:
            readings = []
        found = [own.values[0] for own in readings if len(own) == 1 and not own.lacks_bias]
    if not (found and found[0][1:].any()):
        raise InputError(f"This is not a line. {_EXAMPLE}")
    return found


def _equation(run: Run, text: str) -> Floats | None:
    own = [plain_name(run.settings.symbols.feature(name)) for name in run.data.features]
    line = read_equation(text, {"x": 1, "y": 2, "x1": 1, "x2": 2, own[0]: 1, own[1]: 2})
    return None if line is None else line / (run.settings.bias_input, 1, 1)
