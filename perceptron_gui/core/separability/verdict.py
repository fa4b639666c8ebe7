"""The answer to "why is mine not converging?", with its proof and its remedies."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Literal

import numpy as np

from perceptron_gui.core.arrays import NO_ROWS, Floats, Indices
from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.errors import Progress, unwatched
from perceptron_gui.core.inputs import InputSpace, require_two_classes, within_limits
from perceptron_gui.core.separability.constraints import Constraints
from perceptron_gui.core.separability.proofs import (
    MAX_UNKNOWNS,
    clashing_rows,
    decide,
    widest_margin,
)
from perceptron_gui.core.settings import Settings

Remedy = Literal["standardize", "bias", "pocket", "averaged", "quadratic"]

_SLOW_BOUND = 1_000
_WORTHWHILE_GAIN = 10


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class Verdict:
    """The figures are for separable points, in the inputs that the rule trains on.

    One that floating point cannot pin down is None, even then.
    """

    separable: bool | None
    """None when it is too close to call, or too large to try."""
    sentence: str
    margin: float | None = None
    radius: float | None = None
    mistake_bound: float | None = None
    bound_applies: bool = False
    """Whether the convergence theorem holds this run's updates to `mistake_bound`."""
    widest: Floats | None = None
    """The weights with the widest margin, in data units and shaped like `Model.matrix`."""
    witness: Indices = field(default_factory=NO_ROWS.copy)
    """Ascending rows of the data that cannot be separated even on their own."""
    remedies: tuple[Remedy, ...] = ()


def explain(data: Dataset, settings: Settings, progress: Progress = unwatched) -> Verdict:
    require_two_classes(data)
    pauses = count(1)

    def pause() -> None:
        # The length of a search is not known beforehand, so the share only creeps towards 1.
        progress(1 - 500 / (500 + next(pauses)))

    # A search that overflows gives an answer that fails its check.
    with np.errstate(all="ignore"):
        verdict = _Case(data, settings.for_classes(len(data.classes)), pause).verdict()
    progress(1.0)
    return verdict


@dataclass(frozen=True, slots=True, eq=False)
class _Case:
    data: Dataset
    settings: Settings
    pause: Callable[[], None]

    def verdict(self) -> Verdict:
        # Standardizing cannot change the answer, but its rounding could blur an exact overlap.
        constraints = self._but(standardize=False)._prepared()[1]
        if len(clash := clashing_rows(self.data.points, constraints)):
            return self._clashing(clash)
        separable, witness = decide(constraints)
        if separable is not None:
            del constraints
            return self._separable() if separable else self._inseparable(witness)
        if constraints.unknowns > MAX_UNKNOWNS:
            sentence = (
                f"This problem is too large to decide: it has {constraints.unknowns:,} weights and "
                f"the limit is {MAX_UNKNOWNS:,}, so try fewer features or classes."
            )
        else:
            sentence = (
                "It is too close to call: any gap between the classes is so small, beside the "
                "size of the values, that rounding could hide it."
            )
        return Verdict(separable=None, sentence=sentence)

    def _separable(self) -> Verdict:
        verdict = self._measured()
        bound = verdict.mistake_bound or math.inf
        if bound > _SLOW_BOUND and not self.settings.standardize:
            better = self._but(standardize=True)._measured().mistake_bound
            if better is not None and better * _WORTHWHILE_GAIN <= bound:
                sentence = (
                    f"The classes can be separated by {self._boundary()}, but the scale or offset "
                    "of the values can make learning slow: standardizing widens the margin."
                )
                return replace(verdict, sentence=sentence, remedies=("standardize",))
        return verdict

    def _measured(self) -> Verdict:
        space, constraints = self._prepared()
        radius, margin, bound, widest = constraints.radius(), None, None, None
        if found := widest_margin(constraints):
            margin, widest = found[0], space.to_data_units(found[1])
            square = (radius / margin) * (radius / margin)
            bound = square if math.isfinite(square) else None
        # Under every tie convention an update needs a·w ≤ 0, which is all that the proof asks.
        # A batch update is a mean, which can be n times shorter, so the bound is not for it.
        from_zero = not space.starting_weights(constraints.rows).any()
        applies = bound is not None and from_zero and self.settings.rule != "batch"
        ending = "given enough epochs"
        if bound is not None and applies:
            most = math.floor(bound * (1 + 1e-9))
            figure = f"{most:,}" if most < 1e9 else f"about {bound:.2g}"
            ending = f"after at most {figure} update{'s' * (most != 1)}"
        return Verdict(
            separable=True,
            sentence=f"The classes can be separated by {self._boundary()}, "
            f"so the perceptron converges {ending}.",
            margin=margin,
            radius=radius,
            mistake_bound=bound,
            bound_applies=applies,
            widest=widest,
        )

    def _inseparable(self, witness: Indices) -> Verdict:
        settings, remedies = self.settings, self._other_keeps()
        if settings.lift == "none" and within_limits(self.data, "quadratic"):
            remedies += ("quadratic",)
        classes, some = self._classes_of(witness), f"{len(witness)} of the points"
        how, why = f"separated by {self._boundary()}", f"as {some} can show"
        if not settings.bias:
            # A point on the boundary may still be guessed right, by the tie convention.
            how = f"strictly {how} through the origin"
            if decide(self._but(bias=True, standardize=False)._prepared()[1]).separable:
                why, remedies = "but with a bias they can", ("bias",)
        elif len(classes) == 2 and settings.lift == "none":
            why = f"because the convex hulls of {' and '.join(classes)} meet, {why}"
        sentence = f"The classes cannot be {how}, {why}."
        return Verdict(separable=False, sentence=sentence, witness=witness, remedies=remedies)

    def _clashing(self, rows: Indices) -> Verdict:
        first, second = self._classes_of(rows)
        sentence = (
            f"Two identical points are in different classes, {first} and {second}, "
            "so no boundary of any shape can separate them."
        )
        return Verdict(
            separable=False, sentence=sentence, witness=rows, remedies=self._other_keeps()
        )

    def _prepared(self) -> tuple[InputSpace, Constraints]:
        data, space = self.data, InputSpace.fit(self.data, self.settings)
        rows = self.settings.weight_rows(len(data.classes))
        return space, Constraints(space.inputs(data.points), data.labels, rows, self.pause)

    def _but(self, *, standardize: bool, bias: bool = False) -> "_Case":
        """The same points under other settings, from zero weights, which fit any of them."""
        bias = bias or self.settings.bias
        settings = replace(self.settings, standardize=standardize, bias=bias, init="zeros")
        return replace(self, settings=settings)

    def _other_keeps(self) -> tuple[Remedy, ...]:
        keeps: tuple[Remedy, ...] = ("pocket", "averaged")
        return tuple(keep for keep in keeps if keep != self.settings.keep)

    def _classes_of(self, rows: Indices) -> list[str]:
        return [self.data.classes[label] for label in np.unique(self.data.labels[rows])]

    def _boundary(self) -> str:
        one, many = {
            1: ("threshold", "thresholds"),
            2: ("straight line", "straight lines"),
            3: ("plane", "planes"),
        }.get(len(self.data.features), ("hyperplane", "hyperplanes"))
        if self.settings.lift == "quadratic":
            one, many = "quadratic boundary", "quadratic boundaries"
        return f"a {one}" if len(self.data.classes) == 2 else many
