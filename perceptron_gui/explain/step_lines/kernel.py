"""A step of the kernel perceptron, with its sum written out."""

import numpy as np

from perceptron_gui.explain.step_lines.writer import MOST_TERMS, Line, Writer, listed, unbroken
from perceptron_gui.learning.step import Visit

_MOST_CLASSES = 4


class KernelWriter(Writer):
    def point(self, visit: Visit) -> str:
        return self.bracketed(visit.inputs[1:].tolist())

    def lines(self, visit: Visit) -> list[Line]:
        weights, similar = self.step.before[:, 1:], visit.layers[0].inputs[1:]
        stored = np.flatnonzero(weights.any(axis=0))
        # The largest terms of the sum are shown, in the order of their rows.
        sizes = np.abs(weights[:, stored] * similar[stored]).sum(axis=0)
        shown = np.sort(stored[(-sizes).argsort(kind="stable")[:MOST_TERMS]]).tolist()
        values = [unbroken(f"row {self.row_numbers[j]:,}: {self.show(similar[j])}") for j in shown]
        lines = [Line("K", listed(values, len(stored)) or "no point has been a mistake yet")]
        if len(visit.scores) == 1:
            score = Line("Score", self._sum(visit, shown, 0))
            lines += [score, self.guess(visit), self.truth(visit)]
        else:
            for row in visit.contenders(_MOST_CLASSES):
                lines.append(Line(self.classes[row], self._sum(visit, shown, row)))
            lines.append(self.verdict("Truth", f"only {self.classes[visit.truth]} should give +1"))
        return [*lines, Line("Update", self._update(visit))]

    def _sum(self, visit: Visit, shown: list[int], row: int) -> str:
        symbols, counts = self.wording.symbols, self.step.before[row, 1:]
        similar = "({} + 1)" if self.wording.settings.bias else "{}"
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
            (f"{self.classes[row]} " if len(step.after) > 1 else "")
            + " → ".join(self.show(abs(each[row, column])) for each in (step.before, step.after))
            for row in np.flatnonzero(visit.gains).tolist()
        ]
        if not moves:
            return "none"
        return f"this row’s {self.wording.symbols.count}: {listed(moves[:MOST_TERMS], len(moves))}"
