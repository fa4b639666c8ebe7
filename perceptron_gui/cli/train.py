"""perceptron-gui train"""

from argparse import Namespace
from pathlib import Path

from perceptron_gui.cli.console import note, watching
from perceptron_gui.cli.explain import why_not_converged
from perceptron_gui.cli.options import add_run_options
from perceptron_gui.cli.parser import Parser
from perceptron_gui.cli.work import check_outputs, diverged, read_work, train_to_end
from perceptron_gui.engine.snapshot import Snapshot
from perceptron_gui.engine.timeline import END
from perceptron_gui.files.exports import (
    HISTORY_FORMATS,
    MODEL_FORMATS,
    TABLE_FORMATS,
    export_history,
    export_model,
    export_steps,
    require_room,
)
from perceptron_gui.files.model_file import document_text, model_document
from perceptron_gui.learning.models.equation import equation_latex, equation_text, too_long
from perceptron_gui.learning.models.model import Outcome
from perceptron_gui.text.numbers import counted, plain

_EQUATIONS = {"text": equation_text, "latex": equation_latex}
_OUTPUTS = {
    "out": ("the weights", MODEL_FORMATS),
    "steps": ("a table of every step", TABLE_FORMATS),
    "history": ("the errors of each epoch", HISTORY_FORMATS),
}


def add_arguments(parser: Parser) -> None:
    for name, (content, formats) in _OUTPUTS.items():
        purpose = f"write {content}: {' '.join(formats)}"
        parser.add_argument(
            f"--{name}", type=Path, action="append", default=[], metavar="FILE", help=purpose
        )
    add = parser.add_mutually_exclusive_group().add_argument
    add("--json", action="store_true", help="print the model file alone")
    add("--equation", type=str.lower, choices=_EQUATIONS, help="print the equation alone")
    add_run_options(parser)


def run(options: Namespace, parser: Parser) -> None:
    outputs = [
        (path, formats)
        for name, (_, formats) in _OUTPUTS.items()
        for path in getattr(options, name)
    ]
    check_outputs(options, outputs)
    work = read_work(options)
    job, project = work.run, work.project
    for path in options.out:
        require_room(path, job.settings.rule_for(len(job.data.classes)))
    # The step table goes first: it refuses a long run quickly, before anything is written.
    for path in options.steps:
        with watching("Writing steps") as progress:
            export_steps(job, END, path, progress)
        note(f"Wrote {path}")
    snapshot = train_to_end(job)
    # Like the step table, the history shows the way to a divergence.
    for path in options.history:
        export_history(snapshot.history, path, with_test=job.test is not None)
        note(f"Wrote {path}")
    if snapshot.divergence:
        raise diverged(snapshot.divergence)
    model = snapshot.exported(project.rows_left_out, project.test_share)
    if 0 < (step := work.scene.step) < snapshot.step:
        note(f"The project was saved at step {step:,}. For those weights, add --stop-after {step}.")
    for path in options.out:
        export_model(model, path)
        note(f"Wrote {path}")

    if options.json:
        print(document_text(model_document(model), ascii_only=True))
    elif options.equation:
        print(_EQUATIONS[options.equation](model))
    else:
        print(_summary(snapshot))
    if snapshot.outcome is Outcome.LIMIT:
        tell = note if options.json or options.equation else print
        tell("\n".join(why_not_converged(job)))


def _summary(snapshot: Snapshot) -> str:
    model, points = snapshot.kept, counted(len(snapshot.run.data), "point")
    lines = [
        f"{snapshot.ending}, with {counted(snapshot.updates, 'update')}.",
        f"The {model.settings.keep} weights get {snapshot.kept_wrong:,} of {points} wrong.",
    ]
    if len(losses := snapshot.history.losses):
        lines.append(f"The loss after epoch {len(losses):,} is {plain(losses[-1])}.")
    if reason := too_long(model):
        return "\n".join([*lines, reason])
    lines.append(equation := equation_text(model))
    if model.outputs == 1:
        negative, positive = model.classes
        above, below = (">=", "<") if model.settings.tie_is_positive else (">", "<=")
        side = "first left side" if "\n" in equation else "left side"
        lines.append(f"Class {positive} where the {side} is {above} 0, {negative} where {below} 0.")
    return "\n".join(lines)
