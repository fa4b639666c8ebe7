"""A step of a rule that adds multiples of points to weights."""

import re
from typing import Literal

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.explain.step_lines import Line, Writer, listed, unbroken
from perceptron_gui.learning.step import Visit
from perceptron_gui.text.numbers import counted

_MOST_SCORES = 8
_MOST_WORKED = 4
_MOST_BESIDE_PICTURES = 3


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
            lines.append(
                Line("Output", f"{self._output(visit, 0)}, the chance of class {self.names[1]}")
            )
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
        return [
            Line("Update", self.with_numbers(update, self.step.change[0])),
            *self._new_weights([0]),
        ]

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
            return [
                *lines,
                Line("Sum", self.with_numbers(self.summed(), sums[0])),
                Line("Update", self.with_numbers(update, step.change[0])),
                *self._new_weights([0]),
            ]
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
        tone: Literal["plain", "wrong"] = "plain" if output == visit.targets[row] else "wrong"
        return Line(self.names[row], f"{self._score(visit, row)}, {answer}", tone)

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
