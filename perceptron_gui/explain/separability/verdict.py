"""The answer to "why is mine not converging?", with its proof."""

from dataclasses import dataclass, field
from itertools import count

import numpy as np

from perceptron_gui.base.arrays import NO_ROWS, Floats, Indices
from perceptron_gui.base.errors import Progress, unwatched
from perceptron_gui.data.classes import require_two_classes
from perceptron_gui.data.dataset import Dataset
from perceptron_gui.data.terms import term_count
from perceptron_gui.explain.separability import wording
from perceptron_gui.explain.separability.case import Case
from perceptron_gui.explain.separability.figures import measure
from perceptron_gui.explain.separability.finding import Finding, find
from perceptron_gui.explain.separability.guarantees import Doubt, bound_applies, doubt_about
from perceptron_gui.explain.separability.proofs import MAX_UNKNOWNS, clashing_rows
from perceptron_gui.explain.separability.ruler import Ruler, ruler_of
from perceptron_gui.explain.separability.slowness import slowness_of
from perceptron_gui.learning.inputs import InputSpace, within_limits
from perceptron_gui.learning.settings import Settings


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class Verdict:
    """The figures are for separable points, in the inputs that the rule trains on.

    One that floating point cannot pin down is None, even then.
    """

    separable: bool | None
    """By the weights that this rule can have. None when too close to call, or too large to try."""
    sentence: str
    margin: float | None = None
    radius: float | None = None
    mistake_bound: float | None = None
    bound_applies: bool = False
    """Whether the convergence theorem holds this run's updates to `mistake_bound`."""
    against_the_rest: bool = False
    """Whether `margin` is the least of several neurons', and `mistake_bound` the sum of theirs."""
    widest: Floats | None = None
    """The scores with the widest margin, like `Model.matrix`."""
    ruler: Ruler | None = None
    """The margin and radius that can be measured on the plane, if any can."""
    by_ruler: str = ""
    """How those compare with `margin` and `radius`, or why there are none."""
    witness: Indices = field(default_factory=NO_ROWS.copy)
    """Ascending rows of the data that cannot be separated even on their own."""
    lone_class: int | None = None
    """The class that the witness cannot set apart from the rest, where each has a neuron."""


def explain(data: Dataset, settings: Settings, progress: Progress = unwatched) -> Verdict:
    require_two_classes(data)
    pauses = count(1)

    def pause() -> None:
        # The length of a search is not known beforehand, so the share only creeps towards 1.
        progress(1 - 500 / (500 + next(pauses)))

    # A search that overflows gives an answer that fails its check.
    with np.errstate(all="ignore"):
        verdict = _judge(Case(data, settings.for_classes(len(data.classes)), pause))
    progress(1.0)
    return verdict


def _judge(case: Case) -> Verdict:
    # Values that no run accepts are refused here too.
    InputSpace.fit(case.data, case.but(standardize=False).settings)
    if len(clash := clashing_rows(case.data, case.pause)):
        sentence = wording.clashing(case, clash)
        return Verdict(separable=False, sentence=sentence, witness=clash)
    if not case.rule.is_linear:
        return _curved(case)
    finding = find(case)
    if finding.separable is None:
        return _undecided(case)
    return _separable(case) if finding.separable else _inseparable(case, finding)


def _curved(case: Case) -> Verdict:
    """No two points of different classes are alike here. No bound is claimed for these rules."""
    settings = case.settings
    if settings.has("hidden", len(case.data.classes)):
        straight = find(case.but(rule="auto", bias=True)).separable
        return Verdict(separable=None, sentence=wording.network(straight, settings.hidden))
    if settings.kernel == "gaussian":
        return Verdict(separable=True, sentence=wording.gaussian(case))
    # With a constant above 0, the kernel is a product of all the terms up to its degree.
    if settings.coef0 > 0 and settings.degree <= 2:
        same = case.but(
            rule="online", bias=True, lift="none" if settings.degree == 1 else "quadratic"
        )
        if within_limits(case.data, same.settings.lift):
            finding = find(same)
            if finding.separable:
                sentence = (
                    wording.doubtful(same, Doubt.SKIPPED_ROWS)
                    if case.skips_rows
                    else wording.converges(same, None)
                )
                return Verdict(separable=True, sentence=sentence)
            if finding.separable is not None:
                return _inseparable(same, finding)
    return Verdict(separable=None, sentence=wording.polynomial(case))


def _undecided(case: Case) -> Verdict:
    weights = case.rows_at_once * (1 + term_count(len(case.data.features), case.settings.lift))
    if weights > MAX_UNKNOWNS:
        return Verdict(separable=None, sentence=wording.too_large(weights, MAX_UNKNOWNS))
    return Verdict(separable=None, sentence=wording.TOO_CLOSE)


def _separable(case: Case) -> Verdict:
    figures = measure(case)
    applies = bound_applies(case) and figures.mistake_bound is not None
    if doubt := doubt_about(case):
        sentence = wording.doubtful(case, doubt)
    elif slowness := slowness_of(case, figures.mistake_bound):
        sentence = wording.slow(case, slowness)
    else:
        sentence = wording.converges(case, figures.mistake_bound if applies else None)
    ruler = None if figures.margin is None else ruler_of(case)
    return Verdict(
        separable=True,
        sentence=sentence,
        ruler=ruler,
        by_ruler=wording.by_ruler(case, figures, ruler),
        margin=figures.margin,
        radius=figures.radius,
        mistake_bound=figures.mistake_bound,
        bound_applies=applies,
        against_the_rest=case.against_the_rest,
        widest=figures.widest,
    )


def _inseparable(case: Case, finding: Finding) -> Verdict:
    bias_can = finding.needs_origin and bool(find(case.but(bias=True)).separable)
    kesler_can = case.against_the_rest and bool(find(case.but(rule="kesler")).separable)
    return Verdict(
        separable=False,
        sentence=wording.inseparable(case, finding, bias_can=bias_can, kesler_can=kesler_can),
        witness=finding.witness,
        lone_class=finding.lone_class,
    )
