"""Under which conventions a table has the likeliest slip."""

from contextlib import suppress
from typing import NamedTuple

from perceptron_gui.base.errors import InputError
from perceptron_gui.checking import slips
from perceptron_gui.checking.search import Find, Search
from perceptron_gui.checking.slips import Misstep
from perceptron_gui.checking.trials import Effort

_MOST_PARTIAL = 12


class Suspect(NamedTuple):
    find: Find
    misstep: Misstep
    is_only: bool
    """The rest of the table follows from the slip."""


def suspects(given: Find, search: Search, effort: Effort) -> list[Suspect]:
    """Best is a slip of a usual kind from which all the rest follows. Failing that, the
    conventions that agree for the most rows.
    """
    finds = [given, *sorted(search.partial, key=_rank)[:_MOST_PARTIAL]]
    judged = [_judged(find, effort) for find in finds]
    usual = (_judged(find, effort) for find in search.usual_ways())
    return sorted([*judged, *(each for each in usual if each.misstep.cause)], key=_merit)


def _judged(find: Find, effort: Effort) -> Suspect:
    misstep, is_only = slips.misstep_in(find.trial, find.fit), False
    with suppress(InputError):
        is_only = slips.goes_on_rightly(find.trial, find.fit, misstep, effort)
    return Suspect(find, misstep, is_only)


def _rank(find: Find) -> tuple[int, bool, int]:
    return find.fit.rank[0], find.lists_rows, find.cost


def _merit(suspect: Suspect) -> tuple[object, ...]:
    left, listed, cost = _rank(suspect.find)
    is_usual = bool(suspect.misstep.cause) and not listed
    if suspect.is_only and is_usual:
        return 0, cost, left
    # An order made to measure gains a row or so by chance.
    return 1, left + listed - is_usual, not suspect.is_only, listed, cost
