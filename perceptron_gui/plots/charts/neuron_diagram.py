"""The diagram of a neuron, or of a neuron a class."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt

from perceptron_gui.base.arrays import NO_ROWS, Floats
from perceptron_gui.explain.equation_style import pretty_terms
from perceptron_gui.explain.step_parts import Beat
from perceptron_gui.explain.wording import Wording
from perceptron_gui.plots.charts.diagram import Diagram, spaced
from perceptron_gui.plots.paint.markers import Marker, class_marker, stamp_one
from perceptron_gui.plots.paint.strokes import draw_arrow, draw_line, polygon, text_size
from perceptron_gui.plots.paint.theme import pen, tint
from perceptron_gui.plots.picture import has_neuron_a_class
from perceptron_gui.text.names import short_names
from perceptron_gui.text.numbers import counted, show

_ROW, _WIDEST_ROW = 34, 104
_MOST_REMEMBERED = 6
_ACROSS = np.linspace(-1, 1, 21)
_CURVES = {
    "step": np.array([[-1, -1], [0, -1], [0, 1], [1, 1]], np.float64),
    "linear": np.column_stack([_ACROSS, _ACROSS]),
    "sigmoid": np.column_stack([_ACROSS, np.tanh(2.5 * _ACROSS)]),
}
"""Each activation's curve in a square from −1 to 1. The sigmoid's scores run from −5 to 5."""
_SCORES_ACROSS = {"linear": 2.0, "sigmoid": 5.0}
_CURVE_PIXELS = np.array([11.0, -8.0])


class NeuronDiagram(Diagram):
    """A diagram that has only weights until there is a current point."""

    weights: Floats
    """The weights that made the guess, bias first, so that the numbers add up to its score."""
    inputs: Floats | None = None
    _after: Floats | None = None
    """The weights that an update has just made."""

    def _gather(self) -> None:
        frame, settings, symbols = self._frame, self._model.settings, self._model.settings.symbols
        self.rows = self._shown_outputs()
        """The rows of `weights` that there is room for."""
        terms = self._gather_terms(max(2, int(self._box.height() - 56) // _ROW) - settings.bias)
        self.names = dict(symbols.arranged(list(enumerate(["bias", *terms])), settings.bias))
        """The name of each column of `weights` that there is room for, in the book's order."""
        self.scored = self.visit if frame.has_reached(Beat.SCORE) else None
        """The step's visit, once the beats have come to its scores."""
        step = frame.shown_step if self.visit and frame.has_reached(Beat.VERDICT) else None
        self.mistake = bool(step.mistakes) if step and not settings.targets else None
        """Whether the step is a mistake, or None until the verdict and for numeric targets."""
        if settings.threshold:
            theta, value = symbols.threshold, show(settings.threshold, 3)
            self.remarks.append(f"{symbols.score} = Σ − {theta}, with {theta} = {value}")
        if settings.margin:
            self.remarks.append(f"margin {show(settings.margin, 3)}")
        if len(self.rows) < len(self.weights):
            outputs = "targets" if settings.targets else "classes"
            self.remarks.append(f"{len(self.rows)} of {len(self.weights)} {outputs}")
        if self.inputs is not None and settings.standardize:
            self.remarks.append("standardized")
        if has_neuron_a_class(self._model):
            self.remarks.append(f"the highest {symbols.score} predicts")

    def _gather_terms(self, room: int) -> list[str]:
        """Set the weights and inputs, and return the names of the first `room` terms."""
        model, step, bias = self._model, self._frame.shown_step, self._model.settings.bias
        self.weights = model.learnt[0]
        if step and step.visit:
            self.weights, self.inputs = step.before, step.visit.inputs
            self._after = step.after if step.updated and not self._frame.beat else None
        if room < (count := model.weights.shape[1]):
            self.remarks.append(f"{room + bias} of {count + bias} inputs")
        return pretty_terms(model)[:room]

    def _draw(self) -> None:
        box = self._room_above(remarks := " · ".join(self.remarks))
        inputs = spaced(self._across(0.22), box, len(self.names), _WIDEST_ROW)
        sums = spaced(self._across(0.53), box, len(self.rows), _WIDEST_ROW)
        self._draw_inputs(dict(zip(self.names, inputs, strict=True)), sums)
        if self._model.settings.named_rule.compares_classes:
            self._draw_winner(sums)
        else:
            for row, centre in zip(self.rows, sums, strict=True):
                self._draw_answer(row, centre)
        self._draw_sums(sums)
        self._draw_remarks(remarks)

    def _draw_inputs(self, inputs: dict[int, QPointF], sums: list[QPointF]) -> None:
        theme, weights, rows = self._theme, self.weights, self.rows
        bias_input = self._model.settings.bias_input
        values = {0: bias_input} if self.inputs is None else {i: self.inputs[i] for i in inputs}
        largest = np.abs(weights[list(rows)][:, list(inputs)]).max(initial=0.0) or 1.0
        guess = self.scored.guess if self.scored else None
        named = rows.index(guess) if guess in rows and len(rows) > 1 else 0
        for row, end in zip(rows, sums, strict=True):
            opacity = 0.85 if row == rows[named] else 0.2  # Only one class's edges are labelled.
            for column, start in inputs.items():
                self._draw_edge(start, end, weights[row, column] / largest, opacity)
        roomy = self._box.height() > 2 * _ROW * len(inputs)
        after = self._after if roomy and not self._too_fast else None
        for column, start in inputs.items():
            self._draw_input(start, self.names[column], values.get(column))
            at, weight = start + (sums[named] - start) * 0.36, weights[rows[named], column]
            self._label(at, f"× {show(weight, 3)}")
            if after is not None and (new := after[rows[named], column]) != weight:
                mark, colour = ("▲", theme.good) if new > weight else ("▼", theme.wrong)
                below = at + QPointF(0, self._painter.fontMetrics().height() + 2)
                self._label(below, f"{mark} to {show(new, 3)}", colour)

    def _draw_sums(self, sums: list[QPointF]) -> None:
        theme, targets = self._theme, self._model.targets
        names = short_names(targets or self._model.classes, 8)
        for row, centre in zip(self.rows, sums, strict=True):
            colour, score = theme.ink, self._model.settings.symbols.score
            if len(sums) > 1:
                colour = colour if targets else theme.class_colour(self._frame.project.styles[row])
                score += f"({names[row]})"
            stamp_one(self._painter, Marker(0, 13, theme.paper, colour, 2), centre)
            self._label(centre, "Σ")
            if self.scored:
                text = f"{score} = {show(self.scored.scores[row], 3)}"
                # The line from the first of several runs down, so its score goes above.
                over = len(sums) > 1 and centre is sums[0] and centre.y() > 40
                self._label(centre + QPointF(22, -28 if over else 28), text)

    def _draw_winner(self, sums: list[QPointF]) -> None:
        painter, theme = self._painter, self._theme
        decider = QPointF(self._across(0.72), (sums[0].y() + sums[-1].y()) / 2)
        output = QPointF(self._across(0.9), decider.y())
        for centre in sums:
            draw_line(painter, centre, decider, pen(theme.muted, 1.5))
        draw_arrow(painter, decider, output - QPointF(11, 0), pen(theme.muted, 1.5))
        painter.drawText(self._draw_box(decider), Qt.AlignmentFlag.AlignCenter, "max")
        if (visit := self.scored) is None:
            self._label(output + QPointF(8, 0), "class", theme.muted)
            return
        stamp_one(painter, class_marker(self._frame.project.styles[visit.guess], theme, 8), output)
        self._draw_guess(output, visit.guess)

    def _draw_answer(self, row: int, total: QPointF) -> None:
        """Draw a neuron's activation, and what comes out of it."""
        model, theme = self._model, self._theme
        decider, output = (QPointF(self._across(share), total.y()) for share in (0.66, 0.885))
        text, colour = model.settings.symbols.guess, theme.muted
        if visit := self.scored:
            if model.settings.named_rule.activation == "step":
                text += f" = {Wording(model.settings, model.classes).answer(visit.outputs[row])}"
            else:
                text = f"{'σ' if model.has_probabilities else 'out'} = {show(visit.values[row], 3)}"
            colour = theme.ink
            if self.mistake is not None:
                colour = theme.good if visit.outputs[row] == visit.targets[row] else theme.wrong
        half = text_size(self._painter, text).width() / 2
        output.setX(min(output.x(), self._box.width() - half))
        draw_arrow(self._painter, total, output - QPointF(half, 0), pen(theme.muted, 1.5))
        # The first of several has its score where the name would be.
        is_named = len(self.rows) == 1 or row != self.rows[0]
        self._draw_activation(decider, visit.scores[row] if visit else None, is_named)
        self._label(output, text, colour)
        if visit and model.targets:
            target = f"target {show(visit.wanted[row], 3)}"
            self._label(output + QPointF(0, 24), target, theme.muted)
        elif visit and model.outputs == 1:
            self._draw_guess(output, visit.guess if visit.outputs[0] else None)

    def _draw_guess(self, at: QPointF, guess: int | None) -> None:
        classes = short_names(self._model.classes, 8)
        self._label(at + QPointF(0, 24), "neither" if guess is None else f"class {classes[guess]}")
        if self.mistake is not None:
            self._draw_verdict(at - QPointF(0, 24), self.mistake)

    def _draw_activation(self, centre: QPointF, score: float | None, is_named: bool) -> None:
        """Draw the activation's curve and, if it is smooth, a dot where the score falls."""
        theme, name = self._theme, self._model.settings.named_rule.activation
        curve: Floats = _CURVES[name] * _CURVE_PIXELS + centre.toTuple()
        self._draw_box(centre)
        self._painter.drawPolyline(polygon(curve))
        if name == "step":
            return
        if is_named:
            self._label(centre - QPointF(0, 25), name, theme.muted)
        if score is not None:
            x, y = (np.interp(score / _SCORES_ACROSS[name], _ACROSS, side) for side in curve.T)
            stamp_one(self._painter, Marker(0, 3.5, theme.accent, theme.paper, 1), QPointF(x, y))

    def _draw_box(self, centre: QPointF) -> QRectF:
        self._painter.setPen(pen(self._theme.ink, 1.5))
        self._painter.setBrush(tint(self._theme.paper))
        box = QRectF(centre - QPointF(17, 14), centre + QPointF(17, 14))
        self._painter.drawRoundedRect(box, 5, 5)
        return box

    def _across(self, share: float) -> float:
        width = min(self._box.width(), 560)
        return (self._box.width() - width) / 2 + max(54, width * share)


class KernelDiagram(NeuronDiagram):
    """A neuron whose inputs are similarities to the stored points, the most influential first."""

    def _gather_terms(self, room: int) -> list[str]:
        frame, step, symbols = self._frame, self._frame.shown_step, self._model.settings.symbols
        if step and step.visit:
            points = np.flatnonzero(step.before[:, 1:].any(axis=0))
            layer = step.before[:, np.append(0, 1 + points)]
            values = step.visit.layers[0].inputs[1 + points]
        else:
            alpha = frame.snapshot.alpha if frame.snapshot else None
            points = NO_ROWS if alpha is None else np.flatnonzero(alpha)
            layer, values = self._model.matrix, None
        terms = layer[list(self.rows), 1:] * (1.0 if values is None else values)
        order = np.argsort(-np.abs(terms).max(axis=0), kind="stable")
        self.weights = layer[:, np.append(0, 1 + order)]
        self.inputs = None if values is None else np.append(1.0, values[order])
        strongest = order[: min(room, _MOST_REMEMBERED)]
        meaning = f"K: how alike the point is to a row, weighted by {symbols.count} {symbols.truth}"
        self.remarks.append(meaning if len(points) else "No point is remembered yet")
        if len(points) and len(rest := order[len(strongest) :]):
            self.remarks.append(f"the strongest {len(strongest)} of {counted(len(points), 'row')}")
            if values is not None and len(self.rows) == 1:
                self.remarks.append(f"the rest add {show(terms[0, rest].sum(), 3)}")
        return [f"K(row {row})" for row in frame.run.row_numbers[points[strongest]].tolist()]
