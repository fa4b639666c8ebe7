"""The `evaluate` subcommand, which tests a run on points that it has not seen."""

from argparse import Namespace
from pathlib import Path

from perceptron_gui.base.errors import InputError
from perceptron_gui.cli.console import Parser, note, print_json, typed, watching
from perceptron_gui.cli.options import add_run_options, add_test_labels, parse_share
from perceptron_gui.cli.work import (
    diverged,
    is_project,
    read_test_points,
    read_work,
    require_held_out_points,
    train_to_end,
)
from perceptron_gui.data.dataset import Dataset
from perceptron_gui.document.project import Project
from perceptron_gui.learning.evaluation import Confusion, evaluate
from perceptron_gui.learning.settings import Settings
from perceptron_gui.runs.cross_validation import CrossValidation, FoldDiverged, cross_validate
from perceptron_gui.text.markup import one_line
from perceptron_gui.text.numbers import counted, percent


def add_arguments(parser: Parser) -> None:
    add = parser.add_mutually_exclusive_group().add_argument
    add("--test", type=Path, metavar="FILE", help="test on the points of another file")
    add(
        "--split",
        dest="test_share",
        type=typed(parse_share),
        metavar="SHARE",
        help="hold out a share: 0.2 or 20%%",
    )
    add("--folds", type=int, metavar="K", help="cross-validate; K = rows is leave-one-out")
    parser.add_argument("--repeats", type=int, metavar="N", help="deal the folds N times")
    parser.add_argument("--json", action="store_true", help="print the figures as JSON")
    add_test_labels(parser)
    add_run_options(parser)
    parser.usage = "%(prog)s FILE... (--test FILE | --split SHARE | --folds K) [options]"


def run(options: Namespace, parser: Parser) -> None:
    if options.repeats is not None and options.folds is None:
        parser.error("--repeats goes with --folds.")
    no_way_given = (options.test, options.test_share, options.folds) == (None, None, None)
    if no_way_given and not is_project(options.file):
        parser.error("Give --test, --split or --folds.")
    work = read_work(options)
    project = work.project
    if not (options.test or (no_way_given and project.test_file is not None)):
        _require_fresh_start(project.settings, len(project.styles))
    result: Confusion
    if options.folds is None:
        test = read_test_points(work, options) or _held_out(project)
        _note_known_points(project.split.train, test)
        end = train_to_end(work.run)
        if end.divergence:
            raise diverged(end.divergence)
        result = evaluate(end.kept, test)
    else:
        repeats = 1 if options.repeats is None else options.repeats
        with watching("Cross-validating") as progress:
            data, settings = project.split.train, project.settings
            try:
                result = cross_validate(
                    data, settings, options.folds, repeats, progress, project.automatic
                )
            except FoldDiverged as error:
                raise diverged(error.divergence) from error
    if options.json:
        print_json(_document(result))
    else:
        print(_summary(result))


def _require_fresh_start(settings: Settings, classes: int) -> None:
    """Refuse a start that may have been fitted to the very rows that are about to be tested."""
    if isinstance(settings.init, tuple) and any(settings.init):
        start, way_out = "weights", f"Add --init {settings.without_given_start().init}"
    elif settings.has("alpha", classes) and any(settings.alpha or ()):
        start, way_out = "counts", "Leave out the counts (alpha)"
    else:
        return
    raise InputError(
        f"The run starts from given {start}, which may have learnt from the points to be tested. "
        f"{way_out}, or test on other points with --test FILE."
    )


def _note_known_points(train: Dataset, test: Dataset) -> None:
    """Say so if most test points have also trained, as when one file is given twice."""
    import pandas as pd

    trained, tested = (
        pd.util.hash_pandas_object(pd.DataFrame(data.points, copy=False), index=False)
        for data in (train, test)
    )
    if 2 * (known := int(tested.isin(trained).sum())) > len(test):
        note(
            f"Training has seen {known:,} of the {counted(len(test), 'test point')}, "
            "so this says little about new points."
        )


def _held_out(project: Project) -> Dataset:
    require_held_out_points(project)
    if project.split.test is None:
        raise InputError("There are no test points. Give --test, --folds or a --split above 0.")
    return project.split.test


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
    lines = [f"Accuracy {percent(result.accuracy, 2)}: {result.right:,} of {tested} right."]
    if isinstance(result, CrossValidation):
        lines.append(
            f"Over {len(result.scores):,} folds: mean {percent(result.mean, 2)}, "
            f"standard deviation {result.spread:.2%}."
        )
    names = [one_line(name) for name in result.classes]
    table = [["true \\ predicted", *names]]
    table += [[name, *map(str, row)] for name, row in zip(names, result.confusion, strict=True)]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return "\n".join([*lines, "", *("  ".join(map(str.rjust, row, widths)) for row in table)])
