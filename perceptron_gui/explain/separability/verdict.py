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
from perceptron_gui.explain.separability.deciding import MAX_UNKNOWNS, Finding, find
from perceptron_gui.explain.separability.guarantees import (
    Doubt,
    bound_applies,
    doubt_about,
    slowness_of,
)
from perceptron_gui.explain.separability.margins import Ruler, measure, ruler_of
from perceptron_gui.explain.separability.setup import Setup
from perceptron_gui.explain.separability.witness import clashing_rows
from perceptron_gui.learning.inputs import InputSpace, within_limits
from perceptron_gui.learning.settings import Settings


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class Verdict:
    """Whether a run can converge, with the figures or the points that prove it.

    The figures are for separable points, in the inputs that the rule trains on. A figure that
    floating point cannot pin down is None.
    """

    separable: bool | None
    """Whether this rule's weights can separate the classes, or None if that cannot be decided."""
    sentence: str
    margin: float | None = None
    radius: float | None = None
    mistake_bound: float | None = None
    bound_applies: bool = False
    """Whether the convergence theorem holds this run's updates to `mistake_bound`."""
    against_the_rest: bool = False
    """Whether `margin` is the least of several neurons', and `mistake_bound` the sum of theirs."""
    widest: Floats | None = None
    """The weights with the widest margin, as a row for each score with its constant first."""
    ruler: Ruler | None = None
    """The margin and radius that can be measured on the plane, if any can."""
    by_ruler: str = ""
    """A sentence on how the ruler compares with `margin` and `radius`, or on why there is none."""
    witness: Indices = field(default_factory=NO_ROWS.copy)
    """Rows of the data, in ascending order, that cannot be separated even on their own."""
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
        verdict = _judge(Setup(data, settings.for_classes(len(data.classes)), pause))
    progress(1.0)
    return verdict


def _judge(setup: Setup) -> Verdict:
    # Values that no run accepts are refused here too.
    InputSpace.fit(setup.data, setup.changed(standardize=False).settings)
    if len(clash := clashing_rows(setup.data, setup.pause)):
        sentence = wording.clashing(setup, clash)
        return Verdict(separable=False, sentence=sentence, witness=clash)
    if not setup.rule.is_linear:
        return _curved(setup)
    finding = find(setup)
    if finding.separable is None:
        return _undecided(setup)
    return _separable(setup) if finding.separable else _inseparable(setup, finding)


def _curved(setup: Setup) -> Verdict:
    """Judge a network or a kernel, on points that do not clash. No bound is claimed for these."""
    settings = setup.settings
    if settings.has("hidden", len(setup.data.classes)):
        straight = find(setup.changed(rule="auto", bias=True)).separable
        return Verdict(separable=None, sentence=wording.network(straight, settings.hidden))
    if settings.kernel == "gaussian":
        return Verdict(separable=True, sentence=wording.gaussian(setup))
    # With a constant above 0, the kernel is a product of all the terms up to its degree.
    if settings.coef0 > 0 and settings.degree <= 2:
        same = setup.changed(
            rule="online", bias=True, lift="none" if settings.degree == 1 else "quadratic"
        )
        if within_limits(setup.data, same.settings.lift):
            finding = find(same)
            if finding.separable:
                sentence = (
                    wording.doubtful(same, Doubt.SKIPPED_ROWS)
                    if setup.skips_rows
                    else wording.converges(same, None)
                )
                return Verdict(separable=True, sentence=sentence)
            if finding.separable is not None:
                return _inseparable(same, finding)
    return Verdict(separable=None, sentence=wording.polynomial(setup))


def _undecided(setup: Setup) -> Verdict:
    weights = setup.rows_at_once * (1 + term_count(len(setup.data.features), setup.settings.lift))
    if weights > MAX_UNKNOWNS:
        return Verdict(separable=None, sentence=wording.too_large(weights, MAX_UNKNOWNS))
    return Verdict(separable=None, sentence=wording.TOO_CLOSE)


def _separable(setup: Setup) -> Verdict:
    figures = measure(setup)
    applies = bound_applies(setup) and figures.mistake_bound is not None
    if doubt := doubt_about(setup):
        sentence = wording.doubtful(setup, doubt)
    elif slowness := slowness_of(setup, figures.mistake_bound):
        sentence = wording.slow(setup, slowness)
    else:
        sentence = wording.converges(setup, figures.mistake_bound if applies else None)
    ruler = None if figures.margin is None else ruler_of(setup)
    return Verdict(
        separable=True,
        sentence=sentence,
        ruler=ruler,
        by_ruler=wording.by_ruler(setup, figures, ruler),
        bound_applies=applies,
        against_the_rest=setup.against_the_rest,
        **figures._asdict(),
    )


def _inseparable(setup: Setup, finding: Finding) -> Verdict:
    bias_can = finding.needs_origin and bool(find(setup.changed(bias=True)).separable)
    kesler_can = setup.against_the_rest and bool(find(setup.changed(rule="kesler")).separable)
    return Verdict(
        separable=False,
        sentence=wording.inseparable(setup, finding, bias_can=bias_can, kesler_can=kesler_can),
        witness=finding.witness,
        lone_class=finding.lone_class,
    )
