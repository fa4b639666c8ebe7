"""What to say about a run whose numbers have blown up, and which rate would be safe."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from perceptron_gui.base.errors import InputError
from perceptron_gui.data.dataset import Dataset
from perceptron_gui.learning.inputs import InputSpace
from perceptron_gui.learning.settings import Settings
from perceptron_gui.text.names import joined
from perceptron_gui.text.numbers import plain, rounded_down, show

_FELT_DECAY = 0.1
"""A step that takes this share off each weight is noticeably nearer to overshooting."""


@dataclass(frozen=True, slots=True)
class Divergence:
    sentence: str
    safe_rate: float
    is_sure: bool
    """Whether `safe_rate` cannot diverge. With hidden units, momentum or decay, it is a guide."""

    @classmethod
    def of(cls, data: Dataset, settings: Settings) -> Self:
        safe, is_sure = safe_rate(data, settings), settings.named_rule.is_linear
        is_sure = is_sure and not (settings.momentum or settings.l2)
        if settings.hidden_units and settings.named_rule.activation == "linear":
            # The output is an Adaline on the last hidden layer.
            safe = min(safe, 1 / (1 + settings.hidden_units[-1]))
        safe *= 1 - settings.momentum
        if safe >= settings.rate or not is_sure:
            safe = rounded_down(min(safe, settings.rate) / 10)
        others = besides_the_rate(settings)
        pace = f"at a rate of {show(settings.rate)}" + f", with {others}" * bool(others)
        sentence = f"The run diverged: {pace}, each update overshoots further than the last."
        return cls(sentence, safe, is_sure)

    def refusal(self) -> InputError:
        way_out = f"a rate of {plain(self.safe_rate)}" if self.is_sure else "a lower rate"
        return InputError(f"{self.sentence} Use {way_out}.")


def besides_the_rate(settings: Settings) -> str:
    """Name whatever else makes the steps large, so that the rate is not blamed alone."""
    others = [f"a momentum of {show(settings.momentum)}"] if settings.momentum else []
    if settings.takes_batches and settings.combine == "sum":
        others.append("each batch summed")
    if settings.rate * settings.l2 > _FELT_DECAY:
        others.append(f"a weight decay of {show(settings.l2)}")
    return joined(others) if others else ""


def safe_rate(data: Dataset, settings: Settings) -> float:
    """Return a rate at which Adaline cannot overshoot.

    A step on x moves that point's own score by η‖x‖² times its error, so η‖x‖² may be up to 1. In
    a batch, the same goes for the points' lengths combined.
    """
    inputs = InputSpace.fit(data, settings).inputs(data.points)
    lengths = np.einsum("ij,ij->i", inputs, inputs)
    is_sum = settings.combine == "sum"
    combined = lengths.max() * (min(settings.batch_size, len(data)) if is_sum else 1)
    if settings.named_rule.batch:
        combined = lengths.sum() if is_sum else lengths.mean()
    return rounded_down(1 / (float(combined * settings.gain_multiple) or 1))
