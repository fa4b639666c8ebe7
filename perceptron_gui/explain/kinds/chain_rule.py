"""The chain rule for one weight of a network, factor by factor, and then that weight's update."""

from dataclasses import replace
from typing import NamedTuple

from perceptron_gui.explain.kinds.backpropagation import NEARLY_SURE, NetworkWriter, WrittenUnit
from perceptron_gui.explain.kinds.network_wording import product, slope
from perceptron_gui.explain.step_lines import MOST_TERMS, Line
from perceptron_gui.explain.step_parts import Beat, Stage, WeightPlace
from perceptron_gui.learning.activations import slopes
from perceptron_gui.learning.step import Visit
from perceptron_gui.text.names import shortened


class _Factor(NamedTuple):
    name: str
    working: list[str]
    value: float


class ChainRule(NetworkWriter):
    def of(self, weight: WeightPlace) -> list[Line]:
        unit = WrittenUnit(weight.layer, weight.unit, self.unit_names[weight.layer][weight.unit])
        source, visit = self._source(weight), self.step.visit
        which = f"from {source} to {unit.name}" if weight.input else f"the bias of {unit.name}"
        gradient = self.show(self.gradients(unit)[weight.input])
        if visit is None:
            sides = [self.gradient_formula(source), *self._batch_sum(weight), gradient]
            lines = [Line("Weight", which), Line(self.gradient_name, " = ".join(sides))]
        else:
            given = float(visit.layers[weight.layer].inputs[weight.input])
            last = _Factor(self.symbols.written("∂z/∂w"), [source], given)
            factors = [*self._to_the_sum(visit, unit), last]
            chain = " · ".join(factor.name for factor in factors)
            numbers = product(*(self.factor(factor.value) for factor in factors))
            lines = [
                Line("Weight", f"{which}: {self.gradient_name} = {chain}"),
                *(Line(f.name, " = ".join([*f.working, self.show(f.value)])) for f in factors),
                Line(self.gradient_name, f"{numbers} = {gradient}"),
            ]
        stage = Stage(Beat.DELTA, weight.layer)
        return [*(replace(line, stage=stage) for line in lines), self._new_value(weight, unit)]

    def _source(self, weight: WeightPlace) -> str:
        if not weight.input:
            return f"{self.symbols.inputs}₀"
        if weight.layer:
            return self.unit_names[weight.layer - 1][weight.input - 1]
        return shortened(self.symbols.feature(self.run.data.features[weight.input - 1]), 24)

    def _batch_sum(self, weight: WeightPlace) -> list[str]:
        parts = self.step.layers[weight.layer].parts
        if parts is None or self.step.shared_by == 1:
            return []
        total = self.factor(self.symbols.delta_sign * parts.sums[weight.unit, weight.input])
        return [self.as_gradient(total + self.over(str(self.step.shared_by)))]

    def _to_the_sum(self, visit: Visit, unit: WrittenUnit) -> list[_Factor]:
        """List the factors of ∂E/∂z."""
        own, function = visit.layers[unit.layer], self.function_of(unit.layer)
        value, z = float(own.values[unit.row]), self.symbols.score
        if own is not visit.layers[-1]:
            first = self._through_the_next_layer(visit, unit)
        elif self.settings.has_squared_loss or (
            function == "sigmoid" and NEARLY_SURE < value < 1 - NEARLY_SURE
        ):
            first = self._at_an_output(unit, float(visit.wanted[unit.row]), value)
        else:  # A softmax has no slope of its own, and a sure sigmoid's would be divided by.
            numbers = f"{self.show(value)} − {self.factor(visit.wanted[unit.row])}"
            working = [f"{unit.name} − {self.symbols.truth}", numbers]
            return [_Factor(f"∂E/∂{z}", working, -float(own.gains[unit.row]))]
        working = [
            *filter(None, (slope(function, each) for each in (unit.name, self.factor(value))))
        ]
        steepness = float(slopes(own.values, function)[unit.row])
        return [first, _Factor(f"∂{unit.name}/∂{z}", working, steepness)]

    def _at_an_output(self, unit: WrittenUnit, wanted: float, value: float) -> _Factor:
        shape, divisor = "−({t} − {o})/({o}·(1 − {o}))", value * (1 - value)
        if self.settings.has_squared_loss:
            shape = "−({t} − {o})" if self.half else "−2·({t} − {o})"
            divisor = 1 / self.settings.error_factor
        working = [
            shape.format(t=self.symbols.truth, o=unit.name),
            shape.format(t=self.factor(wanted), o=self.factor(value)),
        ]
        return _Factor(f"∂E/∂{unit.name}", working, (value - wanted) / divisor)

    def _through_the_next_layer(self, visit: Visit, unit: WrittenUnit) -> _Factor:
        outgoing = self.step.layers[unit.layer + 1].before[:, 1 + unit.row]
        blames, fed = -visit.layers[unit.layer + 1].gains, self.unit_names[unit.layer + 1]
        formula = self.symbols.written("∂E/∂z · w")
        if len(fed) == 1:
            formula += f" at {fed[0]}"
        else:
            formula = f"Σ {formula} over {fed[0]} {'and' if len(fed) == 2 else 'to'} {fed[-1]}"
        working = [formula, self.sum_of_products(blames.tolist(), outgoing.tolist())]
        if 1 < len(fed) <= MOST_TERMS:
            working.append(" + ".join(map(self.factor, blames * outgoing)))
        return _Factor(f"∂E/∂{unit.name}", working, float(blames @ outgoing))

    def _new_value(self, weight: WeightPlace, unit: WrittenUnit) -> Line:
        w, layer, at = self.symbols.weights, self.step.layers[weight.layer], weight[1:]
        before = self.show(layer.before[at])
        if not (weight.input or self.settings.learns_bias):
            return Line(f"New {w}", f"it stays {before}, as the biases are fixed")
        gradient, parts = self.factor(self.gradients(unit)[weight.input]), layer.parts
        # A bias does not decay.
        decay = f"{self.show(self.settings.l2)}·{self.factor(layer.before[at])}"
        symbol, decay = (f"λ {w}", decay) if weight.input else ("", "")
        carried = self.factor(parts.carried[at]) if parts else ""
        formula = self.descent(f"{self.symbols.rate} ", self.gradient_name, symbol, "μ v", "+")
        numbers = self.descent(f"{self.show(self.step.rate)}·", gradient, decay, carried, "+")
        text = f"{w} − {formula} = {before} − {numbers} = {self.show(layer.after[at])}"
        return Line(f"New {w}", text)
