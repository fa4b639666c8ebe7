"""The `explain` subcommand, which gives the verdict, and each remedy as words to type."""

import shlex
from argparse import Namespace
from collections.abc import Iterator

from perceptron_gui.cli.console import Parser, print_json, watching
from perceptron_gui.cli.options import add_run_options
from perceptron_gui.cli.work import Work, read_work
from perceptron_gui.data.shifting import shifts_in_words
from perceptron_gui.data.terms import term_names
from perceptron_gui.explain.advice.offers import Advice, Offer
from perceptron_gui.explain.advice.trying import FULL_BUDGET, advise
from perceptron_gui.explain.separability import BOUND_DOES_NOT_APPLY, Verdict, band_in_words
from perceptron_gui.explain.why import explain
from perceptron_gui.learning.options import Switch
from perceptron_gui.learning.settings import OPTIONS, flag
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.snapshot import Snapshot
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
        document: dict[str, object] = {} if job.data.targets else {"separable": verdict.separable}
        if verdict.separable:
            document |= {**figures, "bound_applies": verdict.bound_applies}
            document |= {"widest": _widest(verdict, job)} if len(job.data.classes) == 2 else {}
        elif verdict.separable is not None:
            document["witness_rows"] = rows
        if verdict.lone_class is not None:
            document["witness_class"] = job.data.classes[verdict.lone_class]
        print_json(document | {"sentence": verdict.sentence} | _advice_fields(advice, work))
        return
    if verdict.sentence:
        print(verdict.sentence)
    for name, value in figures.items():
        if value is not None:
            print(f"{name.replace('_', ' ').capitalize()}: {plain(value)}")
    if verdict.mistake_bound is not None and not verdict.bound_applies:
        print(BOUND_DOES_NOT_APPLY)
    if band := verdict.band:
        support = job.row_numbers[band.support].tolist()
        print(*band_in_words(band, job.data, job.settings, support, plain), sep="\n")
    if len(rows) == 1:
        print(f"This row of data cannot be put on its own side even alone: {rows[0]}")
    elif rows:
        print(f"These rows of data cannot be separated even alone: {', '.join(map(str, rows))}")
    for line in advice_in_words(advice, work):
        print(line)


def _widest(verdict: Verdict, job: Run) -> dict[str, object] | None:
    if (band := verdict.band) is None:
        return None
    return {
        "terms": term_names(job.data.features, job.settings.lift),
        "weights": band.weights,
        "bias": band.bias,
        "margin": band.margin,
        "support_rows": job.row_numbers[band.support].tolist(),
    }


def _advice_fields(advice: Advice, work: Work) -> dict[str, object]:
    tried, shifts = [], {}
    for offer in advice.offers:
        if offer.remedy.shifts:
            amounts = zip(work.project.split.train.features, offer.remedy.shifts, strict=True)
            shifts = {name: amount for name, amount in amounts if amount}
        elif (words := _words_for(offer, work)) is not None:
            measure, after = offer.measure.name, offer.after
            tested = {} if after.test_error is None else {f"test_{measure}": after.test_error}
            tried.append({"options": words, measure: after.error, **tested})
    names = dict.fromkeys(name for offer in advice.offers for name in offer.remedy.names)
    said = " ".join([advice.diagnosis, *advice.remarks]).strip()
    fields: dict[str, object] = {"advice": said, "tried": tried}
    return fields | {"remedies": list(names)} | ({"shifts": shifts} if shifts else {})


def advice_on(work: Work, budget: int, end: Snapshot | None = None) -> Advice:
    with watching("Trying remedies") as progress:
        return advise(work.project, work.scene.carried, end, budget, progress)


def advice_in_words(advice: Advice, work: Work) -> list[str]:
    lines = advice.diagnosis, *offers_in_words(advice, work), *advice.remarks
    return [line for line in lines if line]


def offers_in_words(advice: Advice, work: Work) -> Iterator[str]:
    for offer in advice.offers:
        if (words := _words_for(offer, work)) is not None:
            steps = [f"add {shlex.join(words)}"] if words else []
            if shifts := offer.remedy.shifts:
                features = work.project.split.train.features
                steps.insert(0, f"in the file, {', '.join(shifts_in_words(features, shifts))}")
            how = ", and ".join(steps)
            yield f"{how[0].upper()}{how[1:]}: {offer.outcome}."


def _words_for(offer: Offer, work: Work) -> list[str] | None:
    """Return the options that turn the run into the offer's, or None if no options can."""
    before, after = work.project.settings, offer.project.settings
    given = offer.remedy.given_to(work.project)
    # A new rule may drop options of the old one, and these have to be taken back as well.
    dropped = [name for name in OPTIONS if getattr(before, name) != getattr(after, name)]
    if offer.project.choices and "init" in dropped:
        dropped.remove("init")  # The rule brings its start, and typing one would end the choices.
    words: list[str] = []
    for name in dict.fromkeys([*given, *dropped]):
        value, option = getattr(after, name), OPTIONS[name]
        if value is None:
            return None
        if name not in dropped and name not in work.project.choices:
            continue
        if isinstance(option, Switch):
            words.append(flag(name if value else f"no_{name}"))
        else:
            text = option.written(value).replace(" ", "").replace("−", "-")
            words += [f"{flag(name)}={text}"] if text.startswith("-") else [flag(name), text]
    return words
