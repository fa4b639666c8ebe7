"""The points as a network's output sees them, as plain data.

Every view is exact: a point lies in the region of the class that the network gives it.
"""

from dataclasses import dataclass

import numpy as np

from perceptron_gui.base.arrays import Floats, Indices, Labels
from perceptron_gui.document.scene import Bounds
from perceptron_gui.geometry.grid_scores import RANGES, exact_layers, layer_values
from perceptron_gui.geometry.projection import per_class
from perceptron_gui.learning.model import Model
from perceptron_gui.plots.paint.viewport import span
from perceptron_gui.text.names import short_names, unit_names


@dataclass(frozen=True, slots=True, eq=False)
class HiddenView:
    x: Floats
    y: Floats
    scores: Floats
    """The constant of each region's score, and its factors of x and y."""
    axis_names: tuple[str, str]
    note: str = ""
    """What the axes are, unless they are simply the two units."""
    limits: tuple[float, float] | None = None
    """The range of a unit's output, if the axes are units and their activation has limits."""
    y_is_row: bool = False
    regions_are_classes: bool = True

    def bounds(self, margin: float) -> Bounds:
        """Return ranges that hold all that the units can give, or the points and a nearby line."""
        x, y = self.x, self.y
        if self.limits:
            x = np.array(self.limits)
            y = y if self.y_is_row else x
        elif len(x) and len(self.scores) == 2 and (line := np.diff(self.scores.T)[:, 0])[1:].any():
            middle = np.array([x.mean(), y.mean()])
            nearest = middle - line[1:] * (line[0] + middle @ line[1:]) / np.square(line[1:]).sum()
            x, y = (
                np.append(own, at.clip(*span(own, 1.0)))
                for own, at in zip((x, y), nearest, strict=True)
            )
        return *span(x, margin), *span(y, margin)


def hidden_view(model: Model, points: Floats, labels: Labels, rows: Indices) -> HiddenView:
    """Choose the axes, and place the points on them. `rows` are their numbers in the table."""
    first, units = model.layers[0], unit_names(model.hidden_layers)[-1]
    if (activation := model.settings.activation) == "step":  # Rounding must not tip a step.
        *_, (_, values), (scores, _) = exact_layers(model, points)
    else:
        sums = first[:, 1:] @ points.T + first[:, :1]
        *_, values, scores = layer_values(model.layers, activation, sums)
    limits = RANGES.get(activation)
    if len(values) == 2:
        last = sum(map(len, model.hidden_layers))
        names = f"{units[0]}, from hidden unit {last - 1}", f"{units[1]}, from hidden unit {last}"
        return HiddenView(values[0], values[1], per_class(model.matrix), names, limits=limits)
    if len(values) == 1:
        return HiddenView(
            values[0],
            rows.astype(np.float64),
            np.pad(per_class(model.matrix), ((0, 0), (0, 1))),
            (f"{units[0]}, from the {'last ' * bool(model.layers[2:])}hidden unit", "row"),
            f"With one unit the output sees only {units[0]}, and can only cut its range. "
            "The height just keeps the rows apart.",
            limits,
            y_is_row=True,
        )
    if model.outputs == 1:
        return _by_halves(model, values, units)
    return _by_scores(model, scores, labels)


def _by_halves(model: Model, values: Floats, units: list[str]) -> HiddenView:
    """Give each axis half of the score. Unlike main directions, these axes never flip."""
    terms, count = model.weights.T * values, len(values)
    half = (count + 1) // 2
    return HiddenView(
        terms[:half].sum(axis=0),
        terms[half:].sum(axis=0),
        per_class(np.array([[model.bias[0], 1.0, 1.0]])),
        (_share_of(units[:half]), _share_of(units[half:])),
        f"{count} units would need {count} axes, so each axis adds up some of them, "
        "times their weights. The line is still exact.",
    )


def _share_of(units: list[str]) -> str:
    return "score from " + (f"{units[0]} to {units[-1]}" if units[2:] else " and ".join(units))


def _by_scores(model: Model, scores: Floats, labels: Labels) -> HiddenView:
    count = model.weights.shape[1]
    start = f"{count} units would need {count} axes, so these are the outputs’ scores."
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
