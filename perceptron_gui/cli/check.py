"""The `check` command, which says whether a student's weights are right."""

import io
import shlex
import sys
from argparse import Namespace
from contextlib import redirect_stderr, suppress
from dataclasses import asdict, replace
from pathlib import Path

from perceptron_gui.base.errors import InputError
from perceptron_gui.cli.console import Parser, note, print_json, watching
from perceptron_gui.cli.options import add_run_options, typed_options
from perceptron_gui.cli.work import Work, is_project, read_work
from perceptron_gui.document.edits.exercise import has_own_rate
from perceptron_gui.files.tables.formats.text import Text
from perceptron_gui.homework.checker import CheckVerdict, Kind, check, read_answer
from perceptron_gui.homework.checker.answer.cells import MAX_CHARACTERS
from perceptron_gui.homework.checker.exercise import omits_the_bias, stated_by, stated_in
from perceptron_gui.runs.run import Run


def add_arguments(parser: Parser) -> None:
    add = parser.add_mutually_exclusive_group(required=True).add_argument
    add(
        "--answer",
        metavar="WEIGHTS",
        help="your final weights, bias first, such as -3,1,1; or values, such as h1=0.59,E=0.298",
    )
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
    work = read_work(options)
    job, may_lack_bias = work.run, options.bias is None and work.project.settings.bias
    if may_lack_bias and omits_the_bias(job.settings.init, work.project.layer_shapes):
        note("The start has no bias, so the exercise is checked with --no-bias.")
        job = replace(job, settings=replace(job.settings, bias=False))
    answer = read_answer(text, job, is_table=options.table is not None)
    with watching("Checking") as progress:
        verdict = check(
            job, answer, _stated(options, work, job), progress, _beyond_options(options, job)
        )
    if options.json:
        print_json(_document(verdict))
    else:
        print(*_lines(verdict), sep="\n")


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


def _stated(options: Namespace, work: Work, job: Run) -> set[str]:
    """Name what the user has given. An option typed with its default value is given too."""
    stated = typed_options(options).keys() | stated_by(options.preset)
    if is_project(options.file):
        saved = stated_in(work.project.settings) - set(work.project.choices)
        return stated | saved | ({"rate"} if has_own_rate(work.project) else set())
    if options.positive is not None:
        stated.add("positive")
    # A file's constant column may have set the bias input, and a short start the lack of a bias.
    return stated | (stated_in(job.settings) & {"bias", "bias_input"})


def _beyond_options(options: Namespace, job: Run) -> list[str]:
    """Name the conventions that no added option could bring about."""
    if is_project(options.file):
        return ["positive"]
    # A column of ones is the bias input with a bias, and a feature without.
    with suppress(InputError), redirect_stderr(io.StringIO()):
        other = Namespace(**vars(options) | {"bias": not job.settings.bias})
        if read_work(other).run.data.features == job.data.features:
            return []
    return ["bias"]


def _document(verdict: CheckVerdict) -> dict[str, object]:
    slip = verdict.slip
    return {
        "verdict": verdict.kind.value,
        "agrees": verdict.agrees,
        "first_difference": verdict.first_difference,
        "explanations": [
            {"sentence": each.sentence, "options": each.options, "courses": each.courses}
            for each in verdict.explanations
        ],
        "sentence": verdict.sentence,
        "slip": slip
        and {name: getattr(slip, name) for name in ("row", "step", "cause", "sentence", "options")},
        "first_wrong": verdict.first_wrong and asdict(verdict.first_wrong),
        "notes": [*verdict.notes, *filter(None, [verdict.solution])],
    }


def _lines(verdict: CheckVerdict) -> list[str]:
    explained = [
        line for each in verdict.explanations for line in (each.sentence, *_to_add(each.options))
    ]
    worked = []
    if slip := verdict.slip:
        width = max((len(line.name) for line in slip.lines), default=0)
        worked = _to_add(slip.options)
        worked += [f"  {line.name:<{width}}  {line.text}" for line in slip.lines]
    if verdict.kind is Kind.RIGHT_IF:
        lines = explained
    elif verdict.kind is Kind.COULD_BE:
        otherwise = [f"Otherwise: {slip.sentence}"] if slip else []
        lines = [verdict.headline, *explained, *otherwise, *worked, verdict.detail]
    else:
        lines = [verdict.sentence, *worked, *explained]
    return [*filter(None, [*lines, *verdict.notes, verdict.solution])]


def _to_add(options: list[str]) -> list[str]:
    return [f"  Add: {shlex.join(options)}"] if options else []
