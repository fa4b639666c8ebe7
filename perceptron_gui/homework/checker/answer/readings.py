"""The numbers that an answer should consist of, and a student's once they have been parsed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate

import numpy as np

from perceptron_gui.base.arrays import Floats, Indices, Mask
from perceptron_gui.explain.kinds import explainer_for
from perceptron_gui.homework.checker.values.names import Value
from perceptron_gui.runs.run import Run

NOISE = 1e-9
"""Numbers that differ by this share of their size are equal on paper."""


class AnswerShape:
    """The shape of one set of weights. A network's weights, or a kernel's counts, are one row."""

    def __init__(self, run: Run) -> None:
        self.neurons, self.width, self.wanted = explainer_for(run.settings).wanted_answer(run)
        self.per_input = run.settings.rule_for(len(run.data.classes)).is_linear
        """Whether each row is a bias and a weight for each input."""
        full = self.neurons * self.width
        shapes = run.settings.layer_shapes(len(run.data.features), len(run.data.classes))
        self.biases = bias_places(shapes)
        self.sizes = [full, full - len(self.biases)] if self.biases else [full]
        """How many numbers a set may have: with the biases, and then without them."""
        self.hints = [] if self.per_input else [self.wanted]
        """The sentences for a student whose numbers may be in an unexpected order."""

    def places(self, with_biases: bool, bias_last: bool) -> list[int]:
        """Return where each of a student's numbers goes in the program's order."""
        units = np.split(np.arange(self.sizes[0]), self.biases[1:])
        return [
            place
            for unit in units
            for place in (np.roll(unit, -int(bias_last)) if with_biases else unit[1:]).tolist()
        ]


def bias_places(shapes: Sequence[tuple[int, int]]) -> list[int]:
    """Find each unit's bias among the weights of these layers."""
    return [*accumulate((width for units, width in shapes for _ in range(units)), initial=0)][:-1]


@dataclass(frozen=True, eq=False, kw_only=True)
class Reading:
    """One way to understand the student's text, with each row's numbers in the program's order."""

    values: Floats
    slack: Floats
    """How far each value may have been rounded."""
    texts: list[str]
    """Each row as the student wrote it."""
    is_table: bool = False
    points: Mask | None = None
    """The points that each row may be about, if the table says."""
    bias_last: bool = False
    """Whether the student wrote the bias last."""
    assumes_bias_last: bool = False
    """Whether the bias is read as last though nothing said so, which an explanation must name."""
    lacks_bias: bool = False
    rough: bool = False
    """Whether whole numbers are taken as rounded, which is too vague to infer a rate or a stop."""
    scaled: bool = False
    """Whether the weights are for standardized inputs."""
    threshold: float | None = None
    """A fixed threshold, which the student wrote in the place of the bias."""
    bias_as_threshold: bool = False
    """Whether the threshold has no name, and is read as one only because it never changes."""

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def bounds(self) -> tuple[Floats, Floats]:
        largest_so_far = np.maximum.accumulate(np.abs(self.values).max(axis=1))
        reach = self.slack + NOISE * largest_so_far[:, None]
        return self.values - reach, self.values + reach

    @cached_property
    def last_digit(self) -> float:
        """The finest decimal place that was typed, or 0 if the numbers have no decimals."""
        decimals = self.slack[(self.slack > 0) & (self.slack < 0.1)]
        return 2 * float(decimals.min()) if len(decimals) else 0.0

    @cached_property
    def picks(self) -> list[int]:
        """The point that each row is about, or nothing unless every row tells."""
        if self.points is None or (self.points.sum(axis=1) != 1).any():
            return []
        return list(self.points.argmax(axis=1).tolist())

    def matches(self, row: int, weights: Floats, leeway: float = 0.0) -> bool:
        """Tell whether a row is these weights, give or take a share `leeway` of its slack."""
        low, high = self.bounds[0][row], self.bounds[1][row]
        if leeway:
            low, high = low - leeway * self.slack[row], high + leeway * self.slack[row]
        return not np.count_nonzero(~((low <= weights) & (weights <= high)))

    def is_exactly(self, row: int, weights: Floats) -> bool:
        return bool(np.abs(weights - self.values[row]).max() <= NOISE * np.abs(weights).max())

    def may_have_drifted(self, weights: Floats, steps: Indices) -> Mask:
        """Tell for each set of weights whether rounding at so many steps could make it row 0."""
        reach = self.slack[0] + self.last_digit * np.sqrt(steps)[:, None]
        is_near: Mask = (np.abs(weights - self.values[0]) <= reach).all(axis=1)
        if not self.last_digit:
            return np.zeros_like(is_near)
        # Weights with no more decimals than were typed have needed no rounding.
        digits = weights / self.last_digit
        return np.asarray(is_near & (np.abs(digits - digits.round()) > 1e-6).any(axis=1))

    def __getitem__(self, rows: slice) -> "Reading":
        return replace(
            self,
            values=self.values[rows],
            slack=self.slack[rows],
            texts=self.texts[rows],
            points=None if self.points is None else self.points[rows],
        )


@dataclass(frozen=True, slots=True)
class Answer:
    """Every reading of a student's text, from the likeliest."""

    readings: list[Reading]
    has_row_zero: bool = False
    """Whether the first row is marked as the start."""
    counts_from_zero: bool = False
    values: Sequence[Value] = ()
    """The values that the text names, in which case there are no readings."""
