"""The step tables of the kernel perceptron and the network."""

from functools import cached_property
from itertools import chain, pairwise

import numpy as np

from perceptron_gui.explain.step_table.columns import Cell, StepTable, numbers
from perceptron_gui.learning.model import unit_names
from perceptron_gui.learning.step import Step, Visit
from perceptron_gui.text.markup import subscript

_MOST_COUNTS = 16


class KernelTable(StepTable):
    """A table whose rows end with every point's α or, if there are many, the visited point's."""

    @property
    def _has_all(self) -> bool:
        return len(self._run.data) * (1 if self._one_neuron else len(self._classes)) <= _MOST_COUNTS

    def _learnt_names(self) -> list[str]:
        rows = map(subscript, self._run.row_numbers.tolist()) if self._has_all else [""]
        return self._for_each_neuron([self._symbols.count + row for row in rows])

    def _start(self, first: Step) -> list[Cell]:
        return numbers(np.abs(first.before[:, 1:])) if self._has_all else []

    def _learnt(self, step: Step) -> list[Cell]:
        if self._has_all:
            return numbers(np.abs(step.after[:, 1:]))
        if step.visit is None:
            return [""] * len(step.after)
        return numbers(np.abs(step.after[:, 1 + step.visit.point]))


class NetworkTable(StepTable):
    """A table with every unit's value and δ, and then every layer's new weights."""

    @cached_property
    def _unit_names(self) -> list[list[str]]:
        *hidden, _ = self._settings.layer_shapes(len(self._run.data.features), len(self._classes))
        return [*unit_names(range(units) for units, _ in hidden), self._for_each_neuron(["o"])]

    def _answer_names(self) -> list[str]:
        deltas = [f"δ {name}" for names in self._unit_names[::-1] for name in names]
        return [*chain(*self._unit_names), self.truth_name, "loss", *deltas]

    def _answers(self, visit: Visit) -> list[Cell]:
        values = numbers(np.concatenate([layer.values for layer in visit.layers]))
        deltas = numbers(np.concatenate([layer.gains for layer in visit.layers[::-1]]))
        return [*values, self.truth(visit.truth), visit.loss or 0.0, *deltas]

    def _learnt_names(self) -> list[str]:
        return [
            f"{weight} of {unit}{self._units if inputs is self._inputs else ''}"
            for inputs, units in pairwise([self._inputs, *self._unit_names])
            for unit in units
            for weight in self._arranged(self._symbols.weight_names(len(inputs)))
        ]

    def _learnt(self, step: Step) -> list[Cell]:
        return self._cells(*(layer.after for layer in step.layers))
