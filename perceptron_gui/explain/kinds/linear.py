"""What is said of a linear model and its steps. Kernels and networks change parts of this."""

import re

import numpy as np

from perceptron_gui.base.arrays import Floats, Indices
from perceptron_gui.data.terms import terms
from perceptron_gui.explain.equation_style import Style, on_screen, pretty_terms
from perceptron_gui.explain.separability.setup import Setup
from perceptron_gui.explain.separability.verdict import Verdict, linear_verdict
from perceptron_gui.explain.step_lines import Line, Writer, listed, unbroken
from perceptron_gui.explain.step_parts import WeightPlace
from perceptron_gui.explain.step_table import StepTable
from perceptron_gui.explain.weight_table import (
    MOST_WRITTEN_TERMS,
    WeightTable,
    output_names,
    values_and_changes,
)
from perceptron_gui.explain.wording import Wording
from perceptron_gui.learning.model import Model
from perceptron_gui.learning.settings import Settings
from perceptron_gui.learning.step import Step, Visit
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.snapshot import Snapshot
from perceptron_gui.text.markup import subscript
from perceptron_gui.text.numbers import counted, show

_MOST_SCORES = 8
_MOST_WORKED = 4
_MOST_BESIDE_PICTURES = 3
_MOST_EQUATIONS = 3
_MOST_POINTS = 4
_MOST_ENTRIES = 4


class LinearWriter(Writer):
    def lines(self, visit: Visit) -> list[Line]:
        if len(visit.scores) > 1:
            return self._one_a_class(visit)
        is_step = self.rule.activation == "step"
        return self._one_neuron(visit) if is_step else self._smooth_neuron(visit)

    def _smooth_neuron(self, visit: Visit) -> list[Line]:
        t = self.show(visit.wanted[0]) if self.is_numeric else self.answer(visit.targets[0])
        value = self.factor(visit.values[0])
        lines = [Line("Output" if self.is_numeric else "Score", self._score(visit, 0))]
        gain = f"({t} − {value})"
        if self.zero_one:
            chance = f"{self._output(visit, 0)}, the chance of class {self.names[1]}"
            lines.append(Line("Output", chance))
            gain += f"·{value}·(1 − {value})" * self.settings.has_squared_loss
        return [*lines, self.truth(visit), *self.loss(visit), *self._update(visit, gain)]

    def _output(self, visit: Visit, row: int) -> str:
        return f"{self.symbols.written('σ(z)')} = {self.show(visit.values[row])}"

    def _score(self, visit: Visit, row: int) -> str:
        total = self.weighed(self.step.before[row], visit.inputs)
        if threshold := self.settings.threshold:
            total += f" − {self.factor(threshold)}"
        return f"{self.symbols.score} = {total} = {self.show(visit.scores[row])}"

    def _update(self, visit: Visit, gain: str, *filled: str) -> list[Line]:
        if not self.step.updated:
            return [self._unchanged()]
        twice = ["2"] * self.uses("error_factor")
        if not self.settings.has_plain_steps:
            return self._descents({0: "·".join([*twice, gain, self.moving(visit.inputs)])})
        factors = [
            *twice,
            *[self.show(self.step.rate)] * self.writes_rate,
            gain,
            self.symbols.inputs,
        ]
        update = " = ".join([self.update(not visit.outputs[0]), *filled, "·".join(factors)])
        return self._moved_by(update)

    def _descents(self, pulls: dict[int, str]) -> list[Line]:
        """Write updates that are more than η times a pull, given some neurons' pulls in numbers."""
        step, parts, lines = self.step, self.step.layers[0].parts, self.rate_lines()
        assert parts
        rate = f"{self.show(step.rate)}·" * self.writes_rate
        for row, pull in pulls.items():
            decay, carried = self.moving(parts.decay[row]), self.moving(parts.carried[row])
            sides = [self.whole_change(), self.descent(rate, pull, decay, carried)]
            if self.rule.by_sign and step.visit and not step.visit.gains[row]:
                shrinking = f"−{self.symbols.rate} " if self.writes_rate else "−"
                sides = [f"only {shrinking}λ {self.symbols.weights}", f"−{rate}{decay}"]
            if self.has_pictures or not self.is_short(step.change[row]):
                del sides[1]
            sides += [] if self.has_pictures else [self.moving(step.change[row])]
            name, verb = ("Update", "") if self.has_one_neuron else (self.names[row], "gains ")
            lines.append(Line(name, verb + " = ".join(sides)))
        return [*lines, *self._new_weights([*pulls])]

    def _moved_by(self, update: str) -> list[Line]:
        numbers = self.with_numbers(update, self.step.change[0])
        return [Line("Update", numbers), *self._new_weights([0])]

    def _one_neuron(self, visit: Visit) -> list[Line]:
        [output], [target] = visit.outputs, visit.targets
        gain = self.factor(float(visit.gains[0]))
        if self.zero_one:
            gain = f"({self.answer(target)} − {self.answer(output)})"
        lines = [Line("Score", self._score(visit, 0)), self.guess(visit), self.truth(visit)]
        filled = [self._filled(self.rule.update, visit, 0)] if visit.quantities else []
        lines += [Line("With", self._quantities(visit, 0))] if visit.quantities else []
        return [*lines, *self._update(visit, gain, *filled)]

    def _quantities(self, visit: Visit, row: int) -> str:
        """Work out each of the rule's own quantities for one neuron."""
        rule, written = self.rule, self.symbols.written
        equations = []
        for symbol, value in zip(rule.quantities, visit.quantities[row], strict=True):
            sides = [written(symbol)]
            if (formula := rule.quantities[symbol]) and formula not in rule.own_options:
                sides += written(formula), self._filled(formula, visit, row)
            equations.append(" = ".join(dict.fromkeys([*sides, self.show(value)])))
        return "; ".join(equations)

    def _filled(self, formula: str, visit: Visit, row: int) -> str:
        """Put one neuron's numbers in place of the symbols of a formula, except for x."""
        values = dict(zip(self.rule.quantities, visit.quantities[row], strict=True))
        values |= {"t": visit.targets[row], "y": visit.outputs[row], "z": visit.scores[row]}
        values["η"] = self.settings.effective_rate
        symbol = f"(?<![a-z])({'|'.join(map(re.escape, values))})(?![a-z])"
        products = re.sub(r"(?<=[\w)]) (?=[\w(])", "·", formula)
        numbers = re.sub(symbol, lambda found: self.factor(values[found[0]]), products)
        return self.symbols.written(numbers)

    def _one_a_class(self, visit: Visit) -> list[Line]:
        names, competing = self.names, self.rule.compares_classes
        shown = visit.contenders(_MOST_BESIDE_PICTURES if self.has_pictures else _MOST_SCORES)
        if len(visit.scores) > (_MOST_BESIDE_PICTURES if self.has_pictures else _MOST_WORKED):
            scores = [
                f"{names[row]}:\N{NO-BREAK SPACE}{self.show(visit.scores[row])}" for row in shown
            ]
            lines = [Line("Scores", listed(scores, len(visit.scores)))]
        elif competing:
            lines = [Line(names[row], self._score(visit, row)) for row in shown]
        else:
            lines = [self._neuron(visit, row) for row in shown]
        if competing:
            why = "first of a tie" if visit.tied else "highest"
            guess = f"{names[visit.guess]} ({why}); it is {names[visit.truth]}"
            lines.append(self.verdict("Guess", guess))
        elif self.is_numeric:
            lines.append(self.truth(visit))
        else:
            wanted = f"only {names[visit.truth]} should give {self.answer(1)}"
            lines.append(self.verdict("Truth", wanted))
        lines += self.loss(visit)
        if not self.step.updated:
            return [*lines, self._unchanged()]
        moved = [row for row in shown if visit.gains[row] or self.decays or self.has_momentum]
        if not self.settings.has_plain_steps:
            point = self.moving(visit.inputs)
            return lines + self._descents(
                {row: f"{self.factor(visit.gains[row])}·{point}" for row in moved[:_MOST_WORKED]}
            )
        for row in moved[:_MOST_WORKED] if visit.quantities else ():
            update = self._filled(self.rule.update, visit, row)
            lines.append(Line(names[row], f"{self._quantities(visit, row)}; so it gains {update}"))
        moved.sort(key=lambda row: bool(visit.gains[row] < 0))
        return [*lines, *self._shares(visit, moved), *self._new_weights(moved)]

    def batch_lines(self, sums: Floats) -> list[Line]:
        step, lines = self.step, [self.batch_heading()]
        if not step.updated:
            return [*lines, self._unchanged()]
        if not self.settings.has_plain_steps:
            mean, rows = self.over(str(step.shared_by)), range(len(sums))[:_MOST_WORKED]
            return lines + self._descents({row: self.moving(sums[row]) + mean for row in rows})
        formula = numbers = "sum"
        if self.writes_rate:
            formula = f"{self.symbols.rate}·sum"
            numbers = f"{self.show(self.settings.rate)}·sum"
        formula += self.over(self.batch_count)
        numbers += self.over(f"{step.shared_by:,}")
        update = formula if formula == numbers else f"{formula} = {numbers}"
        if len(sums) == 1:
            summed = Line("Sum", self.with_numbers(self.summed(), sums[0]))
            return [*lines, summed, *self._moved_by(update)]
        moved = [row for row in range(len(sums)) if sums[row].any()][:_MOST_WORKED]
        lines += [Line(self.names[r], self.with_numbers(self.summed(), sums[r])) for r in moved]
        return [*lines, Line("Update", f"each gains {update}"), *self._new_weights(moved)]

    def _unchanged(self) -> Line:
        if len(self.step.after) > 1 or self.has_pictures:
            return Line("Update", "none")
        stays = f"{self.symbols.weights} stays {self.vector(self.step.after[0])}"
        return Line("Update", f"none: {stays}")

    def _neuron(self, visit: Visit, row: int) -> Line:
        if self.rule.activation != "step":
            chance = f", so {self._output(visit, row)}" if self.zero_one else ""
            return Line(self.names[row], self._score(visit, row) + chance)
        output = visit.outputs[row]
        answer = unbroken(f"so {self.symbols.guess} = {self.answer(output)}")
        text = f"{self._score(visit, row)}, {answer}"
        return Line(self.names[row], text, "plain" if output == visit.targets[row] else "wrong")

    def _shares(self, visit: Visit, moved: list[int]) -> list[Line]:
        """Say which classes gain and which lose, with the numbers if all move by as much."""
        unit = self.symbols.written("η x" if self.writes_rate else "x")
        sizes = {abs(float(visit.gains[row])) for row in moved}
        if len(sizes) > 1:
            shares = [f"{self.names[row]} {self.show(visit.gains[row])}" for row in moved]
            return [Line("Update", f"each gains {unit} times: {', '.join(shares)}")]
        [size], parts = sizes, []
        for sign, verb in ((1, "gain"), (-1, "lose")):
            names = [self.names[row] for row in moved if sign * visit.gains[row] > 0]
            if count := int((sign * visit.gains > 0).sum()):
                parts.append(f"{listed(names, count)} {verb}{'s' if count == 1 else ''}")
        times = "" if size == 1 else f"{self.show(size)} "
        update = f"{' and '.join(parts)} {times}{unit}"
        gained = self.step.change[moved[0]] * np.sign(visit.gains[moved[0]])
        return [Line("Update", self.with_numbers(update, gained))]

    def _new_weights(self, rows: list[int]) -> list[Line]:
        if self.has_pictures:
            return []
        w, before, after = self.symbols.weights, self.step.before, self.step.after
        if len(after) == 1:
            return [Line(f"New {w}", f"{self.vector(before[0])} → {self.vector(after[0])}")]
        return [
            Line(self.names[row], f"new {w} = {self.vector(after[row])}")
            for row in rows[:_MOST_WORKED]
        ]


class Explainer:
    writer: type[Writer] = LinearWriter
    table = StepTable
    no_proof = ""
    """Why the convergence proof cannot be drawn, if so."""
    has_short_names = False
    """Whether a step has many lines with short names, which then never get rows of their own."""

    def verdict(self, setup: Setup) -> Verdict:
        """Judge whether a run can converge, on points that do not clash."""
        return linear_verdict(setup)

    def chain_rule(self, step: Step, run: Run, weight: WeightPlace, digits: int = 6) -> list[Line]:
        """Write how one weight's gradient comes about, which only a network has need of."""
        return []

    def afterwards(self, snapshot: Snapshot, digits: int) -> str:
        """Say what the last step has done for its point, where that is not plain to see."""
        return ""

    def dual_form(self, snapshot: Snapshot) -> str:
        """Write the weights as the sum of the points that they erred on, if counts are kept."""
        if snapshot.alpha is None:
            return ""
        settings, space = snapshot.model.settings, snapshot.space
        wording, symbols = Wording(settings, snapshot.run.data.classes), settings.symbols
        # A course whose outputs are 0 and 1 has no letter for ±1.
        signed = symbols.written("(2t − 1) x" if wording.zero_one else "t x")
        formula, factors = f"Σ {symbols.count} {signed}", []
        if wording.writes_rate:
            formula = f"{symbols.rate} {formula}"
        if settings.rate != 1:
            factors.append(show(settings.rate))
        if settings.gain_multiple == 2:
            formula, factors = f"2{'' if wording.writes_rate else ' '}{formula}", ["2", *factors]
        numbers = _erred_on(snapshot, snapshot.alpha)
        if numbers and factors:
            numbers = f"{'·'.join(factors)}·[{numbers}]"
        if (start := space.starting_weights(1)[0]).any():
            formula = f"start + {formula}"
            numbers = numbers and f"{_vector(start, settings)} + {numbers}"
        total = _vector(space.from_data_units(snapshot.model.learnt[0])[0], settings)
        line = " = ".join(filter(None, (symbols.weights, formula, numbers, total)))
        return f"{line}, for standardized {symbols.inputs}" if settings.standardize else line

    def units_note(self, settings: Settings) -> str:
        """Say where the bias is among a step's numbers, and whether they are standardized."""
        symbols, notes = settings.symbols, []
        if settings.bias:
            bias = f"the bias {symbols.bias}".strip()
            notes.append(
                f"The {'last' if symbols.bias_last else 'first'} weight is {bias}, "
                f"and its input is\N{NO-BREAK SPACE}{show(settings.bias_input)}."
            )
        if settings.bias and settings.fixed_bias:
            notes.append("It is fixed, so the update leaves it out.")
        elif settings.bias and settings.l2:
            notes.append("It does not decay.")
        if settings.momentum:
            notes.append("v is the last step’s change.")
        if settings.standardize:
            targets = f" and {symbols.truth}" * Wording(settings, ()).has_scaled_targets
            notes.append(
                f"Here {symbols.weights} is for standardized {symbols.inputs}{targets}; "
                "above, it is in the data’s units."
            )
        return " ".join(notes)

    def wanted_answer(self, run: Run) -> tuple[int, int, str]:
        """Return the rows and columns of what a run learns, and a sentence that asks for them."""
        settings, data = run.settings, run.data
        [(neurons, width)] = settings.layer_shapes(len(data.features), len(data.classes))
        weights = "the bias and " * settings.bias + counted(width - 1, "weight")
        owners = "targets" if data.targets else "classes"
        each = f", for each of {neurons} {owners}" if neurons > 1 else ""
        return neurons, width, f"These points need {weights}{each}."

    def equations(self, model: Model, style: Style) -> list[str]:
        names = [*map(style.feature, model.features)]
        products = [
            names[term[0]] + style.squared
            if term == term[:1] * 2
            else style.times.join(names[feature] for feature in term)
            for term in terms(len(names), model.settings.lift)
        ]
        return style.lines(model, products, [])

    def short_equations(self, model: Model) -> list[str]:
        """Write the model for large type, or nothing if it has too many numbers."""
        if model.outputs == 1:
            return [self._boundary(model)]
        is_short = model.outputs <= _MOST_EQUATIONS and model.weights.shape[1] <= 2
        return self.equations(model, on_screen(model, 3)) if is_short else []

    def weight_table(
        self, model: Model, snapshot: Snapshot | None, step: Step | None
    ) -> WeightTable:
        values, changes = values_and_changes(model, snapshot, step)
        symbols = model.settings.symbols
        order = symbols.arranged(range(model.matrix.shape[1]))
        return WeightTable(
            rows=symbols.arranged(_row_names(model)),
            columns=output_names(model, "weight"),
            places=np.arange(values.size).reshape(model.matrix.shape).T[order],
            values=values,
            changes=changes,
            can_be_typed=True,
            heading=self._boundary(model) if model.outputs == 1 else "",
            remark=f"the highest {symbols.written('w·x')} wins" if model.outputs > 1 else "",
        )

    def _boundary(self, model: Model) -> str:
        if not model.weights.any():
            return "No slope yet" if model.targets else "No boundary yet"
        if model.weights.size > MOST_WRITTEN_TERMS:
            product = model.settings.symbols.written("w·x")
            written = f"The prediction is {product}" if model.targets else f"{product} = 0"
            return f"{written}, over {model.weights.size:,} terms and the bias"
        return self.equations(model, on_screen(model, 4))[0]


def _row_names(model: Model) -> list[str]:
    """Name each weight by its input or, in a book's notation, by its symbol."""
    terms, settings = pretty_terms(model), model.settings
    if settings.symbols.is_standard:
        return ["bias" if settings.bias_input == 1 else "w₀", *terms]
    bias, *weights = settings.symbols.weight_names(len(terms))
    plain = [settings.symbols.inputs + subscript(index + 1) for index in range(len(terms))]
    return [bias, *(weights if terms == plain else map("{}: {}".format, weights, terms))]


def _erred_on(snapshot: Snapshot, counts: Indices) -> str:
    data, settings = snapshot.run.data, snapshot.model.settings
    erred = np.flatnonzero(counts)
    shown = erred[:_MOST_POINTS]
    terms = [
        f"{counts[point]}·({'+1' if data.labels[point] else '−1'})·{_vector(inputs, settings)}"
        for point, inputs in zip(shown, snapshot.space.inputs(data.points[shown]), strict=True)
    ]
    if len(erred) > len(shown):
        terms.append(f"{len(erred) - len(shown):,} more")
    return " + ".join(terms)


def _vector(values: Floats, settings: Settings) -> str:
    entries = [show(value) for value in settings.symbols.arranged(values.tolist(), settings.bias)]
    if len(entries) > _MOST_ENTRIES:
        entries[_MOST_ENTRIES:] = ["…"]
    return "(" + ",\N{NO-BREAK SPACE}".join(entries) + ")"
