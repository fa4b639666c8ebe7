"""The `worksheet` command, which writes exercises and their keys."""

import re
from argparse import Namespace
from pathlib import Path

from perceptron_gui.base.errors import InputError
from perceptron_gui.cli.console import Parser, note, print_json, typed, watching
from perceptron_gui.cli.options import add_run_options, read_options_of, settings_of
from perceptron_gui.cli.work import check_outputs, read_work
from perceptron_gui.files.model_file import model_document
from perceptron_gui.homework.worksheets.exercises import SheetRequest, make_sheets, updates_between
from perceptron_gui.homework.worksheets.set_files import PDF, earlier_variants, write_set
from perceptron_gui.homework.worksheets.sheet import Sheet, own_sheet
from perceptron_gui.learning.settings import Settings
from perceptron_gui.text.numbers import counted

_OF_A_SET = "variants", "points", "updates"


def add_arguments(parser: Parser) -> None:
    add = parser.add_argument
    add("--out", type=Path, metavar="FILE", help="write the sheets: .pdf")
    add("--key", type=Path, metavar="FILE", help="write the answer keys: .pdf")
    add("--paper", type=str.lower, choices=("a4", "letter"), default="a4", help="default: a4")
    add("--json", action="store_true", help="print each exercise and its answer as JSON")
    add = parser.add_argument_group("made-up exercises (without a FILE)").add_argument
    add("--variants", type=int, metavar="N", help="how many exercises (default: 10)")
    add("--points", type=int, metavar="N", help="the points of each (default: 5)")
    add("--updates", type=typed(_range), metavar="N-M", help="until it converges (default: 4-8)")
    add(
        "--projects", type=Path, metavar="FOLDER", help="write each as a file that the window opens"
    )
    add_run_options(parser, needs_file=False)
    parser.usage = "%(prog)s [FILE] --out SHEETS.pdf --key KEY.pdf [options]"


def _range(text: str) -> tuple[int, int]:
    ends = re.fullmatch(r"\s*([0-9]{1,9})\s*(?:[-–]\s*([0-9]{1,9})\s*)?", text)
    if not ends:
        raise InputError(f'"{text}" is not a number of updates. Type one such as 6, or 4-8.')
    return int(ends[1]), int(ends[2] or ends[1])


def run(options: Namespace, parser: Parser) -> None:
    wanted = [(path, key) for path, key in ((options.out, False), (options.key, True)) if path]
    if not (wanted or options.json or options.projects):
        parser.error("Say what to write, as in --out sheets.pdf --key key.pdf.")
    check_outputs(options, [(path, PDF) for path, _ in wanted])
    earlier = earlier_variants(options.projects) if options.projects else []
    replaced = [path for path, _ in wanted if path.exists()]
    sheets = _sheets(options, parser)
    documents = {path: _pdf(sheets, options.paper, key) for path, key in wanted}
    write_set(documents, sheets, options.projects)
    for path in filter(None, [*documents, options.projects]):
        note(f"Wrote {path}")
    if removed := sum(not path.exists() for path in earlier):
        note(f"Removed {counted(removed, 'variant')} of the earlier set from {options.projects}")
    if (replaced or earlier) and len(wanted) < 2:
        lacking = " and ".join(f"--{name}" for name in ("out", "key") if not getattr(options, name))
        note(f"PDFs of the set that was replaced may no longer match. Add {lacking} for new ones.")
    if options.json:
        print_json({"variants": [*map(_variant, sheets)]})
    elif options.file:
        print(sheets[0].answer)
    else:
        updates = [sheet.end.updates for sheet in sheets]
        span = updates_between(min(updates), max(updates))
        print(f"{counted(len(sheets), 'variant')}, with {span}.")


def _sheets(options: Namespace, parser: Parser) -> list[Sheet]:
    given = {name: value for name in _OF_A_SET if (value := getattr(options, name)) is not None}
    if options.file:
        if given or options.projects:
            name = next(iter(given), "projects")
            parser.error(f"--{name} is for made-up exercises. Leave it out, or leave out the FILE.")
        return [own_sheet(read_work(options).run)]
    if read_options_of(options).stated() or options.test_share:
        parser.error("The options on data are for a FILE. Give one, or leave them out.")
    with watching("Making exercises") as progress:
        return make_sheets(SheetRequest(settings_of(options, Settings()), **given), progress)


def _pdf(sheets: list[Sheet], paper: str, key: bool) -> bytes:
    from perceptron_gui.plots.application import start_without_a_display
    from perceptron_gui.ui.exports.gui_task import finish
    from perceptron_gui.ui.homework.worksheets.pages import booklet

    start_without_a_display()
    with watching("Drawing") as progress:
        return finish(booklet(sheets, paper, key), progress)


def _variant(sheet: Sheet) -> dict[str, object]:
    data, model = sheet.run.data, model_document(sheet.model)
    labels = [
        2 * n - 1 if len(data.classes) == 2 else data.classes[n] for n in data.labels.tolist()
    ]
    truths = {"targets": data.targets.values.tolist()} if data.targets else {"labels": labels}
    return {
        "number": sheet.number or 1,
        "points": [[int(x) if x.is_integer() else x for x in row] for row in data.points.tolist()],
        **truths,
        "updates": sheet.end.updates,
        **{name: model[name] for name in ("hidden", "deeper", "weights", "bias") if name in model},
    }
