"""The points as a network's output sees them, as plain data.

Every view is exact: a point lies in the region of the class that the network gives it.
"""

from dataclasses import dataclass

import numpy as np

from perceptron_gui.base.arrays import Floats, Indices, Labels
from perceptron_gui.document.scene import Bounds
from perceptron_gui.geometry.projection import per_class
from perceptron_gui.learning.model import Model, activated
from perceptron_gui.plots.paint.viewport import span
from perceptron_gui.text.markup import subscript
from perceptron_gui.text.names import short_names

_RANGES = {"tanh": (-1.0, 1.0), "sigmoid": (0.0, 1.0)}


@dataclass(frozen=True, slots=True, eq=False)
class HiddenView:
    x: Floats
    y: Floats
    scores: Floats
    """For each region, the constant of its score and the factors of x and y."""
    axis_names: tuple[str, str]
    note: str = ""
    """What the axes are, unless they are simply the two units."""
    limits: tuple[float, float] | None = None
    """Of a unit's output, where the axes are units that have some."""
    y_is_row: bool = False
    regions_are_classes: bool = True

    def bounds(self, margin: float) -> Bounds:
        """Room for all that the units can give; or else for the points, and a line near them."""
        x, y = self.x, self.y
        if self.limits:
            x = np.array(self.limits)
            y = y if self.y_is_row else x
        elif len(x) and len(self.scores) == 2 and self.scores[1, 1:].any():
            line, middle = self.scores[1], np.array([x.mean(), y.mean()])
            nearest = middle - line[1:] * (line[0] + middle @ line[1:]) / np.square(line[1:]).sum()
            x, y = (
                np.append(own, at.clip(*span(own, 1.0)))
                for own, at in zip((x, y), nearest, strict=True)
            )
        return *span(x, margin), *span(y, margin)


def hidden_view(model: Model, points: Floats, labels: Labels, rows: Indices) -> HiddenView:
    """`rows` are the points' numbers in their table."""
    sums = np.einsum("uf,pf->up", model.layers[0][:, 1:], points) + model.layers[0][:, :1]
    values = activated(sums, model.settings.activation)
    limits = _RANGES.get(model.settings.activation)
    if len(values) == 2:
        names = "h₁, from hidden unit 1", "h₂, from hidden unit 2"
        return HiddenView(values[0], values[1], per_class(model.matrix), names, limits=limits)
    if len(values) == 1:
        return HiddenView(
            values[0],
            rows.astype(np.float64),
            np.pad(per_class(model.matrix), ((0, 0), (0, 1))),
            ("h₁, from the hidden unit", "row"),
            "With one unit the output sees only h₁, and can only cut its range. "
            "The height just keeps the rows apart.",
            limits,
            y_is_row=True,
        )
    return _by_halves(model, values) if model.outputs == 1 else _by_scores(model, values, labels)


def _by_halves(model: Model, values: Floats) -> HiddenView:
    """Unlike main directions, these axes never flip from one step to the next."""
    terms, count = model.weights.T * values, len(values)
    half = (count + 1) // 2
    return HiddenView(
        terms[:half].sum(axis=0),
        terms[half:].sum(axis=0),
        per_class(np.array([[model.bias[0], 1.0, 1.0]])),
        (_share_of(1, half), _share_of(half + 1, count)),
        f"{count} units would need {count} axes, so each axis adds up some of them, "
        "times their weights. The line is still exact.",
    )


def _share_of(first: int, last: int) -> str:
    names = [f"h{subscript(unit)}" for unit in sorted({first, last})]
    joined = (" and " if last == first + 1 else " to ").join(names)
    return f"score from {joined}"


def _by_scores(model: Model, values: Floats, labels: Labels) -> HiddenView:
    scores = np.einsum("ou,up->op", model.weights, values) + model.bias[:, None]
    start = f"{len(values)} units would need {len(values)} axes, so these are the outputs’ scores."
    if model.outputs == 3:
        first, second, third = short_names(model.classes, 12)
        return HiddenView(
            scores[1] - scores[0],
            scores[2] - scores[0],
            np.diag([0.0, 1.0, 1.0]),
            (f"lead of {second} over {first}", f"lead of {third} over {first}"),
            f"{start} The regions are still exact.",
        )
    is_own = np.arange(model.outputs)[:, None] == labels
    return HiddenView(
        np.where(is_own, -np.inf, scores).max(axis=0),
        np.where(is_own, scores, 0.0).sum(axis=0),
        np.array([[0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]),
        ("best score of another class", "score of its own class"),
        f"{start} Points above the line are right.",
        regions_are_classes=False,
    )
