"""perceptron-gui explain"""

from argparse import Namespace
from dataclasses import replace

from perceptron_gui.analysis.separability import (
    BOUND_DOES_NOT_APPLY,
    RULE_REMEDIES,
    Remedy,
    Verdict,
    explain,
)
from perceptron_gui.base.errors import InputError
from perceptron_gui.cli.console import print_json, watching
from perceptron_gui.cli.options import add_run_options
from perceptron_gui.cli.parser import Parser
from perceptron_gui.cli.work import read_work
from perceptron_gui.data.shifting import shifts_in_words
from perceptron_gui.engine.run import Run
from perceptron_gui.learning.settings import flag
from perceptron_gui.text.numbers import plain

_MOST_UNASKED = 30_000
"""Values times classes."""
_ADVICE: dict[Remedy, str] = {
    "shift": "Try changing the file: {shifts}.",
    "standardize": "Try --standardize, to train on z-scores.",
    "bias": "Try it without --no-bias.",
    "kesler": "Try --rule {rule}, where the classes compete for the highest score.",
    "perceptron": "Try --rule {rule}, which goes on correcting its mistakes.",
    "pocket": "Try --keep pocket, for the best weights seen.",
    "averaged": "Try --keep averaged, for steadier weights.",
    "kernel": "Try --rule kernel, whose Gaussian kernel can follow any shape.",
    "hidden": "Try --rule network, for a hidden layer.",
    "quadratic": "Try --lift quadratic, for a curved boundary.",
}


def add_arguments(parser: Parser) -> None:
    parser.add_argument("--json", action="store_true", help="print the verdict as JSON")
    add_run_options(parser)


def run(options: Namespace, parser: Parser) -> None:
    work = read_work(options)
    job = work.run
    with watching("Deciding") as progress:
        verdict = explain(job.data, job.settings, progress)
    rows = job.row_numbers[verdict.witness].tolist()
    figures = {
        "margin": verdict.margin,
        "radius": verdict.radius,
        "mistake_bound": verdict.mistake_bound,
    }
    if options.json:
        document: dict[str, object] = {"separable": verdict.separable}
        if verdict.separable:
            document |= {**figures, "bound_applies": verdict.bound_applies}
        elif verdict.separable is not None:
            document["witness_rows"] = rows
        if verdict.lone_class is not None:
            document["witness_class"] = job.data.classes[verdict.lone_class]
        if verdict.shifts:
            amounts = zip(job.data.features, verdict.shifts, strict=True)
            document["shifts"] = {name: amount for name, amount in amounts if amount}
        print_json(document | {"sentence": verdict.sentence, "remedies": verdict.remedies})
        return
    print(verdict.sentence)
    for name, value in figures.items():
        if value is not None:
            print(f"{name.replace('_', ' ').capitalize()}: {plain(value)}")
    if verdict.mistake_bound is not None and not verdict.bound_applies:
        print(BOUND_DOES_NOT_APPLY)
    if len(rows) == 1:
        print(f"This row of data cannot be put on its own side even alone: {rows[0]}")
    elif rows:
        print(f"These rows of data cannot be separated even alone: {', '.join(map(str, rows))}")
    for remedy in verdict.remedies:
        print(_advice(remedy, verdict, job))


def why_not_converged(job: Run) -> list[str]:
    """The verdict and its remedies, if they are quick to find."""
    if job.data.points.size * len(job.data.classes) > _MOST_UNASKED:
        return ["To find out why, give the same file and options to perceptron-gui explain."]
    try:
        verdict = explain(job.data, job.settings)
    except InputError as error:
        return [str(error)]
    lines = [verdict.sentence, *(_advice(remedy, verdict, job) for remedy in verdict.remedies)]
    return lines if verdict.remedies or not verdict.separable else [*lines, "Try more --epochs."]


def _advice(remedy: Remedy, verdict: Verdict, job: Run) -> str:
    advice = _ADVICE[remedy]
    if remedy == "shift":
        return advice.format(shifts=", ".join(shifts_in_words(job.data.features, verdict.shifts)))
    if rule := RULE_REMEDIES.get(remedy):
        advice = advice.format(rule=rule)
        if misfits := replace(job.settings, rule=rule).misfits(len(job.data.classes)):
            advice += f" Leave out {' and '.join(map(flag, misfits))}."
    return advice
