"""A run as a table with a row a step, in the symbols and order of its course."""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from perceptron_gui.base.arrays import Counts, Floats
from perceptron_gui.data.terms import term_names
from perceptron_gui.explain.statement import Statement, linear_score, statement, weights_start
from perceptron_gui.explain.wording import Wording
from perceptron_gui.learning.step import Step, Visit
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.timeline import Timeline

Cell = str | int | float
MISTAKE = "✗"
_MOST_LISTED = 8


class Row(NamedTuple):
    number: int
    cells: list[Cell]
    mistaken: bool

    def label(self, mark: str = MISTAKE) -> str:
        return f"{mark} {self.number}" if self.mistaken else str(self.number)


class StepTable(Wording):
    """A linear model's table. A row has the point, what was made of it and what was learnt."""

    def __init__(self, run: Run) -> None:
        super().__init__(run.settings.for_classes(len(run.data.classes)), run.data.classes)
        self._run, settings, symbols = run, self.settings, self.symbols
        self._terms = term_names([*map(symbols.feature, run.data.features)], settings.lift)
        self._inputs = self._terms
        self._units = self._target_units = ""
        if settings.standardize:
            kind = "z-score" if settings.learns_bias else "scaled value"
            self._inputs = [f"{name} ({kind})" for name in self._inputs]
            self._units = f" (for {kind}s)"
            self._target_units = f" ({kind})" * self.has_scaled_targets
        self.score_name, self._guess, self.truth_name = "score", "guess", "truth"
        if not symbols.is_standard:
            self.score_name, self._guess, self.truth_name = (
                symbols.score,
                symbols.guess,
                symbols.truth,
            )
        elif self.is_numeric:
            self.score_name, self.truth_name = "output", "target"
        # An undecided guess is 0, which must not be taken for a class of that name.
        clash = self.may_be_undecided and "0" in self.classes
        self._prefers_names = symbols.is_standard and not clash
        self._shows_error = bool(symbols.error and self.zero_one)
        # A quantity that is only an option's value is stated above the table instead.
        self._quantities = {
            place: symbols.written(symbol)
            for place, (symbol, meaning) in enumerate(self.rule.quantities.items())
            if meaning not in self.rule.own_options
        }

    @cached_property
    def header(self) -> list[str]:
        """The names of the columns. Without a bias there is no column for it."""
        if self.settings.takes_batches:
            points = [] if self.rule.batch else ["points"]
            work = [*points, *["mistakes"] * (not self.is_numeric), *self._sum_names()]
        else:
            quantities = self._for_each_neuron([*self._quantities.values()])
            work = ["point", *self._inputs, *self._answer_names(), *quantities]
        rate = [self.symbols.rate] * self.uses("rate_decay")
        return ["epoch", *work, *rate, *self._learnt_names()]

    @property
    def statement(self) -> Statement:
        return statement(
            self, self._start_in_words(), self._score_in_words(), self._run.data.target_names
        )

    @property
    def first_learnt(self) -> int:
        """The column where the step's answers end, and what it learnt begins."""
        return len(self.header) - len(self._learnt_names())

    @property
    def names_classes(self) -> bool:
        """Whether the truth is written as a class's name, rather than as a number."""
        if self.is_numeric:
            return False
        return (self._prefers_names and self.rule.activation == "step") or not self.has_one_neuron

    def truth(self, label: int) -> Cell:
        """Return a class as the table writes it."""
        if self.names_classes:
            return self.classes[label]
        return float(self.level(2 * label - 1))

    def start_row(self, first: Step) -> list[Cell]:
        """Return row 0, which has the weights that the `first` step found."""
        weights = self._start(first)
        return [0, *[""] * (len(self.header) - len(weights) - 1), *weights]

    def row(self, step: Step) -> list[Cell]:
        learnt, visit = self._learnt(step), step.visit
        if self.uses("rate_decay"):
            learnt.insert(0, step.rate)
        if step.sums is not None:
            points = [] if step.points is None else [self._rows_of(step.points)]
            mistakes = [] if self.is_numeric else [step.mistakes]
            return [step.epoch, *points, *mistakes, *self._sums(step), *learnt]
        if visit is None:
            return [step.epoch, *[""] * (len(self.header) - len(learnt) - 1), *learnt]
        point = int(self._run.row_numbers[visit.point])
        quantities = [float(own[place]) for own in visit.quantities for place in self._quantities]
        answers = *self._answers(visit), *quantities
        return [step.epoch, point, *numbers(visit.inputs[1:]), *answers, *learnt]

    def _start_in_words(self) -> str:
        return weights_start(self, len(self._terms))

    def _score_in_words(self) -> str:
        return linear_score(self, self._terms)

    def _start(self, first: Step) -> list[Cell]:
        return self._cells(*(layer.before for layer in first.layers))

    @property
    def _gain(self) -> str:
        if self.zero_one and self.rule.activation == "step":
            return self.symbols.error or self.symbols.written("(t − y)")
        return self.symbols.written(self.rule.update.removeprefix("η ").removesuffix(" x"))

    def _sum_names(self) -> list[str]:
        return self._for_each_neuron(self._sums_over(self._gain, self._inputs))

    def _sums_over(self, gain: str, inputs: list[str]) -> list[str]:
        bias = "" if self.settings.bias_input == 1 else f"·{self.symbols.inputs}₀"
        return self.arranged([f"Σ {gain}{bias}", *(f"Σ {gain}·{name}" for name in inputs)])

    def _sums(self, step: Step) -> list[Cell]:
        assert step.sums is not None
        return self._cells(step.sums / self.settings.gain_multiple)

    def _rows_of(self, points: Counts) -> str:
        rows = [*map(str, self._run.row_numbers[points].tolist())]
        if len(rows) > _MOST_LISTED:
            rows[2:-1] = ["…"]
        return ", ".join(rows)

    def truth_names(self) -> list[str]:
        if not self.is_numeric:
            return [self.truth_name]
        return [name + self._target_units for name in self._for_each_neuron([self.truth_name])]

    def _truths(self, visit: Visit) -> list[Cell]:
        return numbers(visit.wanted) if self.is_numeric else [self.truth(visit.truth)]

    def _answer_names(self) -> list[str]:
        each, scores = self._for_each_neuron, self._for_each_neuron([self.score_name])
        if self.rule.compares_classes:
            return [*scores, self._guess, self.truth_name]
        if self.rule.activation != "step":
            values = each([self.symbols.written("σ(z)")]) if self.zero_one else []
            gain = self._gain if ") " in self._gain else self._gain[1:-1]
            return [*scores, *values, *self.truth_names(), *each([gain]), "loss"]
        errors = each([self.symbols.error]) if self._shows_error else []
        return [*scores, *each([self._guess]), self.truth_name, *errors]

    def _answers(self, visit: Visit) -> list[Cell]:
        scores, guess = numbers(visit.scores), self.classes[visit.guess]
        truth = self.truth(visit.truth)
        if self.rule.compares_classes:
            return [*scores, guess, truth]
        if self.rule.activation != "step":
            values = numbers(visit.values) if self.zero_one else []
            loss = "" if visit.loss is None else visit.loss
            gains = numbers(visit.gains / self.settings.gain_multiple)
            return [*scores, *values, *self._truths(visit), *gains, loss]
        if self.has_one_neuron and self._prefers_names:
            return [*scores, guess if visit.outputs[0] else 0.0, truth]
        outputs, targets = (
            [float(self.level(value)) for value in values]
            for values in (visit.outputs, visit.targets)
        )
        errors = [t - y for t, y in zip(targets, outputs, strict=True)] if self._shows_error else []
        return [*scores, *outputs, truth, *errors]

    def _learnt_names(self) -> list[str]:
        weights = self.arranged(self.symbols.weight_names(len(self._inputs)))
        changes = self._for_each_neuron([f"Δ{name}" for name in weights])
        if self.rule.compares_classes:
            loser = "rivals" if self.settings.rivals == "all" else self._guess
            changes = [f"Δ{name} ({self.truth_name} +, {loser} −)" for name in weights]
        return [*changes, *(name + self._units for name in self._for_each_neuron(weights))]

    def _learnt(self, step: Step) -> list[Cell]:
        changes = step.change
        if self.rule.compares_classes:
            changes = changes[[step.visit.truth if step.visit else 0]]
        return self._cells(changes, step.after)

    def _for_each_neuron(self, names: list[str]) -> list[str]:
        if self.has_one_neuron:
            return names
        owners = self._run.data.target_names or self.classes
        return [f"{name}({owner})" for owner in owners for name in names]

    def _cells(self, *layers: Floats) -> list[Cell]:
        return [value for row in chain(*layers) for value in self.arranged(numbers(row))]


def rows(table: StepTable, timeline: Timeline, first: int, last: int) -> Iterator[Row]:
    """Yield rows `first` to `last`, where row 0 is the start. This moves the cursor."""
    if first == 0:
        yield from (Row(0, table.start_row(step), False) for step in timeline.steps(1, 1))
    for step in timeline.steps(first, last):
        yield Row(step.number, table.row(step), bool(step.mistakes))


def numbers(values: Floats) -> list[Cell]:
    # Adding 0 turns −0 into 0.
    return list(np.ravel(values + 0.0).tolist())
