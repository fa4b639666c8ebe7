"""The decision view of four classes or more, whose scores no plane can hold."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from perceptron_gui.base.arrays import Floats, Indices
from perceptron_gui.base.errors import stop_if_cancelled
from perceptron_gui.base.ties import TOLERANCE
from perceptron_gui.data.dataset import sample_of
from perceptron_gui.learning.model import Model

HUB = 0.1
"""The radius at which a tie lies. At the very centre it would be in no one sector."""

_MOST_LEAN = 0.8
_SCORES_AT_ONCE = 1 << 16


@dataclass(frozen=True, slots=True, eq=False)
class Wheel:
    """A sector for each class, within a radius of 1. Each point is in the sector of its guess."""

    places: tuple[Floats, Floats]
    class_scores: Floats
    """Scores that divide the plane into the sectors. They are not the model's scores."""
    axis_names: ClassVar = "further from the centre: a clearer win", ""
    caption: ClassVar = "Decision view: a sector for each guess"


def sector_angle(place: Floats, classes: int) -> Floats:
    """Return the angle of a class's sector. Class 0 is at the top, and the rest go clockwise."""
    return np.pi / 2 - 2 * np.pi * place / classes


def sector_scores(classes: int) -> Floats:
    middles = sector_angle(np.arange(classes, dtype=np.float64), classes)
    scores = np.zeros((classes, 6))
    scores[:, 1], scores[:, 2] = np.cos(middles), np.sin(middles)
    return scores


def wheel_of(model: Model, points: Floats, terms: Floats, largest: Floats) -> Wheel:
    """Place points by a linear model, given their `terms` and the `largest` size of each term."""
    classes = len(model.classes)
    # No lead above this is a tie by the model's own rule.
    tie_range = 4 * TOLERANCE * (np.abs(model.matrix) @ np.append(1.0, largest)).max()
    leads, places = np.empty((2, len(points)))
    # Early in a run many classes have the same weights. The first of them wins, with no doubt.
    distinct = sorted(
        {row.tobytes(): label for label, row in [*enumerate(model.matrix)][::-1]}.values()
    )
    for start in range(0, len(points), block := _SCORES_AT_ONCE // classes):
        stop_if_cancelled()
        rows = slice(start, start + block)
        scores = terms[rows] @ model.weights.T + model.bias
        guesses = scores.argmax(axis=1)
        leads[rows], places[rows] = _standing(scores, guesses)
        if len(close := np.flatnonzero(leads[rows] <= tie_range)) and np.isfinite(tie_range):
            rivals = scores[close][:, distinct]
            guesses = np.array(distinct)[rivals.argmax(axis=1)]
            near_top = rivals >= rivals.max(axis=1, keepdims=True) - tie_range
            if (doubtful := near_top.sum(axis=1) != 1).any():
                guesses[doubtful] = model.guesses(points[rows][close[doubtful]])
            leads[start + close], places[start + close] = _standing(scores[close], guesses)
    return _wheel(leads, places, classes, tie_range)


def wheel_of_scores(scores: Floats, guesses: Indices) -> Wheel:
    """Place points by their scores, which have a row a point."""
    return _wheel(*_standing(scores, guesses), scores.shape[1], 0.0)


def _wheel(leads: Floats, places: Floats, classes: int, tie_range: float) -> Wheel:
    clear = sample_of(leads[leads > tie_range])
    usual = np.median(clear) if len(clear) else np.inf
    radii, angles = 1 - (1 - HUB) * np.exp(-leads / usual), sector_angle(places, classes)
    return Wheel((radii * np.cos(angles), radii * np.sin(angles)), sector_scores(classes))


def _standing(scores: Floats, guesses: Indices) -> tuple[Floats, Floats]:
    """Return each guess's lead, and its class plus a lean of under ½ to its better neighbour."""
    rows, classes = np.arange(len(scores)), scores.shape[1]
    behind = np.maximum(scores[rows, guesses, None] - scores, 0.0)
    last, following = behind[rows, guesses - 1], behind[rows, (guesses + 1) % classes]
    # Both neighbours are usually far behind, so small differences are widened to fill the sector.
    lean = np.tanh(3 * np.nan_to_num((last - following) / (last + following)))
    behind[rows, guesses] = np.inf
    return behind.min(axis=1), guesses + lean * _MOST_LEAN / 2
