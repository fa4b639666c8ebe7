"""Advice as the command line gives it: each remedy as words to add to the command."""

import shlex
from collections.abc import Iterator

from perceptron_gui.cli.console import watching
from perceptron_gui.cli.work import Work
from perceptron_gui.data.shifting import shifts_in_words
from perceptron_gui.explain.advice.offers import Advice, Offer
from perceptron_gui.explain.advice.trying import advise
from perceptron_gui.learning.options import Switch
from perceptron_gui.learning.settings import OPTIONS, flag
from perceptron_gui.runs.snapshot import Snapshot


def advice_on(work: Work, budget: int, end: Snapshot | None = None) -> Advice:
    with watching("Trying remedies") as progress:
        return advise(work.project, work.scene.carried, end, budget, progress)


def advice_in_words(advice: Advice, work: Work) -> list[str]:
    lines = advice.diagnosis, *offers_in_words(advice, work), *advice.remarks
    return [line for line in lines if line]


def offers_in_words(advice: Advice, work: Work) -> Iterator[str]:
    for offer in advice.offers:
        if (words := words_for(offer, work)) is not None:
            steps = [f"add {shlex.join(words)}"] if words else []
            if shifts := offer.remedy.shifts:
                features = work.project.split.train.features
                steps.insert(0, f"in the file, {', '.join(shifts_in_words(features, shifts))}")
            how = ", and ".join(steps)
            yield f"{how[0].upper()}{how[1:]}: {offer.outcome}."


def words_for(offer: Offer, work: Work) -> list[str] | None:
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
