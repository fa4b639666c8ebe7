"""The names and formulas of backpropagation, which its lines, table and statement share."""

from functools import cached_property

from perceptron_gui.explain.wording import Wording
from perceptron_gui.text.markup import subscript
from perceptron_gui.text.names import unit_names

_SLOPES = {
    "tanh": "(1 − {0}²)",
    "sigmoid": "{0}·(1 − {0})",
    "relu": "[{0} > 0]",
    "bipolar": "½·(1 − {0}²)",
}


def slope(activation: str, value: str) -> str:
    """Write an activation's slope where it gives `value`, or nothing if that is 1."""
    return _SLOPES.get(activation, "").format(value)


def product(*factors: str) -> str:
    return "·".join(filter(None, factors))


class NetworkWording(Wording):
    @cached_property
    def output_function(self) -> str:
        return self.settings.output_function(len(self.classes))

    @cached_property
    def hidden_names(self) -> list[list[str]]:
        return unit_names(map(range, self.settings.hidden_units))

    def function_of(self, layer: int) -> str:
        return self.settings.activation if layer < len(self.hidden_names) else self.output_function

    def for_each_output(self, symbol: str, classes: tuple[str, ...]) -> list[str]:
        """Number a symbol for each numeric target, or name each class after it."""
        if self.has_one_neuron:
            return [symbol]
        if self.is_numeric:
            return [symbol + subscript(place + 1) for place in range(self.settings.targets)]
        return [f"{symbol}({name})" for name in classes]

    @property
    def half(self) -> str:
        """The ½ of a squared error, unless the error factor says that the book has none."""
        return "½" if self.settings.error_factor == 1 else ""

    @property
    def error_formula(self) -> str:
        """E, the error of one point, whose slope a step goes down."""
        formula = "t ln o" if self.output_function == "softmax" else "(t ln o + (1 − t) ln(1 − o))"
        lead, sigma = "−", "" if self.has_one_neuron else "Σ "
        if self.settings.has_squared_loss:
            lead, formula = self.half and "½ ", "(t − o)²"
        return self.symbols.written(lead + sigma + formula)

    def output_delta(self, wanted: str, output: str) -> str:
        """Write an output's δ in symbols or in numbers, with the book's sign."""
        is_turned = self.symbols.delta_sign < 0
        if not self.settings.has_squared_loss:
            return f"{output} − {wanted}" if is_turned else f"{wanted} − {output}"
        twice, own = "" if self.half else "2", slope(self.output_function, output)
        if not (twice or own or is_turned):
            return f"{wanted} − {output}"
        return "−" * is_turned + product(twice, f"({wanted} − {output})", own)
