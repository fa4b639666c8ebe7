"""Made-up points of a chosen size, shape and seed."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from string import ascii_uppercase

import numpy as np
from numpy.random import Generator as Chance

from perceptron_gui.base.arrays import Floats, Indices
from perceptron_gui.base.errors import InputError
from perceptron_gui.data.dataset import Dataset, Targets
from perceptron_gui.text.numbers import show

_MOST_BY_HAND = 200
"""Up to this many points have few digits and, if they are whole, places of their own."""
_DRAWS_A_PLACE = 30


@dataclass(frozen=True, slots=True)
class Grid:
    """The places where points may lie: the shape is enlarged by `scale`, and then rounded."""

    decimals: int
    scale: int = 1

    @property
    def slack(self) -> float:
        """How far rounding to whole numbers can move a point of the shape."""
        return 0.0 if self.decimals else 0.71 / self.scale

    def rounded(self, points: Floats) -> Floats:
        return np.asarray((points * self.scale).round(self.decimals))


Shape = Callable[[Chance, Indices, float, Grid], tuple[Floats, Indices]]
"""A function that makes points and their labels from evenly dealt labels and the noise or gap."""


@dataclass(frozen=True, slots=True)
class Generator:
    title: str
    note: str
    shape: Shape
    amount_name: str
    amount: float
    largest_amount: float = 5.0
    classes: int = 2
    epochs: int = 100
    enlargement: int = 3
    """The scale for whole numbers, with which a few points reach about 5 from the origin."""
    target: Callable[[Chance], tuple[Floats, Floats]] | None = None
    """A function that draws the line that sets the classes, as `shape` does first of all."""
    curve: Callable[[Floats], Floats] | None = None
    """For points with a numeric target, which is the shape's second coordinate: its true value."""


@dataclass(frozen=True, slots=True)
class Generation:
    """All that decides a set of generated points. `shape` names one of the `GENERATORS`."""

    shape: str
    size: int
    amount: float
    seed: int
    classes: int = 2
    whole: bool = False

    def __post_init__(self) -> None:
        if self.generator.curve:
            object.__setattr__(self, "classes", 1)
        name, largest = self.generator.amount_name.lower(), self.generator.largest_amount
        if not 0 <= self.amount <= largest:
            raise InputError(
                f"The {name} must be from 0 to {show(largest)}, not {show(self.amount)}."
            )

    @property
    def generator(self) -> Generator:
        return GENERATORS[self.shape]

    @property
    def _grid(self) -> Grid:
        if self.whole:
            return Grid(0, round(self.generator.enlargement * max(1, math.sqrt(self.size / 20))))
        return Grid(2 if self.size <= _MOST_BY_HAND else 4)

    def points(self) -> Dataset:
        return self._drawn(self.seed)

    def target(self) -> Floats | None:
        """Return the constant and the weights of the line that labelled the points, if one did."""
        if self.generator.target is None:
            return None
        start, normal = self.generator.target(np.random.default_rng(self.seed))
        return np.array([-start @ normal * self._grid.scale, *normal])

    def curve(self) -> Floats | None:
        """Return places (x, t) along the curve that the targets scatter about, if there is one."""
        if self.generator.curve is None:
            return None
        x = np.linspace(-1, 1, 200)
        return np.column_stack([x, self.generator.curve(x)]) * self._grid.scale

    def redrawn(self, seed: int, spare: int) -> Dataset:
        """Draw as many points again with this seed, and then `spare` more from the same target."""
        return self._drawn((self.seed, seed), spare)

    def _drawn(self, seed: int | tuple[int, int], spare: int = 0) -> Dataset:
        apart = self.whole and self.size <= _MOST_BY_HAND
        draws = self.size * (_DRAWS_A_PLACE if apart else 1)
        dealt, chance = np.arange(draws + spare) % self.classes, np.random.default_rng(seed)
        points, labels = self.generator.shape(chance, dealt, self.amount, self._grid)
        if apart:
            repeats = np.ones(draws, np.bool_)
            repeats[np.unique(points[:draws] + 0.0, axis=0, return_index=True)[1]] = False
            rows = np.append(
                repeats.argsort(kind="stable")[: self.size], np.arange(draws, len(points))
            )
            points, labels = points[rows], labels[rows]
        if self.generator.curve:
            return Dataset.numeric(
                points[:, :1] + 0.0, ("x",), Targets(points[:, 1:] + 0.0, ("t",))
            )
        names = tuple(ascii_uppercase[: self.classes])
        return Dataset(points + 0.0, labels.astype(np.uint8), ("x1", "x2"), names)


def _by_label(place: Callable[[Chance, Indices, float], Floats]) -> Shape:
    """Make a shape from a function that places one point for each label."""
    return lambda chance, labels, amount, grid: (
        grid.rounded(place(chance, labels, amount)),
        labels,
    )


def _on_circle(angles: Floats) -> Floats:
    return np.column_stack([np.cos(angles), np.sin(angles)])


@_by_label
def _blobs(chance: Chance, labels: Indices, noise: float) -> Floats:
    classes = labels.max() + 1
    centres = _on_circle(3.8 + 2 * np.pi * labels / classes) * max(1.1, classes * 0.4)
    return np.asarray(centres + np.array([0.8, 0.6]) + chance.normal(0, noise, centres.shape))


def _margin(chance: Chance, labels: Indices, gap: float, grid: Grid) -> tuple[Floats, Indices]:
    across = (2 * labels - 1) * (gap / 2 + grid.slack + chance.uniform(0, 1.2, len(labels))) + 0.7
    along = chance.uniform(-1.6, 1.6, len(labels))
    turn = _on_circle(np.array([1.0, 1.0 + np.pi / 2]))
    return grid.rounded(np.column_stack([across, along]) @ turn), labels


def _random_line(chance: Chance) -> tuple[Floats, Floats]:
    """Return a point of a random line, and its unit normal."""
    start, end = chance.uniform(-1, 1, (2, 2))
    return start, np.array([start[1] - end[1], end[0] - start[0]]) / np.hypot(*(end - start))


def _target_line(chance: Chance, dealt: Indices, gap: float, grid: Grid) -> tuple[Floats, Indices]:
    """Draw uniform points of [−1, 1]², and label them by the line through two more."""
    start, normal = _random_line(chance)
    start, gap = start * grid.scale, gap * grid.scale
    points = np.empty((0, 2))
    while lacking := len(dealt) - len(points):
        # Rounding comes first, or it could carry a labelled point across the line.
        drawn = grid.rounded(chance.uniform(-1, 1, (lacking, 2)))
        points = np.concatenate([points, drawn[np.abs((drawn - start) @ normal) >= gap / 2]])
    return points, ((points - start) @ normal > 0).astype(np.intp)


@_by_label
def _moons(chance: Chance, labels: Indices, noise: float) -> Floats:
    arcs = _on_circle(chance.uniform(0, np.pi, len(labels))) - np.array([0.5, 0.25])
    return np.asarray(arcs * (1 - 2 * labels)[:, None] + chance.normal(0, noise, arcs.shape))


@_by_label
def _circles(chance: Chance, labels: Indices, noise: float) -> Floats:
    rings = _on_circle(chance.uniform(0, 2 * np.pi, len(labels))) * (1.5 - 0.9 * labels)[:, None]
    return np.asarray(rings + chance.normal(0, noise, rings.shape))


@_by_label
def _spiral(chance: Chance, labels: Indices, noise: float) -> Floats:
    turns = 1.5 * np.sqrt(chance.uniform(0.02, 1, len(labels)))  # The root evens out each arm.
    arms = _on_circle(2 * np.pi * turns + np.pi * labels) * turns[:, None]
    return np.asarray(arms + chance.normal(0, noise, arms.shape))


def _wave(x: Floats) -> Floats:
    return np.sin(np.pi * x)


@_by_label
def _noisy_wave(chance: Chance, labels: Indices, noise: float) -> Floats:
    x = chance.uniform(-1, 1, len(labels))
    return np.column_stack([x, _wave(x) + chance.normal(0, noise, len(x))])


GENERATORS = {
    "blobs": Generator("Blobs", "Two clouds with room between them.", _blobs, "Noise", 0.35),
    "margin": Generator(
        "Narrow margin",
        "The narrower the gap, the more updates it takes to find it.",
        _margin,
        "Gap",
        0.06,
        epochs=1000,
    ),
    "overlap": Generator(
        "Overlap", "The clouds overlap, so the boundary never settles.", _blobs, "Noise", 0.9
    ),
    "moons": Generator(
        "Moons", "No straight line fits between the moons.", _moons, "Noise", 0.1, enlargement=5
    ),
    "circles": Generator(
        "Circles",
        "A line cannot do this. Quadratic features, under More, can.",
        _circles,
        "Noise",
        0.1,
    ),
    "spiral": Generator(
        "Spiral",
        "Not even a quadratic boundary fits. Choose the rule Kernel perceptron.",
        _spiral,
        "Noise",
        0.04,
        enlargement=7,
    ),
    "classes": Generator(
        "Several classes", "Each class has weights of its own.", _blobs, "Noise", 0.35, classes=4
    ),
    "line": Generator(
        "Random target line",
        "A random line sets the classes. For Caltech’s first homework, choose the course Caltech, "
        "then Repeat over seeds in the Compare tab, with new points.",
        _target_line,
        "Gap",
        0.0,
        largest_amount=1.0,
        enlargement=5,
        epochs=1000,
        target=_random_line,
    ),
    "curve": Generator(
        "Noisy curve",
        "The target is a number: a wave, plus noise. To follow its bends, choose the rule Network.",
        _noisy_wave,
        "Noise",
        0.2,
        classes=1,
        enlargement=5,
        curve=_wave,
    ),
}
