"""What is said of a network: a step of backpropagation, the step table and its layers."""

from functools import cached_property
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from perceptron_gui.explain.equation_style import on_screen
from perceptron_gui.explain.kinds.linear import Explainer
from perceptron_gui.explain.separability.deciding import find
from perceptron_gui.explain.separability.setup import Setup
from perceptron_gui.explain.separability.verdict import Verdict
from perceptron_gui.explain.statement import input_notes
from perceptron_gui.explain.step_lines import Line, Writer, unbroken
from perceptron_gui.explain.step_table import Cell, StepTable, numbers
from perceptron_gui.explain.weight_table import WeightTable, layer_grids
from perceptron_gui.learning.automatic import units_in_words
from perceptron_gui.learning.model import Model
from perceptron_gui.learning.step import Step, Visit
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.snapshot import Snapshot
from perceptron_gui.text.names import unit_names

_MOST_UNITS = 8
_MOST_OUTPUTS = 4
_FUNCTIONS = {"tanh": "tanh", "sigmoid": "σ", "relu": "relu"}
_SLOPES = {"tanh": "(1 − {0}²)", "sigmoid": "{0}·(1 − {0})", "relu": "[{0} > 0]"}


class _WrittenUnit(NamedTuple):
    layer: int
    row: int
    name: str


class NetworkWriter(Writer):
    def lines(self, visit: Visit) -> list[Line]:
        hidden = [
            _WrittenUnit(layer, row, name)
            for layer, names in enumerate(unit_names(each.sums for each in visit.layers[:-1]))
            for row, name in enumerate(names[:_MOST_UNITS])
        ]
        last, outputs = len(visit.layers) - 1, []
        for row in [0] if len(visit.scores) == 1 else visit.contenders(_MOST_OUTPUTS):
            owner = f"({self.names[row].removeprefix('Class ')})" * (len(visit.scores) > 1)
            outputs.append(_WrittenUnit(last, row, f"o{owner}"))
        backwards = sorted(hidden, key=lambda unit: -unit.layer)
        lines = [
            *(self._value(visit, unit) for unit in hidden + outputs),
            self.truth(visit) if len(visit.scores) == 1 else self._winner(visit),
            *self.loss(visit),
            *(self._output_delta(visit, unit) for unit in outputs),
            *(self._hidden_delta(visit, unit) for unit in backwards),
            *map(self._update, outputs + backwards),
        ]
        if len(hidden + outputs) < sum(len(layer.sums) for layer in visit.layers):
            lines.append(Line("", "The table has every unit and output."))
        return lines

    def _value(self, visit: Visit, unit: _WrittenUnit) -> Line:
        settings, layer = self.settings, visit.layers[unit.layer]
        weights = self.step.layers[unit.layer].before[unit.row]
        total = (self.products if unit.layer else self.weighed)(weights, layer.inputs)
        score, value = self.show(layer.sums[unit.row]), self.show(layer.values[unit.row])
        is_output = layer is visit.layers[-1]
        if is_output and len(layer.sums) > 1 and settings.loss != "squared":
            z = settings.symbols.score
            return Line(unit.name, f"{z} = {total} = {score}; softmax gives {value}")
        function = "σ" if is_output else _FUNCTIONS[settings.activation]
        return Line(unit.name, f"{function}({total}) = {function}({score}) = {value}")

    def _winner(self, visit: Visit) -> Line:
        guess, truth = self.names[visit.guess], self.names[visit.truth]
        return self.verdict("Guess", f"{guess} (highest); it is {truth}")

    def _output_delta(self, visit: Visit, unit: _WrittenUnit) -> Line:
        is_squared, row = self.settings.loss == "squared", unit.row
        shape = "({t} − {o})·{o}·(1 − {o})" if is_squared else "{t} − {o}"
        formula = shape.format(t=self.symbols.truth, o="o")
        numbers = shape.format(t=max(visit.targets[row], 0), o=self.show(visit.values[row]))
        return Line(f"δ {unit.name}", f"{formula} = {numbers} = {self.show(visit.gains[row])}")

    def _hidden_delta(self, visit: Visit, unit: _WrittenUnit) -> Line:
        own, following = visit.layers[unit.layer : unit.layer + 2]
        slope, w = unbroken(_SLOPES[self.settings.activation]), self.symbols.weights
        outgoing = self.step.layers[unit.layer + 1].before[:, 1 + unit.row].tolist()
        blame = self.sum_of_products(outgoing, following.gains.tolist())
        summed, blame = (f"{w} δ", blame) if len(outgoing) == 1 else (f"Σ {w} δ", f"({blame})")
        formula = f"{slope.format(unit.name)}·{summed}"
        numbers = f"{slope.format(self.factor(own.values[unit.row]))}·{blame}"
        return Line(f"δ {unit.name}", f"{formula} = {numbers} = {self.show(own.gains[unit.row])}")

    def _update(self, unit: _WrittenUnit) -> Line:
        symbols, layer = self.symbols, self.step.layers[unit.layer]
        formula = f"gains {symbols.rate} δ {'h' if unit.layer else symbols.inputs}"
        gained = self.with_numbers(formula, layer.change[unit.row])
        now = "" if self.has_pictures else f", and is now {self.vector(layer.after[unit.row])}"
        return Line(f"{symbols.weights} {unit.name}", gained + now)


class NetworkTable(StepTable):
    """A table with every unit's value and δ, and then every layer's new weights."""

    @cached_property
    def _unit_names(self) -> list[list[str]]:
        *hidden, _ = self.settings.layer_shapes(len(self._run.data.features), len(self.classes))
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
            for weight in self.arranged(self.symbols.weight_names(len(inputs)))
        ]

    def _learnt(self, step: Step) -> list[Cell]:
        return self._cells(*(layer.after for layer in step.layers))

    def _score_in_words(self) -> str:
        units = units_in_words(self.settings, f"hidden {self.settings.activation} unit")
        score = f"{units}, then sigmoid outputs o, with the {self.settings.loss} loss."
        return " ".join([score, *input_notes(self.settings)])


class NetworkExplainer(Explainer):
    writer, table = NetworkWriter, NetworkTable
    no_proof = "No such proof exists for a hidden layer: its training can get stuck."
    has_short_names = True

    def verdict(self, setup: Setup) -> Verdict:
        is_one = setup.settings.hidden == 1
        bending = "and one hidden unit cannot bend it" if is_one else "but hidden units can bend it"
        opening = {
            True: "These classes need no hidden layer: straight boundaries can keep them apart. ",
            False: f"No straight boundary can keep these classes apart, {bending}. ",
            None: "",
        }[find(setup.changed(rule="auto", bias=True)).separable]
        return Verdict(
            separable=None,
            sentence=f"{opening}Backpropagation only follows the slope from its start, so nothing "
            "promises that it gets every point right.",
        )

    def wanted_answer(self, run: Run) -> tuple[int, int, str]:
        shapes = run.settings.layer_shapes(len(run.data.features), len(run.data.classes))
        count = sum(units * weights for units, weights in shapes)
        order = "each hidden unit’s, then each output’s, with the bias first"
        return 1, count, f"For this network, give all {count:,} weights: {order}."

    def short_equations(self, model: Model) -> list[str]:
        is_short = [layer.shape for layer in model.layers] == [(2, 3), (1, 3)]
        return self.equations(model, on_screen(model, 3)) if is_short else []

    def weight_table(
        self, model: Model, snapshot: Snapshot | None, step: Step | None
    ) -> WeightTable:
        return layer_grids(model, snapshot, step)
