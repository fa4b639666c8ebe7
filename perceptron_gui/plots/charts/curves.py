"""What fits curves onto the chart of errors: the thinning of long ones, a loss's unit and scale."""

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from perceptron_gui.base.arrays import Counts, Floats
from perceptron_gui.explain.advice.measures import rmse_per_root_loss
from perceptron_gui.learning.loop.state import History
from perceptron_gui.learning.settings import Settings
from perceptron_gui.plots.paint.viewport import Viewport, multiples, round_number
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.snapshot import Snapshot
from perceptron_gui.text.numbers import show

_MOST_STRETCHES = 4096
_PIXELS_PER_PLAIN_EPOCH = 1.2
_WIDEST_PLAIN_RATIO = 100
_SMALLEST, _LARGEST = 1e-300, 1e300


class Envelope:
    """The lowest and highest value in each stretch of `size` epochs of one growing curve.

    Only new epochs are looked at, so a frame costs the same after millions of them.
    """

    def __init__(self) -> None:
        self.size, self.epochs = 1, 0
        self.lows = self.highs = np.empty(0)

    def follow(self, values: Counts | Floats) -> None:
        """Take in the epochs that have been added to `values`."""
        if len(values) < self.epochs:
            self.size, self.epochs = 1, 0
        whole = self.epochs // self.size
        fresh = values[whole * self.size :]
        self.lows, self.highs, self.epochs = self.lows[:whole], self.highs[:whole], len(values)
        if len(fresh):
            starts = np.arange(0, len(fresh), self.size)
            self.lows = np.concatenate([self.lows, np.minimum.reduceat(fresh, starts)])
            self.highs = np.concatenate([self.highs, np.maximum.reduceat(fresh, starts)])
        if (together := math.ceil(len(self.lows) / _MOST_STRETCHES)) > 1:
            self.size *= together
            _, self.lows, self.highs = self._merged(together)

    def thinned(self, columns: int) -> tuple[Floats, Floats, Floats]:
        """Return the middle epoch, lowest value and highest value of up to `columns` stretches."""
        together = math.ceil(len(self.lows) / columns)
        starts, lows, highs = self._merged(together)
        first = starts * self.size
        return (first + 1 + np.minimum(first + together * self.size, self.epochs)) / 2, lows, highs

    def fitted(self, values: Counts | Floats, view: Viewport) -> tuple[Floats, list[Floats]]:
        """Return epochs with their values or, if those would crowd, with their lows and highs."""
        if 1 / view.per_pixel[0] >= _PIXELS_PER_PLAIN_EPOCH:
            return np.arange(1.0, len(values) + 1), [values.astype(np.float64)]
        epochs, *sides = self.thinned(max(1, int(self.epochs / view.per_pixel[0] / 2)))
        return epochs, sides

    def _merged(self, together: int) -> tuple[Floats, Floats, Floats]:
        starts = np.arange(0, len(self.lows), together)
        lows = np.minimum.reduceat(self.lows, starts)
        highs = np.maximum.reduceat(self.highs, starts)
        return starts.astype(np.float64), lows, highs


class Envelopes:
    """The envelopes of one picture's curves, which go on from those of an `earlier` picture."""

    def __init__(self, earlier: Self | None = None) -> None:
        self._own: dict[tuple[Run, str], Envelope] = {}
        self._earlier: dict[tuple[Run, str], Envelope] = earlier._own if earlier else {}

    @property
    def epochs(self) -> int:
        return max((envelope.epochs for envelope in self._own.values()), default=0)

    def follow(self, run: Run, column: str, history: History) -> tuple[Any, Envelope]:
        """Return a column of a run's history, and its envelope."""
        envelope = self._own[run, column] = self._earlier.get((run, column)) or Envelope()
        envelope.follow(values := getattr(history, column))
        return values, envelope


def loss_measure(run: Run) -> object:
    """Return a key that is equal for runs whose losses compare, or None if there is no loss."""
    settings = run.settings
    rule = settings.rule_for(len(run.data.classes))
    if not rule.has_loss:
        return None
    if settings.targets:
        return settings.loss_name, run.data.target_names
    return rule.update, rule.activation, settings.loss_name


@dataclass(frozen=True, slots=True)
class LossUnit:
    """How a run's recorded losses are charted. Those of numeric targets become the RMSE."""

    name: str = "loss"
    per_root: float | None = None
    """What the root of a loss is multiplied by, unless it is charted as it is."""
    note: str = ""

    @classmethod
    def of(cls, settings: Settings, snapshot: Snapshot | None) -> Self:
        if not (settings.targets and settings.has_squared_loss):
            return cls(note="cross-entropy" if settings.targets else "")
        if per_root := rmse_per_root_loss(snapshot.space) if snapshot else 1.0:
            return cls("RMSE", per_root)
        return cls("RMSE, z", 1 / math.sqrt(settings.targets), "in z-scores of the targets")

    def shown(self, losses: Floats) -> Floats:
        return np.sqrt(losses) * self.per_root if self.per_root else losses


@dataclass(frozen=True, slots=True)
class LossScale:
    """A scale from `low` to `high`, which are exponents of ten if it is `logarithmic`."""

    low: float = 0.0
    high: float = 1.0
    logarithmic: bool = False

    @classmethod
    def around(cls, losses: Floats, diverged: bool = False) -> Self:
        """Return a scale that holds the losses. It grows by leaps, as a change redraws the axis."""
        known = losses[np.isfinite(losses) & (losses > 0)].clip(_SMALLEST, _LARGEST)
        if not len(known):
            return cls()
        low, high = float(known.min()), float(known.max())
        if diverged or high > _WIDEST_PLAIN_RATIO * low:
            first = math.floor(math.log10(low))
            return cls(first, max(math.ceil(math.log10(high)), first + 1), logarithmic=True)
        step = round_number(high / 6)
        return cls(0.0, math.ceil(high / step) * step)

    def shares(self, losses: Floats) -> Floats:
        """Convert losses to heights from 0 to 1. A loss that has overflowed is at the top."""
        known = np.nan_to_num(losses, nan=_LARGEST).clip(_SMALLEST, _LARGEST)
        places = (np.log10(known) if self.logarithmic else known).clip(self.low, self.high)
        return np.asarray((places - self.low) / (self.high - self.low))

    def ticks(self, most_gaps: float) -> list[tuple[float, str]]:
        """Return each tick's height, from 0 to 1, and its text."""
        length = self.high - self.low
        step = round_number(length / max(most_gaps, 2))
        if self.logarithmic:
            step = math.ceil(length / max(most_gaps, 2))
        places = multiples(step, self.low, self.high + 1e-9 * step)
        return [((place - self.low) / length, self._text(place)) for place in places]

    def decades(self) -> tuple[str, ...]:
        """Return the text of each power of ten on a logarithmic scale, from the lowest."""
        powers = range(int(self.low), int(self.high) + 1) if self.logarithmic else ()
        return tuple(map(self._text, powers))

    def _text(self, place: float) -> str:
        if not self.logarithmic:
            return show(place, 3)
        return show(10.0**place) if abs(place) < 3 else f"1e{show(place)}"
