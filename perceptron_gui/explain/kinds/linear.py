"""What is said of a linear model and its steps. Kernels and networks change parts of this."""

import re

import numpy as np

from perceptron_gui.base.arrays import Floats, Indices
from perceptron_gui.data.terms import terms
from perceptron_gui.explain.equation_style import Style, on_screen, pretty_terms
from perceptron_gui.explain.separability.setup import Setup
from perceptron_gui.explain.separability.verdict import Verdict, linear_verdict
from perceptron_gui.explain.step_lines import Line, Writer, listed, unbroken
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
    def step_lines(self) -> list[Line]:
        return super().step_lines() if self.step.sums is None else self._batch(self.step.sums)

    def lines(self, visit: Visit) -> list[Line]:
        if len(visit.scores) > 1:
            return self._one_a_class(visit)
        is_step = self.rule.activation == "step"
        return self._one_neuron(visit) if is_step else self._smooth_neuron(visit)

    def _smooth_neuron(self, visit: Visit) -> list[Line]:
        t, value = self.answer(visit.targets[0]), float(visit.values[0])
        lines = [Line("Score", self._score(visit, 0))]
        if self.zero_one:
            chance = f"{self._output(visit, 0)}, the chance of class {self.names[1]}"
            lines.append(Line("Output", chance))
        lines += [self.truth(visit), *self.loss(visit)]
        return [*lines, *self._update(f"({t} − {self.factor(value)})", False)]

    def _output(self, visit: Visit, row: int) -> str:
        return f"{self.symbols.written('σ(z)')} = {self.show(visit.values[row])}"

    def _score(self, visit: Visit, row: int) -> str:
        total = self.weighed(self.step.before[row], visit.inputs)
        if threshold := self.settings.threshold:
            total += f" − {self.factor(threshold)}"
        return f"{self.symbols.score} = {total} = {self.show(visit.scores[row])}"

    def _update(self, gain: str, undecided: bool, *filled: str) -> list[Line]:
        if not self.step.updated:
            return [self._unchanged()]
        factors = [gain, self.symbols.inputs]
        if self.writes_rate:
            factors.insert(0, self.show(self.settings.rate))
        update = " = ".join([self.update(undecided), *filled, "·".join(factors)])
        return self._moved_by(update)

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
        return [*lines, *self._update(gain, not output, *filled)]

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
        else:
            wanted = f"only {names[visit.truth]} should give {self.answer(1)}"
            lines.append(self.verdict("Truth", wanted))
        lines += self.loss(visit)
        if not self.step.updated:
            return [*lines, self._unchanged()]
        moved = [row for row in shown if visit.gains[row]]
        for row in moved[:_MOST_WORKED] if visit.quantities else ():
            update = self._filled(self.rule.update, visit, row)
            lines.append(Line(names[row], f"{self._quantities(visit, row)}; so it gains {update}"))
        moved.sort(key=lambda row: bool(visit.gains[row] < 0))
        return [*lines, *self._shares(visit, moved), *self._new_weights(moved)]

    def _batch(self, sums: Floats) -> list[Line]:
        step, points = self.step, len(self.row_numbers)
        found = f"{counted(step.mistakes, 'mistake')} among {counted(points, 'point')}"
        lines = [Line(f"Epoch {step.epoch:,}", found, "wrong" if step.mistakes else "right")]
        if not step.updated:
            return [*lines, self._unchanged()]
        formula = numbers = "sum"
        if self.writes_rate:
            formula = f"{self.symbols.rate}·sum"
            numbers = f"{self.show(self.settings.rate)}·sum"
        if self.settings.combine == "mean":
            formula, numbers = f"{formula} / n", f"{numbers} / {points:,}"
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
        if settings.standardize:
            notes.append(
                f"Here {symbols.weights} is for standardized {symbols.inputs}; "
                "above, it is in the data’s units."
            )
        return " ".join(notes)

    def wanted_answer(self, run: Run) -> tuple[int, int, str]:
        """Return the rows and columns of what a run learns, and a sentence that asks for them."""
        settings, data = run.settings, run.data
        [(neurons, width)] = settings.layer_shapes(len(data.features), len(data.classes))
        weights = "the bias and " * settings.bias + counted(width - 1, "weight")
        each = f", for each of {neurons} classes" if neurons > 1 else ""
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
            biases=list(range(0, values.size, len(order))),
            heading=self._boundary(model) if model.outputs == 1 else "",
            remark=f"the highest {symbols.written('w·x')} wins" if model.outputs > 1 else "",
        )

    def _boundary(self, model: Model) -> str:
        if not model.weights.any():
            return "No boundary yet"
        if model.weights.size > MOST_WRITTEN_TERMS:
            product = model.settings.symbols.written("w·x")
            return f"{product} = 0, over {model.weights.size:,} terms and the bias"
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
