"""The lines and phrases that a step is written out with, as on paper. `kinds` has the writers."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from perceptron_gui.base.arrays import Floats
from perceptron_gui.explain.step_parts import Beat, Stage, WeightPlace
from perceptron_gui.explain.wording import Wording
from perceptron_gui.learning.step import Step, Visit
from perceptron_gui.runs.run import Run
from perceptron_gui.text.names import short_names
from perceptron_gui.text.numbers import NUMBER, counted, show

MOST_TERMS = 6


class Link(NamedTuple):
    """The span of a line's text that stands for one weight."""

    start: int
    end: int
    weight: WeightPlace


@dataclass(frozen=True, slots=True)
class Line:
    """A line of arithmetic, with the `name` that stands in its margin."""

    name: str
    text: str
    tone: Literal["plain", "right", "wrong"] = "plain"
    is_verdict: bool = False
    """Whether this is the line that says "right" or "a mistake", or gives a numeric target."""
    stage: Stage | None = None
    """The stage that first shows it, unless it waits for the step itself."""
    links: tuple[Link, ...] = ()


def unbroken(text: str) -> str:
    return text.replace(" ", "\N{NO-BREAK SPACE}")


def listed(items: list[str], count: int, between: str = ", ") -> str:
    """Join the first few of `count` items, and end with "…" if there are more."""
    return between.join(items + (["…"] if len(items) < count else []))


class Writer(Wording, ABC):
    """The formatter of one step's record. It takes no step of its own."""

    def __init__(self, step: Step, run: Run, has_pictures: bool, digits: int) -> None:
        super().__init__(run.settings.for_classes(len(run.data.classes)), run.data.classes)
        self.step, self.run, self.row_numbers, self.digits = step, run, run.row_numbers, digits
        self.has_pictures = has_pictures
        """Whether pictures beside the lines show the point and weights, which then go by name."""
        self.names = short_names(run.data.target_names or self.classes, 12)
        if len(step.after) > 1 and not self.is_numeric:  # "2 gains" would read as a number.
            self.names = tuple(f"Class {n}" if NUMBER.fullmatch(n) else n for n in self.names)

    def step_lines(self) -> list[Line]:
        if self.step.sums is not None:
            return self.batch_lines(self.step.sums)
        if (visit := self.step.visit) is None:
            return [Line("Search", "no point is a mistake", "right"), Line("Update", "none")]
        lines = self.lines(visit)
        verdict = next(place for place, line in enumerate(lines) if line.is_verdict)
        for place, line in enumerate(lines[: verdict + 1]):
            beat = Beat.VERDICT if line.is_verdict else Beat.SCORE
            lines[place] = replace(line, stage=line.stage or Stage(beat))
        if self.has_pictures:
            return lines
        point = f"{self.symbols.inputs} = {self.point(visit)}"
        if self.settings.standardize:
            point += ", standardized"
        return [
            Line(f"Row {self.row_numbers[visit.point]:,}", point, stage=Stage(Beat.PICK)),
            *lines,
        ]

    def show(self, value: float) -> str:
        return show(value, self.digits)

    def factor(self, value: float) -> str:
        return f"({self.show(value)})" if value < 0 else self.show(value)

    @abstractmethod
    def lines(self, visit: Visit) -> list[Line]:
        """Write what the rule made of the visited point, and what it learnt."""

    def batch_lines(self, sums: Floats) -> list[Line]:
        """Write a step of several points, for a rule that has such steps."""
        raise NotImplementedError

    def point(self, visit: Visit) -> str:
        return self.vector(visit.inputs)

    def vector(self, values: Floats) -> str:
        """Write values that are led by the bias, in the book's order."""
        return self.bracketed(self.arranged(values.tolist()))

    def moving(self, values: Floats) -> str:
        """Write a vector without a fixed bias, which takes no part in an update."""
        return self.bracketed(self.symbols.arranged(values.tolist(), self.settings.learns_bias))

    def is_short(self, values: Floats) -> bool:
        """Tell whether `moving` writes all of a vector, so that it is worth working with."""
        return len(values) - (not self.settings.learns_bias) <= MOST_TERMS

    def bracketed(self, values: list[float]) -> str:
        # A short vector moves to the next line whole.
        between = ",\N{NO-BREAK SPACE}" if len(values) <= 3 else ", "
        return f"({listed([*map(self.show, values[:MOST_TERMS])], len(values), between)})"

    def products(self, weights: Floats, inputs: Floats) -> str:
        return self.sum_of_products(self.arranged(weights.tolist()), self.arranged(inputs.tolist()))

    def sum_of_products(self, left: list[float], right: list[float]) -> str:
        pairs = zip(left[:MOST_TERMS], right[:MOST_TERMS], strict=True)
        return listed([f"{self.factor(a)}·{self.factor(b)}" for a, b in pairs], len(left), " + ")

    def weighed(self, weights: Floats, inputs: Floats) -> str:
        """Write the weights times the point, by name if pictures show the numbers."""
        named = f"{self.symbols.weights}·{self.symbols.inputs}"
        return named if self.has_pictures else self.products(weights, inputs)

    def with_numbers(self, formula: str, values: Floats) -> str:
        return formula if self.has_pictures else f"{formula} = {self.vector(values)}"

    def guess(self, visit: Visit) -> Line:
        """Write the guess of a single neuron with a step function."""
        symbols, margin = self.symbols, self.settings.margin
        z, [score], [output] = symbols.score, visit.scores, visit.outputs
        side = f"{z} > {self.show(margin)}" if score > 0 else f"{z} < {self.show(-margin)}"
        if abs(score) <= margin:
            side = f"{self.show(-margin)} ≤ {z} ≤ {self.show(margin)}" if margin else f"{z} = 0"
        meaning = f"class {self.names[visit.guess]}" if output else "neither class"
        return Line("Guess", f"{side}, so {symbols.guess} = {self.answer(output)}: {meaning}")

    def truth(self, visit: Visit) -> Line:
        """Write the numeric targets, or the true class as the target of a single output."""
        if self.is_numeric:
            wanted = visit.wanted.tolist()
            numbers = self.bracketed(wanted) if wanted[1:] else self.show(wanted[0])
            text = f"{self.symbols.truth} = {numbers}{', standardized' * self.has_scaled_targets}"
            return Line("Target", text, is_verdict=True)
        t = f"{self.symbols.truth} = {self.answer(visit.targets[0])}"
        return self.verdict("Truth", f"{t}: class {self.names[visit.truth]}")

    def verdict(self, name: str, text: str) -> Line:
        if self.step.mistakes:
            return Line(name, f"{text}, a mistake", "wrong", is_verdict=True)
        return Line(name, f"{text}, right", "right", is_verdict=True)

    def batch_heading(self) -> Line:
        step, name = self.step, f"Epoch {self.step.epoch:,}"
        found = counted(len(self.row_numbers if step.points is None else step.points), "point")
        mistakes = counted(step.mistakes, "mistake")
        if step.points is not None:
            rows = [*map(str, self.row_numbers[step.points[:MOST_TERMS]].tolist())]
            noun = "rows" if rows[1:] else "row"
            name, found = "Batch", f"{found}: {noun} {listed(rows, len(step.points))}"
            found += "" if self.is_numeric else f"; {mistakes} among them"
        elif not self.is_numeric:
            found = f"{mistakes} among {found}"
        return Line(
            name, found, "plain" if self.is_numeric else "wrong" if step.mistakes else "right"
        )

    def rate_lines(self) -> list[Line]:
        """Work out this step's rate, if it decays."""
        if not self.uses("rate_decay"):
            return []
        rate, first = self.symbols.rate, self.show(self.settings.rate)
        sides = (self.falling_rate(first, step) for step in ("k", str(self.step.number)))
        return [Line("Rate", " = ".join([rate, *sides, self.show(self.step.rate)]))]

    def loss(self, visit: Visit) -> list[Line]:
        if visit.loss is None:
            return []
        return [Line("Loss", f"{self.show(visit.loss)} on this point")]
