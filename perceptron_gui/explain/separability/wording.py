"""The verdict's sentences, for a first-year student. Nothing is decided here."""

import math

import numpy as np

from perceptron_gui.base.arrays import Indices
from perceptron_gui.data.shifting import shifts_in_words
from perceptron_gui.explain.separability.deciding import Finding
from perceptron_gui.explain.separability.guarantees import Doubt, Slowness
from perceptron_gui.explain.separability.margins import Figures, Ruler, ruler_obstacle
from perceptron_gui.explain.separability.setup import Setup
from perceptron_gui.learning.rules.rule import Ending
from perceptron_gui.text.names import joined
from perceptron_gui.text.numbers import counted, show

BOUND_DOES_NOT_APPLY = (
    "The bound (R/γ)² does not cover this run. It is for the plain perceptron: "
    "point by point, from zero weights, with no margin or threshold set."
)
TOO_CLOSE = (
    "It is too close to call: any gap between the classes is so small, beside the "
    "size of the values, that rounding could hide it."
)

_MOST_SHIFTS_NAMED = 3
# With no point to spare, the number of points on each side settles the shape of a witness.
_SHAPES = {
    (1, 2): "A point of {} lies between two points of {}",
    (1, 3): "A point of {} lies inside a triangle of points of {}",
    (2, 2): "These two diagonals cross",
    (2, 3): "The path between two points of {} goes through a triangle of points of {}",
}


def too_large(weights: int, limit: int) -> str:
    return (
        f"This problem is too large to decide: it has {weights:,} weights and "
        f"the limit is {limit:,}, so try fewer features or classes."
    )


def converges(setup: Setup, bound: float | None) -> str:
    ending = "given enough epochs"
    if bound is not None:
        most = math.floor(bound * (1 + 1e-9))
        updates = counted(most, "update") if most < 1e9 else f"about {bound:.2g} updates"
        ending = f"after at most {updates}"
    return f"{_separable(setup)}, so the perceptron converges {ending}."


def length_text(length: float) -> str:
    return show(length, 3 if length < 1 else 4)


def by_ruler(setup: Setup, figures: Figures, ruler: Ruler | None) -> str:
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


def doubtful(setup: Setup, doubt: Doubt) -> str:
    return f"{_separable(setup)}, but {doubt}."


def slow(setup: Setup, slowness: Slowness) -> str:
    if slowness.shifts:
        features = setup.data.features
        names = [name for name, amount in zip(features, slowness.shifts, strict=True) if amount]
        steps = _listed(shifts_in_words(features, slowness.shifts), "shift {} more")
        if not slowness.shift_is_enough:
            steps += ", then standardize"
        but = (
            f"the values of {_listed(names, '{} more features')} are so far from 0 that learning "
            f"can stall. To bring them near 0, {steps}"
        )
    elif slowness.standardizing_helps:
        but = "the size of the values can make learning slow. Standardizing widens the margin"
    else:
        but = "the gap is so small, beside the size of the values, that a run may never find it"
    return f"{_separable(setup)}, but {but}."


def clashing(setup: Setup, rows: Indices) -> str:
    first, second = (setup.data.classes[label] for label in np.sort(setup.data.labels[rows]))
    return (
        f"Two identical points are in different classes, {first} and {second}, "
        "so no boundary of any shape can separate them."
    )


def inseparable(setup: Setup, finding: Finding, *, bias_can: bool, kesler_can: bool) -> str:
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
    if bias_can:
        sentences.append("With a bias, it can be done.")
    if kesler_can:
        sentences.append("Kesler’s rule, which compares the classes’ scores, can separate them.")
    return " ".join(sentences)


def _separable(setup: Setup) -> str:
    boundary = f"a {_boundary(setup)}" if _has_one_boundary(setup) else _boundary(setup)
    if threshold := setup.fixed_threshold:
        boundary += f" w·x = {show(threshold)}"
    if np.ptp(setup.data.labels) == 0:
        return f"Only one class has points. They can be put on its side of {boundary}"
    if setup.against_the_rest:
        return f"Each class can be separated from the rest by {boundary}"
    return f"The classes can be separated by {boundary}"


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


def _listed(items: list[str], more: str) -> str:
    if len(items) > _MOST_SHIFTS_NAMED:
        named = _MOST_SHIFTS_NAMED - 1
        items = [*items[:named], more.format(len(items) - named)]
    return joined(items)
