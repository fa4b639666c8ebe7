"""A step of the kernel perceptron, with its sum written out."""

import numpy as np

from perceptron_gui.explain.step_lines.writer import MOST_TERMS, Line, Writer, listed, unbroken
from perceptron_gui.learning.step import Similarities, Visit

_MOST_CLASSES = 4


class KernelWriter(Writer):
    def point(self, visit: Visit) -> str:
        return self.bracketed(visit.inputs[1:].tolist())

    def lines(self, visit: Visit) -> list[Line]:
        alike = visit.workings
        assert isinstance(alike, Similarities)
        # The largest terms of the sum, in the order of their rows.
        sizes = np.abs(self.step.before[:, alike.points] * alike.values).sum(axis=0)
        shown = np.sort((-sizes).argsort(kind="stable")[:MOST_TERMS]).tolist()
        rows = self.row_numbers[alike.points]
        values = [unbroken(f"row {rows[j]:,}: {self.show(alike.values[j])}") for j in shown]
        lines = [Line("K", listed(values, len(alike.points)) or "no point has been a mistake yet")]
        if len(visit.scores) == 1:
            lines += [
                Line("Score", self._sum(visit, alike, shown, 0)),
                self.guess(visit),
                self.truth(visit),
            ]
        else:
            lines += [
                Line(self.classes[row], self._sum(visit, alike, shown, row))
                for row in visit.contenders(_MOST_CLASSES)
            ]
            lines.append(self.verdict("Truth", f"only {self.classes[visit.truth]} should give +1"))
        return [*lines, Line("Update", self._update(visit))]

    def _sum(self, visit: Visit, alike: Similarities, shown: list[int], row: int) -> str:
        symbols, counts = self.wording.symbols, self.step.before[row, alike.points]
        similar = "({} + 1)" if self.wording.settings.bias else "{}"
        terms = [
            f"{self.show(abs(counts[j]))}·({'+1' if counts[j] > 0 else '−1'})·"
            + similar.format(self.factor(alike.values[j]))
            for j in shown
            if counts[j]
        ]
        formula = f"{symbols.score} = Σ {symbols.count} {symbols.truth} {similar.format('K')}"
        numbers = listed(terms, int(np.count_nonzero(counts)), " + ")
        return " = ".join(filter(None, (formula, numbers, self.show(visit.scores[row]))))

    def _update(self, visit: Visit) -> str:
        before, after = (
            np.abs(each[:, visit.point]) for each in (self.step.before, self.step.after)
        )
        moves = [
            (f"{self.classes[row]} " if len(after) > 1 else "")
            + f"{self.show(before[row])} → {self.show(after[row])}"
            for row in np.flatnonzero(visit.gains).tolist()
        ]
        if not moves:
            return "none"
        return f"this row’s {self.wording.symbols.count}: {listed(moves[:MOST_TERMS], len(moves))}"
