"""What the arithmetic of every rule is written with."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Literal

from perceptron_gui.base.arrays import Floats, Indices
from perceptron_gui.explain.wording import Wording
from perceptron_gui.learning.step import Step, Visit
from perceptron_gui.text.numbers import show

MOST_TERMS = 6


@dataclass(frozen=True, slots=True)
class Line:
    name: str
    text: str
    tone: Literal["plain", "right", "wrong"] = "plain"
    only_weights: bool = False
    is_verdict: bool = False


def unbroken(text: str) -> str:
    return text.replace(" ", "\N{NO-BREAK SPACE}")


def listed(items: list[str], count: int, between: str = ", ") -> str:
    """`items` are the first of `count`."""
    return between.join(items + (["…"] if len(items) < count else []))


@dataclass(frozen=True)
class Writer(ABC):
    step: Step
    wording: Wording
    classes: tuple[str, ...]
    row_numbers: Indices
    pictured: bool
    """Pictures beside the lines show the point and the weights, so these go by name."""
    digits: int

    def show(self, value: float) -> str:
        return show(value, self.digits)

    def factor(self, value: float) -> str:
        return f"({self.show(value)})" if value < 0 else self.show(value)

    @abstractmethod
    def lines(self, visit: Visit) -> list[Line]: ...

    def point(self, visit: Visit) -> str:
        return self.vector(visit.inputs)

    def vector(self, values: Floats) -> str:
        return self.bracketed(self._arranged(values))

    def bracketed(self, values: list[float]) -> str:
        # A short vector moves to the next line whole.
        between = ",\N{NO-BREAK SPACE}" if len(values) <= 3 else ", "
        return f"({listed([*map(self.show, values[:MOST_TERMS])], len(values), between)})"

    def products(self, weights: Floats, inputs: Floats) -> str:
        return self.sum_of_products(self._arranged(weights), self._arranged(inputs))

    def sum_of_products(self, left: list[float], right: list[float]) -> str:
        pairs = zip(left[:MOST_TERMS], right[:MOST_TERMS], strict=True)
        return listed([f"{self.factor(a)}·{self.factor(b)}" for a, b in pairs], len(left), " + ")

    def weighed(self, weights: Floats, inputs: Floats) -> str:
        symbols = self.wording.symbols
        named = f"{symbols.weights}·{symbols.inputs}"
        return named if self.pictured else self.products(weights, inputs)

    def spelt(self, formula: str, values: Floats) -> str:
        return formula if self.pictured else f"{formula} = {self.vector(values)}"

    def guess(self, visit: Visit) -> Line:
        """Of one neuron with a step function."""
        symbols, margin = self.wording.symbols, self.wording.settings.margin
        z, [score], [output] = symbols.score, visit.scores, visit.outputs
        side = f"{z} > {self.show(margin)}" if score > 0 else f"{z} < {self.show(-margin)}"
        if abs(score) <= margin:
            side = f"{self.show(-margin)} ≤ {z} ≤ {self.show(margin)}" if margin else f"{z} = 0"
        meaning = f"class {self.classes[visit.guess]}" if output else "neither class"
        return Line(
            "Guess", f"{side}, so {symbols.guess} = {self.wording.answer(output)}: {meaning}"
        )

    def truth(self, visit: Visit) -> Line:
        """For one neuron."""
        t = f"{self.wording.symbols.truth} = {self.wording.answer(visit.targets[0])}"
        return self.verdict("Truth", f"{t}: class {self.classes[visit.truth]}")

    def verdict(self, name: str, text: str) -> Line:
        if self.step.mistakes:
            return Line(name, f"{text}, a mistake", "wrong", is_verdict=True)
        return Line(name, f"{text}, right", "right", is_verdict=True)

    def loss(self, visit: Visit) -> list[Line]:
        if visit.loss is None:
            return []
        return [Line("Loss", f"{self.show(visit.loss)} on this point")]

    def _arranged(self, values: Floats) -> list[float]:
        return self.wording.symbols.arranged(values.tolist(), self.wording.settings.bias)
