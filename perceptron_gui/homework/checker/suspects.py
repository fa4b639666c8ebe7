"""This module ranks the ways in which one slip could account for a table."""

from contextlib import suppress
from typing import NamedTuple

from perceptron_gui.base.errors import InputError
from perceptron_gui.homework.checker.search import chance
from perceptron_gui.homework.checker.search.for_table import TableSearch
from perceptron_gui.homework.checker.search.matches import Match
from perceptron_gui.homework.checker.slips import WrongStep, explains_the_rest, wrong_step_in

_MOST_PARTIAL = 12


class Suspect(NamedTuple):
    """Conventions that give a table's first rows, and the step at which the student left them."""

    match: Match
    step: WrongStep
    is_only: bool
    """Whether the rest of the table follows from this one slip."""

    @property
    def accounts_for_all(self) -> bool:
        """Whether every row but the one with the slip is explained."""
        fit = self.match.fit
        is_last = fit.rows + 1 == len(fit.reading) and bool(fit.rows or self.step.cause)
        return (self.is_only or is_last) and not self.match.lists_rows


def suspects(search: TableSearch) -> list[Suspect]:
    """List the accounts of a slip that contradict nothing stated, from the likeliest.

    The best is a slip of a usual kind from which all the rest follows. Failing that, it is the
    conventions that agree for the most rows.
    """
    usual = map(_suspect, search.usual_ways())
    plausible = [each for each in usual if each.step.cause or not each.match.changes]
    found = map(_suspect, sorted(search.partial, key=_rank)[:_MOST_PARTIAL])
    return sorted([*plausible, *filter(_is_founded, found)], key=_merit)


def _suspect(match: Match) -> Suspect:
    step, is_only = wrong_step_in(match.trial, match.fit), False
    with suppress(InputError):
        is_only = explains_the_rest(step, match.trial, match.fit)
    return Suspect(match, step, is_only)


def _is_founded(suspect: Suspect) -> bool:
    """Tell whether enough rows speak for the conventions. A row or two may match by chance."""
    fit, trial = suspect.match.fit, suspect.match.trial
    rows = len(fit.reading) if suspect.is_only else fit.rows + bool(suspect.step.cause)
    start = trial.start_in(fit.reading)
    return suspect.match.surprise <= chance.evidence(fit.reading.first(rows), start, rows, None)


def _rank(match: Match) -> tuple[int, bool, float]:
    return match.fit.rows_left, match.lists_rows, match.surprise


def _merit(suspect: Suspect) -> tuple[object, ...]:
    left, listed, surprise = _rank(suspect.match)
    is_usual = bool(suspect.step.cause) and not listed
    if suspect.is_only and not listed:
        return 0, surprise - 2 * is_usual, left
    # An order made to measure gains a row or so by chance.
    return 1, left + listed - is_usual, not suspect.is_only, listed, surprise
