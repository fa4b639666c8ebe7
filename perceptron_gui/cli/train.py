"""The `train` subcommand, which trains on a file and exports the result."""

import sys
from argparse import Namespace
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

from perceptron_gui.base.errors import InputError
from perceptron_gui.cli.console import Parser, note, watching
from perceptron_gui.cli.explain import advice_in_words, advice_on, offers_in_words
from perceptron_gui.cli.options import add_run_options, add_test_labels
from perceptron_gui.cli.work import (
    Work,
    check_outputs,
    diverged,
    read_test_points,
    read_work,
    require_test_points_to_keep,
    train_to_end,
)
from perceptron_gui.data.dataset import Dataset
from perceptron_gui.document.edits import use_test_file
from perceptron_gui.explain.advice.measures import measure_for
from perceptron_gui.explain.advice.shortcomings import is_exercise, shortcoming
from perceptron_gui.explain.advice.trying import QUICK_BUDGET
from perceptron_gui.explain.equation import equation_latex, equation_text, too_long_to_read
from perceptron_gui.explain.why import explain
from perceptron_gui.files import exports
from perceptron_gui.files.exports.formats import Kind, holds_something_else
from perceptron_gui.files.model_file import document_text, model_document
from perceptron_gui.learning.automatic import choices_in_words
from perceptron_gui.learning.divergence import Divergence
from perceptron_gui.learning.evaluation import OPTIMISTIC, evaluate, fit_in_words, fit_of
from perceptron_gui.learning.model import Model, Outcome
from perceptron_gui.runs.snapshot import Snapshot
from perceptron_gui.runs.timeline import END, require_training
from perceptron_gui.text.numbers import counted, plain

_EQUATIONS = {"text": equation_text, "latex": equation_latex}
_MOST_FOR_A_VERDICT = 30_000
"""The most values times classes for which the verdict is quick enough to give unasked."""
_MOST_FOR_ADVICE = 200_000
"""The most values for which remedies are tried unasked, unless the run has learnt nothing."""
_OUTPUTS: dict[str, tuple[Kind, str, Collection[str]]] = {
    "out": ("weights", "the weights", exports.MODEL_FORMATS),
    "steps": ("steps", "a table of every step", exports.TABLE_FORMATS),
    "history": ("history", "the errors and losses of each epoch", exports.HISTORY_FORMATS),
}
"""Each option that writes files, with their kind, their contents in words and their formats."""


def add_arguments(parser: Parser) -> None:
    for name, (_, content, formats) in _OUTPUTS.items():
        purpose = f"write {content}: {' '.join(formats)}"
        parser.add_argument(
            f"--{name}", type=Path, action="append", default=[], metavar="FILE", help=purpose
        )
    parser.add_argument("--force", action="store_true", help="replace a file of another kind")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--json", action="store_true", help="print the model file alone")
    add("--equation", type=str.lower, choices=_EQUATIONS, help="print the equation alone")
    parser.add_argument("--test", type=Path, metavar="FILE", help="test points, in another file")
    add_test_labels(parser)
    add_run_options(parser)


def run(options: Namespace, parser: Parser) -> None:
    if options.test and options.test_share:
        parser.error("Give only one of --test and --test-share.")
    outputs = [
        (path, formats)
        for name, (*_, formats) in _OUTPUTS.items()
        for path in getattr(options, name)
    ]
    check_outputs(options, outputs)
    for name, (kind, content, _) in _OUTPUTS.items():
        for path in [] if options.force else getattr(options, name):
            if holds_something_else(path, kind):
                raise InputError(
                    f"{path} exists, and does not hold {content}. "
                    "Choose another name, or add --force to replace it."
                )
    work = read_work(options)
    if (test := read_test_points(work.project.data, options)) is not None:
        tested = use_test_file(work.project, test).project
        work = replace(work, scene=replace(work.scene, project=tested))
    job, project = work.run, work.project
    require_training(job)
    require_test_points_to_keep(work, job)
    for path in options.out:
        exports.require_room(path, job.settings)
    # The step table goes first: it refuses a long run quickly, before anything is written.
    for path in options.steps:
        with watching("Writing steps") as progress:
            exports.export_steps(job, END, path, progress)
        note(f"Wrote {path}")
    snapshot = train_to_end(job)
    # Like the step table, the history shows the way to a divergence.
    for path in options.history:
        exports.export_history(snapshot.history, job, path)
        note(f"Wrote {path}")
    if snapshot.divergence:
        raise _diverged(work, snapshot, snapshot.divergence)
    model = snapshot.exported(project.rows_left_out, project.test_share)
    if 0 < (step := work.scene.step) < snapshot.step:
        note(f"The project was saved at step {step:,}. For those weights, add --stop-after {step}.")
    for path in options.out:
        exports.export_model(model, path)
        note(f"Wrote {path}")

    tell = note if options.json or options.equation else print
    if choices := project.choices:
        tell(f"Chosen automatically: {choices_in_words(job.settings, choices)}.")
    if snapshot.best_epoch and tell is note:
        note(_best_epoch(snapshot))
    if options.json:
        print(document_text(model_document(model), ascii_only=True))
    elif options.equation:
        print(_EQUATIONS[options.equation](model))
    else:
        print(_summary(snapshot))
    sys.stdout.flush()  # The result should not wait for the remedies to be tried.
    for line in _what_went_wrong(work, snapshot, for_a_person=tell is print):
        tell(line)


def _what_went_wrong(work: Work, end: Snapshot, for_a_person: bool) -> Iterator[str]:
    """Yield the verdict, the cause of a failure and the remedies, where they are quick to find."""
    failure, data = shortcoming(end), end.run.data
    measure, is_judged = measure_for(data), end.outcome is Outcome.FINISHED and not is_exercise(end)
    is_poor = is_judged and measure.at(end) > max(0.75 * measure.by_guessing, measure.nil)
    if not (failure or is_poor or end.outcome is Outcome.LIMIT):
        return
    if data.points.size * len(data.classes) <= _MOST_FOR_A_VERDICT and end.outcome is Outcome.LIMIT:
        try:
            yield explain(data, end.run.settings).sentence
        except InputError as error:
            yield str(error)
    if failure or (for_a_person and data.points.size <= _MOST_FOR_ADVICE):
        advice = advice_on(work, QUICK_BUDGET, end)
        yield from advice_in_words(advice, work)
        if advice.is_complete:
            return
    yield "To find out more, give the same file and options to perceptron-gui explain."


def _diverged(work: Work, end: Snapshot, divergence: Divergence) -> InputError:
    offers = list(offers_in_words(advice_on(work, QUICK_BUDGET, end), work))
    return InputError("\n".join([divergence.sentence, *offers])) if offers else diverged(divergence)


def _best_epoch(end: Snapshot) -> str:
    loss = plain(end.history.test_losses[end.best_epoch - 1])
    return f"The test loss was lowest after epoch {end.best_epoch:,}, at {loss}. {OPTIMISTIC}"


def _result(model: Model, data: Dataset, noun: str, wrong: int | None = None) -> str:
    """Say how weights do on some points, as in "get 2 of 30 test points wrong"."""
    points = counted(len(data), noun)
    if data.targets:
        fit = fit_of(model, data)
        return f"have {fit_in_words(fit.rmse, fit.r2)} on {points}"
    wrong = len(data) - evaluate(model, data).right if wrong is None else wrong
    return f"get {wrong:,} of {points} wrong"


def _summary(snapshot: Snapshot) -> str:
    model, job = snapshot.kept, snapshot.run
    kept = f"{model.settings.keep} weights"
    if model.settings.keep == "best-test":
        kept = (
            f"weights of epoch {snapshot.best_epoch:,}" if snapshot.best_epoch else "last weights"
        )
    lines = [
        f"{snapshot.ending}, with {counted(snapshot.updates, 'update')}.",
        f"The {kept} {_result(model, job.data, 'point', snapshot.kept_wrong)}.",
    ]
    if job.test is not None:
        lines.append(f"They {_result(model, job.test, 'test point')}.")
    units = ", in standardized targets" if snapshot.space.target_units else ""
    if len(losses := snapshot.history.losses):
        lines.append(f"The loss after epoch {len(losses):,} is {plain(losses[-1])}{units}.")
    if snapshot.best_epoch:
        lines.append(_best_epoch(snapshot))
    if reason := too_long_to_read(model):
        return "\n".join([*lines, f"{reason} Write the weights to a file with --out."])
    lines.append(equation := equation_text(model))
    if model.outputs == 1 and not model.targets:
        negative, positive = model.classes
        above, below = (">=", "<") if model.settings.tie_is_positive else (">", "<=")
        side = "first left side" if "\n" in equation else "left side"
        lines.append(f"Class {positive} where the {side} is {above} 0, {negative} where {below} 0.")
    return "\n".join(lines)
