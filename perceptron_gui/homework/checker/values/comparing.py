"""How a student's values compare with right work, and with each usual slip."""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import product

import numpy as np

from perceptron_gui.base.arrays import Floats, Mask
from perceptron_gui.homework.checker.answer.readings import NOISE
from perceptron_gui.homework.checker.search import chance
from perceptron_gui.homework.checker.values.by_hand import Paper, Pencil, Rounding, roundings
from perceptron_gui.homework.checker.values.names import Value

_DERIVATIVES = {"gradient", "by-sum", "by-value"}
_ENOUGH_FOR_A_SLIP = 4.0
"""With fewer bits of evidence than this, one of a dozen slips would often match by chance."""


class Working:
    """One account of the student's values. `rows` has them for each habit of rounding.

    It is put in the student's own conventions for the signs of δ and t − o, and for the ½ in E.
    """

    def __init__(self, rows: Floats, values: Sequence[Value], other_half: float) -> None:
        """`other_half` is what E is multiplied by in the other convention."""
        self._typed = np.array([value.number for value in values])
        self._slack = np.array([value.slack for value in values])
        self._rows = rows
        kinds = np.array([value.place.kind for value in values])
        is_loss = np.isin(kinds, ["loss", "part"])
        self.others: list[str] = []
        """The kinds of value that the student writes in the other convention."""
        free = {"delta": (kinds == "delta", -1.0), "error": (kinds == "error", -1.0)}
        if _DERIVATIVES.isdisjoint(kinds):  # A gradient shows which E it is the gradient of.
            free["loss"] = is_loss, other_half
        for kind, (own, factor) in free.items():
            if own.any():
                other = np.where(own, self._rows * factor, self._rows)
                if self._closeness(other, own) > self._closeness(self._rows, own):
                    self._rows = other
                    self.others.append(kind)
        self.exact = self._rows[0]
        self.hits = self.hits_of(1.0)

    def hits_of(self, factor: float) -> Mask:
        """Tell for each value whether it is this multiple of the account's."""
        return self._misses(self._rows * factor) <= 0

    @property
    def is_whole(self) -> bool:
        return bool(self.hits.all())

    @property
    def window(self) -> Floats:
        """The width of the range in which each value is taken to match."""
        return np.asarray(np.ptp(self._rows, axis=0) + 2 * self._slack)

    @property
    def near(self) -> Mask:
        """Whether each value is so close that some other habit of rounding might give it."""
        return self._is_near(self._rows)

    def _is_near(self, rows: Floats) -> Mask:
        return np.asarray(self._misses(rows) <= np.ptp(rows, axis=0) + 2 * self._slack.min())

    def _misses(self, rows: Floats) -> Floats:
        beyond = np.maximum(rows.min(axis=0) - self._typed, self._typed - rows.max(axis=0))
        return np.asarray(beyond - self._slack - NOISE * np.abs(self._typed) - 1e-15)

    def _closeness(self, rows: Floats, own: Mask) -> list[bool]:
        """A key by which the first value that tells two conventions apart decides between them."""
        return list(self._is_near(rows)[own].tolist())


class Marking:
    """The student's `values`, in the order of the computation, against the work on a `paper`."""

    def __init__(self, paper: Paper, values: Sequence[Value]) -> None:
        self.paper = paper
        self.values = values = sorted(values, key=lambda value: (value.step, value.place.turn))
        settings = paper.settings
        self.other_half = (
            (0.5 if settings.error_factor == 2 else 2.0) if settings.has_squared_loss else 1.0
        )
        self._pencil = Pencil(paper, values, roundings(values))
        self._typed = np.array([value.number for value in values])
        self.right = self._working()

    def _working(self, slip: str = "", first: int = 1) -> Working:
        return Working(self._pencil.work(slip, first), self.values, self.other_half)

    @cached_property
    def first_miss(self) -> int:
        """The first value that rounding cannot explain, or else the first that does not match."""
        near = self.right.near
        return int((self.right.hits if near.all() else near).argmin())

    @property
    def is_near(self) -> bool:
        return bool(self.right.near.all())

    @cached_property
    def _are_exact(self) -> Mask:
        return np.asarray(np.isclose(self._typed, self.right.exact, rtol=NOISE, atol=1e-15))

    @cached_property
    def _old(self) -> Floats:
        """What each value is measured from: a weight's start, and otherwise 0."""
        start = self.paper.start
        places = (value.place for value in self.values)
        return np.array(
            [start[p.layer][p.unit, p.column] if p.kind == "weight" else 0.0 for p in places]
        )

    def evidence(self, working: Working) -> float:
        """Measure in bits how many other numbers a student could as easily have had."""
        reach = 2 * np.maximum(
            np.abs(working.exact - self._old), np.abs(self.right.exact - self._old)
        )
        choices = reach / np.maximum(working.window, NOISE * reach + 1e-300)
        return float(np.log2(np.maximum(choices, 1)).sum())

    @cached_property
    def rivals(self) -> dict[str, Working]:
        """The slips that give these same digits, although they would change a rounded value."""
        if self._are_exact.all():
            return {}
        found = {slip: self._working(slip) for slip in self.paper.slips()}
        return {
            slip: working
            for slip, working in found.items()
            if working.is_whole and self._gap(working, self.right)[~self._are_exact].any()
        }

    @property
    def decimals_needed(self) -> int:
        """The decimals with which right work stands clear of every rival."""
        gap = min(self._gap(working, self.right).max() for working in self.rivals.values())
        typed = min(value.slack for value in self.values if value.slack)
        return max(math.ceil(-math.log10(gap / 3)), round(-math.log10(2 * typed)) + 1)

    @cached_property
    def unmoved(self) -> Value | None:
        """A weight that stands as it started, though the other weights' digits show its move."""
        weights = [value.place.kind == "weight" for value in self.values]
        finest = min(
            (v.slack for v, own in zip(self.values, weights, strict=True) if own), default=0
        )
        stays = (self._typed == self._old) & (np.abs(self.right.exact - self._old) > 20 * finest)
        found = np.flatnonzero(stays & weights & ~self._are_exact)
        return self.values[found[0]] if len(found) else None

    def is_convincing(self, surprise: float = 0.0) -> bool:
        """Tell whether these are right work, which neither chance nor a slip could have given."""
        if not self.right.is_whole:
            return False
        is_plain = self._are_exact.all() and not surprise
        is_enough = self.evidence(self.right) >= chance.CONVINCING + surprise + len(
            self.right.others
        )
        return bool(is_plain or is_enough) and not (self.rivals or self.unmoved)

    @cached_property
    def slips(self) -> list[str]:
        """The slips that give the values up to the first miss's step, where right work cannot."""
        return [slip for slip, gives_them in self._near_slips.items() if gives_them]

    @property
    def has_one_slip(self) -> bool:
        """Whether one slip gives the values, and no other even comes close."""
        return len(self.slips) == len(self._near_slips) == 1

    @cached_property
    def _near_slips(self) -> dict[str, bool]:
        """For each slip that comes close, whether it gives the values. Twins are listed once."""
        if self.is_near:
            return {}
        step = self.values[self.first_miss].step
        if step < self.values[-1].step:
            return Marking(self.paper, [v for v in self.values if v.step <= step])._near_slips
        found: dict[str, bool] = {}
        seen: list[Working] = []
        for slip, first in product(self.paper.slips(), sorted({1, step})):
            working = self._working(slip, first)
            if working.near.all() and all(self._gap(working, other).any() for other in seen):
                seen.append(working)
                is_enough = working.is_whole and self.evidence(working) >= _ENOUGH_FOR_A_SLIP
                found[slip] = found.get(slip, False) or is_enough
        return found

    @staticmethod
    def _gap(one: Working, other: Working) -> Floats:
        gap = np.abs(one.exact - other.exact)
        return np.where(gap > NOISE * np.abs(other.exact), gap, 0.0)


def could_match(paper: Paper, values: Sequence[Value]) -> bool:
    """Tell quickly whether the values are anywhere near the work on this paper."""
    values = sorted(values, key=lambda value: value.step)
    exact = np.abs(Pencil(paper, values, [Rounding()]).work()[0])
    typed, slack = np.abs([(value.number, value.slack) for value in values]).T
    is_loss = np.array([value.place.kind in ("loss", "part") for value in values])
    reach = 20 * slack.max() * math.sqrt(values[-1].step) + NOISE * typed
    return bool(((np.abs(exact - typed) <= reach) | is_loss).all())
