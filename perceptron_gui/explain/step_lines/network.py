"""A step of backpropagation: the forward pass, each δ, and each update."""

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.explain.step_lines.writer import Line, Writer, unbroken
from perceptron_gui.learning.step import LayerPass, Visit
from perceptron_gui.text.markup import subscript

_MOST_UNITS = 8
_MOST_OUTPUTS = 4
_FUNCTIONS = {"tanh": "tanh", "sigmoid": "σ", "relu": "relu"}
_SLOPES = {"tanh": "(1 − {0}²)", "sigmoid": "{0}·(1 − {0})", "relu": "[{0} > 0]"}


class NetworkWriter(Writer):
    def lines(self, visit: Visit) -> list[Line]:
        hidden, step, first = visit.layers[0], self.step, self.step.layers[0]
        units = range(min(len(hidden.values), _MOST_UNITS))
        outputs = [0] if len(visit.scores) == 1 else visit.contenders(_MOST_OUTPUTS)
        inputs = self.wording.symbols.inputs
        lines = [
            *(self._unit(visit, hidden, unit) for unit in units),
            *(self._output(visit, hidden, row) for row in outputs),
            self.truth(visit) if len(visit.scores) == 1 else self._winner(visit),
            *self.loss(visit),
            *(self._output_delta(visit, row) for row in outputs),
            *(self._unit_delta(visit, hidden, unit) for unit in units),
            *(
                self._move(self._name(visit, row), "h", step.change[row], step.after[row])
                for row in outputs
            ),
            *(self._move(_unit_name(j), inputs, first.change[j], first.after[j]) for j in units),
        ]
        if len(units) < len(hidden.values) or len(outputs) < len(visit.scores):
            lines.append(Line("", "The table has every unit and output."))
        return lines

    def _name(self, visit: Visit, row: int) -> str:
        return "o" if len(visit.scores) == 1 else f"o({self.classes[row].removeprefix('Class ')})"

    def _unit(self, visit: Visit, hidden: LayerPass, unit: int) -> Line:
        function = _FUNCTIONS[self.wording.settings.activation]
        total = self.weighed(self.step.layers[0].before[unit], visit.inputs)
        value = f"{function}({self.show(hidden.sums[unit])}) = {self.show(hidden.values[unit])}"
        return Line(_unit_name(unit), f"{function}({total}) = {value}")

    def _output(self, visit: Visit, hidden: LayerPass, row: int) -> Line:
        total = self.products(self.step.before[row], np.append(visit.inputs[0], hidden.values))
        score, value = self.show(visit.scores[row]), self.show(visit.values[row])
        if len(visit.scores) > 1 and self.wording.settings.loss != "squared":
            text = f"{self.wording.symbols.score} = {total} = {score}; softmax gives {value}"
        else:
            text = f"σ({total}) = σ({score}) = {value}"
        return Line(self._name(visit, row), text)

    def _winner(self, visit: Visit) -> Line:
        guess, truth = self.classes[visit.guess], self.classes[visit.truth]
        return self.verdict("Guess", f"{guess} (highest); it is {truth}")

    def _output_delta(self, visit: Visit, row: int) -> Line:
        shape = (
            "({t} − {o})·{o}·(1 − {o})" if self.wording.settings.loss == "squared" else "{t} − {o}"
        )
        formula = shape.format(t=self.wording.symbols.truth, o="o")
        numbers = shape.format(t=max(visit.targets[row], 0), o=self.show(visit.values[row]))
        return Line(
            f"δ {self._name(visit, row)}", f"{formula} = {numbers} = {self.show(visit.gains[row])}"
        )

    def _unit_delta(self, visit: Visit, hidden: LayerPass, unit: int) -> Line:
        slope, name = unbroken(_SLOPES[self.wording.settings.activation]), _unit_name(unit)
        w, outgoing = self.wording.symbols.weights, self.step.before[:, 1 + unit].tolist()
        blame = self.sum_of_products(outgoing, visit.gains.tolist())
        formula, blame = (f"{w} δ", blame) if len(outgoing) == 1 else (f"Σ {w} δ", f"({blame})")
        numbers = f"{slope.format(self.factor(hidden.values[unit]))}·{blame}"
        return Line(
            f"δ {name}",
            f"{slope.format(name)}·{formula} = {numbers} = {self.show(hidden.gains[unit])}",
        )

    def _move(self, name: str, inputs: str, change: Floats, after: Floats) -> Line:
        symbols = self.wording.symbols
        gained = self.spelt(f"gains {symbols.rate} δ {inputs}", change)
        now = "" if self.pictured else f", and is now {self.vector(after)}"
        return Line(f"{symbols.weights} {name}", gained + now)


def _unit_name(unit: int) -> str:
    return f"h{subscript(unit + 1)}"
