"""How likely it is that wrong numbers match some conventions by chance.

Both sides of the question are counted in bits. Conventions with a `surprise` of s bits are among
the 2^s likeliest. Numbers with e bits of `evidence` are one of 2^e that a student could as easily
have ended at. A search down to those conventions therefore matches wrong numbers about once in
2^(e − s) tries.
"""

import math
from fractions import Fraction

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.homework.checker.answer.readings import Reading
from perceptron_gui.homework.checker.conventions import STOPS, Changes, relevant
from perceptron_gui.homework.checker.search.inference import USUAL_RATES, USUAL_THRESHOLDS

CONVINCING = 6.0
"""With this much more evidence than surprise, chance explains fewer than 1 match in 64."""
USUAL = 7.5
"""Conventions with no more surprise than this are worth naming, however little the evidence."""
OVERRIDE = 4.0
"""The surprise of finding that one thing which the user stated is not so."""
SLIP = 6.0
"""The surprise of one slip in a table, against which conventions that give it whole compete."""
RATE_AND_THRESHOLD = 1.5
"""The further surprise in fitting both to final weights, since one can make up for the other."""

_SURPRISES = {"tie": 1.5, "update": 1.0, "combine": 1.0, "rivals": 1.0, "loss": 1.0, "bias": 2.0}
_SURPRISES |= {"keep": 2.0, "rule": 3.0, "bias_input": 3.0, "margin": 4.0, "positive": 4.0}
_SURPRISES |= {"error_factor": 1.0, "fixed_bias": 2.0, "activation": 1.0, "output": 1.0}
_ORDERS = {"file": 1.0, "first-mistake": 2.0}
_SEEDED_ORDER = 8.0
"""Nobody working by hand follows this program's seed."""
_LISTED_ORDER = SLIP + 1
"""Passing over a point looks like a missed update, which is the likelier of the two."""
_ODD_WRITING = 2.0
_MOST_VALUES = 300


def surprise(changes: Changes) -> float:
    """Measure how unusual it is for an exercise to differ so from the normal one."""
    named = relevant(changes)
    return sum(_surprise_of(name, named[name]) for name in named.keys() - STOPS - {"rate"})


def _surprise_of(name: str, value: object) -> float:
    if name == "order" and isinstance(value, tuple):
        return _LISTED_ORDER
    if name == "order":
        return _ORDERS.get(str(value), _SEEDED_ORDER)
    if name == "threshold":
        return 4.0 if value in USUAL_THRESHOLDS else 7.0
    return 0.0 if (name, value) == ("margin", 0.0) else _SURPRISES[name]


def rate_surprise(rate: float, is_exact: bool) -> float:
    """Measure how unusual a rate is. One that gives the numbers exactly was read off them."""
    if rate in USUAL_RATES:
        return 2.0 if rate in USUAL_RATES[:3] else 3.0
    digits = next(count for count in range(1, 18) if float(f"{rate:.{count}g}") == rate)
    return 4.0 if is_exact else 2 + math.log2(10) * min(digits, Fraction(rate).denominator)


def order_surprise(order: tuple[int, ...], points: int) -> float:
    """Measure the further surprise in a listed order that was made to suit a table's rows."""
    is_repeating = len(set(order)) < len(order)
    orders = points ** len(order) if is_repeating else math.perm(points, len(order))
    return max(math.log2(orders) - _LISTED_ORDER / 2, 0.0)


def stop_surprise(epochs: int | None, updates: int) -> float:
    """Measure how unusual it is to stop early, after whole `epochs` or else within one."""
    return 5 + math.log2(max(updates, 1)) if epochs is None else 2 + 2 * math.log2(epochs)


def reading_surprise(reading: Reading, changes: Changes) -> float:
    """Measure how unusual it is to write the numbers in this way."""
    hides_threshold = reading.bias_as_threshold and "threshold" in changes
    return _ODD_WRITING * (reading.assumes_bias_last + hides_threshold) + reading.rough


def evidence(reading: Reading, start: Floats, updates: int, points: int | None) -> float:
    """Measure how many other numbers a slip could have led to.

    A slip moves each weight by about the size of an update, to a multiple of the unit that the
    student's numbers share. A rule that adds whole points to the weights has fewer places to end
    at, however many decimals the points have. For such a rule, `points` is their number.
    """
    moves = np.abs(np.diff(reading.values, axis=0, prepend=start[None]))
    moves[moves <= reading.slack] = 0
    if not (moved := int(moves.any(axis=1).sum())):
        return 0.0
    # Updates point in all directions, so n of them travel about √n times as far as one.
    reach = moves.max(axis=0) / math.sqrt(max(updates / moved, 1))
    unit = np.maximum(_common_unit(moves), 2 * reading.slack.min(axis=0))
    bits = moved * float(np.log2(1 + 2 * reach / unit).sum())
    if points is None or reading.is_table:
        return bits + min(len(reading) - moved, moved)  # A row could also have moved, and did not.
    # The updates can be shared out among the points in this many ways, and the runs of a student
    # who slips crowd into the few that separate the points.
    ways = math.lgamma(updates + points + 1) - math.lgamma(updates + 1) - math.lgamma(points + 1)
    return min(bits, ways / math.log(2) / 2)


def _common_unit(moves: Floats) -> float:
    """Find the largest number of which every move is a whole multiple."""
    shares = np.unique(moves / moves.max())[:_MOST_VALUES].tolist()
    parts = math.lcm(*(Fraction(share).limit_denominator(10**6).denominator for share in shares))
    return float(moves.max()) / min(parts, 10**12)
