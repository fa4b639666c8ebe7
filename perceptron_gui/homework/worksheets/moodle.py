"""A set as Moodle XML: one category, with an embedded-answers (cloze) question for each variant."""

from collections.abc import Iterable, Sequence
from xml.etree import ElementTree

from perceptron_gui.explain.step_table import Cell
from perceptron_gui.homework.worksheets.exercises import SheetKind
from perceptron_gui.homework.worksheets.html_parts import escaped, legal, paragraph, table
from perceptron_gui.homework.worksheets.sheet import (
    DECIMALS,
    TOLERANCE,
    Blank,
    LineSheet,
    Sheet,
    TrainingSheet,
)
from perceptron_gui.text.numbers import USABLE_DIGITS, plain

_LINES_OFFERED = 4


def moodle_bytes(sheets: Sequence[Sheet]) -> bytes:
    title = legal(sheets[0].assignment.title) or "Perceptron worksheets"
    quiz = ElementTree.Element("quiz")
    category = ElementTree.SubElement(quiz, "question", type="category")
    # A single slash would begin a category inside this one.
    _add_text(category, "category", f"$course$/top/{title.replace('/', '//').strip('/')}")
    for sheet in sheets:
        question = ElementTree.SubElement(quiz, "question", type="cloze")
        _add_text(question, "name", f"{title}: variant {sheet.variant.number:03}")
        _add_text(question, "questiontext", _question(sheet), format="html")
        _add_text(question, "generalfeedback", paragraph(sheet.answer), format="html")
    ElementTree.indent(quiz)
    content: bytes = ElementTree.tostring(quiz, "UTF-8", xml_declaration=True)
    return content


def _add_text(parent: ElementTree.Element, tag: str, text: str, **attributes: str) -> None:
    ElementTree.SubElement(ElementTree.SubElement(parent, tag, attributes), "text").text = text


def _question(sheet: Sheet) -> str:
    points = _table(sheet.point_header, sheet.points)
    if isinstance(sheet, LineSheet):
        return paragraph(sheet.assignment.instructions) + points + _choice_of_lines(sheet)
    assert isinstance(sheet, TrainingSheet)
    is_one_step = sheet.assignment.kind is SheetKind.ONE_STEP
    task = sheet.task.partition(". ")[0] if is_one_step else "Train by hand, a step at a time"
    facts = "".join(
        f"<li><strong>{topic}:</strong> {escaped(text)}</li>"
        for topic, text in sheet.statement.items()
    )
    given = []
    if sheet.start:
        given = [_table(*each) for band in sheet.start.bands for each in band]
        given += [paragraph(form.caption) for form in sheet.forms]
    elif "row 0" in sheet.statement["Start"]:
        named = zip(sheet.header, sheet.worked[0].cells, strict=True)
        names, values = zip(*[(name, cell) for name, cell in named if cell != ""][1:], strict=True)
        given = [_table(["row", *names], [[0, *values]])]
    if sheet.order_by_step and not sheet.start:
        heading = "r" if sheet.header[0] == "r" else "point"
        given.append(_table(["step", heading], enumerate(sheet.order_by_step, 1)))
    blanks = sheet.blanks
    if not (is_one_step or sheet.end.model.settings.named_rule.moves_when_right):
        blanks = [*blanks, Blank("Number of updates", sheet.end.updates)]
    fields = "".join(f"<p>{escaped(blank.name)} = {_field(blank)}</p>" for blank in blanks)
    lead = paragraph(sheet.assignment.instructions) + paragraph(f"{task}.")
    return f"{lead}<ul>{facts}</ul>{points}{''.join(given)}{fields}"


def _field(blank: Blank) -> str:
    value = round(blank.value, DECIMALS if blank.is_even else 2 * DECIMALS)
    tolerance = plain(0 if blank.is_even else TOLERANCE)
    return f"{{1:NUMERICAL:={plain(value, USABLE_DIGITS)}:{tolerance}}}"


def _choice_of_lines(sheet: LineSheet) -> str:
    """Offer some lines, of which one at most is right, since Moodle cannot test a typed one."""
    near = [line for wrong, line in sheet.lines if wrong]
    right = [] if sheet.witness else [sheet.lines[0][1]]
    offered = sorted([*right, *near][:_LINES_OFFERED], key=lambda line: line[::-1])
    # An equals sign would mark an option as the right one, if it came first.
    options = [f"{'=' * (line in right)}{escaped(sheet.equation(line))}" for line in offered]
    options.append(f"{'=' * (not right)}No line can separate these points.")
    task = "Which line has each class on a side of its own, and no point on it?"
    return f"{paragraph(task)}<p>{{1:MULTICHOICE_V:{'~'.join(options)}}}</p>"


def _table(header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> str:
    return f"{table(header, rows, USABLE_DIGITS)}<br>"
