"""The `repeat` subcommand, which trains once for each of many seeds."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from perceptron_gui.cli.console import Parser, note, print_json, watching
from perceptron_gui.cli.options import add_run_options, add_test_labels
from perceptron_gui.cli.work import (
    Work,
    read_test_points,
    read_work,
    require_held_out_points,
    require_test_points_to_keep,
)
from perceptron_gui.learning.evaluation import OPTIMISTIC
from perceptron_gui.runs import seeds
from perceptron_gui.runs.run import Run


def add_arguments(parser: Parser) -> None:
    parser.add_argument(
        "--seeds",
        type=int,
        default=seeds.USUAL_SEEDS,
        metavar="N",
        help=f"how many, from --seed up: at most {seeds.MAX_SEEDS:,} (default: %(default)s)",
    )
    add = parser.add_mutually_exclusive_group().add_argument
    add("--test", type=Path, metavar="FILE", help="test each run on the points of another file")
    add(
        "--new-points",
        action="store_true",
        help="for a generated project: draw new training and test points for each seed",
    )
    parser.add_argument("--json", action="store_true", help="print the figures as JSON")
    add_test_labels(parser)
    add_run_options(parser)
    parser.usage = "%(prog)s FILE... [--seeds N] [--test FILE | --new-points] [options]"


def run(options: Namespace, parser: Parser) -> None:
    if options.test_share and (options.test or options.new_points):
        parser.error("Give only one of --test, --test-share and --new-points.")
    count = seeds.checked_seeds(options.seeds)
    work = read_work(options)
    job = None if options.new_points else _tested_run(work, options)
    with watching("Training") as progress:
        if job is None:
            result = seeds.repeat_on_new_points(work.project, count, progress)
        else:
            result = seeds.repeat_run(job, count, progress)
    if options.json:
        print_json(_document(result))
        if result.is_optimistic:
            note(OPTIMISTIC)
        return
    print(*result.sentences(), sep="\n")
    if options.new_points:
        print(seeds.new_points_sentence(work.project))


def _tested_run(work: Work, options: Namespace) -> Run:
    # As in the window, runs begin at the project's start, not at weights carried over an edit.
    job = replace(work.run, settings=work.project.run_settings)
    if options.test is not None:
        return replace(job, test=read_test_points(job.data, options))
    if options.test_share:
        require_held_out_points(work.project)
    require_test_points_to_keep(work, job)
    if work.project.may_know_test_points:
        note(
            "There is no test error: the given weights or counts may have learnt from the "
            "held-out points. Start without them (--init zeros), or add --test FILE."
        )
    return job


def _document(result: seeds.SeedRuns) -> dict[str, object]:
    names = ["runs", "converged", "diverged", "outcomes", "identical"]
    names += ["mean_updates", "mean_training_error", "mean_test_error", "safe_rate"]
    return {name: value for name in names if (value := getattr(result, name)) is not None}
