"""Under which conventions a table has the likeliest slip."""

from contextlib import suppress
from typing import NamedTuple

from perceptron_gui.base.errors import InputError
from perceptron_gui.homework.checker import chance, slips
from perceptron_gui.homework.checker.search import Find, Search
from perceptron_gui.homework.checker.slips import Misstep
from perceptron_gui.homework.checker.trials import Effort

_MOST_PARTIAL = 12


class Suspect(NamedTuple):
    find: Find
    misstep: Misstep
    is_only: bool
    """The rest of the table follows from the slip."""

    @property
    def accounts_for_all(self) -> bool:
        """Whether every row but the one with the slip is explained."""
        fit = self.find.fit
        is_last = fit.rows + 1 == len(fit.reading) and bool(fit.rows or self.misstep.cause)
        return (self.is_only or is_last) and not self.find.lists_rows


def suspects(search: Search, effort: Effort) -> list[Suspect]:
    """List the accounts of a slip that go against nothing stated, from the likeliest.

    Best is a slip of a usual kind from which all the rest follows. Failing that, it is the
    conventions that agree for the most rows.
    """
    finds = sorted(search.partial, key=_rank)[:_MOST_PARTIAL]
    usual = [_judged(find, effort) for find in search.usual_ways()]
    telling = [each for each in usual if each.misstep.cause or not each.find.changes]
    judged = [_judged(find, effort) for find in finds]
    return sorted([*telling, *filter(_is_founded, judged)], key=_merit)


def _is_founded(suspect: Suspect) -> bool:
    """Tell whether enough rows speak for the conventions. A row or two may match by chance."""
    fit, trial = suspect.find.fit, suspect.find.trial
    rows = len(fit.reading) if suspect.is_only else fit.rows + bool(suspect.misstep.cause)
    start = trial.seen(trial.start, fit.reading)
    return suspect.find.surprise <= chance.evidence(fit.reading.first(rows), start, rows, None)


def _judged(find: Find, effort: Effort) -> Suspect:
    misstep, is_only = slips.misstep_in(find.trial, find.fit), False
    with suppress(InputError):
        is_only = slips.goes_on_rightly(find.trial, find.fit, misstep, effort)
    return Suspect(find, misstep, is_only)


def _rank(find: Find) -> tuple[int, bool, float]:
    return find.fit.rank[0], find.lists_rows, find.surprise


def _merit(suspect: Suspect) -> tuple[object, ...]:
    left, listed, surprise = _rank(suspect.find)
    is_usual = bool(suspect.misstep.cause) and not listed
    if suspect.is_only and not listed:
        return 0, surprise - 2 * is_usual, left
    # An order made to measure gains a row or so by chance.
    return 1, left + listed - is_usual, not suspect.is_only, listed, surprise
