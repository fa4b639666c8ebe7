"""The `evaluate` subcommand, which tests a run on points that it has not seen."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from perceptron_gui.base.errors import InputError
from perceptron_gui.cli.console import Parser, note, print_json, typed, watching
from perceptron_gui.cli.options import add_run_options, add_test_labels, parse_share
from perceptron_gui.cli.work import (
    Work,
    diverged,
    is_project,
    read_test_points,
    read_work,
    require_held_out_points,
    train_to_end,
)
from perceptron_gui.data.dataset import Dataset
from perceptron_gui.document.project import Project
from perceptron_gui.learning.evaluation import (
    OPTIMISTIC,
    Confusion,
    Fit,
    evaluate,
    fit_in_words,
    fit_of,
)
from perceptron_gui.learning.settings import Settings
from perceptron_gui.runs.cross_validation import (
    FOLDS_KEEP_THE_LAST,
    CrossFit,
    CrossValidation,
    FoldDiverged,
    FoldScores,
    cross_fit,
    cross_validate,
)
from perceptron_gui.text.markup import one_line
from perceptron_gui.text.numbers import counted, percent, show

Result = Confusion | Fit | CrossFit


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
    result, remark = (_tested if options.folds is None else _cross_validated)(work, options)
    if options.json:
        print_json(_document(result, project.data.target_names))
    elif isinstance(result, Confusion):
        print(_accuracy_summary(result))
    else:
        print(_fit_summary(result, project.data.target_names))
    if remark:
        (note if options.json else print)(remark)


def _tested(work: Work, options: Namespace) -> tuple[Result, str]:
    """Return the result, and anything to say of the weights that it is for."""
    job = work.run
    test = read_test_points(job.data, options) or _held_out(work.project)
    _note_known_points(job.data, test)
    end = train_to_end(replace(job, test=test if job.settings.keep == "best-test" else None))
    if end.divergence:
        raise diverged(end.divergence)
    remark = f"The test loss was lowest after epoch {end.best_epoch:,}. {OPTIMISTIC}"
    result = fit_of(end.kept, test) if test.targets else evaluate(end.kept, test)
    return result, remark if end.best_epoch else ""


def _cross_validated(work: Work, options: Namespace) -> tuple[Result, str]:
    project, repeats = work.project, 1 if options.repeats is None else options.repeats
    data, settings = project.split.train, project.settings
    validate = cross_fit if data.targets else cross_validate
    with watching("Cross-validating") as progress:
        try:
            result = validate(data, settings, options.folds, repeats, progress, project.automatic)
        except FoldDiverged as error:
            raise diverged(error.divergence) from error
    return result, FOLDS_KEEP_THE_LAST if settings.keep == "best-test" else ""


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


def _document(result: Result, targets: tuple[str, ...]) -> dict[str, object]:
    document: dict[str, object]
    if isinstance(result, Confusion):
        document = {
            "classes": result.classes,
            "tested": result.tested,
            "accuracy": result.accuracy,
            "confusion": result.confusion.tolist(),
        }
    else:
        document = {
            "targets": targets,
            "tested": result.tested,
            "rmse": result.rmse,
            "r2": result.r2,
        }
    if isinstance(result, FoldScores):
        document |= {"mean": result.mean, "spread": result.spread, "scores": result.scores.tolist()}
    return document


def _fit_summary(result: Fit | CrossFit, targets: tuple[str, ...]) -> str:
    lines = [
        f"{fit_in_words(result.rmse, result.r2)}, over {counted(result.tested, 'prediction')}."
    ]
    if isinstance(result, CrossFit):
        lines.append(
            f"Over {len(result.scores):,} folds: mean RMSE {show(result.mean, 4)}, "
            f"standard deviation {show(result.spread, 4)}."
        )
    elif targets[1:]:
        fits = zip(targets, map(result.of_target, range(len(targets))), strict=True)
        lines += [f"{one_line(name)}: {fit_in_words(fit.rmse, fit.r2)}." for name, fit in fits]
    return "\n".join(lines)


def _accuracy_summary(result: Confusion) -> str:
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
