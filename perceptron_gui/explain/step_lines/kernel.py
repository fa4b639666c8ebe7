"""A step of the kernel perceptron, with its sum written out."""

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.explain.step_lines.writer import MOST_TERMS, Line, Writer, listed, unbroken
from perceptron_gui.learning.step import Visit

_MOST_CLASSES = 4


class KernelWriter(Writer):
    def point(self, visit: Visit) -> str:
        return self.bracketed(visit.inputs[1:].tolist())

    def lines(self, visit: Visit) -> list[Line]:
        stored = np.flatnonzero(self.step.before[:, 1:].any(axis=0))
        weights, similar = self.step.before[:, 1 + stored], visit.layers[0].inputs[1 + stored]
        # The largest terms of the sum, in the order of their rows.
        sizes = np.abs(weights * similar).sum(axis=0)
        shown = np.sort((-sizes).argsort(kind="stable")[:MOST_TERMS]).tolist()
        rows = self.row_numbers[stored]
        values = [unbroken(f"row {rows[j]:,}: {self.show(similar[j])}") for j in shown]
        lines = [Line("K", listed(values, len(stored)) or "no point has been a mistake yet")]
        if len(visit.scores) == 1:
            lines += [
                Line("Score", self._sum(visit, weights[0], similar, shown, 0)),
                self.guess(visit),
                self.truth(visit),
            ]
        else:
            lines += [
                Line(self.classes[row], self._sum(visit, weights[row], similar, shown, row))
                for row in visit.contenders(_MOST_CLASSES)
            ]
            lines.append(self.verdict("Truth", f"only {self.classes[visit.truth]} should give +1"))
        return [*lines, Line("Update", self._update(visit))]

    def _sum(self, visit: Visit, counts: Floats, values: Floats, shown: list[int], row: int) -> str:
        symbols = self.wording.symbols
        similar = "({} + 1)" if self.wording.settings.bias else "{}"
        terms = [
            f"{self.show(abs(counts[j]))}·({'+1' if counts[j] > 0 else '−1'})·"
            + similar.format(self.factor(values[j]))
            for j in shown
            if counts[j]
        ]
        formula = f"{symbols.score} = Σ {symbols.count} {symbols.truth} {similar.format('K')}"
        numbers = listed(terms, int(np.count_nonzero(counts)), " + ")
        return " = ".join(filter(None, (formula, numbers, self.show(visit.scores[row]))))

    def _update(self, visit: Visit) -> str:
        before, after = (
            np.abs(each[:, 1 + visit.point]) for each in (self.step.before, self.step.after)
        )
        moves = [
            (f"{self.classes[row]} " if len(after) > 1 else "")
            + f"{self.show(before[row])} → {self.show(after[row])}"
            for row in np.flatnonzero(visit.gains).tolist()
        ]
        if not moves:
            return "none"
        return f"this row’s {self.wording.symbols.count}: {listed(moves[:MOST_TERMS], len(moves))}"
