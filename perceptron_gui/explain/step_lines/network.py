"""A step of backpropagation: the forward pass, each δ, and each update."""

from typing import NamedTuple

from perceptron_gui.explain.step_lines.writer import Line, Writer, unbroken
from perceptron_gui.learning.model import unit_names
from perceptron_gui.learning.step import Visit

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
            owner = f"({self.classes[row].removeprefix('Class ')})" * (len(visit.scores) > 1)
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
        settings, layer = self.wording.settings, visit.layers[unit.layer]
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
        guess, truth = self.classes[visit.guess], self.classes[visit.truth]
        return self.verdict("Guess", f"{guess} (highest); it is {truth}")

    def _output_delta(self, visit: Visit, unit: _WrittenUnit) -> Line:
        is_squared, row = self.wording.settings.loss == "squared", unit.row
        shape = "({t} − {o})·{o}·(1 − {o})" if is_squared else "{t} − {o}"
        formula = shape.format(t=self.wording.symbols.truth, o="o")
        numbers = shape.format(t=max(visit.targets[row], 0), o=self.show(visit.values[row]))
        return Line(f"δ {unit.name}", f"{formula} = {numbers} = {self.show(visit.gains[row])}")

    def _hidden_delta(self, visit: Visit, unit: _WrittenUnit) -> Line:
        own, following = visit.layers[unit.layer : unit.layer + 2]
        slope, w = unbroken(_SLOPES[self.wording.settings.activation]), self.wording.symbols.weights
        outgoing = self.step.layers[unit.layer + 1].before[:, 1 + unit.row].tolist()
        blame = self.sum_of_products(outgoing, following.gains.tolist())
        summed, blame = (f"{w} δ", blame) if len(outgoing) == 1 else (f"Σ {w} δ", f"({blame})")
        formula = f"{slope.format(unit.name)}·{summed}"
        numbers = f"{slope.format(self.factor(own.values[unit.row]))}·{blame}"
        return Line(f"δ {unit.name}", f"{formula} = {numbers} = {self.show(own.gains[unit.row])}")

    def _update(self, unit: _WrittenUnit) -> Line:
        symbols, layer = self.wording.symbols, self.step.layers[unit.layer]
        formula = f"gains {symbols.rate} δ {'h' if unit.layer else symbols.inputs}"
        gained = self.with_numbers(formula, layer.change[unit.row])
        now = "" if self.has_pictures else f", and is now {self.vector(layer.after[unit.row])}"
        return Line(f"{symbols.weights} {unit.name}", gained + now)
