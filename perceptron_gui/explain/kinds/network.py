"""What is said of a network: a step of backpropagation, the step table and its layers."""

from functools import cached_property
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from perceptron_gui.explain.equation_style import on_screen
from perceptron_gui.explain.kinds.linear import Explainer
from perceptron_gui.explain.kinds.network_wording import NetworkWording, product, slope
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
from perceptron_gui.text.numbers import USABLE_DIGITS, show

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


class NetworkTable(StepTable, NetworkWording):
    """A table with every unit's value and δ, and then every layer's new weights."""

    @cached_property
    def _unit_names(self) -> list[list[str]]:
        return [*self.hidden_names, self.for_each_output(self.symbols.output, self.classes)]

    @property
    def _has_error(self) -> bool:
        """Whether the table has a book's E, which may have a ½, in place of the loss."""
        return self.is_numeric and self.settings.has_squared_loss

    def _truth_names(self) -> list[str]:
        if not self.is_numeric:
            return [self.truth_name]
        return [name + self._target_units for name in self.for_each_output(self.symbols.truth, ())]

    def _answer_names(self) -> list[str]:
        deltas = [f"{self.symbols.delta} {name}" for name in chain(*self._unit_names[::-1])]
        loss = "E" if self._has_error else "loss"
        return [*chain(*self._unit_names), *self._truth_names(), loss, *deltas]

    def _answers(self, visit: Visit) -> list[Cell]:
        values = numbers(np.concatenate([layer.values for layer in visit.layers]))
        deltas = np.concatenate([layer.gains for layer in visit.layers[::-1]])
        loss = (visit.loss or 0.0) / (2 if self._has_error and self.half else 1)
        return [*values, *self._truths(visit), loss, *numbers(self.symbols.delta_sign * deltas)]

    def _sum_names(self) -> list[str]:
        return [
            f"{name} of {unit}"
            for inputs, units in pairwise([self._inputs, *self._unit_names])
            for unit in units
            for name in self._sums_over(self.symbols.delta, inputs)
        ]

    def _sums(self, step: Step) -> list[Cell]:
        sign = self.symbols.delta_sign
        return self._cells(*(sign * layer.parts.sums for layer in step.layers if layer.parts))

    def _learnt_names(self) -> list[str]:
        scaled = {0, len(self.hidden_names) if self.has_scaled_targets else 0}
        return [
            f"{weight} of {unit}{self._units * (layer in scaled)}"
            for layer, (inputs, units) in enumerate(pairwise([self._inputs, *self._unit_names]))
            for unit in units
            for weight in self.arranged(self.symbols.weight_names(len(inputs)))
        ]

    def _learnt(self, step: Step) -> list[Cell]:
        return self._cells(*(layer.after for layer in step.layers))

    def _score_in_words(self) -> str:
        settings, symbols, function = self.settings, self.symbols, self.output_function
        outputs = f"a {function} output" if self.has_one_neuron else f"{function} outputs"
        layers, delta = f"No hidden units, only {outputs}", symbols.delta
        deltas = f"An output’s {delta} is {self.output_delta(symbols.truth, symbols.output)}."
        if settings.hidden_units:
            layers = (
                f"{units_in_words(settings, f'hidden {settings.activation} unit')}, then {outputs}"
            )
            summed = product(slope(settings.activation, "h"), symbols.written("Σ w δ"))
            deltas += (
                f" A hidden unit’s is {summed} over the units that it feeds, with the weights "
                "from before the step."
            )
        notes = [f"{layers} {symbols.output}, with the {settings.loss_name} loss."]
        if "bipolar" in (function, settings.hidden_units and settings.activation):
            notes.append(symbols.written("Bipolar is 2σ(z) − 1."))
        if settings.bias and settings.bias_input != 1:
            notes.append(f"Every bias has the input {show(settings.bias_input, USABLE_DIGITS)}.")
        if self._has_error:
            notes.append(f"The error is E = {self.error_formula}.")
        return " ".join([*notes, settings.why_untrainable or deltas, *input_notes(settings)])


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
