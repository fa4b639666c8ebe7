"""A network on paper. One row would be far too wide, so each step gets small tables of its own."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.explain.kinds.network_wording import NetworkWording
from perceptron_gui.explain.statement import Statement
from perceptron_gui.explain.step_table import Cell, numbers
from perceptron_gui.homework.worksheets.paper import MOST_ACROSS
from perceptron_gui.learning.step import Step, Visit
from perceptron_gui.runs.run import Run
from perceptron_gui.text.names import joined
from perceptron_gui.text.numbers import USABLE_DIGITS, show

_MOST_BESIDE = 5
_LEFT_OUT = "Score", "Output", "Guess"
_FUNCTIONS = {
    "sigmoid": "The sigmoid is σ(z) = 1 / (1 + exp(−z)).",
    "bipolar": "σ(z) = 1 / (1 + exp(−z)).",
    "relu": "The relu of z is max(0, z).",
    "linear": "A linear unit’s output is z.",
    "softmax": "A softmax output is exp(z) over the sum of exp(z) for all the outputs.",
}


class SmallTable(NamedTuple):
    """Each row is led by its name."""

    header: list[str]
    rows: list[list[Cell]]

    def blank(self) -> "SmallTable":
        return self._replace(rows=[[name, *[""] * len(cells)] for name, *cells in self.rows])


class Form(NamedTuple):
    """Tables under one caption. Those of a `band` stand side by side."""

    caption: str
    bands: list[list[SmallTable]]

    def blank(self) -> "Form":
        return self._replace(bands=[[table.blank() for table in band] for band in self.bands])


class NetworkForms(NetworkWording):
    def __init__(self, run: Run) -> None:
        super().__init__(run.settings.for_classes(len(run.data.classes)), run.data.classes)
        self._run, symbols = run, self.symbols
        self._units = [*self.hidden_names, self.for_each_output(symbols.output, self.classes)]
        self._senders = [[*map(symbols.feature, run.data.features)], *self.hidden_names]

    @property
    def task(self) -> str:
        delta, batch = self.symbols.delta, self.settings.takes_batches
        values = "" if batch else f"each unit’s sum and output, the error, each {delta}, and then "
        return (
            f"Train by hand. For each step, fill in {values}each weight’s gradient and its new "
            "value. A step uses only the weights that it starts with."
        )

    def completed(self, statement: Statement) -> Statement:
        """Add what the tables of weights mean, and leave out the guess, which is not asked for."""
        settings, symbols = self.settings, self.symbols
        bias = ", plus its bias" * settings.bias
        bias += f" times {show(settings.bias_input, USABLE_DIGITS)}" * bool(
            bias and settings.bias_input != 1
        )
        used = dict.fromkeys(
            [*[settings.activation] * bool(self.hidden_names), self.output_function]
        )
        layers = " → ".join(", ".join(names) for names in (self._senders[0], *self._units))
        network = [
            f"{layers}.",
            symbols.written(
                "A unit’s sum z adds up each of its weights times that weight’s input x"
            )
            + f"{bias}.",
            *(symbols.written(_FUNCTIONS[name]) for name in used if name in _FUNCTIONS),
        ]
        gradient = symbols.written("−" * (symbols.delta_sign > 0) + "δ x")
        if settings.takes_batches:
            gradient = f"the batch’s {settings.combine} of {gradient}"
        error = (
            "" if "The error is E" in "".join(statement.values()) else f"E = {self.error_formula}. "
        )
        units = statement.get("Score") or statement["Output"]
        rest = {topic: statement[topic] for topic in statement if topic not in _LEFT_OUT}
        topics = {"Network": " ".join(network), "Units": units, "Gradient": "", **rest}
        topics["Start"] = "As in the tables below."
        topics["Gradient"] = f"{error}{symbols.written('∂E/∂w')} is {gradient}."
        topics["Order"] = "Each step’s heading says which of the points it takes."
        return topics

    def start(self, first: Step) -> Form:
        tables = [
            self._weights(
                "weight",
                layer,
                [[show(w, USABLE_DIGITS) for w in row] for row in own.before.tolist()],
                self.settings.bias,
            )
            for layer, own in enumerate(first.layers)
        ]
        return Form("Starting weights", [*_paired(tables)])

    def step(self, step: Step) -> Form:
        points = np.arange(len(self._run.data)) if step.points is None else step.points
        rows = self._run.row_numbers[[step.visit.point] if step.visit else points].tolist()
        bands = self._values(step.visit) if step.visit else []
        learns_bias = self.settings.learns_bias
        for layer in reversed(range(len(step.layers))):
            pair = (
                (self.symbols.written("∂E/∂w"), _gradients(step, layer)),
                ("new", step.layers[layer].after),
            )
            bands += _paired(
                [
                    self._weights(name, layer, [*map(numbers, own)], learns_bias)
                    for name, own in pair
                ]
            )
        taken = f"point{'s' * (len(rows) > 1)} {joined([*map(str, rows)])}"
        return Form(f"Step {step.number}: {taken}", bands)

    def weights_text(self, layers: Sequence[Floats]) -> str:
        """Write each unit's weights, in the order of the tables."""
        units = (
            f"{name} ({', '.join(map(show, self.arranged(row)))})"
            for names, layer in zip(self._units, layers, strict=True)
            for name, row in zip(names, layer.tolist(), strict=True)
        )
        return f"The weights end at {', '.join(units)}"

    def named_weights(self, layers: Sequence[Floats]) -> Iterator[tuple[str, float]]:
        """Yield each weight that is learnt, in the order of the tables, by a name that is read."""
        for senders, units, layer in zip(self._senders, self._units, layers, strict=True):
            for unit, row in zip(units, layer.tolist(), strict=True):
                names = [f"b({unit})", *(f"w({sender}→{unit})" for sender in senders)]
                named = [*zip(names, row, strict=True)]
                yield from self.symbols.arranged(named, self.settings.learns_bias)

    def _values(self, visit: Visit) -> list[list[SmallTable]]:
        symbols, bands = self.symbols, []
        columns = [
            (name, *cells)
            for names, own in zip(self._units, visit.layers, strict=True)
            for name, *cells in zip(
                names,
                *map(numbers, (own.sums, own.values, symbols.delta_sign * own.gains)),
                strict=True,
            )
        ]
        titles = f"sum {symbols.score}", "output", symbols.delta
        for first in range(0, len(columns), MOST_ACROSS):
            header, *rows = zip(*columns[first : first + MOST_ACROSS], strict=True)
            named = zip(titles, rows, strict=True)
            bands.append([SmallTable(["unit", *header], [[title, *row] for title, row in named])])
        is_halved = self.settings.has_squared_loss and self.half
        error = (visit.loss or 0.0) / (2 if is_halved else 1)
        bands[-1].append(SmallTable(["", "E"], [["error", error]]))
        return bands

    def _weights(
        self, corner: str, layer: int, rows: Sequence[Sequence[Cell]], with_bias: bool
    ) -> SmallTable:
        header = ["bias", *(f"from {name}" for name in self._senders[layer])]
        return SmallTable(
            [corner, *self.symbols.arranged(header, with_bias)],
            [
                [f"to {name}", *self.symbols.arranged(row, with_bias)]
                for name, row in zip(self._units[layer], rows, strict=True)
            ],
        )


def _gradients(step: Step, layer: int) -> Floats:
    if parts := step.layers[layer].parts:
        return np.asarray(-parts.sums / step.shared_by)
    assert step.visit
    return -np.outer(step.visit.layers[layer].gains, step.visit.layers[layer].inputs)


def _paired(tables: list[SmallTable]) -> Iterator[list[SmallTable]]:
    """Put the tables side by side in twos, if all are narrow enough."""
    across = 2 if all(len(table.header) <= _MOST_BESIDE for table in tables) else 1
    return (tables[first : first + across] for first in range(0, len(tables), across))
