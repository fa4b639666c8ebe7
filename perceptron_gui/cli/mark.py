"""The `mark` command, which marks a class's answers to a set of worksheets."""

from argparse import Namespace
from pathlib import Path

from perceptron_gui.cli.console import Parser, note, print_json, watching
from perceptron_gui.files.atomic import require_another_file, require_writable
from perceptron_gui.files.exports import checked_suffix
from perceptron_gui.homework.marking.marks import (
    CSV,
    Mark,
    commonest_slips,
    mark_class,
    mark_document,
    summary,
    write_marks,
)
from perceptron_gui.homework.marking.submissions import AnswerFile
from perceptron_gui.homework.worksheets.set_file import read_set
from perceptron_gui.text.markup import one_line
from perceptron_gui.text.numbers import plain


def add_arguments(parser: Parser) -> None:
    add = parser.add_argument
    add("set", type=Path, metavar="SET", help="the file that worksheet --set wrote")
    add(
        "answers",
        type=Path,
        metavar="ANSWERS",
        help="a table with a row for each student, or a folder with a file for each",
    )
    add("--out", type=Path, metavar="FILE", help="write the marks: .csv")
    add("--feedback", type=Path, metavar="FOLDER", help="write a web page for each student")
    add("--json", action="store_true", help="print the marks as JSON")
    add("--column", metavar="HEADING", help="the one column that has the answers")
    add("--encoding", metavar="NAME", help="such as utf-8 or cp1252 (default: found out)")


def run(options: Namespace, parser: Parser) -> None:
    if options.out:
        require_another_file(options.out, options.answers)
        checked_suffix(options.out, CSV)
        require_writable(options.out)
    assignment = read_set(options.set)
    with watching("Marking") as progress:
        answers = AnswerFile(options.answers, options.column, options.encoding)
        marks = mark_class(assignment, answers, progress)
    write_marks(assignment, marks, options.out, options.feedback)
    for path in filter(None, [options.out, options.feedback]):
        note(f"Wrote {path}")
    if options.json:
        slips = [{"slip": slip, "students": count} for slip, count in commonest_slips(marks)]
        print_json({"marks": [*map(mark_document, marks)], "slips": slips})
        return
    print(summary(marks))
    sections = {
        "Marks": [] if options.out else [_line(m) for m in marks if not m.needs_the_teacher],
        "Commonest slips": [f"{count} × {slip}" for slip, count in commonest_slips(marks)],
        "For you to look at": [_line(mark) for mark in marks if mark.needs_the_teacher],
    }
    for title, lines in sections.items():
        if lines:
            print(f"\n{title}:", *lines, sep="\n  ")


def _line(mark: Mark) -> str:
    score = mark.judgement.score
    who = [mark.student.label, f"variant {mark.variant.number}" if mark.variant else ""]
    result = mark.judgement.grade if score is None else plain(score)
    return one_line(f"{', '.join(filter(None, who)) or 'No name'}: {result}. {mark.sentence}")
