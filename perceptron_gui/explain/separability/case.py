"""Points and settings, and what they ask of the weights."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from perceptron_gui.base.arrays import Labels
from perceptron_gui.data.dataset import Dataset
from perceptron_gui.learning.rules.rule import Rule
from perceptron_gui.learning.settings import Settings


@dataclass(frozen=True, slots=True, eq=False)
class Case:
    data: Dataset
    settings: Settings
    pause: Callable[[], None]

    @property
    def rule(self) -> Rule:
        return self.settings.rule_for(len(self.data.classes))

    @property
    def against_the_rest(self) -> bool:
        return len(self.data.classes) > 2 and not self.rule.compares_classes

    @property
    def rows_at_once(self) -> int:
        """Neurons against the rest learn apart, so each is a problem of its own."""
        return len(self.data.classes) if self.rule.compares_classes else 1

    @property
    def fixed_threshold(self) -> float:
        """θ, unless a bias can make up for it."""
        return 0.0 if self.settings.bias else self.settings.threshold

    @property
    def through_origin(self) -> bool:
        return not (self.settings.bias or self.settings.threshold)

    @property
    def skips_rows(self) -> bool:
        order = self.settings.order
        return isinstance(order, tuple) and len(set(order)) < len(self.data)

    def problems(self) -> Iterator[tuple[int | None, Labels]]:
        """The labels to separate, each with the class that they set against the rest, if any."""
        if not self.against_the_rest:
            yield None, self.data.labels
            return
        for label in range(len(self.data.classes)):
            yield label, (self.data.labels == label).astype(np.uint8)

    def but(self, **changes: Any) -> Self:
        """As after that change in the window, and from zero weights, which fit any settings."""
        settings = replace(self.settings, init="zeros", **changes)
        return replace(self, settings=settings.without(settings.misfits(len(self.data.classes))))
