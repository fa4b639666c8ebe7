"""What the loop reads and writes."""

import sys
from typing import Any, NamedTuple

import numpy as np

from perceptron_gui.base.arrays import Counts, Floats, Indices, Labels, largest_sizes

ALL = sys.maxsize
"""A count that is never reached."""
NO_POINT = -1
OUTPUT = -1
"""The index of the output layer in a `Record`."""


class Points(NamedTuple):
    inputs: Floats
    """A row for each point, led by the bias input."""
    labels: Labels
    largest: Floats
    """The largest size of each input."""
    targets: Floats
    """A row of numeric targets for each point. This is empty for classes."""
    first: int = 0
    """Where these points begin, among the training points followed by the test points."""

    @classmethod
    def of(
        cls, inputs: Floats, labels: Labels, targets: Floats | None = None, first: int = 0
    ) -> "Points":
        targets = np.empty((0, 0)) if targets is None else np.array(targets, order="C")
        return cls(inputs, np.array(labels, np.uint8), largest_sizes(inputs), targets, first)

    def part(self, start: int, stop: int) -> "Points":
        rows, first = slice(start, stop), self.first + start
        return Points(self.inputs[rows], self.labels[rows], self.largest, self.targets[rows], first)


class Recipe(NamedTuple):
    """The settings that the loop reads, as numbers."""

    outputs: int
    rate: float
    """This is the setting times `Settings.gain_multiple`."""
    by_sign: bool
    """Whether the rule reads only the signs of scores. See `Rule.by_sign`."""
    threshold: float
    margin: float
    tie_is_positive: bool
    tie_is_mistake: bool
    all_rivals: bool
    is_numeric: bool
    """Whether the points have numeric targets, so that none is ever a mistake."""
    output: int
    """The activation of the outputs."""
    squared_loss: bool
    ceiling: float
    """A larger gain than this means that the run has diverged."""
    epoch_steps: int
    batch_size: int
    stops_when_clean: bool
    pocket: bool
    average: bool


class Record(NamedTuple):
    """The arithmetic of one point. Each array has a row for each layer, with an entry a unit."""

    sums: Floats
    sizes: Floats
    """The summed sizes of the products in each sum, which tell a tie from rounding."""
    values: Floats
    """A network's inputs, then a row for what each layer gives, all led by the bias input."""
    gains: Floats
    """How many times η and its inputs each unit gains. In a network, this is δ."""

    @classmethod
    def of(cls, units: list[int], inputs: int) -> "Record":
        """Make a blank record for layers of so many units."""
        sums, sizes, gains = np.zeros((3, len(units), max(units)))
        return cls(sums, sizes, np.zeros((1 + len(units), max(inputs, 1 + max(units)))), gains)


TALLY = np.dtype(
    [
        (name, np.int64)
        for name in (
            "step",
            "point",
            "updates",
            "last_update",
            "mistaken_steps",
            "last_mistaken_step",
            "batch_mistakes",
            "epoch_mistakes",
            "epoch_was_clean",
            "diverged",
            "pocket_wrong",
            "best_epoch",
        )
    ]
)


class State(NamedTuple):
    """All that a run remembers, so a copy is a checkpoint. Weights are in the inputs' units."""

    weights: Floats
    previous: Floats
    """The weights before the last update."""
    kept: Floats
    """The best weights so far, or the sum of those after each step before the last update."""
    record: Record
    """The arithmetic of the last point that was visited."""
    batch_sums: Floats
    """A row with the last batch's Σ gain · input for every weight, and a row with Σ of its size."""
    batch: Counts
    """The points of the last batch, unless it took them all. The last of an epoch may be short."""
    velocity: Floats
    """Every weight's last change. This is empty without momentum."""
    counts: Indices
    """The updates that each point has caused. This is empty where they are not counted."""
    tally: Any
    """An array of one `TALLY`."""

    @property
    def step(self) -> int:
        return int(self.tally["step"][0])

    def copy(self) -> "State":
        def copied(parts: Any) -> Any:
            return type(parts)(*map(copied, parts)) if isinstance(parts, tuple) else parts.copy()

        state: State = copied(self)
        return state

    def become(self, other: "State") -> None:
        own: Any = [*self, *self.record]
        for part, new in zip(own, [*other, *other.record], strict=True):
            if not isinstance(part, Record):
                part[:] = new


class Goal(NamedTuple):
    """The loop pauses at whichever of these counts it reaches first."""

    step: int
    updates: int
    mistaken_steps: int


class History(NamedTuple):
    """An entry for each epoch. The losses are empty for a rule without a loss."""

    mistakes: Counts
    wrong: Counts
    test_wrong: Counts
    losses: Floats
    test_losses: Floats
    """These are 0 without test points."""

    @classmethod
    def of(cls, epochs: int, has_loss: bool = False) -> "History":
        # Untouched pages of a zeroed array cost no memory, so a high limit is free.
        mistakes, wrong, test_wrong = np.zeros((3, epochs), np.int32)
        return cls(mistakes, wrong, test_wrong, *np.zeros((2, epochs if has_loss else 0)))

    @property
    def epochs(self) -> int:
        return len(self.wrong)

    def first(self, epochs: int) -> "History":
        series: Any = self
        return History(*(each[:epochs] for each in series))

    def longer(self, epochs: int, recorded: int) -> "History":
        """Return a history with room for `epochs`, and a copy of the `recorded` ones."""
        longer: Any = History.of(epochs, has_loss=len(self.losses) > 0)
        known: Any = self.first(recorded)
        for new, old in zip(longer, known, strict=True):
            new[: len(old)] = old
        return History(*longer)
