"""A network's units at one moment, with as many of a point's numbers as the beat shows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.explain.step_parts import Beat, WeightPlace
from perceptron_gui.explain.weight_table import layer_names
from perceptron_gui.geometry.grid_scores import exact_layers
from perceptron_gui.session.frame import Frame


@dataclass(frozen=True, slots=True, eq=False)
class LayerNumbers:
    """A layer's weights, with a row a unit, and whichever of its other numbers are known."""

    weights: Floats
    changes: Floats | None = None
    """What the step on show has just added to make `weights`."""
    sums: Floats | None = None
    values: Floats | None = None
    deltas: Floats | None = None


class NetworkNumbers:
    """The numbers of the step on show or, without one, of a row on its way forwards.

    That row is the `chosen` one of `project.split.shown`. Step units have no steps, so they
    always have a row.
    """

    def __init__(self, frame: Frame, too_fast: bool, chosen: int | None) -> None:
        self.frame, self.step = frame, frame.shown_step
        self.visit = self.step.visit if self.step and not too_fast else None
        self.is_after_update = bool(frame.last_step and frame.last_step.updated and not too_fast)
        self.is_standardized = bool(self.step) and frame.model.settings.standardize
        self.row = frame.current_row if self.visit else None
        if not self.step and frame.snapshot:
            rows = frame.project.split.train_rows
            is_first = chosen is None and frame.model.settings.why_untrainable and len(rows)
            self.row = int(rows[0]) if is_first else chosen
        self.point = None if self.row is None else frame.project.split.shown.points[self.row]
        if self.point is not None and np.isnan(self.point).any():
            self.row = self.point = None
        self.names = layer_names(frame.model)
        self.inputs = self.visit.inputs[1:] if self.visit else self.point

    @cached_property
    def layers(self) -> list[LayerNumbers]:
        frame, model = self.frame, self.frame.model
        if self.step:
            return [self._in_step(layer) for layer in range(len(model.layers))]
        if self.point is None:
            return [*map(LayerNumbers, model.learnt)]
        passes = zip(frame.model.learnt, exact_layers(model, self.point[None]), strict=True)
        return [LayerNumbers(own, None, sums[:, 0], values[:, 0]) for own, (sums, values) in passes]

    def _in_step(self, layer: int) -> LayerNumbers:
        assert self.step
        frame, update = self.frame, self.step.layers[layer]
        weights = update.before if frame.beat else update.after
        changes = update.change if self.is_after_update else None
        if not (self.visit and frame.has_reached(Beat.SCORE, layer)):
            return LayerNumbers(weights, changes)
        own, sign = self.visit.layers[layer], frame.model.settings.symbols.delta_sign
        has_deltas = self.step.updated and frame.has_reached(Beat.DELTA, layer)
        deltas = sign * own.gains if has_deltas else None
        return LayerNumbers(weights, changes, own.sums, own.values, deltas)

    @property
    def wanted(self) -> Floats | None:
        """Each output's target, where there is a step or a numeric one."""
        if self.visit:
            return self.visit.wanted
        targets = self.frame.project.split.shown.targets
        return None if targets is None or self.row is None else targets.values[self.row]

    def symbol(self, layer: int, unit: int) -> str:
        """Return the symbol of a unit's value. A class's name is no symbol."""
        model = self.frame.model
        is_a_class = layer == len(model.hidden_layers) and not model.targets
        return model.settings.symbols.output if is_a_class else self.names[layer + 1][unit]

    def known(self, layer: int, unit: int) -> list[tuple[str, float]]:
        """Return a unit's value and then its δ, each with its symbol, as far as they are known."""
        own, delta = self.layers[layer], self.frame.model.settings.symbols.delta
        both = (self.symbol(layer, unit), own.values), (delta, own.deltas)
        return [(name, float(numbers[unit])) for name, numbers in both if numbers is not None]

    def weight(self, place: WeightPlace) -> tuple[float, float]:
        """Return a weight, and what has just been added to it."""
        layer, at = self.layers[place.layer], (place.unit, place.input)
        return float(layer.weights[at]), 0.0 if layer.changes is None else float(layer.changes[at])

    def strongest(self, column: int, count: int, wanted: list[int]) -> list[int]:
        """Choose some inputs or units: the `wanted`, then those that count most further on."""
        if column < len(self.layers):
            ranks = np.abs(self.layers[column].weights[:, 1:]).max(axis=0)
        elif (values := self.layers[-1].values) is not None and not self.frame.model.targets:
            ranks, wanted = values, [*wanted, self.visit.truth] if self.visit else wanted
        else:
            ranks = np.zeros(len(self.layers[-1].weights))
        ranked = np.argsort(-ranks, kind="stable")[:count].tolist()
        return sorted([*dict.fromkeys([*wanted, *ranked])][:count])
