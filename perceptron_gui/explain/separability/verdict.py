"""The answer to "why is mine not converging?", with its proof."""

from dataclasses import dataclass, field

from perceptron_gui.base.arrays import NO_ROWS, Floats, Indices
from perceptron_gui.data.terms import term_count
from perceptron_gui.explain.separability import wording
from perceptron_gui.explain.separability.deciding import MAX_UNKNOWNS, Finding, find
from perceptron_gui.explain.separability.guarantees import (
    bound_applies,
    doubt_about,
    slowness_of,
)
from perceptron_gui.explain.separability.margins import Ruler, measure, ruler_of
from perceptron_gui.explain.separability.setup import Setup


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


def linear_verdict(setup: Setup) -> Verdict:
    """Judge a linear model, on points that do not clash."""
    finding = find(setup)
    if finding.separable is None:
        return _undecided(setup)
    return _separable(setup) if finding.separable else inseparable_verdict(setup, finding)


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


def inseparable_verdict(setup: Setup, finding: Finding) -> Verdict:
    bias_can = finding.needs_origin and bool(find(setup.changed(bias=True)).separable)
    kesler_can = setup.against_the_rest and bool(find(setup.changed(rule="kesler")).separable)
    return Verdict(
        separable=False,
        sentence=wording.inseparable(setup, finding, bias_can=bias_can, kesler_can=kesler_can),
        witness=finding.witness,
        lone_class=finding.lone_class,
    )
