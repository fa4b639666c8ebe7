"""The `explain` subcommand, which gives the verdict and the remedies."""

from argparse import Namespace

from perceptron_gui.cli.advice import advice_in_words, advice_on, words_for
from perceptron_gui.cli.console import print_json, watching
from perceptron_gui.cli.options import add_run_options
from perceptron_gui.cli.parser import Parser
from perceptron_gui.cli.work import Work, read_work
from perceptron_gui.explain.advice.offers import Advice
from perceptron_gui.explain.advice.trying import FULL_BUDGET
from perceptron_gui.explain.separability import BOUND_DOES_NOT_APPLY
from perceptron_gui.explain.why import explain
from perceptron_gui.text.numbers import plain


def add_arguments(parser: Parser) -> None:
    parser.add_argument("--json", action="store_true", help="print the verdict as JSON")
    add_run_options(parser)


def run(options: Namespace, parser: Parser) -> None:
    work = read_work(options)
    job = work.run
    with watching("Deciding") as progress:
        verdict = explain(job.data, job.settings, progress)
    advice = advice_on(work, FULL_BUDGET)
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
        print_json(document | {"sentence": verdict.sentence} | _advice_fields(advice, work))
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
    for line in advice_in_words(advice, work):
        print(line)


def _advice_fields(advice: Advice, work: Work) -> dict[str, object]:
    tried, shifts = [], {}
    for offer in advice.offers:
        if offer.remedy.shifts:
            amounts = zip(work.project.split.train.features, offer.remedy.shifts, strict=True)
            shifts = {name: amount for name, amount in amounts if amount}
        elif (words := words_for(offer, work)) is not None:
            wrong, test_wrong = offer.after.wrong, offer.after.test_wrong
            tested = {} if test_wrong is None else {"test_wrong": test_wrong}
            tried.append({"options": words, "wrong": wrong, **tested})
    names = dict.fromkeys(name for offer in advice.offers for name in offer.remedy.names)
    said = " ".join([advice.diagnosis, *advice.remarks]).strip()
    fields: dict[str, object] = {"advice": said, "tried": tried}
    return fields | {"remedies": list(names)} | ({"shifts": shifts} if shifts else {})
