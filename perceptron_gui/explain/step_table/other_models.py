"""The step tables of the kernel perceptron and the network."""

import numpy as np

from perceptron_gui.explain.step_table.columns import Cell, StepTable, numbers
from perceptron_gui.learning.step import Step, Visit
from perceptron_gui.text.markup import subscript

_MOST_COUNTS = 16


class KernelTable(StepTable):
    """It ends with every point's α or, where they are many, with that of the step's point."""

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
    @property
    def _hidden_names(self) -> list[str]:
        return [f"h{subscript(unit + 1)}" for unit in range(self._settings.hidden)]

    @property
    def _output_names(self) -> list[str]:
        return self._for_each_neuron(["o"])

    def _answer_names(self) -> list[str]:
        deltas = [f"δ {name}" for name in (*self._output_names, *self._hidden_names)]
        return [*self._hidden_names, *self._output_names, self.truth_name, "loss", *deltas]

    def _answers(self, visit: Visit) -> list[Cell]:
        hidden, truth = visit.layers[0], self.truth(visit.truth)
        deltas = numbers(np.append(visit.gains, hidden.gains))
        return [*numbers(np.append(hidden.values, visit.values)), truth, visit.loss or 0.0, *deltas]

    def _learnt_names(self) -> list[str]:
        first, second = (
            self._arranged(self._symbols.weight_names(count))
            for count in (len(self._inputs), self._settings.hidden)
        )
        return [
            *(
                f"{weight} of {unit}{self._units}"
                for unit in self._hidden_names
                for weight in first
            ),
            *(f"{weight} of {output}" for output in self._output_names for weight in second),
        ]

    def _start(self, first: Step) -> list[Cell]:
        return [*self._cells(first.layers[0].before), *self._cells(first.before)]

    def _learnt(self, step: Step) -> list[Cell]:
        return [*self._cells(step.layers[0].after), *self._cells(step.after)]
