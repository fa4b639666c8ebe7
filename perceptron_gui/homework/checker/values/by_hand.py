"""Steps of descent as students work them: rounded on the way, and perhaps with a usual slip."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median_high
from typing import NamedTuple, Self

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.base.errors import InputError, stop_if_cancelled
from perceptron_gui.base.ties import snapped
from perceptron_gui.homework.checker.answer.readings import NOISE
from perceptron_gui.homework.checker.trials import Trial
from perceptron_gui.homework.checker.values.names import Value
from perceptron_gui.learning.activations import activated, slopes
from perceptron_gui.learning.settings import Settings
from perceptron_gui.text.numbers import counted

MOST_STEPS = 60
_MOST_PRODUCTS = 100_000

SLIPS = {
    "updated-weights": "δ is passed back through the updated weights, in place of the old ones",
    "output-slope": "the slope is left out of δ at the output",
    "hidden-slope": "the slope is left out of δ in the hidden units",
    "no-slopes": "the slope is left out of every δ",
    "wrong-sign": "the update has the wrong sign",
    "missed-update": "the weights are left as they were",
    "missed-hidden": "the hidden units’ weights are left as they were",
    "forgotten-bias": "the biases are not updated",
    "moved-bias": "the biases are updated, though they are fixed",
    "unsummed-bias": "the biases are left out of the sums",
    "forgotten-rate": "the update is not multiplied by the rate",
    "forgotten-momentum": "the momentum is left out",
    "forgotten-decay": "the weight decay is left out",
    "constant-rate": "the rate does not decay",
}
"""Each usual slip, as the part of a sentence that follows "if"."""


class Turn(NamedTuple):
    """What a step is given: a row of inputs and of targets for each point, and its share of η."""

    inputs: Floats
    wanted: Floats
    decay: float


@dataclass(frozen=True, eq=False)
class Paper:
    """All that a student needs to work a run's first steps, in the units that it trains in."""

    settings: Settings
    classes: int
    start: list[Floats]
    turns: list[Turn]

    @classmethod
    def of(cls, trial: Trial, steps: int) -> Self:
        """Read off the steps, even past the run's end. Step units take the points in turn."""
        settings, data, space = trial.settings, trial.run.data, trial.timeline.space
        if not is_hand_work(trial, steps):
            raise InputError(
                f"Named values are checked for the first {MOST_STEPS} steps of a small exercise. "
                "For more, give all the weights as one list."
            )
        shapes = settings.layer_shapes(len(data.features), len(data.classes))
        flat = np.split(
            trial.start, np.cumsum([rows * width for rows, width in shapes[:-1]], dtype=int)
        )
        start = space.layers_from_data_units([*map(np.reshape, flat, shapes)])
        points = space.points(data)
        wanted = points.targets
        if not settings.targets:
            owners = np.arange(shapes[-1][0]) if shapes[-1][0] > 1 else np.array([1])
            lowest = 0.0 if settings.named_rule.activation == "sigmoid" else -1.0
            wanted = np.where(data.labels[:, None] == owners, 1.0, lowest)
        turns = [
            Turn(points.inputs[rows], wanted[rows], decay) for rows, decay in _visits(trial, steps)
        ]
        return cls(settings, len(data.classes), start, turns)

    @property
    def output(self) -> str:
        is_sum = self.settings.named_rule.by_sign
        return "linear" if is_sum else self.settings.output_function(self.classes)

    def slips(self) -> list[str]:
        """List the slips that can be made with these settings."""
        settings, is_deep = self.settings, len(self.start) > 1
        at_output = settings.has_squared_loss and self.output != "linear"
        in_hidden = is_deep and settings.activation != "linear"
        is_possible = {
            "updated-weights": is_deep,
            "output-slope": at_output,
            "hidden-slope": in_hidden,
            "no-slopes": at_output and in_hidden,
            "missed-hidden": is_deep,
            "forgotten-bias": settings.learns_bias,
            "moved-bias": settings.bias and settings.fixed_bias,
            "unsummed-bias": settings.bias,
            "forgotten-momentum": settings.momentum,
            "forgotten-decay": settings.l2,
            "constant-rate": settings.rate_decay != "none",
        }
        return [slip for slip in SLIPS if is_possible.get(slip, True)]


def is_hand_work(trial: Trial, steps: int) -> bool:
    points = len(trial.run.data) / trial.timeline.epoch_steps
    return 0 < steps <= MOST_STEPS and steps * points * len(trial.start) <= _MOST_PRODUCTS


def _visits(trial: Trial, steps: int) -> Iterator[tuple[list[int], float]]:
    count = len(trial.run.data)
    if trial.settings.why_untrainable:
        if steps > count:
            raise InputError(f"There is no point {steps}, among {counted(count, 'point')}.")
        yield from (([point], 1.0) for point in range(steps))
        return
    endless = trial.changed({"epochs": MOST_STEPS, "stop_after": None})
    for number in range(1, steps + 1):
        if (step := endless.recorded_step(number)) is None or step.number < number:
            raise InputError(f"Training diverges before step {number}. Check the rate.")
        batch = range(count) if step.points is None else step.points.tolist()
        yield [step.visit.point] if step.visit else [*batch], step.rate / trial.settings.rate


class Rounding(NamedTuple):
    """One habit of rounding on the way. With no `digits`, nothing is rounded."""

    digits: int = 0
    significant: bool = False
    """Whether the digits are counted from the first that is not 0, or else from the point."""
    products: bool = False
    """Whether even slopes and the terms of a sum are rounded."""
    follows: bool = False
    """Whether work goes on from each number as the student wrote it."""


def roundings(values: Sequence[Value]) -> list[Rounding]:
    """List the habits that could have led to these digits. The first is exact work."""
    rounded = [value for value in values if 0 < value.slack < 0.1 and value.number]
    if not rounded:
        return [Rounding()]
    decimals = [round(-np.log10(2 * value.slack)) for value in rounded]
    figures = [len(str(round(abs(value.number) / (2 * value.slack)))) for value in rounded]
    habits = [Rounding(), Rounding(follows=True), Rounding(max(decimals) + 1)]
    # Small values are often given a decimal or two more than the rest were worked to.
    usual = median_high(decimals)
    for digits in sorted({max(decimals), *[usual] * (usual >= max(decimals) - 2)}):
        habits += [Rounding(digits), Rounding(digits, products=True)]
    if len({*decimals}) > 1 or max(figures) >= max(decimals):
        habits += [Rounding(max(figures), True, products) for products in (False, True)]
    return habits


class Pencil:
    """It works the steps with every habit of rounding at once, and notes the student's values.

    Each array has an axis for the habits, and then for points and units, or units and weights.
    """

    def __init__(self, paper: Paper, values: Sequence[Value], habits: Sequence[Rounding]) -> None:
        self._paper, self._settings, self._values = paper, paper.settings, values
        self._digits, self._significant, self._products, self._follows = (
            np.reshape(column, (-1, 1, 1)) for column in zip(*habits, strict=True)
        )
        self._wanted: dict[tuple[int, str, int], list[int]] = {}
        for index, value in enumerate(values):
            self._wanted.setdefault((value.step, *value.place[:2]), []).append(index)
        self._step, self._slip = 0, ""
        self._found = np.zeros((len(habits), len(values)))

    @np.errstate(all="ignore")
    def work(self, slip: str = "", first: int = 1) -> Floats:
        """Return a row of the values for each habit, if the slip is made from step `first` on."""
        self._found = np.full_like(self._found, np.nan)
        weights = [np.repeat(layer[None], len(self._digits), axis=0) for layer in self._paper.start]
        changes = [np.zeros_like(layer) for layer in weights]
        for number, turn in enumerate(self._paper.turns[: self._values[-1].step], 1):
            stop_if_cancelled()
            self._step, self._slip = number, slip if number >= first else ""
            inputs, outputs = self._forwards(weights, turn)
            self._note_loss(outputs, turn.wanted)
            errors = self._noted("error", len(weights) - 1, turn.wanted - outputs)
            if not self._settings.why_untrainable:
                self._backwards(weights, changes, inputs, outputs, errors, turn)
        return self._found

    def _forwards(self, weights: list[Floats], turn: Turn) -> tuple[list[Floats], Floats]:
        """Return each layer's inputs, and the outputs."""
        settings, inputs = self._settings, list[Floats]()
        values = np.repeat(turn.inputs[None], len(self._digits), axis=0)
        for layer, own in enumerate(weights):
            inputs.append(values)
            first = int(self._slip == "unsummed-bias")
            sums = self._dot(values[:, :, first:], own[:, :, first:]) - settings.threshold
            sums = self._noted("sum", layer, sums)
            fires = sums >= 0 if settings.tie_is_positive else sums > 0
            self._noted("answer", layer, fires.astype(np.float64))
            outputs = self._noted("value", layer, activated(sums, self._function(layer), -1))
            values = np.concatenate([values[:, :, :1], outputs], axis=2)
        return inputs, outputs

    def _backwards(
        self,
        weights: list[Floats],
        changes: list[Floats],
        inputs: list[Floats],
        outputs: Floats,
        errors: Floats,
        turn: Turn,
    ) -> None:
        """Replace each layer's weights and last change."""
        settings, slip, last = self._settings, self._slip, len(weights) - 1
        blame = errors * settings.gain_multiple
        if settings.named_rule.by_sign:  # Pegasos has no output but its sum.
            blame = turn.wanted * (turn.wanted * outputs <= settings.margin)
        for layer in range(last, -1, -1):
            slope = slopes(outputs, self._function(layer))
            slope = self._noted("slope", layer, slope, is_product=True)
            is_left_out = slip in ("no-slopes", "output-slope" if layer == last else "hidden-slope")
            cancels = layer == last and not settings.has_squared_loss
            by_value = -blame / slope if cancels else -blame
            if self._function(layer) == "softmax":
                by_value = -turn.wanted / outputs
            self._noted("by-value", layer, by_value)
            deltas = self._noted("delta", layer, blame if is_left_out or cancels else blame * slope)
            self._noted("by-sum", layer, -deltas)
            old = weights[layer]
            changes[layer] = self._change(layer, old, changes[layer], deltas, inputs[layer], turn)
            weights[layer] = self._noted("weight", layer, old + changes[layer])
            outgoing = (weights[layer] if slip == "updated-weights" else old)[:, :, 1:]
            blame = self._rounded(self._dot(deltas, outgoing.swapaxes(1, 2)), is_product=True)
            outputs = inputs[layer][:, :, 1:]

    def _change(
        self, layer: int, old: Floats, last: Floats, deltas: Floats, inputs: Floats, turn: Turn
    ) -> Floats:
        settings, slip = self._settings, self._slip
        total = self._dot(deltas.swapaxes(1, 2), inputs.swapaxes(1, 2))
        total /= len(turn.inputs) if settings.combine == "mean" else 1
        g = -self._noted("gradient", layer, -total, is_product=True)
        g[:, :, 1:] -= settings.l2 * (slip != "forgotten-decay") * old[:, :, 1:]
        if slip == "forgotten-bias" or (settings.fixed_bias and slip != "moved-bias"):
            g[:, :, 0] = 0
        rate = settings.rate * (1 if slip == "constant-rate" else turn.decay)
        rate = {"forgotten-rate": 1, "wrong-sign": -rate}.get(slip, rate)
        change = rate * self._noted("g", layer, g, is_product=True)
        change += settings.momentum * (slip != "forgotten-momentum") * last
        is_hidden = layer < len(self._paper.start) - 1
        is_missed = slip == "missed-update" or (slip == "missed-hidden" and is_hidden)
        return self._noted("change", layer, change * (not is_missed))

    def _note_loss(self, outputs: Floats, wanted: Floats) -> None:
        last = len(self._paper.start) - 1
        if self._settings.has_squared_loss:
            parts = self._settings.error_factor / 2 * np.square(wanted - outputs)
        else:
            parts = -np.where(wanted > 0, wanted * np.log(outputs), 0)
            if self._paper.output != "softmax":
                parts -= np.where(wanted < 1, (1 - wanted) * np.log1p(-outputs), 0)
        parts = self._rounded(parts, is_product=True)
        self._noted("part", last, parts)
        self._noted("loss", last, parts.sum(axis=2, keepdims=True))

    def _function(self, layer: int) -> str:
        is_hidden = layer < len(self._paper.start) - 1
        return self._settings.activation if is_hidden else self._paper.output

    def _dot(self, left: Floats, right: Floats) -> Floats:
        """Multiply each row on the left by each row on the right, and add up the terms."""
        terms = left[:, :, None] * right[:, None]
        flat = self._rounded(terms.reshape(len(terms), 1, -1), is_product=True)
        return snapped(flat.reshape(terms.shape).sum(axis=3), np.abs(terms).sum(axis=3))

    def _noted(self, kind: str, layer: int, numbers: Floats, is_product: bool = False) -> Floats:
        """Note those of the numbers that the student gave, and return what work goes on from."""
        onward = self._rounded(numbers, is_product)
        for index in self._wanted.get((self._step, kind, layer), []):
            value = self._values[index]
            place = value.place
            at = (place.unit, place.column) if place.is_of_a_weight else (0, place.unit)
            self._found[:, index] = own = numbers[:, at[0], at[1]]
            # Only rounding is followed, whatever sign the student's book gives the number.
            is_rounding = np.abs(np.abs(own) - abs(value.number)) <= 3 * value.slack
            follows = self._follows.ravel() & is_rounding
            onward[follows, at[0], at[1]] = np.copysign(value.number, own[follows])
        return onward

    def _rounded(self, numbers: Floats, is_product: bool) -> Floats:
        rounds = (self._digits > 0) & (self._products | (not is_product))
        if not rounds.any():
            return numbers.copy()
        lead = np.floor(np.log10(np.maximum(np.abs(numbers), 1e-100))) + 1
        scale = 10.0 ** (self._digits - self._significant * lead)
        # By hand, a half is rounded away from 0.
        rounded = np.trunc(numbers * scale + np.copysign(0.5 + NOISE, numbers)) / scale
        return np.where(rounds, rounded, numbers)
