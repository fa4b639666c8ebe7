"""What is said of a network: its step table, its layers, and who writes its steps."""

from functools import cached_property
from itertools import chain, pairwise

import numpy as np

from perceptron_gui.explain.equation_style import on_screen
from perceptron_gui.explain.kinds.backpropagation import NetworkWriter
from perceptron_gui.explain.kinds.chain_rule import ChainRule
from perceptron_gui.explain.kinds.linear import Explainer
from perceptron_gui.explain.kinds.network_wording import NetworkWording, product, slope
from perceptron_gui.explain.separability.networks import network_verdict
from perceptron_gui.explain.separability.setup import Setup
from perceptron_gui.explain.separability.verdict import Verdict
from perceptron_gui.explain.statement import input_notes
from perceptron_gui.explain.step_lines import Line, unbroken
from perceptron_gui.explain.step_parts import WeightPlace
from perceptron_gui.explain.step_table import Cell, StepTable, numbers
from perceptron_gui.explain.weight_table import WeightTable, layer_grids
from perceptron_gui.learning.automatic import units_in_words
from perceptron_gui.learning.model import Model
from perceptron_gui.learning.settings import Settings
from perceptron_gui.learning.step import Step, Visit
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.snapshot import Snapshot
from perceptron_gui.text.numbers import USABLE_DIGITS, show


class NetworkTable(StepTable, NetworkWording):
    """A table with every unit's value and δ, and then every layer's new weights."""

    @cached_property
    def _unit_names(self) -> list[list[str]]:
        return [*self.hidden_names, self.for_each_output(self.symbols.output, self.classes)]

    @property
    def _has_error(self) -> bool:
        """Whether the table has a book's E, which may have a ½, in place of the loss."""
        return self.is_numeric and self.settings.has_squared_loss

    def truth_names(self) -> list[str]:
        if not self.is_numeric:
            return [self.truth_name]
        return [name + self._target_units for name in self.for_each_output(self.symbols.truth, ())]

    def _answer_names(self) -> list[str]:
        deltas = [f"{self.symbols.delta} {name}" for name in chain(*self._unit_names[::-1])]
        loss = "E" if self._has_error else "loss"
        return [*chain(*self._unit_names), *self.truth_names(), loss, *deltas]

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
        return network_verdict(setup)

    def chain_rule(self, step: Step, run: Run, weight: WeightPlace, digits: int = 6) -> list[Line]:
        return ChainRule(step, run, False, digits).of(weight)

    def afterwards(self, snapshot: Snapshot, digits: int) -> str:
        model, visit = snapshot.model, snapshot.last_step and snapshot.last_step.visit
        if not visit or snapshot.divergence:
            return ""
        settings, scores = model.settings, model.scores(snapshot.run.data.points[[visit.point]])[0]
        if units := snapshot.space.target_units:
            scores = (scores - units[0]) / units[1]
        share = settings.error_factor / 2 if settings.has_squared_loss else 1
        news = [f"E = {show(share * model.summed_loss(scores, visit.wanted), digits)}"]
        if model.outputs == 1:
            news.insert(
                0, f"{settings.symbols.output} = {show(model.outputs_of(scores)[0], digits)}"
            )
        return f"With the new weights, this point has {' and '.join(map(unbroken, news))}."

    def units_note(self, settings: Settings) -> str:
        symbols, notes = settings.symbols, [super().units_note(settings)]
        notes.append(symbols.written(f"δ is {'−' * (symbols.delta_sign > 0)}∂E/∂z."))
        if settings.takes_batches:
            notes.append(f"E is the {settings.combine} of the points’ errors.")
        elif settings.has_squared_loss and settings.error_factor == 1:
            notes.append("The charted loss leaves out the ½.")
        if "bipolar" in (settings.output, settings.hidden_units and settings.activation):
            notes.append(symbols.written("Bipolar is 2σ(z) − 1."))
        return " ".join(filter(None, notes))

    def wanted_answer(self, run: Run) -> tuple[int, int, str]:
        shapes = run.settings.layer_shapes(len(run.data.features), len(run.data.classes))
        count = sum(units * weights for units, weights in shapes)
        slopes = count - sum(units for units, _ in shapes)
        wanted = f"all {slopes:,} weights, layer by layer and unit by unit"
        if run.settings.bias:
            wanted += f"; or {count:,} numbers, with each unit’s bias before its weights"
        return 1, count, f"For this network, give {wanted}. Or name values, as in E = 0.25."

    def short_equations(self, model: Model) -> list[str]:
        is_short = [layer.shape for layer in model.layers] == [(2, 3), (1, 3)]
        return self.equations(model, on_screen(model, 3)) if is_short else []

    def weight_table(
        self, model: Model, snapshot: Snapshot | None, step: Step | None
    ) -> WeightTable:
        return layer_grids(model, snapshot, step)
