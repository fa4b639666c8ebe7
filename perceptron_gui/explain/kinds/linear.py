"""What is said of a linear model. Kernels and networks change parts of this."""

import numpy as np

from perceptron_gui.base.arrays import Floats, Indices
from perceptron_gui.data.terms import terms
from perceptron_gui.explain.equation_style import Style, on_screen, pretty_terms
from perceptron_gui.explain.kinds.linear_steps import LinearWriter
from perceptron_gui.explain.separability.setup import Setup
from perceptron_gui.explain.separability.verdict import Verdict, linear_verdict
from perceptron_gui.explain.step_lines import Writer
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
from perceptron_gui.learning.step import Step
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.snapshot import Snapshot
from perceptron_gui.text.markup import subscript
from perceptron_gui.text.numbers import counted, show

_MOST_EQUATIONS = 3
_MOST_POINTS = 4
_MOST_ENTRIES = 4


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
