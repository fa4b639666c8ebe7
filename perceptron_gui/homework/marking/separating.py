"""The grade of a line that is meant to separate the points, or of the claim that none does."""

import re

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.base.errors import InputError
from perceptron_gui.homework.checker import read_answer
from perceptron_gui.homework.checker.answer.cells import plain_name, plain_text
from perceptron_gui.homework.marking.judgement import UNPROVEN, Grade, Judgement, right
from perceptron_gui.homework.worksheets.lines import can_separate
from perceptron_gui.runs.run import Run
from perceptron_gui.text.names import joined
from perceptron_gui.text.numbers import parse_number

_NONE = re.compile(
    r"\W*(?:(?:it|they|the points|the classes|there) (?:is|are) )?"
    r"(?:none|no(?: such)?(?: lines?)?(?: exists?)?|impossible"
    r"|(?:not |non-?|in)(?:linearly[ -])?(?:in)?separable)\b(.*)",
    re.IGNORECASE | re.DOTALL,
)
_A_LIST = re.compile(r"(?i)(?:[\s,;:.()\[\]{}&-]|[0-9]|points?|and)*")
_TERM = re.compile(r"([+-]?)\(?([0-9./]*)\)?[*·×]?([^\W\d]\d?)?(?:/([0-9.]+))?")
_EXAMPLE = "Give an equation such as 2x1 − 3x2 + 1 = 0, or “none” and the points that show it."


def judge_line(run: Run, text: str) -> Judgement:
    if denial := _NONE.match(plain_text(text)):
        return _judge_denial(run, denial[1])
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
    if not _A_LIST.fullmatch(reason):
        return Judgement(Grade.REVIEW, f"{lead}. The reason is in words, which need reading.")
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
    """Read an equation with terms on either side, such as x2 = 2 x1 − 1/2, as weights."""
    own = [plain_name(run.settings.symbols.feature(name)) for name in run.data.features]
    places = {"": 0, "x": 1, "y": 2, "x1": 1, "x2": 2, own[0]: 1, own[1]: 2}
    written = re.sub(r"[\s_{}]", "", plain_text(text).rpartition(":")[2]).lower().rstrip(".")
    sides = re.sub(r"(?<=[0-9]),(?=[0-9])", ".", written).replace("+-", "-").split("=")
    if len(sides) != 2:
        return None
    totals = np.zeros(3)
    for sign, side in zip((1, -1), sides, strict=True):
        for term in map(_TERM.fullmatch, re.split("(?<=[^(])(?=[+-])", side)):
            if not (term and (term[2] or term[3]) and (term[3] or "") in places):
                return None
            size = parse_number(f"{term[1]}{term[2] or 1}") * parse_number(f"1/{term[4] or 1}")
            totals[places[term[3] or ""]] += sign * size
    return totals / (run.settings.bias_input, 1, 1)
