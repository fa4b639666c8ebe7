"""The points and settings that a verdict is about."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from perceptron_gui.base.arrays import Labels
from perceptron_gui.data.dataset import Dataset
from perceptron_gui.learning.rules.rule import Rule
from perceptron_gui.learning.settings import Settings


@dataclass(frozen=True, slots=True, eq=False)
class Setup:
    data: Dataset
    settings: Settings
    pause: Callable[[], None]
    """A function to call between small pieces of work, so that the work can be cancelled."""

    @property
    def rule(self) -> Rule:
        return self.settings.rule_for(len(self.data.classes))

    @property
    def against_the_rest(self) -> bool:
        """Whether each class has a neuron that learns that class against all the others."""
        return len(self.data.classes) > 2 and not self.rule.compares_classes

    @property
    def rows_at_once(self) -> int:
        """How many rows of weights are solved together. Neurons against the rest learn apart."""
        return len(self.data.classes) if self.rule.compares_classes else 1

    @property
    def fixed_threshold(self) -> float:
        """The threshold θ, or 0 if a bias can make up for it."""
        return 0.0 if self.settings.bias else self.settings.threshold

    @property
    def through_origin(self) -> bool:
        return not (self.settings.bias or self.settings.threshold)

    @property
    def skips_rows(self) -> bool:
        order = self.settings.order
        return isinstance(order, tuple) and len(set(order)) < len(self.data)

    def problems(self) -> Iterator[tuple[int | None, Labels]]:
        """Yield each set of labels to separate, with the class that it sets against the rest."""
        if not self.against_the_rest:
            yield None, self.data.labels
            return
        for label in range(len(self.data.classes)):
            yield label, (self.data.labels == label).astype(np.uint8)

    def changed(self, **changes: Any) -> Self:
        """Change settings as the window would, and start from zeros, which fit any settings."""
        settings = replace(self.settings, init="zeros", **changes)
        return replace(self, settings=settings.without(settings.misfits(len(self.data.classes))))
