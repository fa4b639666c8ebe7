"""The answer to "why is mine not converging?", with its proof, for a first-year student."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from perceptron_gui.base.arrays import NO_ROWS, Floats, Indices
from perceptron_gui.data.dataset import Dataset
from perceptron_gui.data.terms import term_count, term_names
from perceptron_gui.explain.separability.deciding import (
    MAX_UNKNOWNS,
    Finding,
    find,
    find_with_fixed_bias,
)
from perceptron_gui.explain.separability.guarantees import bound_applies, doubt_about, slowness_of
from perceptron_gui.explain.separability.margins import (
    Band,
    Figures,
    Ruler,
    band_of,
    measure,
    ruler_obstacle,
    ruler_of,
)
from perceptron_gui.explain.separability.setup import Setup
from perceptron_gui.learning.rules.rule import Ending
from perceptron_gui.learning.settings import Settings
from perceptron_gui.text.numbers import counted, show

BOUND_DOES_NOT_APPLY = (
    "The bound (R/γ)² does not cover this run. It is for the plain perceptron: "
    "point by point, from zero weights, with no margin or threshold set."
)

_MOST_LISTED = 12

# With no point to spare, the number of points on each side settles the shape of a witness.
_SHAPES = {
    (1, 2): "A point of {} lies between two points of {}",
    (1, 3): "A point of {} lies inside a triangle of points of {}",
    (2, 2): "These two diagonals cross",
    (2, 3): "The path between two points of {} goes through a triangle of points of {}",
}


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
    band: Band | None = None
    """The widest band between two classes, in the data's own units."""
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
    finding, settings = find(setup), setup.settings
    if finding.separable and settings.bias and settings.fixed_bias:
        finding = find_with_fixed_bias(setup)
        if finding.separable is False:
            sentence = (
                f"With the bias fixed, no {_boundary(setup)} can put every point on its own side. "
                "With a bias that learns, it can be done."
            )
            witness, lone = finding.witness, finding.lone_class
            return Verdict(separable=False, sentence=sentence, witness=witness, lone_class=lone)
    if finding.separable is None:
        return Verdict(separable=None, sentence=_undecided(setup))
    if not finding.separable:
        return inseparable_verdict(setup, finding)
    figures = measure(setup)
    if not settings.has_plain_steps:  # No bound on mistakes is about such steps.
        figures = figures._replace(mistake_bound=None)
    applies = bound_applies(setup) and figures.mistake_bound is not None
    but = doubt_about(setup) or slowness_of(setup, figures.mistake_bound)
    band = band_of(setup)
    ruler = None if figures.margin is None else ruler_of(setup, band)
    return Verdict(
        separable=True,
        sentence=separable_sentence(setup, but, figures.mistake_bound if applies else None),
        band=band,
        ruler=ruler,
        by_ruler=_by_ruler(setup, figures, ruler),
        bound_applies=applies,
        against_the_rest=setup.against_the_rest,
        **figures._asdict(),
    )


def _undecided(setup: Setup) -> str:
    weights = setup.rows_at_once * (1 + term_count(len(setup.data.features), setup.settings.lift))
    if weights > MAX_UNKNOWNS:
        return (
            f"This problem is too large to decide: it has {weights:,} weights and "
            f"the limit is {MAX_UNKNOWNS:,}, so try fewer features or classes."
        )
    return (
        "It is too close to call: any gap between the classes is so small, beside the "
        "size of the values, that rounding could hide it."
    )


def separable_sentence(setup: Setup, but: str, bound: float | None = None) -> str:
    """Say that the points can be separated, and either a reservation or that the run converges."""
    boundary = f"a {_boundary(setup)}" if _has_one_boundary(setup) else _boundary(setup)
    if threshold := setup.fixed_threshold:
        boundary += f" w·x = {show(threshold)}"
    opening = "The classes can be separated by"
    if np.ptp(setup.data.labels) == 0:
        opening = "Only one class has points. They can be put on its side of"
    elif setup.against_the_rest:
        opening = "Each class can be separated from the rest by"
    if but:
        return f"{opening} {boundary}, but {but}."
    ending = "given enough epochs"
    if bound is not None:
        most = math.floor(bound * (1 + 1e-9))
        updates = counted(most, "update") if most < 1e9 else f"about {bound:.2g} updates"
        ending = f"after at most {updates}"
    return f"{opening} {boundary}, so the perceptron converges {ending}."


def length_text(length: float) -> str:
    return show(length, 3 if length < 1 else 4)


def band_in_words(
    band: Band,
    data: Dataset,
    settings: Settings,
    rows: Sequence[int],
    write: Callable[[float], str],
) -> list[str]:
    """Answer an exercise on the hard-margin SVM. `rows` are the numbers of the support points."""
    weights = f"({_first_few(map(write, band.weights))})"
    if settings.lift != "none":
        weights += f" for {_first_few(term_names(data.features, settings.lift))}"
    bias = f", b = {write(band.bias)}" if settings.bias or settings.threshold else ", with no bias"
    numbers = f"row{'s' * (len(rows) > 1)} {_first_few(map(str, rows))}"
    return [
        f"Widest boundary (hard-margin SVM): w = {weights}{bias}",
        f"Its margin is 1/‖w‖ = {write(band.margin)}. Support points, which score ±1: {numbers}",
    ]


def _first_few(items: Iterable[str]) -> str:
    texts = list(items)
    rest = f" and {len(texts) - _MOST_LISTED:,} more" if len(texts) > _MOST_LISTED else ""
    return ", ".join(texts[:_MOST_LISTED]) + rest


def _by_ruler(setup: Setup, figures: Figures, ruler: Ruler | None) -> str:
    if figures.margin is None:
        return ""
    if ruler is None:
        reason = ruler_obstacle(setup) or "no one line is the widest on the plane"
        return f"No band or radius is drawn, as {reason}."
    settings, reasons = setup.settings, []
    if settings.standardize:
        reasons.append("are measured after standardizing")
    if settings.bias:
        extra = f"the bias input, {show(settings.bias_input)},"
        reasons.append(f"count {extra} as one more coordinate of every point")
    elif setup.fixed_threshold:
        reasons.append("give every point one more coordinate, 1, for the threshold")
    if not reasons:
        return "With no bias, a ruler on the plane gives the same two numbers."
    return (
        f"A ruler on the plane gives a margin of {length_text(ruler.margin)} and a radius of "
        f"{length_text(ruler.radius)}. γ and R are {length_text(figures.margin)} and "
        f"{length_text(figures.radius)} because they {', and '.join(reasons)}."
    )


def inseparable_verdict(setup: Setup, finding: Finding) -> Verdict:
    sentences = [_obstacle(setup, finding)]
    if finding.lone_class is not None:
        # A tie at the origin, or a row that is never visited, can let a neuron rest.
        restless = setup.rule.ending is Ending.CLEAN_EPOCH and not (
            setup.through_origin or setup.skips_rows
        )
        fate = "settle" if restless else "have every point on its own side"
        sentences.append(f"The neuron for {_class(setup, finding.lone_class)} can never {fate}.")
    if setup.skips_rows:
        sentences.append("The order skips some rows, so the run may stop with points wrong.")
    if finding.needs_origin and find(setup.changed(bias=True)).separable:
        learnt = " that learns" * setup.settings.fixed_bias
        sentences.append(f"With a bias{learnt}, it can be done.")
    if setup.against_the_rest and find(setup.changed(rule="kesler")).separable:
        sentences.append("Kesler’s rule, which compares the classes’ scores, can separate them.")
    return Verdict(
        separable=False,
        sentence=" ".join(sentences),
        witness=finding.witness,
        lone_class=finding.lone_class,
    )


def _obstacle(setup: Setup, finding: Finding) -> str:
    boundary = _boundary(setup)
    if finding.needs_origin:
        if threshold := setup.fixed_threshold:
            side = "negative" if threshold > 0 else "positive"
            limit = f"the boundary w·x = {show(threshold)} always has the origin on its {side} side"
        else:
            limit = "every boundary must pass through the origin"
        return (
            f"With the bias off, {limit}, and no such {boundary} can put every point "
            "on its own side."
        )
    task = "the classes apart"
    if finding.lone_class is not None:
        task = f"{_class(setup, finding.lone_class)} apart from the rest"
    if shape := _shape(setup, finding):
        return f"{shape}, so no {boundary} can keep {task}."
    return f"No {boundary} can keep {task}. Even {len(finding.witness)} of the points rule it out."


def _shape(setup: Setup, finding: Finding) -> str | None:
    labels = setup.data.labels[finding.witness]
    present = np.unique(labels).tolist()
    if setup.settings.lift != "none" or (finding.lone_class is None and len(present) != 2):
        return None
    own = present[0] if finding.lone_class is None else finding.lone_class
    others = [label for label in present if label != own]
    count = int(np.count_nonzero(labels == own))
    sides = [
        (count, _class(setup, own)),
        (len(labels) - count, _class(setup, others[0]) if len(others) == 1 else "other classes"),
    ]
    (few, first), (many, second) = sorted(sides, key=lambda side: side[0])
    if shape := _SHAPES.get((few, many)):
        return shape.format(first, second)
    if few == 1 and many > 3:
        return f"A point of {first} is surrounded by {many} points of {second}"
    return None


def _class(setup: Setup, label: int) -> str:
    return f"class {setup.data.classes[label]}"


def _has_one_boundary(setup: Setup) -> bool:
    return len(setup.data.classes) == 2 or setup.against_the_rest


def _boundary(setup: Setup) -> str:
    one, many = {
        1: ("cut-off", "cut-offs"),
        2: ("straight line", "straight lines"),
        3: ("plane", "planes"),
    }.get(len(setup.data.features), ("flat boundary", "flat boundaries"))
    if setup.settings.lift == "quadratic":
        one, many = "quadratic boundary", "quadratic boundaries"
    return one if _has_one_boundary(setup) else many
