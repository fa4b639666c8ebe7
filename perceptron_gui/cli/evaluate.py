"""perceptron-gui evaluate"""

from argparse import Namespace
from pathlib import Path

from perceptron_gui.cli.console import print_json, watching
from perceptron_gui.cli.options import add_run_options, read_options_of
from perceptron_gui.cli.parser import Parser, typed
from perceptron_gui.cli.work import read_run, report_reading, train_to_end
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.equation import one_line
from perceptron_gui.core.errors import InputError
from perceptron_gui.core.evaluation import Confusion, evaluate, held_out
from perceptron_gui.core.numbers import counted, parse_number
from perceptron_gui.engine.cross_validation import CrossValidation, cross_validate
from perceptron_gui.engine.snapshot import Run
from perceptron_gui.files.tables import read_test_set


def add_arguments(parser: Parser) -> None:
    add = parser.add_mutually_exclusive_group(required=True).add_argument
    add("--test", type=Path, metavar="FILE", help="test on the points of another file")
    add("--split", type=typed(_share), metavar="SHARE", help="hold out a share: 0.2 or 20%%")
    add("--folds", type=int, metavar="K", help="cross-validate; K = rows is leave-one-out")
    parser.add_argument("--repeats", type=int, metavar="N", help="deal the folds N times")
    parser.add_argument("--json", action="store_true", help="print the figures as JSON")
    add_run_options(parser)
    parser.usage = "%(prog)s FILE (--test FILE | --split SHARE | --folds K) [options]"


def _share(text: str) -> float:
    share = parse_number(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    if not 0 < share < 1:
        raise InputError(f"{text} is not between 0 and 1. For a fifth, type 0.2 or 20%.")
    return share


def run(options: Namespace, parser: Parser) -> None:
    if options.repeats is not None and options.folds is None:
        parser.error("--repeats goes with --folds.")
    job, _ = read_run(options)
    result: Confusion
    if options.folds is None:
        data, test = _split(job, options.split) if options.split else _read_test(job, options)
        result = evaluate(train_to_end(Run(data, job.settings)).kept, test)
    else:
        repeats = 1 if options.repeats is None else options.repeats
        with watching("Cross-validating") as progress:
            result = cross_validate(job.data, job.settings, options.folds, repeats, progress)
    if options.json:
        print_json(_document(result))
    else:
        print(_summary(result))


def _split(job: Run, share: float) -> tuple[Dataset, Dataset]:
    tested = held_out(job.data.labels, share, job.settings.seed)
    if not tested.any():
        raise InputError(
            f"A split of {share:g} holds out none of the {len(job.data):,} points. "
            "Use a larger share or more points."
        )
    return job.data.with_rows(~tested), job.data.with_rows(tested)


def _read_test(job: Run, options: Namespace) -> tuple[Dataset, Dataset]:
    with watching("Reading") as progress:
        reading = read_test_set(options.test, job.data, read_options_of(options), progress)
    report_reading(options.test, [reading.summary, *reading.notes])
    return job.data, reading.dataset


def _document(result: Confusion) -> dict[str, object]:
    document = {
        "classes": result.classes,
        "tested": result.tested,
        "accuracy": result.accuracy,
        "confusion": result.confusion.tolist(),
    }
    if isinstance(result, CrossValidation):
        document |= {"mean": result.mean, "spread": result.spread, "scores": result.scores.tolist()}
    return document


def _summary(result: Confusion) -> str:
    tested = counted(result.tested, "prediction")
    lines = [f"Accuracy {result.accuracy:.2%}: {result.right:,} of {tested} right."]
    if isinstance(result, CrossValidation):
        lines.append(
            f"Over {len(result.scores):,} folds: mean {result.mean:.2%}, "
            f"standard deviation {result.spread:.2%}."
        )
    names = [one_line(name) for name in result.classes]
    table = [["true \\ predicted", *names]]
    table += [[name, *map(str, row)] for name, row in zip(names, result.confusion, strict=True)]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return "\n".join([*lines, "", *("  ".join(map(str.rjust, row, widths)) for row in table)])
