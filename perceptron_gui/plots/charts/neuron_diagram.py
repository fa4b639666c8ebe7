"""The diagram of a neuron, or of a neuron a class."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from perceptron_gui.base.arrays import Floats
from perceptron_gui.explain.wording import Wording
from perceptron_gui.plots.charts.neuron_flow import Flow, judged
from perceptron_gui.plots.charts.wiring import (
    above_remarks,
    draw_input,
    draw_remarks,
    draw_verdict,
    spaced,
    weight_pen,
)
from perceptron_gui.plots.paint.markers import Marker, class_marker, stamp_one
from perceptron_gui.plots.paint.strokes import draw_arrow, draw_label, polygon, text_size
from perceptron_gui.plots.paint.theme import Theme, pen, tint
from perceptron_gui.session.frame import Frame
from perceptron_gui.text.names import short_names
from perceptron_gui.text.numbers import show

_ROW, _WIDEST_ROW = 34, 104
_ACROSS = np.linspace(-1, 1, 21)
_CURVES = {
    "step": np.array([[-1, -1], [0, -1], [0, 1], [1, 1]], np.float64),
    "identity": np.column_stack([_ACROSS, _ACROSS]),
    "sigmoid": np.column_stack([_ACROSS, np.tanh(2.5 * _ACROSS)]),
}
"""Each activation's curve in a square from −1 to 1. The sigmoid's scores run from −5 to 5."""
_SCORES_ACROSS = {"identity": 2.0, "sigmoid": 5.0}
_CURVE_PIXELS = np.array([11.0, -8.0])


class NeuronDiagram:
    """The diagram of one frame, laid out within `box`. `gather` chooses the inputs that fit."""

    def __init__(
        self,
        gather: Callable[[Frame, int], Flow],
        frame: Frame,
        box: QRectF,
        theme: Theme,
        too_fast: bool,
    ) -> None:
        self._frame, self._box, self._theme, self._too_fast = frame, box, theme, too_fast
        self.flow = judged(gather(frame, max(2, int(box.height() - 56) // _ROW)), frame)

    def draw(self, painter: QPainter) -> None:
        flow = self.flow
        remarks = " · ".join(flow.remarks)
        box = above_remarks(painter, self._box, remarks)
        inputs = spaced(self._across(0.22), box, len(flow.names), _WIDEST_ROW)
        sums = spaced(self._across(0.53), box, len(flow.rows), _WIDEST_ROW)
        self._draw_inputs(painter, flow, dict(zip(flow.names, inputs, strict=True)), sums)
        if self._frame.model.settings.named_rule.compares_classes:
            self._draw_winner(painter, flow, sums)
        else:
            for row, centre in zip(flow.rows, sums, strict=True):
                self._draw_answer(painter, flow, row, centre)
        self._draw_sums(painter, flow, sums)
        draw_remarks(painter, self._box, remarks, self._theme)

    def _draw_inputs(
        self, painter: QPainter, flow: Flow, inputs: dict[int, QPointF], sums: list[QPointF]
    ) -> None:
        theme, weights, rows = self._theme, flow.weights, flow.rows
        bias_input = self._frame.model.settings.bias_input
        values = {0: bias_input} if flow.inputs is None else {i: flow.inputs[i] for i in inputs}
        largest = np.abs(weights[list(rows)][:, list(inputs)]).max(initial=0.0)
        guess = flow.scored.guess if flow.scored else None
        named = rows.index(guess) if guess in rows and len(rows) > 1 else 0
        for row, end in zip(rows, sums, strict=True):
            opacity = 0.85 if row == rows[named] else 0.2  # Only one class's edges are labelled.
            for column, start in inputs.items():
                painter.setPen(weight_pen(weights[row, column], largest, theme, opacity))
                painter.drawLine(start, end)
        roomy = self._box.height() > 2 * _ROW * len(inputs)
        after = flow.after if roomy and not self._too_fast else None
        for column, start in inputs.items():
            draw_input(painter, start, flow.names[column], values.get(column), theme)
            at, weight = start + (sums[named] - start) * 0.36, weights[rows[named], column]
            draw_label(painter, at, f"× {show(weight, 3)}", theme.ink, theme)
            if after is not None and (new := after[rows[named], column]) != weight:
                mark, colour = ("▲", theme.good) if new > weight else ("▼", theme.wrong)
                below = at + QPointF(0, painter.fontMetrics().height() + 2)
                draw_label(painter, below, f"{mark} to {show(new, 3)}", colour, theme)

    def _draw_sums(self, painter: QPainter, flow: Flow, sums: list[QPointF]) -> None:
        frame, theme = self._frame, self._theme
        classes = short_names(frame.model.classes, 8)
        for row, centre in zip(flow.rows, sums, strict=True):
            colour, score = theme.ink, frame.model.settings.symbols.score
            if len(sums) > 1:
                colour = theme.class_colour(frame.project.styles[row])
                score += f"({classes[row]})"
            stamp_one(painter, Marker(0, 13, theme.paper, colour, 2), centre)
            draw_label(painter, centre, "Σ", theme.ink, theme)
            if flow.scored:
                text = f"{score} = {show(flow.scored.scores[row], 3)}"
                # The line from the first of several runs down, so its score goes above.
                over = len(sums) > 1 and centre is sums[0] and centre.y() > 40
                draw_label(
                    painter, centre + QPointF(22, -28 if over else 28), text, theme.ink, theme
                )

    def _draw_winner(self, painter: QPainter, flow: Flow, sums: list[QPointF]) -> None:
        decider, theme = QPointF(self._across(0.72), (sums[0].y() + sums[-1].y()) / 2), self._theme
        output = QPointF(self._across(0.9), decider.y())
        painter.setPen(pen(theme.muted, 1.5))
        for centre in sums:
            painter.drawLine(centre, decider)
        draw_arrow(painter, decider, output - QPointF(11, 0), pen(theme.muted, 1.5))
        painter.drawText(self._draw_box(painter, decider), Qt.AlignmentFlag.AlignCenter, "max")
        if (visit := flow.scored) is None:
            draw_label(painter, output, "class", theme.muted, theme)
            return
        style = self._frame.project.styles[visit.guess]
        stamp_one(painter, class_marker(style, theme, 8), output)
        self._draw_verdict(painter, flow, output, visit.guess)

    def _draw_answer(self, painter: QPainter, flow: Flow, row: int, total: QPointF) -> None:
        """Draw a neuron's activation, and what comes out of it."""
        model, theme = self._frame.model, self._theme
        decider, output = (QPointF(self._across(share), total.y()) for share in (0.66, 0.885))
        text, colour = model.settings.symbols.guess, theme.muted
        if visit := flow.scored:
            text += f" = {Wording(model.settings, model.classes).answer(visit.outputs[row])}"
            if model.settings.named_rule.activation != "step":
                text = f"{'σ' if model.has_probabilities else 'out'} = {show(visit.values[row], 3)}"
            colour = theme.ink
            if flow.mistake is not None:
                colour = theme.good if visit.outputs[row] == visit.targets[row] else theme.wrong
        half = text_size(painter, text).width() / 2
        output.setX(min(output.x(), self._box.width() - half))
        tip = output - QPointF(half, 0)
        draw_arrow(painter, total, tip, pen(theme.muted, 1.5))
        self._draw_activation(painter, decider, visit.scores[row] if visit else None)
        draw_label(painter, output, text, colour, theme)
        if visit and model.outputs == 1:
            self._draw_verdict(painter, flow, output, visit.guess if visit.outputs[0] else None)

    def _draw_verdict(self, painter: QPainter, flow: Flow, at: QPointF, guess: int | None) -> None:
        theme, classes = self._theme, short_names(self._frame.model.classes, 8)
        name = "neither" if guess is None else f"class {classes[guess]}"
        draw_label(painter, at + QPointF(0, 24), name, theme.ink, theme)
        if flow.mistake is not None:
            draw_verdict(painter, at - QPointF(0, 24), flow.mistake, theme)

    def _draw_activation(self, painter: QPainter, centre: QPointF, score: float | None) -> None:
        """Draw the activation's curve and, if it is smooth, a dot where the score falls."""
        theme, name = self._theme, self._frame.model.settings.named_rule.activation
        curve: Floats = _CURVES[name] * _CURVE_PIXELS + centre.toTuple()
        self._draw_box(painter, centre)
        painter.drawPolyline(polygon(curve))
        if name == "step":
            return
        draw_label(painter, centre - QPointF(0, 25), name, theme.muted, theme)
        if score is not None:
            x, y = (np.interp(score / _SCORES_ACROSS[name], _ACROSS, side) for side in curve.T)
            stamp_one(painter, Marker(0, 3.5, theme.accent, theme.paper, 1), QPointF(x, y))

    def _draw_box(self, painter: QPainter, centre: QPointF) -> QRectF:
        painter.setPen(pen(self._theme.ink, 1.5))
        painter.setBrush(tint(self._theme.paper))
        box = QRectF(centre - QPointF(17, 14), centre + QPointF(17, 14))
        painter.drawRoundedRect(box, 5, 5)
        return box

    def _across(self, share: float) -> float:
        width = min(self._box.width(), 560)
        return (self._box.width() - width) / 2 + max(54, width * share)
