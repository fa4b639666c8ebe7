"""perceptron-gui check"""

import io
import shlex
import sys
from argparse import Namespace
from contextlib import redirect_stderr, suppress
from pathlib import Path

from perceptron_gui.base.errors import InputError
from perceptron_gui.checking import Explanation, Verdict, check, read_answer
from perceptron_gui.checking.cells import MAX_CHARACTERS
from perceptron_gui.cli.console import print_json, watching
from perceptron_gui.cli.options import add_run_options
from perceptron_gui.cli.parser import Parser
from perceptron_gui.cli.work import is_project, read_work
from perceptron_gui.engine.run import Run
from perceptron_gui.files.tables.formats.text import Text
from perceptron_gui.learning.settings import Settings


def add_arguments(parser: Parser) -> None:
    add = parser.add_mutually_exclusive_group(required=True).add_argument
    add("--answer", metavar="WEIGHTS", help="your final weights, bias first, such as -3,1,1")
    add(
        "--table",
        type=Path,
        metavar="FILE",
        help="your weights as text, a row a step, an update or an epoch; - is standard input",
    )
    parser.add_argument("--json", action="store_true", help="print the verdict as JSON")
    add_run_options(parser)
    parser.usage = "%(prog)s FILE... (--answer WEIGHTS | --table FILE) [options]"


def run(options: Namespace, parser: Parser) -> None:
    text = options.answer if options.table is None else _text_of(options.table)
    job = read_work(options).run
    answer = read_answer(text, job, is_table=options.table is not None)
    with watching("Checking") as progress:
        verdict = check(job, answer, progress, _beyond_options(options, job))
    if options.json:
        print_json(_document(verdict))
    else:
        print(*_lines(verdict, job.settings != Settings()), sep="\n")


def _text_of(path: Path) -> str:
    try:
        with sys.stdin.buffer if str(path) == "-" else path.open("rb") as stream:
            data = stream.read(4 * MAX_CHARACTERS + 4)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the name.") from None
    with suppress(UnicodeDecodeError):
        return data.decode()
    try:
        return data.decode(Text.detected(data).encoding, "replace")
    except InputError:
        raise InputError(f"{path.name} is not text. Save your table as CSV.") from None


def _beyond_options(options: Namespace, job: Run) -> list[str]:
    """The conventions that no added option could bring about."""
    if is_project(options.file):
        return ["positive"]
    # A column of ones is the bias input with a bias, and a feature without.
    with suppress(InputError), redirect_stderr(io.StringIO()):
        other = Namespace(**vars(options) | {"bias": not job.settings.bias})
        if read_work(other).run.data.features == job.data.features:
            return []
    return ["bias"]


def _explanations(verdict: Verdict) -> list[Explanation]:
    """The fewest changes, and then the first of them as its book has it."""
    told = list(verdict.explanations)
    return told + [each.restated for each in told[:1] if each.restated]


def _document(verdict: Verdict) -> dict[str, object]:
    slip = verdict.slip
    return {
        "agrees": verdict.agrees,
        "first_difference": verdict.first_difference,
        "explanations": [
            {"sentence": each.sentence, "options": each.options, "courses": each.courses}
            for each in _explanations(verdict)
        ],
        "sentence": verdict.sentence,
        "slip": slip
        and {name: getattr(slip, name) for name in ("row", "step", "cause", "sentence", "options")},
        "notes": verdict.notes,
    }


def _lines(verdict: Verdict, has_options: bool) -> list[str]:
    lines, slip = [], verdict.slip
    # A student knows the rate as the book states it.
    for each in (each.restated or each for each in verdict.explanations):
        lines.append(each.sentence)
        lines += [f"  Add: {shlex.join(each.options)}"] if each.options else []
    if not (lines or (slip and slip.row)):
        lines.append(verdict.sentence)
    if slip and (slip.cause or has_options or not lines):
        lines.append(f"With the options as given: {slip.sentence}" if lines else slip.sentence)
        lines += [f"  Add: {shlex.join(slip.options)}"] if slip.options else []
        width = max((len(line.name) for line in slip.lines), default=0)
        lines += [f"  {line.name:<{width}}  {line.text}" for line in slip.lines]
    return [*lines, *verdict.notes]
