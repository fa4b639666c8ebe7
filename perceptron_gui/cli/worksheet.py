"""The `worksheet` command, which writes exercises and their keys."""

import re
from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

from perceptron_gui.base.errors import InputError, Progress
from perceptron_gui.base.limits import MAX_SEED
from perceptron_gui.cli.console import Parser, note, print_json, typed, watching
from perceptron_gui.cli.options import add_run_options, read_options_of, settings_of, typed_options
from perceptron_gui.cli.work import check_outputs, is_project, read_work
from perceptron_gui.files.atomic import require_another_file
from perceptron_gui.files.model_file import model_document
from perceptron_gui.homework.roster import read_roster
from perceptron_gui.homework.worksheets.assignment import Assignment
from perceptron_gui.homework.worksheets.exercises import (
    SheetKind,
    SheetRequest,
    by_hand,
    random_seed,
)
from perceptron_gui.homework.worksheets.outputs import PDF, Destinations, write_set
from perceptron_gui.homework.worksheets.set_file import read_set, set_bytes
from perceptron_gui.homework.worksheets.sheet import LineSheet, Sheet, TrainingSheet, sheet_of
from perceptron_gui.learning.options import whole_number
from perceptron_gui.learning.settings import Settings
from perceptron_gui.text.names import quoted
from perceptron_gui.text.numbers import counted

_OF_A_REQUEST = "kind", "points", "updates", "unequal"
_USUAL_VARIANTS = 10
_WEIGHTS = "hidden", "deeper", "weights", "bias"


def add_arguments(parser: Parser) -> None:
    add = parser.add_argument_group("what to write").add_argument
    add("--out", type=Path, metavar="FILE", help="the sheets: .pdf")
    add("--key", type=Path, metavar="FILE", help="the answer keys: .pdf")
    add("--each", type=Path, metavar="FOLDER", help="a PDF for each student")
    add("--moodle", type=Path, metavar="FILE", help="questions that Moodle marks: .xml")
    add(
        "--set", type=Path, metavar="FILE", help="what mark needs: .json. If it is there, add to it"
    )
    add("--force", action="store_true", help="begin a new set, in place of the one in --set")
    add("--projects", type=Path, metavar="FOLDER", help="each as a file that the window opens")
    add("--json", action="store_true", help="print each exercise and its answer as JSON")
    add = parser.add_argument_group("what the sheets say").add_argument
    add("--roster", type=Path, metavar="FILE", help="a class list; each student gets a variant")
    add("--title", metavar="TEXT", help="the heading, such as Week 2")
    add("--instructions", metavar="TEXT", help="a few lines under it, such as the due date")
    add("--paper", type=str.lower, choices=("a4", "letter"), default="a4", help="default: a4")
    add = parser.add_argument_group("made-up exercises (without a FILE)").add_argument
    add("--kind", type=str.lower, choices=[*map(str, SheetKind)], help="default: table")
    add("--variants", type=int, metavar="N", help="how many (default: the class, or 10)")
    add("--points", type=int, metavar="N", help="the points of each (default: 5)")
    add("--updates", type=typed(_range), metavar="N-M", help="until it converges (default: 4-8)")
    add("--unequal", action="store_true", default=None, help="let the work vary over that range")
    add("--seed", type=int, metavar="N", help="decides the set (default: a secret one)")
    add_run_options(parser, needs_file=False, has_seed=False)
    parser.usage = "%(prog)s [FILE] --out SHEETS.pdf --key KEY.pdf --set SET.json [options]"


def _range(text: str) -> tuple[int, int]:
    ends = re.fullmatch(r"\s*([0-9]{1,9})\s*(?:[-–]\s*([0-9]{1,9})\s*)?", text)
    if not ends:
        raise InputError(f'"{text}" is not a number of updates. Type one such as 6, or 4-8.')
    return int(ends[1]), int(ends[2] or ends[1])


def run(options: Namespace, parser: Parser) -> None:
    files = {"out": PDF, "key": PDF, "moodle": [".xml"], "set": [".json"]}
    wanted = [(path, files[name]) for name in files if (path := getattr(options, name))]
    if not (wanted or options.json or options.projects or options.each):
        parser.error("Say what to write, as in --out sheets.pdf --key key.pdf --set set.json.")
    _require_fitting_options(options, parser)
    check_outputs(options, wanted)
    for path, _ in wanted if options.roster else ():
        require_another_file(path, options.roster)
    places = Destinations(
        options.out, options.key, options.moodle, options.set, options.each, options.projects
    )
    earlier, replaced = places.earlier(), any(path.exists() for path, _ in wanted)
    before = (
        read_set(options.set)
        if options.set and options.set.exists() and not options.force
        else None
    )
    with watching("Making exercises") as progress:
        assignment = _assignment(options, before, progress)
        sheets = [sheet_of(assignment, variant) for variant in assignment.variants]
    write_set(sheets, places, _pdfs(sheets, places, options.paper))
    for path in filter(None, [*(path for path, _ in wanted), options.each, options.projects]):
        note(f"Wrote {path}")
    if removed := sum(not path.exists() for path in earlier):
        note(f"Removed {counted(removed, 'variant')} of the earlier set")
    if before:
        added = counted(len(assignment.variants) - len(before.variants), "variant")
        note(f"{options.set} was there already, so its sheets are as they were, with {added} more.")
    elif (replaced or earlier) and not (options.out and options.key):
        lacking = " and ".join(f"--{name}" for name in ("out", "key") if not getattr(options, name))
        note(f"PDFs of the set that was replaced may no longer match. Add {lacking} for new ones.")
    _report(options, sheets)


def _report(options: Namespace, sheets: list[Sheet]) -> None:
    assignment = sheets[0].assignment
    seed = assignment.request and assignment.request.seed
    if assignment.request and options.seed is None and not (options.set or options.key):
        note(f"To make this set again, or its key, add --seed {seed}.")
    if names := [variant.student.name for variant in assignment.variants if variant.student]:
        note(f"{counted(len(names), 'student')}, from {quoted(names[0])} to {quoted(names[-1])}.")
    if options.json:
        print_json({"kind": assignment.kind, "seed": seed, "variants": [*map(_variant, sheets)]})
    elif assignment.request:
        print(f"{counted(len(sheets), 'variant')}. {assignment.work}")
    else:
        print(sheets[0].answer)


def _require_fitting_options(options: Namespace, parser: Parser) -> None:
    given = [
        name
        for name in (*_OF_A_REQUEST, "variants", "projects")
        if getattr(options, name) is not None
    ]
    if options.file and given:
        parser.error(f"--{given[0]} is for made-up exercises. Leave it out, or leave out the FILE.")
    on_data = read_options_of(options).stated().keys() - ({"encoding"} if options.roster else set())
    if not options.file and (on_data or options.test_share):
        parser.error("The options on data are for a FILE. Give one, or leave them out.")
    if options.kind not in (None, SheetKind.TABLE) and {"updates", "unequal"} & {*given}:
        parser.error("--updates and --unequal are for --kind table. Leave them out.")


def _assignment(options: Namespace, before: Assignment | None, progress: Progress) -> Assignment:
    students = read_roster(options.roster, options.encoding) if options.roster else []
    if options.variants is not None:
        whole_number("number of variants", options.variants, max(1, len(students)), 1000)
    asks = options.file or options.preset or typed_options(options).keys() - {"seed"}
    asks = asks or any(getattr(options, name) is not None for name in _OF_A_REQUEST)
    if before is None:
        assignment = _begun(options, random_seed(), progress)
    elif asks or options.seed is not None:
        assignment = _continued(options, before, asks, progress)
    else:
        assignment = before
    texts = {
        name: text.strip()
        for name in ("title", "instructions")
        if (text := getattr(options, name)) is not None
    }
    usual = _USUAL_VARIANTS if assignment.request and not (students or before) else 0
    return replace(assignment, **texts).given_to(students, options.variants or usual, progress)


def _begun(options: Namespace, seed: int, progress: Progress) -> Assignment:
    own = Namespace(**vars(options))
    if not (options.file and is_project(options.file)):
        for name, value in by_hand(options.preset, options.rule, not options.file).items():
            setattr(own, name, value if getattr(options, name) is None else getattr(options, name))
    if options.file:
        whole_number("seed", options.seed or 0, 0, MAX_SEED)
        return Assignment.of_run(read_work(own).run)
    own.seed, kind = None, SheetKind(options.kind or SheetKind.TABLE)
    seed = seed if options.seed is None else options.seed
    request = SheetRequest(settings_of(own, Settings()), seed, kind, options.points)
    updates = options.updates or request.updates
    return Assignment.made_up(
        replace(request, updates=updates, is_equal=not options.unequal), progress
    )


def _continued(
    options: Namespace, before: Assignment, asks: object, progress: Progress
) -> Assignment:
    """Return the set that is there, unless the options ask for other exercises."""
    seed = before.request.seed if before.request else 0
    if asks:
        asked = _begun(options, seed, progress)
        first = Assignment(None, asked.workload, (replace(before.variants[0], student=None),))
        is_same = asked.request == before.request and bool(
            asked.request or set_bytes(asked) == set_bytes(first)
        )
    else:
        is_same = options.seed == seed
    if not is_same:
        raise InputError(
            f"{options.set} holds other exercises, and is needed to mark them. To add students to "
            "it, leave out the options on the exercises. To replace it, add --force."
        )
    return before


def _pdfs(sheets: list[Sheet], places: Destinations, paper: str) -> dict[Path, bytes]:
    if not (places.out or places.key or places.each):
        return {}
    from perceptron_gui.plots.application import start_without_a_display
    from perceptron_gui.ui.exports.gui_task import finish
    from perceptron_gui.ui.homework.worksheets.documents import lacking_fonts, set_pdfs

    start_without_a_display()
    if lacking := lacking_fonts(sheets[0].assignment):
        note(lacking)
    with watching("Drawing") as progress:
        return finish(set_pdfs(sheets, places, paper), progress)


def _variant(sheet: Sheet) -> dict[str, Any]:
    data, student = sheet.run.data, sheet.variant.student
    labels = [
        2 * n - 1 if len(data.classes) == 2 else data.classes[n] for n in data.labels.tolist()
    ]
    document: dict[str, Any] = {
        "number": sheet.variant.number,
        "student": student and student.name,
        "points": [[int(x) if x.is_integer() else x for x in row] for row in data.points.tolist()],
        "answer": sheet.answer,
    }
    document |= {"targets": data.targets.values.tolist()} if data.targets else {"labels": labels}
    if isinstance(sheet, LineSheet):
        bias, *weights = sheet.lines[0][1]
        proof = (
            {"witness": sheet.witness} if sheet.witness else {"weights": [weights], "bias": [bias]}
        )
        return document | {"separable": not sheet.witness} | proof
    assert isinstance(sheet, TrainingSheet)
    model, settings, end = model_document(sheet.end.kept), sheet.run.settings, sheet.end
    document |= {"init": settings.init, "updates": end.updates, "epochs": end.epochs_done}
    return document | {name: model[name] for name in _WEIGHTS if name in model}
