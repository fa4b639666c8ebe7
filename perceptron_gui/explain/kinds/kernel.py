"""What is said of the kernel perceptron: its sum, its counts α, a step and the step table."""

from functools import partial

import numpy as np

from perceptron_gui.base.arrays import Floats, Indices
from perceptron_gui.explain.equation_style import Style, on_screen
from perceptron_gui.explain.kinds.linear import Explainer
from perceptron_gui.explain.separability.deciding import find
from perceptron_gui.explain.separability.guarantees import SKIPPED_ROWS
from perceptron_gui.explain.separability.setup import Setup
from perceptron_gui.explain.separability.verdict import (
    Verdict,
    inseparable_verdict,
    separable_sentence,
)
from perceptron_gui.explain.statement import GIVEN_START, input_notes
from perceptron_gui.explain.step_lines import MOST_TERMS, Line, Writer, listed, unbroken
from perceptron_gui.explain.step_table import Cell, StepTable, numbers
from perceptron_gui.explain.weight_table import WeightTable, output_names
from perceptron_gui.learning.inputs import within_limits
from perceptron_gui.learning.model import Model
from perceptron_gui.learning.settings import Settings
from perceptron_gui.learning.step import Step, Visit
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.snapshot import Snapshot
from perceptron_gui.text.markup import subscript
from perceptron_gui.text.numbers import USABLE_DIGITS, counted, show

_MOST_CLASSES = 4
_MOST_COUNTS = 16
_MOST_POINTS = 20
_BY_HEART = (
    "so the run converges given enough epochs. It may only learn the points by heart: points "
    "that are held out for testing would show that"
)


class KernelWriter(Writer):
    def point(self, visit: Visit) -> str:
        return self.bracketed(visit.inputs[1:].tolist())

    def lines(self, visit: Visit) -> list[Line]:
        weights, similar = self.step.before[:, 1:], visit.layers[0].inputs[1:]
        stored = np.flatnonzero(weights.any(axis=0))
        shown = stored[_largest(weights[:, stored] * similar[stored], MOST_TERMS)].tolist()
        values = [unbroken(f"row {self.row_numbers[j]:,}: {self.show(similar[j])}") for j in shown]
        lines = [Line("K", listed(values, len(stored)) or "no point has been a mistake yet")]
        if len(visit.scores) == 1:
            score = Line("Score", self._sum(visit, shown, 0))
            lines += [score, self.guess(visit), self.truth(visit)]
        else:
            for row in visit.contenders(_MOST_CLASSES):
                lines.append(Line(self.names[row], self._sum(visit, shown, row)))
            lines.append(self.verdict("Truth", f"only {self.names[visit.truth]} should give +1"))
        return [*lines, Line("Update", self._update(visit))]

    def _sum(self, visit: Visit, shown: list[int], row: int) -> str:
        symbols, counts = self.symbols, self.step.before[row, 1:]
        similar = "({} + 1)" if self.settings.bias else "{}"
        terms = [
            f"{self.show(abs(counts[j]))}·({'+1' if counts[j] > 0 else '−1'})·"
            + similar.format(self.factor(visit.layers[0].inputs[1 + j]))
            for j in shown
            if counts[j]
        ]
        formula = f"{symbols.score} = Σ {symbols.count} {symbols.truth} {similar.format('K')}"
        numbers = listed(terms, int(np.count_nonzero(counts)), " + ")
        return " = ".join(filter(None, (formula, numbers, self.show(visit.scores[row]))))

    def _update(self, visit: Visit) -> str:
        step, column = self.step, 1 + visit.point
        moves = [
            (f"{self.names[row]} " if len(step.after) > 1 else "")
            + " → ".join(self.show(abs(each[row, column])) for each in (step.before, step.after))
            for row in np.flatnonzero(visit.gains).tolist()
        ]
        if not moves:
            return "none"
        return f"this row’s {self.symbols.count}: {listed(moves[:MOST_TERMS], len(moves))}"


class KernelTable(StepTable):
    """A table whose rows end with every point's α or, if there are many, the visited point's."""

    @property
    def _has_all(self) -> bool:
        return (
            len(self._run.data) * (1 if self.has_one_neuron else len(self.classes)) <= _MOST_COUNTS
        )

    def _learnt_names(self) -> list[str]:
        rows = map(subscript, self._run.row_numbers.tolist()) if self._has_all else [""]
        return self._for_each_neuron([self.symbols.count + row for row in rows])

    def _start(self, first: Step) -> list[Cell]:
        return numbers(np.abs(first.before[:, 1:])) if self._has_all else []

    def _learnt(self, step: Step) -> list[Cell]:
        if self._has_all:
            return numbers(np.abs(step.after[:, 1:]))
        if step.visit is None:
            return [""] * len(step.after)
        return numbers(np.abs(step.after[:, 1 + step.visit.point]))

    def _start_in_words(self) -> str:
        return GIVEN_START if self.settings.alpha else f"Every {self.symbols.count} is 0."

    def _score_in_words(self) -> str:
        settings, number = self.settings, partial(show, digits=USABLE_DIGITS)
        gamma = "chosen to suit the points" if settings.gamma is None else number(settings.gamma)
        kernel = f"K is the Gaussian kernel exp(−γ‖x − x′‖²), whose γ is {gamma}"
        if settings.kernel == "polynomial":
            kernel = (
                f"K is the polynomial kernel (γ x·x′ + c)ᵖ, whose γ is {gamma}, "
                f"c is {number(settings.coef0)} and the degree p is {settings.degree}"
            )
        kernel = self.symbols.written(f"{kernel}, between the step’s point x and each point x′")
        total = self.symbols.written("z = Σ α t (K + 1)" if settings.bias else "z = Σ α t K")
        return " ".join([f"{total} over the points. {kernel}.", *input_notes(settings)])


class KernelExplainer(Explainer):
    writer, table = KernelWriter, KernelTable
    no_proof = "A kernel’s weights are never written out, so there is no w or w* to draw."

    def verdict(self, setup: Setup) -> Verdict:
        settings = setup.settings
        if settings.kernel == "gaussian":
            opening = "A Gaussian kernel can separate any points that do not coincide"
            ending = f"but {SKIPPED_ROWS}" if setup.skips_rows else _BY_HEART
            return Verdict(separable=True, sentence=f"{opening}, {ending}.")
        # With a constant above 0, the kernel is a product of all the terms up to its degree.
        if settings.coef0 > 0 and settings.degree <= 2:
            same = setup.changed(
                rule="online", bias=True, lift="none" if settings.degree == 1 else "quadratic"
            )
            if within_limits(setup.data, same.settings.lift):
                finding = find(same)
                if finding.separable:
                    but = SKIPPED_ROWS if setup.skips_rows else ""
                    return Verdict(separable=True, sentence=separable_sentence(same, but))
                if finding.separable is not None:
                    return inseparable_verdict(same, finding)
        return Verdict(separable=None, sentence=_about_a_polynomial(setup))

    def dual_form(self, snapshot: Snapshot) -> str:
        settings, points = snapshot.model.settings, len(snapshot.model.kernel.points)
        formula = settings.symbols.written(f"z = Σ α t [K(xⱼ, x){' + 1' * settings.bias}]")
        return f"{formula}, over the {counted(points, 'point')} with a mistake"

    def units_note(self, settings: Settings) -> str:
        return "The bias adds 1 to each K." if settings.bias else ""

    def wanted_answer(self, run: Run) -> tuple[int, int, str]:
        count = len(run.data)
        return 1, count, f"For a kernel, give the count α of each of the {count:,} points."

    def equations(self, model: Model, style: Style) -> list[str]:
        symbols = style.symbols(model.input_names[0])
        formulas = [_similarity(model, point, style) for point in model.kernel.points]
        return style.lines(model, symbols, list(zip(symbols, formulas, strict=True)))

    def short_equations(self, model: Model) -> list[str]:
        return []

    def weight_table(
        self, model: Model, snapshot: Snapshot | None, step: Step | None
    ) -> WeightTable:
        count, symbols = len(model.kernel.points), model.settings.symbols
        weight = f"{symbols.count} {symbols.truth}"
        largest = _largest(model.weights, _MOST_POINTS)
        weights = model.weights[:, largest]
        changes = np.zeros_like(weights)
        rows: list[str] = []
        if snapshot is not None and snapshot.alpha is not None:
            remembered = np.flatnonzero(snapshot.alpha)[largest]
            rows = [f"row {number:,}" for number in snapshot.run.row_numbers[remembered].tolist()]
            if step is not None:
                changes = step.change[:, 1 + remembered]
        bias = on_screen(model, 6).signed(model.bias[0]) if model.bias[0] else ""
        term = f"{symbols.count}ⱼ {symbols.written('tⱼ K(xⱼ, x)')}"
        heading = f"Σ {term}{bias} = 0" if rows else "No boundary yet"
        points = counted(count, "point")
        if len(rows) < count:
            points = f"the largest {len(rows)} of {count:,}"
        return WeightTable(
            rows=rows,
            columns=output_names(model, weight),
            places=np.arange(weights.size).reshape(weights.shape).T,
            values=weights.ravel(),
            changes=changes.ravel(),
            can_be_typed=False,
            heading=heading if model.outputs == 1 else "",
            remark=f"{weight}: {points}; γ = {show(model.kernel.gamma)}" if snapshot else "",
        )


def _largest(terms: Floats, most: int) -> Indices:
    """Return the columns with the largest terms, in the order of their points."""
    return np.sort((-np.abs(terms).sum(axis=0)).argsort(kind="stable")[:most])


def _similarity(model: Model, point: Floats, style: Style) -> str:
    """Write K for a stored point, in the data's own units."""
    kernel, settings, names = model.kernel, model.settings, [*map(style.feature, model.features)]
    if settings.kernel == "polynomial":
        slopes = kernel.gamma * (point - kernel.centre) / kernel.scale / kernel.scale
        constant = settings.coef0 - float(slopes @ kernel.centre)
        return style.forms["power"].format(style.sum_of(slopes, names, constant), settings.degree)
    squares = [
        (f"({name}{style.signed(-value)})" if value else name) + style.squared
        for name, value in zip(names, point.tolist(), strict=True)
    ]
    return style.forms["exp"].format(style.sum_of(-kernel.gamma / kernel.scale**2, squares, 0.0))


def _about_a_polynomial(setup: Setup) -> str:
    if setup.settings.coef0 <= 0:
        return (
            f"With a constant of {show(setup.settings.coef0)}, this kernel cannot draw every curve "
            "of its degree, and nothing promises that a run converges."
        )
    return (
        f"This kernel draws curves of degree {setup.settings.degree}. If one of them separates the "
        "classes, a long enough run finds it. A Gaussian kernel can separate any of these points."
    )
