"""A network's step written out: forwards, the error, each δ backwards, and then the update."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.explain.kinds.network_wording import NetworkWording, product, slope
from perceptron_gui.explain.step_lines import MOST_TERMS, Line, Link, Writer, listed, unbroken
from perceptron_gui.explain.step_parts import Beat, Stage, WeightPlace
from perceptron_gui.learning.step import Visit
from perceptron_gui.text.numbers import counted

_MOST_HIDDEN = 8
_UNITS_OF_A_LARGE_NETWORK = 2
_MOST_OUTPUTS = 4
NEARLY_SURE = 1e-3
"""An output this near to 1 has too few digits on screen to work out 1 − o from."""


class WrittenUnit(NamedTuple):
    layer: int
    row: int
    name: str


class NetworkWriter(Writer, NetworkWording):
    @cached_property
    def unit_names(self) -> list[list[str]]:
        classes = tuple(name.removeprefix("Class ") for name in self.names)
        return [*self.hidden_names, self.for_each_output(self.symbols.output, classes)]

    @cached_property
    def _units(self) -> list[list[WrittenUnit]]:
        """The units of each layer that are written out."""
        sizes, visit = self.settings.hidden_units, self.step.visit
        most = _MOST_HIDDEN if sum(sizes) <= _MOST_HIDDEN else _UNITS_OF_A_LARGE_NETWORK
        outputs = [*range(len(self.step.after))][:_MOST_OUTPUTS]
        if visit and not (self.is_numeric or self.has_one_neuron):
            outputs = visit.contenders(_MOST_OUTPUTS)
        return [
            [WrittenUnit(layer, row, self.unit_names[layer][row]) for row in rows]
            for layer, rows in enumerate([*(range(min(size, most)) for size in sizes), outputs])
        ]

    def lines(self, visit: Visit) -> list[Line]:
        lines: list[Line] = []
        for layer, units in enumerate(self._units):
            values = [self._value(visit, unit) for unit in units]
            if more := len(self.unit_names[layer]) - len(units):
                values.append(Line("", f"and {counted(more, 'more unit')}, as the table shows"))
            lines += (replace(line, stage=Stage(Beat.SCORE, layer)) for line in values)
        judged = self._truth(visit), self._error(visit)
        lines += (replace(line, stage=Stage(Beat.VERDICT)) for line in judged)
        for units in reversed(self._units):
            lines += (self._delta(visit, unit) for unit in units)
        return [*lines, *self._updates()]

    def batch_lines(self, sums: Floats) -> list[Line]:
        lines = [self.batch_heading(), *self._updates()]
        if sum(map(len, self._units)) < sum(map(len, self.unit_names)):
            lines.append(Line("", "The table has every unit."))
        return lines

    def _value(self, visit: Visit, unit: WrittenUnit) -> Line:
        layer, z = visit.layers[unit.layer], self.symbols.score
        weights = self.step.layers[unit.layer].before[unit.row]
        total = (self.products if unit.layer else self.weighed)(weights, layer.inputs)
        function = self.function_of(unit.layer)
        applied = {"sigmoid": f"σ({z}) =", "softmax": "softmax gives", "linear": f"{unit.name} ="}
        value = f"{applied.get(function, f'{function}({z}) =')} {self.show(layer.values[unit.row])}"
        summed = f"{z} = {total} = {self.show(layer.sums[unit.row])}"
        return Line(unit.name, f"{summed}; {unbroken(value)}")

    def _truth(self, visit: Visit) -> Line:
        if self.is_numeric or self.has_one_neuron:
            return self.truth(visit)
        guess, truth = self.names[visit.guess], self.names[visit.truth]
        why = "first of a tie" if visit.tied else "highest"
        return self.verdict("Guess", f"{guess} ({why}); it is {truth}")

    def _error(self, visit: Visit) -> Line:
        pairs = [*zip(visit.wanted.tolist(), visit.values.tolist(), strict=True)]
        sides, share = ["E", self.error_formula], 1.0
        if self.settings.has_squared_loss:
            share = 0.5 if self.half else 1.0
            squares = [
                product(self.half, f"({self.show(t)} − {self.factor(o)})²") for t, o in pairs
            ]
            sides.append(listed(squares[:_MOST_OUTPUTS], len(pairs), " + "))
            if 1 < len(pairs) <= _MOST_OUTPUTS:
                sides.append(" + ".join(self.show(share * (t - o) * (t - o)) for t, o in pairs))
        elif logarithms := self._logarithms(pairs):
            sides.append(f"−({logarithms})" if " + " in logarithms else f"−{logarithms}")
        return Line("Error", " = ".join([*sides, self.show(share * (visit.loss or 0.0))]))

    def _logarithms(self, pairs: list[tuple[float, float]]) -> str:
        """Write the cross-entropy's terms that are not 0, unless rounding would spoil them."""
        terms = [(t, self.show(o)) for t, o in pairs]
        if self.output_function == "sigmoid":
            if any(t < 1 and o > 1 - NEARLY_SURE for t, o in pairs):
                return ""
            terms += [(1 - t, f"1 − {self.show(o)}") for t, o in pairs]
        terms = [(share, chance) for share, chance in terms if share]
        if any(chance == "0" for _, chance in terms):
            return ""
        written = [product(self.show(s) * (s != 1), f"ln({chance})") for s, chance in terms]
        return listed(written[:_MOST_OUTPUTS], len(terms), " + ")

    def _delta(self, visit: Visit, unit: WrittenUnit) -> Line:
        symbols, own = self.symbols, visit.layers[unit.layer]
        value = self.factor(own.values[unit.row])
        if own is visit.layers[-1]:
            formula = self.output_delta(symbols.truth, symbols.output)
            numbers = self.output_delta(self.factor(visit.wanted[unit.row]), value)
        else:
            outgoing = self.step.layers[unit.layer + 1].before[:, 1 + unit.row].tolist()
            deltas = symbols.delta_sign * visit.layers[unit.layer + 1].gains
            summed, blame = symbols.written("w δ"), self.sum_of_products(outgoing, deltas.tolist())
            function = self.settings.activation
            if len(outgoing) > 1:
                summed, blame = f"Σ {summed}", f"({blame})" if slope(function, value) else blame
            formula = product(unbroken(slope(function, unit.name)), summed)
            numbers = product(unbroken(slope(function, value)), blame)
        text = f"{formula} = {numbers} = {self.show(symbols.delta_sign * own.gains[unit.row])}"
        return Line(f"{symbols.delta} {unit.name}", text, stage=Stage(Beat.DELTA, unit.layer))

    def _updates(self) -> Iterator[Line]:
        yield from self.rate_lines()
        if self.has_pictures:
            yield Line("Update", f"each unit gains {self.whole_change()}")
            return
        for units in reversed(self._units):
            for unit in units:
                yield self._gradient(unit)
                yield self._gain(unit)

    @property
    def gradient_name(self) -> str:
        return self.symbols.written("∂E/∂w")

    def gradients(self, unit: WrittenUnit) -> Floats:
        """Return ∂E/∂w for a unit's weights, where a batch's E is its mean or sum."""
        if parts := self.step.layers[unit.layer].parts:
            return np.asarray(-parts.sums[unit.row] / self.step.shared_by)
        assert self.step.visit
        own = self.step.visit.layers[unit.layer]
        return np.asarray(-own.gains[unit.row] * own.inputs)

    def gradient_formula(self, inputs: str) -> str:
        """Write ∂E/∂w as δ times an input, over the step's points."""
        formula = f"{self.symbols.delta} {inputs}"
        if self.step.visit is None:
            formula = f"Σ {formula}{self.over(self.batch_count)}"
        return self.as_gradient(formula)

    def as_gradient(self, deltas: str) -> str:
        return "−" * (self.symbols.delta_sign > 0) + deltas

    def _gradient(self, unit: WrittenUnit) -> Line:
        symbols, visit, sign = self.symbols, self.step.visit, self.symbols.delta_sign
        sides = [self.gradient_name, self.gradient_formula("h" if unit.layer else symbols.inputs)]
        gradients, parts = self.gradients(unit), self.step.layers[unit.layer].parts
        if visit and self.is_short(gradients):
            own = visit.layers[unit.layer]
            delta = self.factor(sign * own.gains[unit.row])
            sides.append(self.as_gradient(f"{delta}·{self.moving(own.inputs)}"))
        elif parts and self.is_short(gradients) and self.step.shared_by > 1:
            sums = self.moving(sign * parts.sums[unit.row])
            sides.append(self.as_gradient(sums + self.over(str(self.step.shared_by))))
        text = " = ".join([*sides, self.moving(gradients)])
        links, end = [], text.rindex("(")
        for place in symbols.arranged(range(len(gradients)), self.settings.learns_bias)[
            :MOST_TERMS
        ]:
            start = text.index(number := self.show(gradients[place]), end)
            end = start + len(number)
            links.append(Link(start, end, WeightPlace(unit.layer, unit.row, place)))
        return Line(f"{symbols.weights} {unit.name}", text, links=tuple(links))

    def descent_formula(self) -> str:
        decay = f"λ {self.symbols.weights}"
        return self.descent(f"−{self.symbols.rate} ", self.gradient_name, decay, "μ v", "+")

    def _gain(self, unit: WrittenUnit) -> Line:
        layer, sides = self.step.layers[unit.layer], [self.descent_formula()]
        gradients, parts = self.gradients(unit), layer.parts
        if parts and (self.decays or self.has_momentum) and self.is_short(gradients):
            vectors = map(self.moving, (gradients, parts.decay[unit.row], parts.carried[unit.row]))
            pull, decay, carried = vectors
            sides.append(self.descent(f"−{self.show(self.step.rate)}·", pull, decay, carried, "+"))
        gained = " = ".join([*sides, self.moving(layer.change[unit.row])])
        return Line("", f"gains {gained}, and is now {self.moving(layer.after[unit.row])}")
