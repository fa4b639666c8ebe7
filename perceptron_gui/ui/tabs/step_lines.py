"""One step written out as on paper, in plain text."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.numbers import counted, show
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.ties import snapped
from perceptron_gui.engine.snapshot import Step

_MOST_TERMS = 6
_MOST_SCORES = 6


@dataclass(frozen=True, slots=True)
class Line:
    name: str
    text: str
    tone: Literal["plain", "right", "wrong"] = "plain"


def step_lines(
    step: Step, point_number: int, classes: tuple[str, ...], settings: Settings
) -> list[Line]:
    """`point_number` is the point's row, or for a batch step the number of points."""
    first = 0 if settings.bias else 1
    writer = _Writer(step, classes, settings, first)
    if step.scores is None or step.guess is None or step.truth is None:
        return writer.batch(point_number)
    rule = writer.kesler if settings.rule == "kesler" else writer.online
    point = Line(f"Row {point_number:,}", f"x = {writer.vector(step.inputs)}")
    return [point, *rule(step.scores, step.guess, step.truth)]


def units_note(settings: Settings) -> str:
    notes = ["The first weight is the bias, and its input is 1."] * settings.bias
    notes += ["Here x and w are in standardized units."] * settings.standardize
    return " ".join(notes)


def _factor(value: float) -> str:
    return f"({show(value)})" if value < 0 else show(value)


def _signed(label: int) -> str:
    return "+1" if label else "−1"


@dataclass(frozen=True, slots=True)
class _Writer:
    step: Step
    classes: tuple[str, ...]
    settings: Settings
    first: int

    def vector(self, values: Floats) -> str:
        shown = values[self.first :]
        parts = [*map(show, shown[:_MOST_TERMS]), *["…"] * (len(shown) > _MOST_TERMS)]
        # A short vector moves to the next line whole.
        return "(" + (",\N{NO-BREAK SPACE}" if len(parts) <= 3 else ", ").join(parts) + ")"

    def score(self, row: int, total: float) -> str:
        pairs = list(zip(self.step.before[row], self.step.inputs, strict=True))[self.first :]
        products = [f"{_factor(weight)}·{_factor(value)}" for weight, value in pairs[:_MOST_TERMS]]
        return f"{' + '.join(products)}{' + …' * (len(pairs) > _MOST_TERMS)} = {show(total)}"

    def online(self, scores: Floats, guess: int, truth: int) -> list[Line]:
        step, settings, score = self.step, self.settings, float(scores[0])
        sign = "z > 0" if score > 0 else "z < 0" if score < 0 else "z = 0"
        tied = score == 0 and settings.tie == "mistake"
        guessed = (
            f"{sign} always counts as a mistake"
            if tied
            else f"{sign}, so y = {_signed(guess)}: class {self.classes[guess]}"
        )
        lines = [
            Line("Score", f"z = {self.score(0, score)}"),
            Line("Guess", guessed),
            self._truth(f"t = {_signed(truth)}: class {self.classes[truth]}"),
        ]
        if not step.mistakes:
            return [*lines, self._unchanged()]
        target, doubled = 2 * truth - 1, settings.update == "difference"
        rule = ("2η t x" if tied else "η (t − y) x") if doubled else "η t x"
        factor = target * (2 if doubled else 1)
        change = self.vector(settings.rate * factor * step.inputs)
        update = f"{rule} = {show(settings.rate)}·{_factor(factor)}·x = {change}"
        return [*lines, Line("Update", update), self._moved(0, "New w")]

    def kesler(self, scores: Floats, guess: int, truth: int) -> list[Line]:
        shown = self.step.contenders(_MOST_SCORES)
        lines = [Line(self.classes[row], f"z = {self.score(row, scores[row])}") for row in shown]
        sizes = np.abs(self.step.before * self.step.inputs).sum(axis=1)
        tied = np.count_nonzero(snapped(scores - scores[guess], sizes + sizes[guess]) == 0) > 1
        why = "the first of the tied classes" if tied else "the highest score"
        lines += [Line("Guess", f"{self.classes[guess]}: {why}"), self._truth(self.classes[truth])]
        if not self.step.mistakes:
            return [*lines, Line("Update", "none")]
        change = self.vector(self.settings.rate * self.step.inputs)
        update = f"{self.classes[truth]} gains and {self.classes[guess]} loses η x = {change}"
        return [
            *lines,
            Line("Update", update),
            *(self._moved(row, self.classes[row]) for row in (truth, guess)),
        ]

    def batch(self, points: int) -> list[Line]:
        step, settings = self.step, self.settings
        found = f"{counted(step.mistakes, 'mistake')} among {counted(points, 'point')}"
        lines = [Line(f"Epoch {step.epoch:,}", found, "wrong" if step.mistakes else "right")]
        if not step.mistakes:
            return [*lines, self._unchanged()]
        doubled = settings.update == "difference"
        name, total = ("Σ (t − y) x", 2 * step.inputs) if doubled else ("Σ t x", step.inputs)
        change = self.vector(settings.rate * total / points)
        return [
            *lines,
            Line("Sum", f"{name} = {self.vector(total)}"),
            Line("Update", f"η·sum / n = {show(settings.rate)}·sum / {points:,} = {change}"),
            self._moved(0, "New w"),
        ]

    def _truth(self, text: str) -> Line:
        if self.step.mistakes:
            return Line("Truth", f"{text}, a mistake", "wrong")
        return Line("Truth", f"{text}, right", "right")

    def _unchanged(self) -> Line:
        return Line("Update", f"none: w stays {self.vector(self.step.after[0])}")

    def _moved(self, row: int, name: str) -> Line:
        return Line(
            name, f"{self.vector(self.step.before[row])} → {self.vector(self.step.after[row])}"
        )
